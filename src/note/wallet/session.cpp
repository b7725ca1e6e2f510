#include "note/wallet/session.hpp"

#include "base/fail.hpp"

namespace twinseal::settle::notes {

std::optional<Word> Session::nullifier_of(const Entry& entry, std::uint64_t position) const {
  if (!keyring.sees_spends()) return std::nullopt;
  const auto& [note, message, reserved] = entry.opening;
  return hashes().nullifier(reserved ? reserved->nk : keyring.keys(entry.address).nk,
                            leaf_of(hashes().commitment(note)), position);
}

std::optional<Entry> Session::receive(const Output& output) const {
  for (std::uint32_t index = 0; index < book.window(); ++index) {
    if (std::optional<Opening> opening = open_output(keyring, index, output)) {
      return Entry{.opening = std::move(*opening), .address = index};
    }
  }
  return std::nullopt;
}

std::optional<Entry> Session::sent(const Transfer& transfer, const Output& output) const {
  if (!keyring.sees_spends()) return std::nullopt;
  for (std::uint32_t index = 0; index < book.window(); ++index) {
    if (const std::optional<Note> note =
            open_sender_copy(hashes(), keyring.keys(index).ovk, transfer.nullifiers, output)) {
      return Entry{.opening = {*note}, .address = index};
    }
  }
  return std::nullopt;
}

Result<void> Session::check_unspent(const Entry& entry, std::uint64_t position) const {
  if (position >= book.tree.size()) {
    return fail(Reason::not_found, "the wallet has not scanned as far as position {}", position);
  }
  const Result<Path> path = cache.path(position);
  if (!path) return pass_on(path);
  if (path->front()[position % 4] != leaf_of(hashes().commitment(entry.opening.note))) {
    return fail(Reason::content_mismatch, "the ledger has another note at position {}", position);
  }
  const Result<bool> spent = cache.has_nullifier(*entry.nullifier);
  if (!spent) return pass_on(spent);
  if (*spent) return fail(Reason::replayed, "the note at position {} has been spent", position);
  return {};
}

}  // namespace twinseal::settle::notes
