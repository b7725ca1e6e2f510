// The inside of a group.
#pragma once

#include <map>
#include <span>
#include <vector>

#include <twinseal/settle/threshold/group.hpp>

#include "threshold/frost.hpp"
#include "threshold/lattice.hpp"
#include "threshold/parameters.hpp"

namespace twinseal::settle::threshold {

using PublicValues = std::map<Set, PackedRows>;

struct Group::Impl {
  Bytes encoded;
  Id id;
  Plan plan;
  bool dealt;
  PublicKey public_key;
  mldsa::PreparedKey ml_dsa;
  // t_S, for each of `secret_sets`.
  PublicValues values;
  // The key of FROST, and each seat's share of it times the base point.
  frost::Element ed25519;
  std::vector<frost::Element> seat_keys;
};

// `polynomial` is the one that shares the Ed25519 key, each coefficient times the base point.
Result<Group> make_group(const Plan& plan, bool dealt, const mldsa::Seed& rho,
                         const PublicValues& values, std::span<const frost::Element> polynomial);

}  // namespace twinseal::settle::threshold
