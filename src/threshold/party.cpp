#include <twinseal/settle/threshold/party.hpp>

#include <algorithm>
#include <utility>

#include "threshold/contributor.hpp"
#include "threshold/dealing.hpp"
#include "threshold/holdings.hpp"
#include "threshold/turn.hpp"

namespace twinseal::settle::threshold {
namespace {

Result<Payload> digested(const Exchange::Impl& exchange, Seat sender, Result<Bytes> payload) {
  if (!payload) return pass_on(payload);
  const Id digest = payload_digest(exchange.id(), sender, *payload);
  return Payload{std::move(*payload), digest};
}

template <class T, class Describe>
Result<std::vector<T>> describe_each(const Result<std::vector<Id>>& ids, const Describe& describe) {
  if (!ids) return pass_on(ids);
  std::vector<T> all;
  for (const Id& id : *ids) {
    Result<T> one = describe(id);
    if (!one) return pass_on(one);
    all.push_back(std::move(*one));
  }
  return all;
}

}  // namespace

class Party::Impl {
 public:
  explicit Impl(Vault opened) : vault(std::move(opened)) {}

  [[nodiscard]] Result<Seat> seat_in(const Plan& plan) const {
    const auto found = std::ranges::find(plan.members(), vault.member());
    if (found != plan.members().end()) return found - plan.members().begin();
    return fail(Reason::not_authorised, "the card of {}, {}, is not in this plan",
                vault.member().name, vault.member().fingerprint());
  }

  [[nodiscard]] Result<const Share*> share_for(const Attempt& attempt) {
    Result<const Share*> share = holdings.share(attempt.group().id());
    if (!share || contains(set_of(attempt.proposal().signers), (*share)->seat)) return share;
    return fail(Reason::not_authorised, "{} is not asked to sign: the signers are {}",
                vault.member().name, attempt.impl().names_of(attempt.proposal().signers));
  }

  Vault vault;
  Holdings holdings{vault};
};

Party::Party(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Party::Party(Party&& other) noexcept = default;
Party& Party::operator=(Party&& other) noexcept = default;
Party::~Party() = default;

Result<Party> Party::create(const std::filesystem::path& folder, std::string_view name,
                            const SecretBytes* passphrase) {
  Result<Vault> vault = Vault::create(folder, name, passphrase);
  if (!vault) return pass_on(vault);
  return Party(std::make_unique<Impl>(std::move(*vault)));
}

Result<Party> Party::open(const std::filesystem::path& folder, const PassphraseSource& passphrase) {
  Result<Vault> vault = Vault::open(folder, passphrase);
  if (!vault) return pass_on(vault);
  return Party(std::make_unique<Impl>(std::move(*vault)));
}

const Member& Party::member() const noexcept { return impl_->vault.member(); }

Result<void> Party::approve(const Ceremony& ceremony) {
  const Result<Seat> seat = impl_->seat_in(ceremony.plan());
  if (!seat) return pass_on(seat);
  return begin_exchange(impl_->vault, ceremony.impl(), *seat, [](OneUseSecrets& secrets) {
    random_bytes(secrets.seed);
    return Result<void>();
  });
}

Result<void> Party::approve(const Attempt& attempt) {
  const Result<const Share*> share = impl_->share_for(attempt);
  if (!share) return pass_on(share);
  return begin_exchange(impl_->vault, attempt.impl(), (*share)->seat, [&](OneUseSecrets& secrets) {
    draw_attempt_secrets(**share, attempt.id(), secrets);
    return impl_->holdings.check_room(attempt.group().id(), attempt.proposal().slots);
  });
}

Result<std::optional<Bytes>> Party::advance(Ceremony& ceremony) {
  const Result<Seat> seat = impl_->seat_in(ceremony.plan());
  if (!seat) return pass_on(seat);
  const Result<SealingKey> inbox = impl_->vault.inbox();
  if (!inbox) return pass_on(inbox);
  const auto contributor = [&](const State& state) {
    return Contributor(CeremonyLog::of(ceremony), *seat, state.secrets.expose().seed, *inbox);
  };
  const auto answer = [&](std::size_t round, const State& state) {
    return digested(ceremony.impl(), *seat, contributor(state).answer(round));
  };
  const auto conclude = [&](const State& state) {
    const Result<std::unique_ptr<Share>> share = contributor(state).share();
    return share ? impl_->holdings.store(**share) : pass_on(share);
  };
  return take_turn(impl_->vault, ceremony.impl(),
                   {.seat = *seat, .answer = answer, .conclude = conclude});
}

Result<std::optional<Bytes>> Party::advance(Attempt& attempt) {
  const Result<const Share*> share = impl_->share_for(attempt);
  if (!share) return pass_on(share);
  AttemptLog& log = AttemptLog::of(attempt);
  const Seat seat = (*share)->seat;
  const auto answer = [&](std::size_t round, const State& state) -> Result<Payload> {
    const OneUseSecrets& secrets = state.secrets.expose();
    if (round == AttemptRound::commit)
      return digested(log, seat, commit_to_attempt(log, seat, secrets));
    if (round == AttemptRound::reveal) return reveal_to_attempt(log, seat, secrets);
    Result<Payload> response = digested(log, seat, respond_to_attempt(log, **share, secrets));
    if (!response) return response;
    // Before the response is stored, so that a crash can only count too many.
    const Result<void> counted = impl_->holdings.count(log.group().id(), log.proposal().slots);
    return counted ? std::move(response) : pass_on(counted);
  };
  return take_turn(impl_->vault, log,
                   {.seat = seat, .answer = answer, .repeatable_round = AttemptRound::reveal});
}

Result<void> Party::abandon(const Id& exchange) { return abandon_exchange(impl_->vault, exchange); }

Result<void> Party::trust_dealer(const Dealing& dealing) {
  const Result<Seat> seat = impl_->seat_in(dealing.group.plan());
  if (!seat) return pass_on(seat);
  const Result<SealingKey> inbox = impl_->vault.inbox();
  if (!inbox) return pass_on(inbox);
  const Result<std::unique_ptr<Share>> share = open_dealt_share(dealing, *seat, *inbox);
  return share ? impl_->holdings.store(**share) : pass_on(share);
}

Result<Holding> Party::holding(const Id& group) {
  const Result<const Share*> share = impl_->holdings.share(group);
  if (!share) return pass_on(share);
  const Result<std::uint64_t> answered = impl_->holdings.slots_answered(group);
  if (!answered) return pass_on(answered);
  return Holding{(*share)->group, (*share)->seat, *answered};
}

Result<Standing> Party::standing(const Id& exchange) const {
  const Result<std::unique_ptr<State>> state = State::load(impl_->vault, exchange);
  if (!state) return pass_on(state);
  if (!*state) return no_such_exchange(impl_->vault, exchange);
  return Standing{exchange, (*state)->kind, (*state)->stage, (*state)->sent.size()};
}

Result<std::vector<Holding>> Party::holdings() {
  return describe_each<Holding>(impl_->vault.list(FileKind::share),
                                [this](const Id& id) { return holding(id); });
}

Result<std::vector<Standing>> Party::standings() const {
  return describe_each<Standing>(impl_->vault.list(FileKind::state),
                                 [this](const Id& id) { return standing(id); });
}

}  // namespace twinseal::settle::threshold
