#include "ledger/proof_checker.hpp"

#include "ledger/cores.hpp"
#include "ledger/notes.hpp"
#include "note/proofs.hpp"

namespace twinseal::settle::ledger {
namespace {

constexpr std::size_t kMaxRemembered = 4096;

struct ProofJob {
  std::size_t request;
  std::size_t action;
  bool holds = false;
};

void verify_proofs(const Genesis& genesis, Requests requests, std::span<ProofJob> jobs) {
  if (jobs.empty()) return;
  const notes::Hashes hashes(net_of(genesis));
  on_all_cores(jobs.size(), 1, [&](std::size_t first, std::size_t /*size*/) {
    ProofJob& job = jobs[first];
    const SignedTransaction& request = *requests[job.request];
    const notes::Bundle& bundle = std::get<Note>(request.transaction.body).bundle;
    job.holds = notes::verify_action(hashes, bundle, bundle.id(hashes.net()), job.action,
                                     request.proofs[job.action]);
  });
}

}  // namespace

std::vector<bool> ProofChecker::check(const Genesis& genesis, Requests requests,
                                      std::span<const Filed> filed,
                                      std::span<Result<void>> verdicts) {
  const auto key_of = [&](std::size_t i) {
    return std::pair(filed[i].id, filed[i].signatures_hash);
  };
  std::vector<bool> waits(requests.size());
  std::vector<ProofJob> jobs;
  std::size_t taken = 0;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const notes::Bundle* const bundle = bundle_of(requests[i]->transaction);
    if (bundle == nullptr || !verdicts[i]) continue;
    taken += bundle->actions.size();
    waits[i] = taken > kMaxBlockProofs;
    if (waits[i] || proved_.contains(key_of(i))) continue;
    for (std::size_t action = 0; action < bundle->actions.size(); ++action)
      jobs.push_back({i, action});
  }

  verify_proofs(genesis, requests, jobs);
  for (const auto& [request, action, holds] : jobs) {
    if (!holds && verdicts[request])
      verdicts[request] =
          fail(Reason::invalid_proof, "the proof of action {} does not hold", action + 1);
  }
  if (proved_.size() >= kMaxRemembered) proved_.clear();
  for (const ProofJob& job : jobs) {
    if (verdicts[job.request]) proved_.insert(key_of(job.request));
  }
  return waits;
}

}  // namespace twinseal::settle::ledger
