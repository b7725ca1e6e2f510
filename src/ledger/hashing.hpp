// The ledger's one hash function, and the domain of each use.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include <twinseal/settle/ledger/genesis.hpp>

#include "hash/shake.hpp"
#include "merkle/tree.hpp"

namespace twinseal::settle::ledger {

namespace domain {
inline constexpr std::string_view kGenesis = "TWINSEAL:LEDGER:GENESIS:v1";
inline constexpr std::string_view kProfile = "TWINSEAL:LEDGER:PROFILE:v1";
inline constexpr std::string_view kTransaction = "TWINSEAL:LEDGER:TRANSACTION:v1";
inline constexpr std::string_view kSignatures = "TWINSEAL:LEDGER:SIGNATURES:v1";
inline constexpr std::string_view kHeader = "TWINSEAL:LEDGER:HEADER:v1";
inline constexpr std::string_view kLeaf = "TWINSEAL:LEDGER:LEAF:v1";
inline constexpr std::string_view kNode = "TWINSEAL:LEDGER:NODE:v1";
inline constexpr std::string_view kName = "TWINSEAL:LEDGER:NAME:v1";
inline constexpr std::string_view kRow = "TWINSEAL:LEDGER:ROW:v1";
inline constexpr std::string_view kBucket = "TWINSEAL:LEDGER:BUCKET:v1";
inline constexpr std::string_view kProposal = "TWINSEAL:LEDGER:PROPOSAL:v1";
}  // namespace domain

// Many hashes, which run side by side. Inputs and outputs must stay where they are until `run`.
class Hashes {
 public:
  void add(Hash& out, std::string_view use, ByteView a, ByteView b = {}, ByteView c = {}) {
    jobs_.push_back({.input = {bytes_of(use), a, b, c}, .output = out});
  }
  void run() {
    hash::shake(jobs_);
    jobs_.clear();
  }

 private:
  std::vector<hash::ShakeJob> jobs_;
};

[[nodiscard]] inline Hash hash_of(std::string_view use, ByteView a, ByteView b = {},
                                  ByteView c = {}) {
  Hash out;
  hash::shake({.input = {bytes_of(use), a, b, c}, .output = out});
  return out;
}

struct NodeHash {
  using Digest = Hash;
  static void parents(std::span<const Hash> children, std::span<Hash> out) {
    Hashes hashes;
    for (std::size_t i = 0; i < out.size(); ++i) {
      hashes.add(out[i], domain::kNode, children[2 * i], children[2 * i + 1]);
    }
    hashes.run();
  }
};

using Tree = merkle::Tree<NodeHash>;

}  // namespace twinseal::settle::ledger
