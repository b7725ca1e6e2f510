// Private notes: their tree, their nullifiers, and value that enters or leaves them.
#include "ledger/notes.hpp"

#include <algorithm>
#include <limits>

#include "ledger/rules.hpp"
#include "note/tree.hpp"

namespace twinseal::settle::ledger {
namespace {

notes::Tree stored_tree(const State& state, const notes::Hashes& hashes) {
  const std::string* const stored = state.find(row::kNoteTree);
  if (stored == nullptr) return notes::Tree(hashes);
  Reader in(bytes_of(*stored));
  return notes::Tree::read(hashes, in).value();
}

// What an earlier transaction of the same block may change.
Result<void> check_spendable(const State& state, const notes::Tree& tree,
                             const notes::Bundle& bundle) {
  for (const notes::Word& nullifier : bundle.nullifiers()) {
    if (state.find(row::nullifier(nullifier)) != nullptr) {
      return fail(Reason::replayed, "the note whose nullifier is {} has been spent",
                  to_hex(nullifier));
    }
  }
  if (bundle.commitments().size() <= notes::kTreeCapacity - tree.size()) return {};
  return fail(
      Reason::limit_exceeded,
      "the tree of notes has room for only {} more, though whole notes can still be withdrawn",
      notes::kTreeCapacity - tree.size());
}

Result<void> check_provable(const Profile& profile, const notes::Bundle& bundle,
                            std::span<const Bytes> proofs) {
  // No circuit is built for a ledger without notes.
  if (profile.proof_systems.empty())
    return fail(Reason::unsupported_suite, "epoch {} admits no private notes", profile.epoch);
  for (std::size_t i = 0; i < bundle.actions.size(); ++i) {
    if (!std::ranges::binary_search(profile.proof_systems, notes::circuit_of(bundle.actions[i]))) {
      return fail(Reason::unsupported_suite, "epoch {} does not admit the circuit of action {}",
                  profile.epoch, i + 1);
    }
    if (i >= proofs.size() || proofs[i].empty())
      return fail(Reason::invalid_proof, "action {} has not been proved yet", i + 1);
  }
  if (proofs.size() == bundle.actions.size()) return {};
  return fail(Reason::invalid_proof, "the transaction has more proofs than actions");
}

}  // namespace

notes::Net net_of(const Genesis& genesis) {
  return Reader(genesis.hash()).array<sizeof(notes::Net)>();
}

std::vector<notes::CircuitId> note_circuits() {
  const auto [first, second] = std::minmax(notes::transfer_circuit(), notes::fill_circuit());
  return {first, second};
}

Seconds expiry_of(const notes::Bundle& bundle) {
  return std::min(bundle.not_after, std::numeric_limits<Seconds>::max() - 1) + 1;
}

SignedTransaction request_for(const Genesis& genesis, notes::Bundle bundle,
                              std::vector<Bytes> proofs) {
  return {.transaction = {.genesis = genesis.hash(),
                          .expires_at = expiry_of(bundle),
                          .body = Note{std::move(bundle)}},
          .proofs = std::move(proofs)};
}

Result<notes::Settled> settled_of(ReceiptVerifier& verifier, const Receipt& receipt) {
  if (const Result<void> holds = verifier.verify(receipt); !holds) return pass_on(holds);
  const notes::Bundle* const bundle = bundle_of(receipt.transaction);
  const std::optional<Placement>& placement = receipt.outcome.placement;
  if (bundle == nullptr || !placement)
    return fail(Reason::content_mismatch, "the receipt is not of private notes");
  return notes::Settled{placement->serial, placement->first_position, receipt.header.time, *bundle};
}

Result<void> check_circuits(const Profile& profile) {
  for (const notes::CircuitId& circuit : profile.proof_systems) {
    if (circuit == notes::transfer_circuit() || circuit == notes::fill_circuit()) continue;
    return fail(Reason::unsupported_suite,
                "epoch {} lists the proof system {}, which this release does not know",
                profile.epoch, to_hex(circuit));
  }
  return {};
}

Result<void> screen_note(const State& state, const Setting& setting, const notes::Bundle& bundle,
                         std::span<const Bytes> proofs) {
  if (const Result<void> fit = check_provable(*setting.profile, bundle, proofs); !fit) return fit;
  if (setting.time < bundle.not_before) {
    return fail(Reason::not_yet_valid, "the transaction is not valid before {}",
                time_text(bundle.not_before));
  }
  const notes::Hashes hashes(net_of(*setting.genesis));
  for (const notes::Action& action : bundle.actions) {
    const notes::Word anchor = std::visit([](const auto& kind) { return kind.anchor; }, action);
    if (state.find(row::anchor(anchor)) == nullptr && anchor != notes::Tree(hashes).root()) {
      return fail(Reason::anchor_not_found, "the tree of notes has never had the root {}",
                  to_hex(anchor));
    }
  }
  return check_spendable(state, stored_tree(state, hashes), bundle);
}

Result<void> Rules::cross(const notes::Crossing& crossing) {
  const auto& [asset, in, from, issued, out, to] = crossing;
  const std::string pool(kNotesAccount);
  if (in > 0) {
    const Result<void> entered =
        issued ? issue_to(pool, from, asset, in) : move({asset, in, from, pool});
    if (!entered) return entered;
  }
  return out > 0 ? move({asset, out, pool, to}) : Result<void>();
}

Result<void> Rules::operator()(const Note& note) {
  const notes::Bundle& bundle = note.bundle;
  const notes::Hashes hashes(net_of(*genesis_));
  notes::Tree tree = stored_tree(*state_, hashes);
  if (const Result<void> fresh = check_spendable(*state_, tree, bundle); !fresh) return fresh;
  for (const notes::Action& action : bundle.actions) {
    const auto* const transfer = std::get_if<notes::Transfer>(&action);
    if (transfer == nullptr) continue;
    if (const Result<void> crossed = cross(transfer->crossing); !crossed) return crossed;
  }

  const std::uint64_t serial = state_->read<std::uint64_t>(row::kNoteCount).value_or(0);
  outcome_.placement = {serial, tree.size()};
  state_->write(row::kNoteCount, serial + 1);
  for (const notes::Word& nullifier : bundle.nullifiers())
    state_->write(row::nullifier(nullifier), serial);
  for (const notes::Commitment& commitment : bundle.commitments())
    tree.append(notes::leaf_of(commitment));
  state_->write(row::anchor(tree.root()), tree.size());
  std::string stored;
  Writer out(stored);
  tree.write(out);
  state_->set(row::kNoteTree, std::move(stored));
  return {};
}

}  // namespace twinseal::settle::ledger
