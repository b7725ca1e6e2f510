// The rules that make a party answer each round once. Two answers with one mask differ by
// (c - c′) s, and so give the secret away.
//
// - State is read and replaced under one lock, and only ever moves forward.
// - A message is on disk before it is released, and the same write that stores the last one erases
//   the secrets.
// - The party's own messages join the exchange, and carry what it had seen. So no later round can
//   answer other messages than the earlier ones did.
#pragma once

#include <functional>
#include <optional>

#include "threshold/exchange.hpp"
#include "threshold/state.hpp"

namespace twinseal::settle::threshold {

// What differs between a ceremony and an attempt.
struct Role {
  Seat seat;
  // The payload for a round, given that those before it are complete and agree.
  std::function<Result<Payload>(std::size_t round, const State& state)> answer;
  // A round whose payload is not stored, since it is long and follows from the secrets alone.
  std::size_t repeatable_round = 0;
  // If set, the secrets outlive the last message, until all the others' are in and this has run.
  std::function<Result<void>(const State& state)> conclude;
};

// Stores new secrets, unless the party has begun already.
Result<void> begin_exchange(const Vault& vault, const Exchange::Impl& exchange, Seat seat,
                            const std::function<Result<void>(OneUseSecrets&)>& draw);

// As `Party::advance`.
Result<std::optional<Bytes>> take_turn(const Vault& vault, Exchange::Impl& exchange,
                                       const Role& role);

// As `Party::abandon`.
Result<void> abandon_exchange(const Vault& vault, const Id& exchange);

std::unexpected<Error> no_such_exchange(const Vault& vault, const Id& exchange);

}  // namespace twinseal::settle::threshold
