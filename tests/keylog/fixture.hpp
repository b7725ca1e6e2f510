// Revisions as anyone with a key could write them, by other code than the publisher's.
#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <twinseal/key_log.hpp>
#include <twinseal/record.hpp>

#include "hash/blake3.hpp"
#include "record/fixture.hpp"
#include "support/results.hpp"

namespace twinseal::test {

// Seeds are one byte repeated, so that two keys can share a half. Without the second, classical.
inline const SecretKey& key(std::uint8_t ed25519_seed, std::uint8_t ml_dsa_seed = 0) {
  static std::map<std::pair<int, int>, SecretKey> made;
  const std::pair<int, int> seeds(ed25519_seed, ml_dsa_seed);
  if (!made.contains(seeds)) {
    Bytes der = unhex(ml_dsa_seed != 0 ? "3051020100300a06082b060105050706300440"
                                       : "302e020100300506032b657004220420");
    der.insert(der.end(), ml_dsa_seed != 0 ? 32 : 0, ml_dsa_seed);
    der.insert(der.end(), 32, ed25519_seed);
    made.emplace(seeds, must(SecretKey::parse(der)));
  }
  return made.at(seeds);
}

inline const SecretKey& hybrid(std::uint8_t seed) { return key(seed, seed); }

inline Time at(std::string_view text) { return must(parse_typed_time(text)); }

inline constexpr std::string_view kSuite = R"("pq_suite":"id-MLDSA65-Ed25519-SHA512")";

struct Entry {
  const SecretKey* key;
  bool revoked = false;
  std::string not_after = "null";

  [[nodiscard]] std::string json() const {
    const PublicKey& listed = key->public_key();
    const std::string pq = fmt::format(R"("pq_key":"{}",{},)", to_hex(listed.ml_dsa()), kSuite);
    return fmt::format(
        R"({{"pubkey":"{}",{}"not_before":"2026-01-01T00:00:00Z","not_after":{},"revoked":{}}})",
        to_hex(listed.ed25519()), listed.ml_dsa().empty() ? "" : pq, not_after, revoked);
  }
};

struct Rev {
  const SecretKey* root;
  const SecretKey* next;
  std::vector<Entry> keys;
  std::string origin = "example.org";
  std::uint64_t seq = 0;
  std::string parent = "null";
  std::string issued_at = "2026-01-01T00:00:00Z";

  // `from` is replaced before the root signs.
  [[nodiscard]] std::string line(std::string_view from = {}, std::string_view to = {}) const {
    const PublicKey& signer = root->public_key();
    const PublicKey& heir = next->public_key();
    const bool is_hybrid = !signer.ml_dsa().empty();
    const auto commitment = hash::blake3_of(
        {bytes_of(heir.ml_dsa().empty() ? "wai:key-set-next\x01" : "wai:key-set-next\x02"),
         heir.ed25519(), heir.ml_dsa()});
    std::vector<std::string> entries;
    entries.reserve(keys.size());
    for (const Entry& entry : keys) entries.push_back(entry.json());
    const std::string members = replaced(
        fmt::format(R"("kind":"key-set","origin":"{}","seq":{},"parent":{},"issued_at":"{}",)"
                    R"("next_root":"{}","keys":[{}],"root":"{}"{})",
                    origin, seq, parent, issued_at, to_hex(commitment), fmt::join(entries, ","),
                    to_hex(signer.ed25519()),
                    is_hybrid
                        ? fmt::format(R"(,"root_pq_key":"{}",{})", to_hex(signer.ml_dsa()), kSuite)
                        : ""),
        from, to);
    const std::string message = "wai:key-set\x01" + must(canonical_json('{' + members + '}'));
    const std::string signature =
        to_hex(must(root->sign(bytes_of(message), {.signing = Signing::deterministic})));
    const std::size_t split = signature.size() - (2 * kEd25519SignatureSize);
    return fmt::format(
        R"({{{},"sig":"{}"{}}})", members, signature.substr(split),
        is_hybrid ? fmt::format(R"(,"pq_sig":"{}")", signature.substr(0, split)) : "");
  }

  [[nodiscard]] RevisionHash hash() const {
    return hash::blake3_of(
        {bytes_of("wai:key-set-link\x01"), bytes_of(must(canonical_json(line())))});
  }

  [[nodiscard]] Rev child() const {
    Rev result = *this;
    result.seq = seq + 1;
    result.parent = '"' + to_hex(hash()) + '"';
    return result;
  }

  [[nodiscard]] Rev adding(const SecretKey& added) const {
    Rev result = child();
    result.keys.push_back({&added});
    return result;
  }

  [[nodiscard]] Rev revoking(std::size_t index) const {
    Rev result = child();
    result.keys.at(index).revoked = true;
    return result;
  }

  [[nodiscard]] Rev rotating(const SecretKey& heir) const {
    Rev result = child();
    result.root = next;
    result.next = &heir;
    return result;
  }
};

inline std::string text_of_log(const std::vector<Rev>& revisions) {
  std::string text;
  for (const Rev& revision : revisions) text += revision.line() + '\n';
  return text;
}

inline KeyLog log_of(const std::vector<Rev>& revisions, const KeyLogOptions& options = {}) {
  return must(KeyLog::parse(text_of_log(revisions), options));
}

// The verdict on a record of `signer`'s, when the verifier's time is in the middle of 2026.
inline std::string verdict(const Trust& trust, const SecretKey& signer,
                           std::string_view json = "{}") {
  return outcome(verify_record(must(sign_record(signer, json)), trust, {.at = at("2026-06-01")}));
}

inline std::string signed_line(const PreparedRevision& prepared, const SecretKey& root) {
  return must(prepared.attach(must(root.sign(bytes_of(prepared.message())))));
}

class Folder {
 public:
  Folder() {
    std::string name = testing::TempDir() + "twinseal-XXXXXX";
    path_ = mkdtemp(name.data());
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { std::filesystem::remove_all(path_); }

  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace twinseal::test
