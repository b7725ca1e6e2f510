// What a party keeps of one ceremony or attempt.
#pragma once

#include <memory>
#include <vector>

#include <twinseal/settle/threshold/party.hpp>

#include "threshold/signer.hpp"
#include "threshold/vault.hpp"

namespace twinseal::settle::threshold {

struct State {
  // Null if the party has no such state.
  static Result<std::unique_ptr<State>> load(const Vault& vault, const Id& exchange);
  [[nodiscard]] Result<void> store(const Vault& vault, const Id& exchange) const;

  // Wipes the secrets, and drops every message that cannot be wanted again.
  void close(Stage final_stage);

  FileKind kind{};
  Stage stage = Stage::open;
  Secret<OneUseSecrets> secrets{};
  // Its message for each round that it has answered, or nothing for one that was dropped.
  std::vector<Bytes> sent;
  // A signer's W, between rounds 1 and 2.
  Bytes withheld;
};

}  // namespace twinseal::settle::threshold
