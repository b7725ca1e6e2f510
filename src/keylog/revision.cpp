#include "keylog/revision.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "base/decimal.hpp"
#include "base/fail.hpp"
#include "base/hex.hpp"
#include "hash/blake3.hpp"
#include "json/elements.hpp"
#include "json/object.hpp"
#include "json/string.hpp"
#include "keylog/rules.hpp"
#include "signed/members.hpp"

namespace twinseal::key_log {
namespace {

using signed_item::read_hex_member;

constexpr Reason kMalformed = kFamily.malformed;
constexpr std::string_view kLinkPrefix = "wai:key-set-link\x01";

constexpr std::array<std::string_view, 12> kRevisionMembers = {
    "issued_at", "keys",     "kind", "next_root",   "origin", "parent",
    "pq_sig",    "pq_suite", "root", "root_pq_key", "seq",    "sig"};
constexpr std::array<std::string_view, 6> kEntryMembers = {"not_after", "not_before", "pq_key",
                                                           "pq_suite",  "pubkey",     "revoked"};

std::unexpected<Error> needs(std::string_view member, std::string_view form) {
  return fail(kMalformed, "the member \"{}\" is missing, or is not {}", member, form);
}

Result<void> check_names(const json::Object& object, std::span<const std::string_view> known) {
  for (const json::Member& member : object.members()) {
    if (std::ranges::find(known, member.name) == known.end()) {
      return fail(kMalformed, "the member {} is unknown",
                  json::excerpt(json::unescape(member.name)));
    }
  }
  return {};
}

Result<Time> read_time(const json::Object& object, std::string_view name) {
  const auto time = parse_time(signed_item::text_member(object, name).value_or(""));
  if (!time) return needs(name, "a real time of the form YYYY-MM-DDTHH:MM:SSZ");
  return time;
}

// WAI hybrid signatures, section 3.1, on the two hybrid members that an entry has.
Result<void> read_pq_key(const json::Object& entry, Bytes& key) {
  const json::Member* suite = entry.find("pq_suite");
  if ((suite == nullptr) != (entry.find("pq_key") == nullptr)) {
    return fail(Reason::pq_malformed, R"(the members "pq_suite" and "pq_key" go together)");
  }
  if (suite == nullptr) return {};
  if (auto known = signed_item::check_suite(*suite); !known) return known;
  key.resize(kMlDsa65KeySize);
  return read_hex_member(entry, "pq_key", key, Reason::pq_malformed);
}

Result<KeyEntry> read_entry(std::string_view text) {
  const auto object = json::Object::parse(text, text.size(), kMalformed);
  if (!object) return pass_on(object);
  KeyEntry entry;
  auto read = read_pq_key(*object, entry.key.ml_dsa);
  if (read) read = check_names(*object, kEntryMembers);
  if (read) read = read_hex_member(*object, "pubkey", entry.key.ed25519, kMalformed);
  if (!read) return pass_on(read);

  const auto not_before = read_time(*object, "not_before");
  if (!not_before) return pass_on(not_before);
  entry.not_before = *not_before;
  if (object->value_of("not_after") != "null") {
    const auto not_after = read_time(*object, "not_after");
    if (!not_after) return pass_on(not_after);
    if (*not_after <= *not_before) {
      return fail(kMalformed, "the key's end, {}, is not after its start, {}", label(*not_after),
                  label(*not_before));
    }
    entry.not_after = *not_after;
  }
  const std::string_view revoked = object->value_of("revoked");
  if (revoked != "true" && revoked != "false") return needs("revoked", "true or false");
  entry.revoked = revoked == "true";
  return entry;
}

// A fault in any entry's hybrid members outranks one in the form of an earlier entry.
Result<std::vector<KeyEntry>> read_entries(std::string_view array) {
  if (!array.starts_with('[')) return needs("keys", "an array");
  Result<std::vector<KeyEntry>> entries;
  json::Elements elements(array);
  for (std::size_t index = 0; const auto text = elements.next(); ++index) {
    if (!entries && !text->contains(R"("pq_key":)") && !text->contains(R"("pq_suite":)")) continue;
    auto entry = read_entry(*text);
    if (entry) {
      if (entries) entries->push_back(std::move(*entry));
      continue;
    }
    const Reason reason = entry.error().reason;
    if (entries || reason != kMalformed) {
      entries = fail(reason, "keys[{}]: {}", index, entry.error().message);
    }
    if (reason != kMalformed) break;
  }
  return entries;
}

Result<void> read_place(const json::Object& object, Revision& revision) {
  revision.origin = signed_item::text_member(object, "origin").value_or("");
  if (revision.origin.empty()) return needs("origin", "a string that is not empty");

  const auto seq = whole_number(object.value_of("seq"));
  if (!seq) return needs("seq", "a whole number from 0");
  revision.seq = *seq;

  if (revision.seq > 0) {
    return read_hex_member(object, "parent", revision.parent.emplace(), kMalformed);
  }
  if (object.value_of("parent") != "null") return needs("parent", "null, as revision 0's must be");
  return {};
}

Result<void> read_form(const json::Object& object, signed_item::Signatures& signatures,
                       Revision& revision) {
  if (object.value_of("kind") != R"("key-set")") {
    return fail(kMalformed, R"(this is no revision: its "kind" is not "key-set")");
  }
  auto read = check_names(object, kRevisionMembers);
  if (read) read = signed_item::read_classical_members(object, kFamily, signatures);
  if (read) read = read_place(object, revision);
  if (read) read = read_hex_member(object, "next_root", revision.next_root, kMalformed);
  if (!read) return read;
  const auto issued_at = read_time(object, "issued_at");
  if (!issued_at) return pass_on(issued_at);
  revision.issued_at = *issued_at;
  revision.root.ed25519 = signatures.ed25519_key;
  if (signatures.hybrid) {
    revision.root.ml_dsa.assign(signatures.ml_dsa_key.begin(), signatures.ml_dsa_key.end());
  }
  return {};
}

Result<std::string> entry_json(const KeyEntry& entry) {
  const auto not_before = format_time(entry.not_before);
  if (!not_before) return not_before;
  const auto not_after = format_time(entry.not_after.value_or(entry.not_before));
  if (!not_after) return not_after;
  const std::string hybrid = entry.key.ml_dsa.empty()
                                 ? ""
                                 : fmt::format(R"("pq_key":"{}","pq_suite":{},)",
                                               to_hex(entry.key.ml_dsa), signed_item::kSuiteValue);
  return fmt::format(R"({{"not_after":{},"not_before":"{}",{}"pubkey":"{}","revoked":{}}})",
                     entry.not_after ? '"' + *not_after + '"' : "null", *not_before, hybrid,
                     to_hex(entry.key.ed25519), entry.revoked);
}

}  // namespace

Result<Revision> read_revision(std::string_view line, std::size_t max_size,
                               signed_item::Envelope& envelope) {
  if (line == "{" || line == "[") {
    return fail(kMalformed, "this JSON is spread over lines, and a revision must fill exactly one");
  }
  const auto object = json::Object::parse(line, max_size, kMalformed);
  if (!object) return pass_on(object);
  const auto hybrid = signed_item::read_hybrid_members(*object, kFamily, envelope.signatures);
  if (!hybrid) return pass_on(hybrid);
  auto entries = read_entries(object->value_of("keys"));
  if (!entries && entries.error().reason != kMalformed) return pass_on(entries);

  Revision revision;
  if (auto read = read_form(*object, envelope.signatures, revision); !read) return pass_on(read);
  if (!entries) return pass_on(entries);
  revision.keys = std::move(*entries);
  if (auto apart = check_keys_apart(revision); !apart) return pass_on(apart);

  revision.hash = hash::blake3_of({bytes_of(kLinkPrefix), bytes_of(object->text())});
  envelope.message = kRevisionPrefix;
  signed_item::append_signed_part(envelope.message, *object);
  return revision;
}

Result<std::string> content_of(const Revision& revision) {
  const auto origin = json_string(revision.origin);
  if (!origin) return fail(Reason::invalid_argument, "the origin {}", origin.error().message);
  const auto issued_at = format_time(revision.issued_at);
  if (!issued_at) return issued_at;
  std::string keys;
  for (const KeyEntry& entry : revision.keys) {
    const auto json = entry_json(entry);
    if (!json) return json;
    keys += keys.empty() ? *json : ',' + *json;
  }
  return fmt::format(R"({{"issued_at":"{}","keys":[{}],"kind":"key-set","next_root":"{}",)"
                     R"("origin":{},"parent":{},"seq":{}}})",
                     *issued_at, keys, to_hex(revision.next_root), *origin,
                     revision.parent ? '"' + to_hex(*revision.parent) + '"' : "null", revision.seq);
}

ListedKey listed(const PublicKey& key) {
  ListedKey result{.ml_dsa = {key.ml_dsa().begin(), key.ml_dsa().end()}};
  std::ranges::copy(key.ed25519(), result.ed25519.begin());
  return result;
}

std::string label(const ListedKey& key) {
  const auto usable = PublicKey::from_halves(key.ed25519, key.ml_dsa);
  return usable ? usable->fingerprint() : "ed25519:" + to_hex(key.ed25519);
}

std::string label(const RevisionHash& hash) { return to_hex(ByteView(hash).first(6)); }

std::string label(const Revision& revision) {
  return fmt::format("revision {} ({})", revision.seq, label(revision.hash));
}

std::string label(Time time) { return format_time(time).value_or("a time out of range"); }

}  // namespace twinseal::key_log
