// Keys, records and instructions that are the same on every run.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <string>
#include <utility>

#include <twinseal/settle/registry.hpp>
#include <twinseal/settle/signature.hpp>

#include "authority/encoding.hpp"
#include "authority/scheme.hpp"
#include "support/random.hpp"
#include "support/results.hpp"
#include "support/vectors.hpp"

namespace twinseal::settle {

using test::fails_with;
using test::must;
using enum Reason;

inline constexpr Seconds kNow = 1000;
inline constexpr Purpose kSettlement = Purpose::settlement_instruction;

// A secret of random bytes, which is any suite's but SLH-DSA's.
inline Bytes secret_bytes(std::uint64_t seed, Suite suite) {
  return test::Random(seed).bytes(must(scheme_of(suite))->secret_size);
}

inline SigningKey key_from(Suite suite, ByteView secret) {
  return must(SigningKey::from(must(SuiteSecret::from_bytes(suite, secret))));
}

inline const SigningKey& key(std::uint64_t seed, Suite suite = Suite::composite) {
  static std::map<std::pair<std::uint64_t, Suite>, SigningKey> made;
  const auto found = made.find({seed, suite});
  if (found != made.end()) return found->second;
  const Bytes secret = secret_bytes((seed << 16U) + std::to_underlying(suite), suite);
  return made.emplace(std::pair(seed, suite), key_from(suite, secret)).first->second;
}

// Live from 100 until 2000.
inline KeyRecord record_of(const std::string& name, const SuiteKey& public_key,
                           Purpose purpose = kSettlement) {
  return {.participant_id = name,
          .key_id = "venue/" + name,
          .suite = public_key.suite(),
          .purpose = purpose,
          .public_key = copy_of(public_key.bytes()),
          .not_before = 100,
          .not_after = 2000};
}

inline SigningInput an_input(Suite suite = Suite::composite) {
  return {.scope = {"net", "venue", "dvp"},
          .object_ids = {"trade-17"},
          .sequence = 7,
          .expires_at = 1500,
          .suite = suite,
          .body_hash = sha256(bytes_of("body"))};
}

inline Expectation expecting(Seconds now = kNow) { return {.scope = an_input().scope, .now = now}; }

// A copy with one change.
template <class T, class Change>
T with(T value, const Change& change) {
  change(value);
  return value;
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

// Members 1 to `size`, with the keys of those seeds.
inline QuorumPolicy a_policy(QuorumKind kind, std::uint16_t threshold, std::uint16_t size) {
  const bool zkfmi = kind == QuorumKind::zkfmi;
  QuorumPolicy policy{
      .kind = kind, .epoch = 3, .context = copy_of("venue"), .threshold = threshold};
  if (zkfmi) policy.classical_binding.fill(9);
  for (std::uint16_t node = 1; node <= size; ++node) {
    const SigningKey& signer = key(node, zkfmi ? Suite::ml_dsa_65 : Suite::composite);
    policy.members.push_back({node, record_of("m" + std::to_string(node), signer.public_key())});
  }
  return policy;
}

inline Approval share_by(const Committee& committee, std::uint16_t node, ByteView message) {
  return must(committee.sign_share(node, key(node, committee.suite()), message, kNow));
}

inline Approval approval_by(const Committee& committee, const std::vector<std::uint16_t>& nodes,
                            ByteView message) {
  std::vector<Approval> shares;
  shares.reserve(nodes.size());
  for (const std::uint16_t node : nodes) shares.push_back(share_by(committee, node, message));
  return must(committee.assemble(shares, message, kNow));
}

}  // namespace twinseal::settle
