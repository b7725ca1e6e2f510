// A few transactions of notes, which are proved once for all tests.
#pragma once

#include "ledger/chain.hpp"
#include "ledger/purse.hpp"

namespace twinseal::settle::ledger::tests {

// With one validator, so that a node can run it, and every circuit.
Charter a_note_charter();

struct NoteMarket : Market {
  explicit NoteMarket(const Charter& charter = a_note_charter()) : Market(charter) {
    modelled = false;
  }

  // Absent rows count as 0.
  [[nodiscard]] Amount in_notes(const std::string& asset) const;
  [[nodiscard]] Amount supply(const std::string& asset) const;
  [[nodiscard]] const Placement& placed() const {
    return blocks.back().entries.back().outcome.placement.value();
  }
};

struct NoteStory {
  NoteStory();

  // Mint issues 100 CASH as two equal notes, at 0 and 1. Alice pays in 30 BOND, at 2.
  SignedTransaction funding;
  notes::Word funded_root{};
  // Each of these follows it. The trade spends 0 and 2.
  SignedTransaction trade;
  // These have no outputs: 1 goes to bob, 0 to dave, who is nobody yet, and 2 out of the supply.
  SignedTransaction withdrawal;
  SignedTransaction to_dave;
  SignedTransaction redemption;
  // These spend only dummies, under the empty root. The first holds from `kNow` + 10 to + 20, and
  // the second for ever but a second.
  SignedTransaction empty;
  SignedTransaction fill;
};

const NoteStory& story();

inline notes::Bundle& bundle_in(SignedTransaction& request) {
  return std::get<Note>(request.transaction.body).bundle;
}

// Of that many actions, which pass every check but that of their proofs.
SignedTransaction a_forgery(Purse& purse, std::size_t actions, std::size_t proof_size = 1);

}  // namespace twinseal::settle::ledger::tests
