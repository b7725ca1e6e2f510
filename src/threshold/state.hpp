// What a party keeps of one ceremony or attempt.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <twinseal/settle/threshold/party.hpp>

#include "threshold/signer.hpp"
#include "threshold/vault.hpp"

namespace twinseal::settle::threshold {

// What a party has said in a round.
struct Sent {
  Id view{};
  Id digest{};
  Bytes signature;
  // Nothing if the secrets give it again, or gave it and have been wiped.
  std::optional<Bytes> payload;
};

struct State {
  // Null if the party has no such state.
  static Result<std::unique_ptr<State>> load(const Vault& vault, const Id& exchange);
  [[nodiscard]] Result<void> store(const Vault& vault, const Id& exchange) const;

  // Wipes the secrets, and drops every payload that cannot be wanted again.
  void close(Stage final_stage);

  FileKind kind{};
  Stage stage = Stage::open;
  Secret<OneUseSecrets> secrets{};
  // For each round that it has answered.
  std::vector<Sent> sent;
};

}  // namespace twinseal::settle::threshold
