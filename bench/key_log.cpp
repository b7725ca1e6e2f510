// What a key log costs: its one walk, and each record that is confirmed against it.
#include <fmt/core.h>

#include <algorithm>

#include <twinseal/key_log.hpp>
#include <twinseal/record.hpp>

#include "keylog/revision.hpp"
#include "rows.hpp"
#include "signed/draft.hpp"

namespace twinseal::bench {
namespace {

constexpr std::size_t kRevisions = 1000;
constexpr std::size_t kKeys = 16;
constexpr std::size_t kConfirmedRecords = 2048;

// Every revision lists all the keys, so the log has about 75 MB.
struct Origin {
  std::string log;
  Anchor anchor;
  std::vector<PublicKey> keys;
  std::vector<std::string> records;
};

// Straight from the revision: `KeyLog::append` would check the whole log a thousand times.
std::string signed_line(const SecretKey& root, const Revision& revision) {
  const auto draft =
      must(signed_item::Draft::prepare(key_log::kFamily, kRevisionPrefix, root.public_key(),
                                       must(key_log::content_of(revision)), kDefaultMaxRecordSize));
  return must(draft.attach(must(root.sign(bytes_of(draft.message())))));
}

Origin make_origin() {
  Origin origin;
  const SecretKey root = must(SecretKey::generate());
  Revision revision = {.origin = "example.org",
                       .issued_at = now(),
                       .next_root = root_commitment(must(SecretKey::generate()).public_key())};
  std::vector<SecretKey> signers;
  while (signers.size() < kKeys) {
    origin.keys.push_back(signers.emplace_back(must(SecretKey::generate())).public_key());
    revision.keys.push_back({.key = key_log::listed(origin.keys.back())});
  }
  for (; revision.seq < kRevisions; ++revision.seq) {
    revision.keys[revision.seq % kKeys].not_after =
        revision.issued_at + std::chrono::days((2 * kRevisions) - revision.seq);
    const std::string line = signed_line(root, revision);
    revision.parent = must(KeyLog::parse(line)).revisions().at(0)->hash;
    if (revision.seq == 0) origin.anchor.pin = *revision.parent;
    origin.log += line + '\n';
  }
  for (std::size_t i = 0; i < kConfirmedRecords; ++i) {
    origin.records.push_back(must(sign_record(
        signers[i % kKeys],
        fmt::format(R"({{"seq":{0},"issued_at":"2026-03-02T09:15:00Z","memo":"{0:x>450}"}})", i))));
  }
  return origin;
}

const Origin& origin() {
  static const Origin made = make_origin();
  return made;
}

// With a verifier of its own, as in a new run.
Trust walk() {
  const KeyLogOptions options = {.verifier = must(Verifier::create())};
  const KeyLogWalk walked = must(KeyLog::parse(origin().log, options)).walk(origin().anchor);
  expect(walked.head && walked.path.size() == kRevisions);
  return walked.trust;
}

Work walking() {
  static_cast<void>(origin());
  return [] {
    static_cast<void>(walk());
    return Pass{kRevisions};
  };
}

Work verifying(const Trust& trust) {
  const std::vector<std::string_view> records(origin().records.begin(), origin().records.end());
  const Policy policy = {.verifier = must(Verifier::create())};
  for (const PublicKey& key : origin().keys) policy.verifier->prepare(key);
  return [=] {
    expect(std::ranges::all_of(verify_records(records, trust, policy),
                               [](const auto& checked) { return checked.has_value(); }));
    return Pass{records.size()};
  };
}

}  // namespace

std::vector<Row> key_log_rows() {
  return {{"key log: walk 1,000 revisions of 16 keys, per revision", walking},
          {"key log: verify records of its 16 keys", [] { return verifying(walk()); }},
          {"key log: the same records under plain keys",
           [] { return verifying(Trust::keys(origin().keys)); }}};
}

}  // namespace twinseal::bench
