// Putting a draft together, an action at a time.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "note/wallet/selection.hpp"
#include "note/wallet/session.hpp"
#include "note/witness.hpp"

namespace twinseal::settle::notes {

// What a transfer makes, besides change.
struct Delivery {
  // Its asset is the transfer's. Its `r` is fresh.
  Opening opening;
  SuiteKey recipient;
};

Word random_word();

Delivery delivery_to(const Address& to, const Word& asset, Amount value,
                     std::string_view message = {});

class Drafter {
 public:
  Drafter(const Session& session, const Framing& framing)
      : session_(session), draft_{{framing.not_before, framing.not_after, framing.memo}} {}

  // Spends up to two notes that the wallet holds, and whatever comes in. What is neither delivered
  // nor goes out returns to the first note's address.
  [[nodiscard]] Result<void> add_transfer(const Word& asset, std::span<const Coin> coins,
                                          const std::optional<Delivery>& delivery,
                                          const Crossing& crossing = {});

  void add_fill(const FillWitness& witness);

  // Of a note in the tree.
  [[nodiscard]] Result<void> fill_holding(const Entry& entry, std::uint64_t position,
                                          Holding& holding) const;

  // Keeps the draft, and returns its bundle.
  [[nodiscard]] Result<Bundle> finish(const Intent& intent) &&;

 private:
  [[nodiscard]] Result<void> fill_inputs(std::span<const Coin> coins,
                                         TransferWitness& witness) const;

  Session session_;
  KeptDraft draft_;
};

}  // namespace twinseal::settle::notes
