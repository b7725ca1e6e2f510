// Targets for the families of signed JSON. Each reads its input as it is, and then signed anew.
#include <algorithm>
#include <optional>
#include <span>

#include <twinseal/claim.hpp>
#include <twinseal/file_signature.hpp>
#include <twinseal/receipt_issue.hpp>
#include <twinseal/text.hpp>
#include <twinseal/trust_store.hpp>

#include "claim/format.hpp"
#include "fuzz/fuzz.hpp"
#include "keylog/revision.hpp"
#include "keylog/store_file.hpp"
#include "receipt/group.hpp"
#include "signed/draft.hpp"
#include "signed/members.hpp"

namespace twinseal::fuzz {
namespace {

constexpr std::size_t kMostLines = 12;

std::vector<std::string_view> first_lines(std::string_view text) {
  std::vector<std::string_view> lines = lines_of(text);
  lines.resize(std::min(lines.size(), kMostLines));
  return lines;
}

// Any object under a good signature, whatever the family's own rules make of it. The member that
// names the key may be a test key's number.
std::optional<std::string> signed_anew(std::string_view line, const signed_item::Family& family,
                                       std::string_view prefix) {
  const auto object = json::Object::parse(line, kDefaultMaxRecordSize, family.malformed);
  if (!object) return std::nullopt;
  const std::string_view number = object->value_of(family.key_member);
  const bool hybrid = object->find("pq_suite") != nullptr;
  const SecretKey& key = number.size() == 1
                             ? test_key(number[0] - '0')
                             : test_key_of(hybrid ? KeyKind::hybrid : KeyKind::classical);
  const auto draft =
      signed_item::Draft::prepare(family, prefix, key.public_key(),
                                  signed_item::content_of(*object, family), kDefaultMaxRecordSize);
  return draft.value().attach(signature_by(key, bytes_of(draft->message()))).value();
}

const Trust& sample_signers() {
  static const Trust trust =
      Trust::keys({sample_key("records/hybrid.pub"), sample_key("records/classical.pub")});
  return trust;
}

// For records and claims alike. `genuine` is every item that the samples' keys have signed.
template <class VerifyAll, class VerifyOne>
void check_verdicts(std::span<const std::string_view> lines, std::string_view genuine,
                    const VerifyAll& verify_all, const VerifyOne& verify_one) {
  const auto show = [](const auto& item) { return item.signer.fingerprint() + item.content; };
  const auto verdicts = verify_all(lines);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string verdict = shown(verdicts[i], show);
    require(shown(verify_one(lines[i]), show) == verdict, "a batch equals single calls");
    require(verdicts[i] || printable(verdict) == verdict, "a message is safe to print");
    require(!verdicts[i] || genuine.contains(canonical_json(lines[i]).value()),
            "nothing altered is accepted");
  }
}

void check_file_statement(std::string_view line) {
  static const Domain domain = Domain::parse("file").value();
  const auto item = signed_anew(line, {}, "wai:file\x01");
  if (!item) return;
  const auto statement = FileStatement::parse(read_unverified_record(*item).value().content);
  require(
      verify_record(*item, Trust::any_signer(), {}, domain).has_value() == statement.has_value(),
      "the domain \"file\" holds just file statements");
  require(!verify_record(*item, Trust::any_signer()), "a signature holds in one domain");
}

void check_signing(std::string_view json) {
  const SecretKey& key = test_key_of(KeyKind::classical);
  const auto record = sign_record(key, json);
  if (!record) return;
  require(verify_record(*record, Trust::keys({key.public_key()})).value().content ==
              canonical_json(json).value(),
          "a record gives back what was signed");
}

// Hashes and keys are beyond a fuzzer's guessing, so a sign and a digit stand for one: @ for the
// hash of that revision of the input, and for that test key # its commitment, $ its Ed25519 half
// and % its ML-DSA half.
class LogTemplate {
 public:
  [[nodiscard]] std::string expand(std::string_view text) const {
    std::string out;
    for (std::size_t i = 0; i < text.size(); ++i) {
      const bool digit_follows = i + 1 < text.size() && text[i + 1] >= '0' && text[i + 1] <= '9';
      if (digit_follows && std::string_view("@#$%").contains(text[i])) {
        out += value_of(text[i], text[i + 1] - '0');
        ++i;
      } else {
        out += text[i];
      }
    }
    return out;
  }

  std::string sign(std::string_view text) {
    std::string log;
    for (const std::string_view line : first_lines(text)) {
      const auto item = signed_anew(expand(line), key_log::kFamily, kRevisionPrefix);
      if (!item) continue;
      const auto revisions = KeyLog::parse(*item).value().revisions();
      revisions_.insert(revisions_.end(), revisions.begin(), revisions.end());
      log += *item + '\n';
    }
    return log;
  }

  [[nodiscard]] const std::vector<SharedRevision>& revisions() const { return revisions_; }

 private:
  [[nodiscard]] std::string value_of(char sign, std::size_t number) const {
    if (sign == '@') {
      return to_hex(number < revisions_.size() ? revisions_[number]->hash : RevisionHash{});
    }
    const PublicKey& key = test_key(number).public_key();
    if (sign == '#') return to_hex(root_commitment(key));
    return to_hex(sign == '$' ? key.ed25519() : key.ml_dsa());
  }

  std::vector<SharedRevision> revisions_;
};

std::string head_of(const KeyLogWalk& walk) {
  return walk.head ? to_hex((*walk.head)->hash) : std::string(name_of(walk.head.error().reason));
}

void check_path(const KeyLogWalk& walk, const Anchor& anchor) {
  if (!walk.head) return;
  require(walk.path.front()->hash == anchor.pin && walk.path.back()->hash == (*walk.head)->hash,
          "the path leads from the pin to the head");
  for (std::size_t i = 1; i < walk.path.size(); ++i) {
    const Revision& parent = *walk.path[i - 1];
    const Revision& child = *walk.path[i];
    require(child.parent == parent.hash && child.seq == parent.seq + 1 &&
                child.origin == parent.origin && child.issued_at >= parent.issued_at,
            "each revision continues the last");
    const PublicKey root = PublicKey::from_halves(child.root.ed25519, child.root.ml_dsa).value();
    require(child.root == parent.root ? child.next_root == parent.next_root
                                      : root_commitment(root) == parent.next_root,
            "only the committed key takes over");
    require(!anchor.requires_hybrid || root.kind() == KeyKind::hybrid, "the anchor is obeyed");
  }
}

void check_confirmation(const KeyLogWalk& walk, std::size_t number, Time at) {
  const SecretKey& key = test_key(number);
  const RecordOptions options = {.signing = Signing::deterministic};
  if (!verify_record(sign_record(key, "{}", options).value(), walk.trust, {.at = at})) return;
  const auto speaks = [&](const KeyEntry& entry) {
    return entry.key == key_log::listed(key.public_key()) && !entry.revoked &&
           entry.not_before <= at && at < entry.not_after.value_or(Time::max());
  };
  require(walk.head && std::ranges::any_of((*walk.head)->keys, speaks),
          "only a key that the head lists for that time is confirmed");
}

// What a publisher may append, a verifier accepts.
void check_appending(std::string_view text) {
  KeyLog log = KeyLog::parse("").value();
  for (const std::string_view line : lines_of(text)) log = log.append(line).value_or(log);
  for (const LineVerdict& verdict : KeyLog::parse(log.text()).value().check_in_order()) {
    require(verdict.revision.has_value(), "a log that was appended to is in order");
  }
}

}  // namespace

void records(std::string_view input) {
  static const std::string genuine =
      sample("records/hybrid.json") + sample("records/classical.json");
  const auto lines = first_lines(input);
  check_verdicts(
      lines, genuine, [](auto all) { return verify_records(all, sample_signers()); },
      [](auto one) { return verify_record(one, sample_signers()); });
  if (lines.empty()) return;
  check_file_statement(lines[0]);
  const auto record = read_unverified_record(lines[0]);
  check_signing(record ? record->content : lines[0]);
}

void claims(std::string_view input) {
  static const std::string genuine = sample("claims/chains.jsonl");
  const auto lines = first_lines(input);
  check_verdicts(
      lines, genuine, [](auto all) { return verify_claims(all, sample_signers()); },
      [](auto one) { return verify_claim(one, sample_signers()); });

  const SecretKey& key = test_key_of(KeyKind::classical);
  std::vector<Checked<VerifiedClaim>> verdicts;
  std::optional<ClaimHash> last;
  std::string file;
  for (const std::string_view line : lines) {
    const auto item = signed_anew(line, claim::kFamily, claim::kMessagePrefix);
    if (!item) continue;
    const auto& verdict = verdicts.emplace_back(verify_claim(*item, Trust::any_signer()));
    require(verdict.has_value() == read_unverified_claim(*item).has_value(),
            "a signed claim is accepted just if it is well formed");
    if (!verdict) continue;
    file += *item + '\n';
    if (verdict->signer != key.public_key()) continue;
    last = verdict->link_hash;
    require(issue_claim(key, verdict->claim).value().json == *item, "a claim is written as read");
  }

  std::vector<Checked<VerifiedClaim>> one_by_one = verdicts;
  ClaimChains().follow(verdicts);
  ClaimChains chains;
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    chains.follow({&one_by_one[i], 1});
    require(one_by_one[i].has_value() == verdicts[i].has_value(), "a batch equals single calls");
  }
  const auto folder = fresh_folder();
  const auto opened = ClaimFile::open(written(folder / "signed", file), key.public_key());
  require(opened.value().head() == last, "a file's head is the signer's last claim");
  const auto other = ClaimFile::open(written(folder / "as-given", input), key.public_key());
  require(!other || !other->head(), "a file has no head without a claim of the signer's");
}

void prepared_message(std::string_view input) {
  int families = 0;
  const auto check = [&](const auto& prepared) {
    if (!prepared) return;
    ++families;
    require(prepared->message() == input, "a prepared message has one spelling");
    const SecretKey& other = test_key_of(prepared->signer().kind());
    require(!prepared->attach(signature_by(other, bytes_of(input))), "attaching verifies");
  };
  check(PreparedRecord::parse(input));
  check(PreparedClaim::parse(input));
  check(PreparedRevision::parse(input));
  if (const auto group = read_group_message(bytes_of(input))) {
    ++families;
    require(is_group_message(bytes_of(input)) && receipt::payload_of(*group) == input,
            "a prepared group has one spelling");
  }
  require(families <= 1, "no message belongs to two families");
}

void key_logs(std::string_view input) {
  static const auto genuine = KeyLog::parse(sample("key_logs/keys.jsonl")).value().revisions();
  if (const auto log = KeyLog::parse(input)) {
    for (const SharedRevision& revision : log->walk({.pin = genuine[0]->hash}).path) {
      require(revision->hash == genuine.at(revision->seq)->hash, "nothing altered is followed");
    }
  }

  LogTemplate signer;
  const std::string text = signer.sign(input);
  if (signer.revisions().empty()) return;
  // The length chooses the rest, so that the input can stay a log.
  const std::size_t choice = input.size();
  const auto& revisions = signer.revisions();
  const Anchor anchor = {
      .pin = revisions[choice % 4 == 0 ? choice / 4 % revisions.size() : 0]->hash,
      .requires_hybrid = choice % 5 == 0};
  const KeyLogWalk walk = KeyLog::parse(text).value().walk(anchor);
  check_path(walk, anchor);
  check_confirmation(walk, choice % 3 * 2, revisions.back()->issued_at);
  check_appending(text);

  std::string reversed;
  for (const std::string_view line : lines_of(text)) reversed.insert(0, std::string(line) + '\n');
  require(head_of(KeyLog::parse(reversed + text).value().walk(anchor)) == head_of(walk),
          "order and repeats do not move the head");
}

// The input is a store's file and then, after an empty line, a log to update it with.
void trust_store(std::string_view input) {
  const TrustStore store(fresh_folder());
  if (const auto file = key_log::read_store_file(written(store.file_of(""), input), {})) {
    require(key_log::write_store_file(store.file_of(""), *file).has_value() &&
                key_log::read_store_file(store.file_of(""), {}).value() == *file,
            "a store's file reads back");
  }

  const std::string_view stored = input.substr(0, input.find("\n\n"));
  const std::string_view state = stored.substr(0, stored.find('\n'));
  LogTemplate signer;
  const std::string kept = signer.sign(stored.substr(state.size()));
  if (signer.revisions().empty()) return;
  const KeyLog news = KeyLog::parse(signer.sign(input.substr(stored.size()))).value();
  const std::string& origin = signer.revisions()[0]->origin;
  written(store.file_of(origin), signer.expand(state) + '\n' + kept);

  const auto show = [](const StoredOrigin& known) {
    return to_hex(known.head->hash) + (known.fork ? " forked" : "");
  };
  const auto before = store.load(origin);
  require(!before || before->head->origin == origin, "a file holds its own origin");
  const auto update = store.update(origin, news);
  require(before || !update, "a damaged file is not updated");
  const std::string after = update ? "ok " + show(update->stored) : shown(before, show);
  require(shown(store.load(origin), show) == after, "the store holds what an update reported");
  if (!update) return;
  require(show(store.update(origin, news).value().stored) == show(update->stored),
          "the same log again changes nothing");
}

}  // namespace twinseal::fuzz
