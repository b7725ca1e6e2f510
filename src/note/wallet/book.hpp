// All that a wallet knows and others do not.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <twinseal/settle/notes/wallet.hpp>

#include "note/tree.hpp"
#include "note/wallet/delivery.hpp"

namespace twinseal::settle::notes {

// A note in the tree whose opening is known.
struct Entry {
  Opening opening;
  // Of its bundle.
  std::uint64_t serial = 0;
  Seconds time = 0;
  std::uint32_t address = 0;
  Origin origin{};
  // Unless the wallet cannot tell when it is spent.
  std::optional<Word> nullifier;
  bool spent = false;
};

// By position.
using Entries = std::map<std::uint64_t, Entry>;

struct KeptDraft {
  // What others' actions must deliver in the same bundle. A fill has both its sides.
  [[nodiscard]] Quantity due() const {
    return intent.kind == DraftKind::fill ? Quantity{} : intent.in_return;
  }

  // With this wallet's actions alone.
  Bundle bundle;
  Intent intent;
  // For each action, its `private_input`.
  std::vector<SecretBytes> witnesses;
};

struct Book {
  explicit Book(const Hashes& hashes) : tree(hashes) {}

  // Takes only a book that the rest of the wallet can rely on.
  static Result<Book> decode(const Hashes& hashes, ByteView bytes);
  [[nodiscard]] SecretBytes encode() const;

  // How many addresses to try on each output.
  [[nodiscard]] std::uint32_t window() const {
    return looks_ahead ? addresses_paid + kAddressGap : addresses;
  }

  // In all its lists.
  [[nodiscard]] std::size_t items() const {
    return names.size() + held.size() + paid.size() + orders.size() + withdrawals.size() +
           drafts.size();
  }

  // In hex, if it has not been met.
  [[nodiscard]] std::string asset_name(const Word& asset) const;

  std::uint64_t scanned = 0;
  Tree tree;
  std::uint32_t addresses = 1;
  // One more than the last that has been paid.
  std::uint32_t addresses_paid = 0;
  bool looks_ahead = false;
  // Every asset enters the notes in public, under its name.
  std::map<Word, std::string> names;
  Entries held;
  Entries paid;
  // As a venue. Those that are spent or have expired are forgotten.
  Entries orders;
  // In the ledger's order.
  std::vector<Withdrawal> withdrawals;
  std::vector<KeptDraft> drafts;
};

std::unexpected<Error> malformed_book();

Overview overview_of(const Book& book);
Quantity quantity_of(const Book& book, const Entry& entry);
Order order_of(const Book& book, std::uint64_t position);

}  // namespace twinseal::settle::notes
