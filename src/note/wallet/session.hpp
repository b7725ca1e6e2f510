// What one call of a wallet works on, within one transaction of its file.
#pragma once

#include <cstdint>
#include <optional>

#include "note/wallet/book.hpp"
#include "note/wallet/cache.hpp"

namespace twinseal::settle::notes {

// The keyring has every address of the book's window.
struct Session {
  [[nodiscard]] const Hashes& hashes() const { return keyring.hashes(); }

  // The one by which the wallet will know that a note of its own or of a client is spent.
  [[nodiscard]] std::optional<Word> nullifier_of(const Entry& entry, std::uint64_t position) const;

  // The opening of an output that was delivered to any of its addresses.
  [[nodiscard]] std::optional<Entry> receive(const Output& output) const;

  // The note of a transfer's output, if any of its addresses made that transfer.
  [[nodiscard]] std::optional<Entry> sent(const Transfer& transfer, const Output& output) const;

  // For an opening that came from outside the ledger. Fails with `not_found` if the tree is not
  // that far yet, with `content_mismatch` unless it has the note there, and with `replayed` if that
  // is spent.
  [[nodiscard]] Result<void> check_unspent(const Entry& entry, std::uint64_t position) const;

  Keyring& keyring;
  Cache& cache;
  Book& book;
};

}  // namespace twinseal::settle::notes
