// What the prover of an action knows. Keep each in a `Secret`.
#pragma once

#include <array>
#include <cstdint>

#include "note/tree.hpp"

namespace twinseal::settle::notes {

// A note that is being spent, besides its owner and its asset. A dummy has no value, and may have
// any path.
struct Holding {
  Word r;
  Amount value;
  std::uint64_t position;
  // The node that is on the path itself need not be there.
  Path path;
  bool real;
};

struct Spend {
  Word sk;
  Word nk;
  Word lock;
  Seconds expiry;
  Holding holding;
};

struct NewNote {
  Word owner;
  Word r;
  Amount value;
};

struct TransferWitness {
  Word asset;
  std::array<Spend, 2> inputs;
  // All zeros, in a transfer without outputs.
  std::array<NewNote, 2> outputs;
};

// Its lock is that of the venue's key, the other side's asset, and its own payee and price.
struct FillSide {
  Word asset;
  Word ak;
  Word nk;
  Seconds expiry;
  Word payee;
  std::uint64_t numerator;
  std::uint64_t denominator;
  Holding holding;
  Amount give;
  Amount rest;
  // Whether the rest goes to the payee, rather than stay reserved.
  bool release;
};

struct FillWitness {
  Word venue_secret;
  std::array<FillSide, 2> sides;
};

}  // namespace twinseal::settle::notes
