#include "node/desk.hpp"

#include <exception>

#include <twinseal/text.hpp>
#include <twinseal/time.hpp>

#include "ledger/notes.hpp"

namespace twinseal::settle::ledger {
namespace {

constexpr Seconds kMaxLead = 5;
constexpr Seconds kMaxLag = 60;

Seconds system_seconds() { return static_cast<Seconds>(now().time_since_epoch().count()); }

Submission result_of(const Hash& id, std::uint64_t height, const Outcome& outcome,
                     std::string cause = {}) {
  return {id, outcome.refusal ? Fate::refused : Fate::settled, height, outcome.refusal,
          std::move(cause)};
}

// Near enough to what it takes in memory, and in a block.
std::size_t size_of(const SignedTransaction& request) {
  std::size_t size = sizeof(Ticket) + packed(request.transaction).size();
  for (const auto& [signer, value] : request.signatures) {
    size += sizeof(Signature) + signer.party.size() + signer.key.size() + value.size();
  }
  for (const Bytes& proof : request.proofs) size += sizeof(Bytes) + proof.size();
  return size;
}

Charge charge_of(const ClientId& client, const Transaction& transaction) {
  const notes::Bundle* const bundle = bundle_of(transaction);
  if (bundle == nullptr) return {};
  return {
      .client = client, .leaves = bundle->commitments().size(), .proofs = bundle->actions.size()};
}

}  // namespace

Desk::Desk(const Machine& machine, const NodeOptions& options, std::unique_ptr<Archive> archive,
           sqlite::Database reader)
    : genesis_(machine.genesis()),
      clock_(options.clock ? options.clock : system_seconds),
      archive_(std::move(archive)),
      records_(std::move(reader)),
      pool_(options.config.limits, work_),
      quota_(options.config.limits),
      log_(options.log),
      tip_(machine.tip()),
      profile_(machine.profile()) {}

Result<std::vector<Submission>> Desk::submit(const ClientId& client,
                                             std::vector<SignedTransaction> requests,
                                             Clock::time_point deadline) {
  std::vector<Hash> ids;
  ids.reserve(requests.size());
  for (const SignedTransaction& request : requests) ids.push_back(request.transaction.id());
  const auto known = records_.find(ids);
  if (!known) return pass_on(known);

  std::vector<Submission> results(requests.size());
  std::vector<Ticket> tickets;
  Charge total{client};
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const std::optional<Event>& event = (*known)[i];
    results[i] = event ? result_of(ids[i], event->height, event->outcome) : Submission{ids[i]};
    if (event) continue;
    const std::size_t size = size_of(requests[i]);
    const Charge charge = charge_of(client, requests[i].transaction);
    total.leaves += charge.leaves;
    total.proofs += charge.proofs;
    tickets.push_back({std::move(requests[i]), ids[i], size, i, charge});
  }
  if (const Result<void> within = quota_.take(total, clock_()); !within) return pass_on(within);
  for (Ticket& ticket : tickets) ticket.charge.period = total.period;
  auto answers = pool_.submit(std::move(tickets), std::move(results), deadline);
  if (!answers) quota_.give_back(total);
  return answers;
}

Result<Receipt> Desk::receipt(const Hash& id, Clock::time_point deadline,
                              const std::function<bool(const Receipt&)>& visible) {
  while (true) {
    const std::uint64_t seen = published_.rings();
    Result<Receipt> receipt = records_.receipt(id);
    if (receipt ? visible(*receipt) : receipt.error().reason != Reason::not_found) return receipt;
    if (Clock::now() >= deadline || !published_.wait(seen, deadline)) {
      return fail(Reason::not_found, "there is no receipt for the transaction {}", to_hex(id));
    }
  }
}

Status Desk::status() const {
  const std::size_t queued = pool_.unanswered();
  const std::scoped_lock lock(mutex_);
  return {genesis_.hash(),
          tip_.height,
          tip_.time,
          tip_.state_root,
          profile_.epoch,
          queued,
          failure_ ? failure_->message : trouble_};
}

Profile Desk::profile() const {
  const std::scoped_lock lock(mutex_);
  return profile_;
}

bool Desk::has_work(const Machine& machine) const {
  const std::optional<Seconds> due = machine.next_due();
  return pool_.has_waiting() || (due && *due <= std::max(clock_(), machine.tip().time));
}

bool Desk::is_early(Seconds time) const {
  const Seconds now = clock_();
  return time > now && time - now > kMaxLead;
}

bool Desk::is_stale(Seconds time) const {
  const Seconds now = clock_();
  return time < now && now - time > kMaxLag;
}

Attempt Desk::propose(Machine& machine) {
  std::vector<Ticket> taken = pool_.take(machine.profile().limits);
  Attempt attempt{.lap = taken.empty() ? Clock::now() : taken.front().arrived};
  metrics_.lap(Step::queue, attempt.lap);
  std::vector<const SignedTransaction*> requests;
  requests.reserve(taken.size());
  for (const Ticket& ticket : taken) requests.push_back(&ticket.request);
  std::vector<Admission> admissions = machine.propose(requests, clock_());

  std::vector<Ticket> without_room;
  for (std::size_t i = 0; i < taken.size(); ++i) {
    if (admissions[i] && !*admissions[i]) {
      without_room.push_back(std::move(taken[i]));
    } else {
      attempt.tickets.push_back(std::move(taken[i]));
      attempt.admissions.push_back(std::move(admissions[i]));
    }
  }
  pool_.put_back(std::move(without_room));
  metrics_.lap(Step::execute, attempt.lap);
  return attempt;
}

Result<void> Desk::publish(const FinalBlock& made) {
  if (const Result<void> kept = archive_->append(made); !kept) return kept;
  for (const Entry& entry : made.block.entries)
    metrics_.count(entry.outcome.refusal ? Fate::refused : Fate::settled);
  {
    const std::scoped_lock lock(mutex_);
    tip_ = made.block.header;
    if (made.next_profile) profile_ = *made.next_profile;
  }
  published_.ring();
  if (made.next_profile)
    log(fmt::format("epoch {} starts after block {}", made.next_profile->epoch,
                    made.block.header.height));
  return {};
}

Result<void> Desk::answer(const Attempt& attempt, const FinalBlock* made) {
  // What was rejected may have entered a block since it was queued: it was sent twice.
  std::vector<Hash> rejected;
  for (std::size_t i = 0; i < attempt.tickets.size(); ++i) {
    if (!attempt.admissions[i]) rejected.push_back(attempt.tickets[i].id);
  }
  const auto known = records_.find(rejected);
  if (!known) return pass_on(known);

  std::vector<Submission> results;
  auto next_known = known->begin();
  for (std::size_t i = 0; i < attempt.tickets.size(); ++i) {
    const Hash& id = attempt.tickets[i].id;
    // What settled has used its leaves, and what was rejected its proofs.
    Charge unused = attempt.tickets[i].charge;
    (attempt.admissions[i] ? unused.leaves : unused.proofs) = 0;
    quota_.give_back(unused);
    if (const Admission& place = attempt.admissions[i]) {
      results.push_back(result_of(id, made->block.header.height,
                                  made->block.entries[**place].outcome, made->causes[**place]));
    } else if (const std::optional<Event>& event = *next_known++) {
      results.push_back(result_of(id, event->height, event->outcome));
    } else {
      results.push_back({id, Fate::rejected, 0, place.error().reason, place.error().message});
      metrics_.count(Fate::rejected);
    }
  }
  pool_.answer(attempt.tickets, std::move(results));
  return {};
}

void Desk::log(std::string_view line) {
  const std::scoped_lock lock(log_mutex_);
  if (log_) log_(printable(line));
}

void Desk::report(std::string trouble) {
  {
    const std::scoped_lock lock(mutex_);
    if (trouble == trouble_) return;
    trouble_ = trouble;
  }
  log(trouble.empty() ? "ready to settle" : "cannot settle: " + std::move(trouble));
}

void Desk::guard(const std::function<Result<void>()>& part) {
  Result<void> outcome;
  try {
    outcome = part();
  } catch (const std::exception& thrown) {
    outcome = fail(Reason::unavailable, "the node has failed: {}", printable(thrown.what()));
  }
  if (outcome) return;
  {
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = outcome.error();
  }
  close();
}

std::optional<Error> Desk::failure() const {
  const std::scoped_lock lock(mutex_);
  return failure_;
}

void Desk::close() {
  work_.close();
  published_.close();
  pool_.close();
}

}  // namespace twinseal::settle::ledger
