// Whether a transaction may enter a block.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <twinseal/verifier.hpp>

#include "ledger/state.hpp"

namespace twinseal::settle::ledger {

// The bytes and hashes of a request, which are made only once.
struct Filed {
  Bytes content;
  // With any proofs.
  std::string signatures;
  Hash id{};
  Hash signatures_hash{};

  // What counts towards a block's limit.
  [[nodiscard]] std::size_t size() const { return content.size() + signatures.size(); }
};

using Requests = std::span<const SignedTransaction* const>;

[[nodiscard]] std::vector<Filed> file_requests(Requests requests);

// What a block is made under.
struct Setting {
  const Genesis* genesis;
  const Profile* profile;
  Seconds time;
};

// All but the sequence numbers and the proofs, with the signatures in one batch. It changes
// nothing.
[[nodiscard]] std::vector<Result<void>> authorise(State& state, const Setting& setting,
                                                  const Verifier& verifier, Requests requests,
                                                  std::span<const Filed> filed);

// For a transaction that has been authorised. After a failure the caller undoes what it did.
[[nodiscard]] Result<void> use_sequences(State& state, const Transaction& transaction);

}  // namespace twinseal::settle::ledger
