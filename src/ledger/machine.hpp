// The ledger's state machine. It has no clock and no storage: the same blocks give the same state
// everywhere.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ledger/admission.hpp"
#include "ledger/proof_checker.hpp"
#include "ledger/rosters.hpp"

namespace twinseal::settle::ledger {

// A block, with what storing it and answering for it need. The vectors run beside its entries.
struct Draft {
  Block block;
  std::vector<Filed> filed;
  std::vector<Hash> leaves;
  // For people: why each was refused.
  std::vector<std::string> causes;
};

struct FinalBlock : Draft {
  // The first block's include the rows that a ledger starts with.
  std::vector<Change> changes;
  // In an epoch's last block.
  std::optional<Profile> next_profile;
};

// A request's place in the block, or none if there was no room, or why it was rejected.
using Admission = Result<std::optional<std::uint32_t>>;

// Gives its argument every row of a stored state.
using RowSource = std::function<Result<void>(
    const std::function<void(std::string_view name, std::string_view value)>&)>;

// Whether a failure is of this machine or build, and so says nothing about a block.
[[nodiscard]] inline bool is_local(Reason reason) {
  return reason == Reason::io_error || reason == Reason::unavailable;
}

// For one thread at a time.
class Machine {
 public:
  [[nodiscard]] static Result<Machine> start(const Genesis& genesis, const Verifier& verifier);
  // Fails with `io_error` unless the rows have the root of `tip`.
  [[nodiscard]] static Result<Machine> resume(const Genesis& genesis, const Verifier& verifier,
                                              const Header& tip, const RowSource& rows);

  [[nodiscard]] const Genesis& genesis() const { return genesis_; }
  // The last final header. Before the first, it has height 0 and the charter's time.
  [[nodiscard]] const Header& tip() const { return tip_; }
  // Of the next block.
  [[nodiscard]] const Profile& profile() const { return profile_; }
  [[nodiscard]] const Validators& validators() const { return validators_; }
  // When a refund is next due, as of the last final block.
  [[nodiscard]] std::optional<Seconds> next_due() const { return next_due_; }

  // Each of these first abandons the block that is pending.
  // Makes the next block pending, at `now` or the last one's time, unless it would be empty.
  [[nodiscard]] std::vector<Admission> propose(Requests requests, Seconds now);
  // Makes another's block pending if proposing its requests gives just that block, and otherwise
  // fails with `invalid_block`. Its certificate is not looked at.
  [[nodiscard]] Result<void> apply(const Block& block);
  // Each asset, if what all hold of it adds up to its supply.
  [[nodiscard]] Result<std::vector<Asset>> conserved_assets();

  [[nodiscard]] const Draft* pending() const { return pending_ ? &*pending_ : nullptr; }
  void abandon();
  // A block must be pending, and the caller has verified its certificate.
  [[nodiscard]] FinalBlock commit(Certificate certificate);

  // Verifies a final block's certificate, applies it unless it is the pending one, and commits it.
  [[nodiscard]] Result<FinalBlock> follow(const Block& block);

 private:
  Machine(Genesis genesis, Verifier verifier, std::unique_ptr<State> state, const Header& tip,
          Profile profile, Validators validators);
  static Result<Machine> over(const Genesis& genesis, const Verifier& verifier,
                              std::unique_ptr<State> state, const Header& tip);

  Header header_of(Draft& draft, Seconds time);

  Genesis genesis_;
  Verifier verifier_;
  ProofChecker proofs_;
  std::unique_ptr<State> state_;
  // The state's mark when no block is pending.
  std::size_t settled_;
  Header tip_;
  Profile profile_;
  Validators validators_;
  std::optional<Seconds> next_due_;
  std::optional<Draft> pending_;
};

}  // namespace twinseal::settle::ledger
