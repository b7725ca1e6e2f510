#include "node/solo.hpp"

#include <thread>

namespace twinseal::settle::ledger {
namespace {

// Refunds fall due, and clocks are corrected, without anything ringing.
constexpr auto kTick = std::chrono::milliseconds(200);

Result<void> store_and_answer(Desk& desk, Attempt& attempt, const std::optional<FinalBlock>& made) {
  if (made) {
    if (const Result<void> kept = desk.publish(*made); !kept) return kept;
    desk.metrics().lap(Step::store, attempt.lap);
  }
  return desk.answer(attempt, made ? &*made : nullptr);
}

// Returns whether the node can make the next block.
bool report_health(Desk& desk, const Machine& machine, const SigningKey& key) {
  Result<void> able = check_sole_validator(machine, key);
  if (able && desk.is_early(machine.tip().time)) {
    able = fail(Reason::invalid_time, "the clock is behind the last block's time, {}",
                time_text(machine.tip().time));
  }
  desk.report(able ? "" : able.error().message);
  return able.has_value();
}

}  // namespace

Result<void> check_sole_validator(const Machine& machine, const SigningKey& key) {
  const Validators& validators = machine.validators();
  if (!validators.seat_of(key.public_key())) {
    return fail(Reason::invalid_key, "the key {} is no validator's in epoch {}",
                key.public_key().fingerprint(), machine.profile().epoch);
  }
  if (validators.threshold() == 1) return {};
  return fail(Reason::invalid_argument,
              "epoch {} has {} validators, so the node must be told of its peers and of etcd",
              machine.profile().epoch, validators.size());
}

// One block is stored while the next is made. A signature leaves only through the database, in
// which it is stored together with its block, so no height can be signed twice in public.
Result<void> run_alone(Desk& desk, Machine& machine, const SigningKey& key) {
  std::jthread storing;
  while (!desk.work().closed()) {
    const std::uint64_t seen = desk.work().rings();
    const bool able = report_health(desk, machine, key);
    if (!able || !desk.has_work(machine)) {
      desk.work().wait(seen, Clock::now() + kTick);
      continue;
    }

    Attempt attempt = desk.propose(machine);
    std::optional<FinalBlock> made;
    if (const Draft* const draft = machine.pending()) {
      Result<Share> share = machine.validators().sign(draft->block.header, key);
      if (!share) return pass_on(share);
      made = machine.commit({std::move(*share)});
      desk.metrics().lap(Step::sign, attempt.lap);
    }
    if (storing.joinable()) storing.join();
    if (desk.failure()) break;
    // Whoever hears of a block that takes this node's seat must not then find the node healthy.
    report_health(desk, machine, key);
    storing = std::jthread([&desk, attempt = std::move(attempt), made = std::move(made)]() mutable {
      desk.guard([&] { return store_and_answer(desk, attempt, made); });
    });
  }
  return {};
}

}  // namespace twinseal::settle::ledger
