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

struct Outgoing {
  Frame frame;
  Bytes payload;
};

using MaybeOutgoing = Result<std::optional<Outgoing>>;

// Checks the exchange against what the party has sent, and gives the first of that which it lacks.
MaybeOutgoing lost_message(const State& state, const Vault& vault, const Exchange::Impl& exchange,
                           const Role& role) {
  // This catches a restored folder, if the messages that it has forgotten are still there.
  for (std::size_t round = 1; round <= exchange.rounds(); ++round) {
    if (!exchange.has(round, role.seat)) continue;
    if (round > state.sent.size()) return state_was_lost(vault);
    const Sent& sent = state.sent[round - 1];
    if (!exchange.frame(round, role.seat).agrees_with({.view = sent.view, .digest = sent.digest})) {
      return state_was_lost(vault);
    }
  }
  for (std::size_t round = 1; round <= state.sent.size(); ++round) {
    const auto& [view, digest, signature, payload] = state.sent[round - 1];
    if (exchange.has(round, role.seat) || (!payload && state.stage != Stage::open)) continue;
    Frame frame = {{exchange.kind(), exchange.id(), round, role.seat}, view, digest, signature};
    if (payload) return Outgoing{std::move(frame), *payload};
    Result<Payload> again = role.answer(round, state);
    if (!again) return pass_on(again);
    return Outgoing{std::move(frame), std::move(again->bytes)};
  }
  return std::nullopt;
}

// Moves `state` on in memory, and gives what is to be sent once it is on disk.
MaybeOutgoing move_on(State& state, const Vault& vault, const Exchange::Impl& exchange,
                      const Role& role) {
  MaybeOutgoing lost = lost_message(state, vault, exchange, role);
  if (!lost || *lost || state.stage != Stage::open) return lost;
  if (const Result<void> agreed = exchange.check_views(); !agreed) return pass_on(agreed);
  if (exchange.complete_rounds() < state.sent.size()) return std::nullopt;

  if (state.sent.size() == exchange.rounds()) {
    if (const Result<void> concluded = role.conclude(state); !concluded) return pass_on(concluded);
    state.close(Stage::finished);
    return std::nullopt;
  }
  const std::size_t round = state.sent.size() + 1;
  Result<Payload> payload = role.answer(round, state);
  if (!payload) return pass_on(payload);
  Result<Frame> frame = Frame::sign({exchange.kind(), exchange.id(), round, role.seat},
                                    exchange.view(round), payload->digest, vault.identity());
  if (!frame) return pass_on(frame);
  state.sent.push_back({frame->view, frame->digest, frame->signature});
  if (round != role.repeatable_round) state.sent.back().payload = payload->bytes;
  if (round == exchange.rounds() && !role.conclude) state.close(Stage::finished);
  return Outgoing{std::move(*frame), std::move(payload->bytes)};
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

  MaybeOutgoing next = move_on(state, vault, exchange, role);
  if (!next) {
    const Reason reason = next.error().reason;
    // After a party's last message the others may finish without it, so it keeps what it needs to.
    if (state.sent.size() < exchange.rounds() &&
        (reason == Reason::misbehaved || reason == Reason::diverged)) {
      state.close(Stage::abandoned);
      if (const auto stored = state.store(vault, exchange.id()); !stored) return pass_on(stored);
    }
    return pass_on(next);
  }
  if (!*next && state.stage == stage) return std::nullopt;

  // Even for a message that was stored before: that run may have died before its flush.
  if (const Result<void> stored = state.store(vault, exchange.id()); !stored)
    return pass_on(stored);
  if (!*next) return std::nullopt;
  auto& [frame, payload] = **next;
  Bytes message = frame.around(payload);
  exchange.add_own(std::move(frame), std::move(payload));
  return message;
}

Result<void> abandon_exchange(const Vault& vault, const Id& exchange) {
  const Result<LockedState> locked = lock_state(vault, exchange);
  if (!locked) return pass_on(locked);
  if (!locked->state) return no_such_exchange(vault, exchange);
  if (locked->state->stage == Stage::open && locked->state->sent.size() == Ceremony::kRounds) {
    return fail(Reason::incomplete,
                "{} has confirmed this ceremony's group, which the others may be using: finish it "
                "with their last messages, or it will hold no share",
                vault.member().name);
  }
  locked->state->close(Stage::abandoned);
  return locked->state->store(vault, exchange);
}

std::unexpected<Error> no_such_exchange(const Vault& vault, const Id& exchange) {
  return fail(Reason::not_found, "{} has not taken part in {}", vault.member().name,
              to_hex(exchange));
}

}  // namespace twinseal::settle::threshold
