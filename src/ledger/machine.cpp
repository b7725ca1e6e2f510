#include "ledger/machine.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>

#include <twinseal/settle/registry.hpp>

#include "ledger/notes.hpp"
#include "ledger/rules.hpp"
#include "ledger/transaction.hpp"

namespace twinseal::settle::ledger {
namespace {

std::optional<Due> first_due(const State& state) {
  const std::string* const row = state.first(row::kDue);
  return row != nullptr ? std::optional(unpacked<Due>(*row, "a row").value()) : std::nullopt;
}

std::optional<Seconds> time_of(const std::optional<Due>& due) {
  return due ? std::optional(due->until) : std::nullopt;
}

// Runs transactions into a block, until one finds no room.
class BlockBuilder {
 public:
  BlockBuilder(State& state, const Setting& setting) : state_(&state), setting_(setting) {}

  void add_refunds() {
    for (auto due = first_due(*state_); due && due->until <= setting_.time;
         due = first_due(*state_)) {
      const SignedTransaction refund{{.genesis = setting_.genesis->hash(),
                                      .expires_at = std::numeric_limits<Seconds>::max(),
                                      .body = Refund{due->reservation}}};
      const std::array one = {&refund};
      if (!add(refund, std::move(file_requests(one).front())).value()) return;
    }
  }

  Admission add(const SignedTransaction& request, Filed filed) {
    const Limits& limits = setting_.profile->limits;
    const auto place = static_cast<std::uint32_t>(draft_.filed.size());
    full_ =
        full_ || place == limits.block_transactions || bytes_ + filed.size() > limits.block_bytes;
    if (full_) return std::nullopt;

    const std::size_t before = state_->mark();
    Result<Entry> entry = run(request, filed.id);
    if (!entry) {
      state_->undo_to(before);
      return pass_on(entry);
    }
    bytes_ += filed.size();
    draft_.block.entries.push_back(std::move(*entry));
    draft_.filed.push_back(std::move(filed));
    return place;
  }

  [[nodiscard]] Draft finish() { return std::move(draft_); }

 private:
  Result<Entry> run(const SignedTransaction& request, const Hash& id) {
    if (const auto fresh = use_sequences(*state_, request.transaction); !fresh)
      return pass_on(fresh);
    const std::size_t admitted = state_->mark();
    Rules rules(*state_, *setting_.genesis, *setting_.profile, setting_.time, id);
    const Result<void> settled = std::visit(rules, request.transaction.body);
    if (settled) {
      draft_.causes.emplace_back();
      return Entry{request, rules.take_outcome()};
    }
    // A note has no sequence number to pay for its place with.
    if (is_local(settled.error().reason) || bundle_of(request.transaction) != nullptr)
      return pass_on(settled);
    state_->undo_to(admitted);
    draft_.causes.push_back(settled.error().message);
    return Entry{request, {.refusal = settled.error().reason}};
  }

  State* state_;
  Setting setting_;
  Draft draft_;
  std::size_t bytes_ = 0;
  bool full_ = false;
};

// Null if there is none.
const char* difference(const Block& theirs, const Block& ours) {
  if (theirs.entries != ours.entries) return "its entries are not what the rules give, in order";
  if (theirs.header.root != ours.header.root) return "its root is false";
  if (theirs.header.state_root != ours.header.state_root) return "its state root is false";
  if (theirs.header.time != ours.header.time) return "its time is before the last block's";
  return theirs.header == ours.header ? nullptr : "its header does not follow the last one";
}

}  // namespace

Machine::Machine(Genesis genesis, Verifier verifier, std::unique_ptr<State> state,
                 const Header& tip, Profile profile, Validators validators)
    : genesis_(std::move(genesis)),
      verifier_(std::move(verifier)),
      state_(std::move(state)),
      settled_(state_->mark()),
      tip_(tip),
      profile_(std::move(profile)),
      validators_(std::move(validators)),
      next_due_(time_of(first_due(*state_))) {}

Result<Machine> Machine::over(const Genesis& genesis, const Verifier& verifier,
                              std::unique_ptr<State> state, const Header& tip) {
  Profile profile = state->read<Profile>(row::kProfile).value();
  if (const Result<void> known = check_circuits(profile); !known) return pass_on(known);
  Result<Validators> validators = Validators::of(genesis, profile);
  if (!validators) return pass_on(validators);
  return Machine(genesis, verifier, std::move(state), tip, std::move(profile),
                 std::move(*validators));
}

Result<Machine> Machine::start(const Genesis& genesis, const Verifier& verifier) {
  const Charter& charter = genesis.charter();
  auto state = std::make_unique<State>();
  state->write(row::kProfile, charter.profile);
  state->write(row::party(kGovernance), Party{.type = Party::kGovernor});
  const auto keys = KeyRegistry::create(
      *state, charter.network, Deployment::create(charter.deployment, charter.mode).value(), {});
  if (!keys) return pass_on(keys);
  return over(genesis, verifier, std::move(state),
              {.genesis = genesis.hash(), .time = charter.time});
}

Result<Machine> Machine::resume(const Genesis& genesis, const Verifier& verifier, const Header& tip,
                                const RowSource& rows) {
  auto state = std::make_unique<State>();
  const Result<void> loaded =
      rows([&](std::string_view name, std::string_view value) { state->load(name, value); });
  if (!loaded) return pass_on(loaded);
  if (tip.genesis != genesis.hash() || state->root() != tip.state_root ||
      state->find(row::kProfile) == nullptr) {
    return fail(Reason::io_error, "the stored state is damaged: it is not that of block {}",
                tip.height);
  }
  return over(genesis, verifier, std::move(state), tip);
}

std::vector<Admission> Machine::propose(Requests requests, Seconds now) {
  abandon();
  const Setting setting{&genesis_, &profile_, std::max(now, tip_.time)};
  std::vector<Filed> filed = file_requests(requests);
  std::vector<Result<void>> authorised = authorise(*state_, setting, verifier_, requests, filed);
  const std::vector<bool> waits = proofs_.check(genesis_, requests, filed, authorised);

  std::vector<std::size_t> order(requests.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(
      order, [&](std::size_t i) { return !is_governed(requests[i]->transaction.body); });
  BlockBuilder builder(*state_, setting);
  builder.add_refunds();
  std::vector<Admission> admissions(requests.size());
  for (const std::size_t i : order) {
    if (waits[i]) continue;
    admissions[i] =
        authorised[i] ? builder.add(*requests[i], std::move(filed[i])) : pass_on(authorised[i]);
  }

  if (Draft draft = builder.finish(); !draft.filed.empty()) {
    draft.block.header = header_of(draft, setting.time);
    pending_ = std::move(draft);
  }
  return admissions;
}

Header Machine::header_of(Draft& draft, Seconds time) {
  const std::size_t count = draft.filed.size();
  std::vector<std::string> outcomes(count);
  draft.leaves.resize(count);
  Hashes hashes;
  for (std::size_t i = 0; i < count; ++i) {
    outcomes[i] = packed(draft.block.entries[i].outcome);
    hashes.add(draft.leaves[i], domain::kLeaf, draft.filed[i].id, draft.filed[i].signatures_hash,
               bytes_of(outcomes[i]));
  }
  hashes.run();

  const bool first = tip_.height == 0;
  const Hash profile = first ? profile_.hash() : tip_.next_profile;
  const Profile next = state_->read<Profile>(row::kProfile).value();
  return {.genesis = genesis_.hash(),
          .height = tip_.height + 1,
          .time = time,
          .previous = first ? genesis_.hash() : tip_.hash(),
          .profile = profile,
          .next_profile = next.epoch == profile_.epoch ? profile : next.hash(),
          .count = static_cast<std::uint32_t>(count),
          .root = Tree(draft.leaves).root(),
          .state_root = state_->root()};
}

Result<void> Machine::apply(const Block& block) {
  const auto refuse = [&](Reason reason, std::string_view cause) {
    abandon();
    return fail(reason, "block {}: {}", block.header.height, cause);
  };
  if (block.header.height != tip_.height + 1) {
    return refuse(Reason::invalid_block, fmt::format("it cannot follow block {}", tip_.height));
  }
  if (block.entries.size() > profile_.limits.block_transactions)
    return refuse(Reason::invalid_block, "it has too many entries");

  std::vector<const SignedTransaction*> requests;
  for (const Entry& entry : block.entries) {
    if (!std::holds_alternative<Refund>(entry.request.transaction.body))
      requests.push_back(&entry.request);
  }
  for (const Admission& admission : propose(requests, block.header.time)) {
    if (!admission) {
      const Error& error = admission.error();
      return refuse(is_local(error.reason) ? error.reason : Reason::invalid_block, error.message);
    }
    if (!*admission) return refuse(Reason::invalid_block, "it has more than there is room for");
  }
  const char* const fault =
      pending_ ? difference(block, pending_->block) : "it has nothing to settle";
  if (fault != nullptr) return refuse(Reason::invalid_block, fault);
  return {};
}

void Machine::abandon() {
  state_->undo_to(settled_);
  pending_.reset();
}

FinalBlock Machine::commit(Certificate certificate) {
  FinalBlock made{std::move(pending_).value(), state_->keep()};
  pending_.reset();
  made.block.certificate = std::move(certificate);
  settled_ = state_->mark();
  tip_ = made.block.header;
  next_due_ = time_of(first_due(*state_));
  if (tip_.next_profile != tip_.profile) {
    made.next_profile = profile_ = state_->read<Profile>(row::kProfile).value();
    validators_ = Validators::of(genesis_, profile_).value();
  }
  return made;
}

Result<FinalBlock> Machine::follow(const Block& block) {
  if (const auto holds = validators_.verify(block.header, block.certificate); !holds)
    return pass_on(holds);
  if (!pending_ || pending_->block.header != block.header) {
    if (const Result<void> valid = apply(block); !valid) return pass_on(valid);
  }
  return commit(block.certificate);
}

Result<std::vector<Asset>> Machine::conserved_assets() {
  abandon();
  std::map<std::string, __uint128_t> held;
  std::vector<Asset> assets;
  state_
      ->scan(row::kBalance,
             [&](std::string_view row) {
               const Balance balance = unpacked<Balance>(row, "a row").value();
               held[balance.asset] += __uint128_t{balance.available} + balance.reserved;
             })
      .value();
  state_
      ->scan(row::asset(),
             [&](std::string_view row) {
               const AssetRow asset = unpacked<AssetRow>(row, "a row").value();
               assets.push_back(asset.view(state_->read<Amount>(row::pool(asset.asset))));
             })
      .value();
  for (const Asset& asset : assets) {
    if (held[asset.asset] + asset.in_notes != asset.supply) {
      return fail(Reason::invalid_block, "the holdings of {} do not add up to its supply",
                  asset.asset);
    }
  }
  return assets;
}

}  // namespace twinseal::settle::ledger
