#include "threshold/turn.hpp"

namespace twinseal::settle::threshold {
namespace {

struct LockedState {
  FileLock lock;
  // Null if there is none.
  std::unique_ptr<State> state;
};

Result<LockedState> lock_state(const Vault& vault, const Id& exchange) {
  Result<FileLock> lock = vault.lock(FileKind::state, exchange);
  if (!lock) return pass_on(lock);
  Result<std::unique_ptr<State>> state = State::load(vault, exchange);
  if (!state) return pass_on(state);
  return LockedState{std::move(*lock), std::move(*state)};
}

std::unexpected<Error> was_abandoned(const Vault& vault, FileKind kind) {
  return fail(Reason::abandoned, "{} has abandoned this {}", vault.member().name,
              kind == FileKind::ceremony_message ? "ceremony: start again from a new plan"
                                                 : "attempt: start again from a new proposal");
}

std::unexpected<Error> state_was_lost(const Vault& vault) {
  return fail(
      Reason::diverged,
      "there is a message from {} that this folder does not remember sending: a copy of the "
      "folder sent it, or the folder was restored from a backup",
      vault.member().name);
}

// Moves `state` on in memory. Gives the round whose message is to be sent, or 0.
Result<std::size_t> move_on(State& state, const Vault& vault, Exchange::Impl& exchange,
                            const Role& role) {
  // This catches a restored folder, if the messages that it has forgotten are still there.
  for (std::size_t round = state.sent.size() + 1; round <= exchange.rounds(); ++round) {
    if (exchange.has(round, role.seat)) return state_was_lost(vault);
  }
  for (std::size_t round = 1; round <= state.sent.size(); ++round) {
    if (state.sent[round - 1].empty()) continue;
    if (!exchange.has(round, role.seat)) return round;
    if (!exchange.add_own(state.sent[round - 1])) return state_was_lost(vault);
  }
  if (state.stage != Stage::open) return 0;
  if (const Result<void> agreed = exchange.check_views(); !agreed) return pass_on(agreed);
  if (exchange.complete_rounds() < state.sent.size()) return 0;

  if (state.sent.size() == exchange.rounds()) {
    if (const Result<void> concluded = role.conclude(state); !concluded) return pass_on(concluded);
    state.close(Stage::finished);
    return 0;
  }
  const std::size_t round = state.sent.size() + 1;
  const Result<Bytes> payload = role.answer(round, state);
  if (!payload) return pass_on(payload);
  Result<Bytes> message = sign_message({exchange.kind(), exchange.id(), round, role.seat},
                                       exchange.view(round), *payload, vault.identity());
  if (!message) return pass_on(message);
  state.sent.push_back(std::move(*message));
  if (round == exchange.rounds() && !role.conclude) state.close(Stage::finished);
  return round;
}

}  // namespace

Result<void> begin_exchange(const Vault& vault, const Exchange::Impl& exchange, Seat seat,
                            const std::function<Result<void>(OneUseSecrets&)>& draw) {
  const Result<LockedState> locked = lock_state(vault, exchange.id());
  if (!locked) return pass_on(locked);
  if (locked->state) {
    if (locked->state->stage == Stage::abandoned) return was_abandoned(vault, exchange.kind());
    return {};
  }
  if (exchange.has(1, seat)) return state_was_lost(vault);
  State state;
  state.kind = exchange.kind();
  if (const Result<void> drawn = draw(state.secrets.expose()); !drawn) return drawn;
  return state.store(vault, exchange.id());
}

Result<std::optional<Bytes>> take_turn(const Vault& vault, Exchange::Impl& exchange,
                                       const Role& role) {
  const Result<LockedState> locked = lock_state(vault, exchange.id());
  if (!locked) return pass_on(locked);
  if (!locked->state) {
    return fail(Reason::consent_required, "{} has not approved this yet", vault.member().name);
  }
  State& state = *locked->state;
  const Stage stage = state.stage;
  if (stage == Stage::abandoned) return was_abandoned(vault, exchange.kind());

  const Result<std::size_t> round = move_on(state, vault, exchange, role);
  if (!round) {
    const Reason reason = round.error().reason;
    // After a party's last message the others may finish without it, so it keeps what it needs to.
    if (state.sent.size() < exchange.rounds() &&
        (reason == Reason::misbehaved || reason == Reason::diverged)) {
      state.close(Stage::abandoned);
      if (const auto stored = state.store(vault, exchange.id()); !stored) return pass_on(stored);
    }
    return pass_on(round);
  }
  if (*round == 0 && state.stage == stage) return std::nullopt;

  // Even for a message that was stored before: that run may have died before its flush.
  if (const Result<void> stored = state.store(vault, exchange.id()); !stored)
    return pass_on(stored);
  if (*round == 0) return std::nullopt;
  Bytes& message = state.sent[*round - 1];
  if (const Result<void> added = exchange.add_own(message); !added) return pass_on(added);
  return std::move(message);
}

Result<void> abandon_exchange(const Vault& vault, const Id& exchange) {
  const Result<LockedState> locked = lock_state(vault, exchange);
  if (!locked) return pass_on(locked);
  if (!locked->state) return no_such_exchange(vault, exchange);
  locked->state->close(Stage::abandoned);
  return locked->state->store(vault, exchange);
}

std::unexpected<Error> no_such_exchange(const Vault& vault, const Id& exchange) {
  return fail(Reason::not_found, "{} has not taken part in {}", vault.member().name,
              to_hex(exchange));
}

}  // namespace twinseal::settle::threshold
