#include "note/wallet/scanner.hpp"

#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "note/actions.hpp"

namespace twinseal::settle::notes {
namespace {

// By nullifier.
using Positions = std::map<Word, std::uint64_t>;

Positions unspent_in(const Entries& entries) {
  Positions positions;
  for (const auto& [position, entry] : entries) {
    if (entry.nullifier && !entry.spent) positions[*entry.nullifier] = position;
  }
  return positions;
}

const std::array<Word, 2>& nullifiers_of(const Action& action) {
  return std::visit([](const auto& kind) -> const auto& { return kind.nullifiers; }, action);
}

// What a fill made of one side's note. Either has no value if there is none.
struct Successors {
  Note proceeds;
  Opening rest;
};

class Scanner {
 public:
  explicit Scanner(const Session& session) : session_(session), book_(session.book) {}

  Result<void> scan(const Settled& settled) {
    if (const Result<void> fit = settled.bundle.check(); !fit) return fit;
    if (settled.serial != book_.scanned || settled.first_position != book_.tree.size() ||
        settled.bundle.commitments().size() > kTreeCapacity - book_.tree.size()) {
      return fail(Reason::chain_broken,
                  "the wallet's next transaction is number {}, at position {}", book_.scanned,
                  book_.tree.size());
    }
    settled_ = &settled;
    const std::vector<Action>& actions = settled.bundle.actions;
    const auto is_own = [this](const Action& action) { return spends_own_note(action); };
    const Origin from_others =
        std::ranges::any_of(actions, is_own) ? Origin::exchange : Origin::payment;
    for (const Action& action : actions) {
      if (const Fill* const fill = std::get_if<Fill>(&action)) {
        scan_fill(*fill);
      } else if (const Result<void> scanned = scan_transfer(
                     std::get<Transfer>(action), is_own(action) ? Origin::change : from_others);
                 !scanned) {
        return scanned;
      }
    }
    note_withdrawals();
    ++book_.scanned;
    return spend(settled.bundle.nullifiers());
  }

  // The last step. Only the ledger's time counts: a wrong clock must not lose an order.
  void forget_expired_orders() && {
    if (settled_ == nullptr) return;
    std::erase_if(book_.orders, [&](const auto& item) {
      return item.second.opening.reserved->expiry <= settled_->time;
    });
  }

 private:
  // A claimed note does not count, since a recovered wallet would not know it.
  [[nodiscard]] bool spends_own_note(const Action& action) const {
    return std::holds_alternative<Transfer>(action) &&
           std::ranges::any_of(nullifiers_of(action), [&](const Word& nullifier) {
             const auto found = held_.find(nullifier);
             return found != held_.end() && book_.held.at(found->second).origin != Origin::claim;
           });
  }

  // One that took several transfers counts once.
  void note_withdrawals() {
    std::map<std::pair<std::string, std::string>, Amount> taken;
    for (const Action& action : settled_->bundle.actions) {
      if (!spends_own_note(action)) continue;
      const Crossing& crossing = std::get<Transfer>(action).crossing;
      if (crossing.out > 0) taken[{crossing.asset, crossing.to}] += crossing.out;
    }
    for (const auto& [names, amount] : taken) {
      book_.withdrawals.push_back({settled_->first_position,
                                   {names.first, amount},
                                   names.second,
                                   settled_->bundle.memo,
                                   settled_->time});
    }
  }

  // A claimed note is forgotten, as the payment that spends it takes its place.
  void mark_spent(std::uint64_t position) {
    Entry& entry = book_.held.at(position);
    entry.spent = true;
    if (entry.origin == Origin::claim) book_.held.erase(position);
  }

  Result<void> spend(const std::vector<Word>& nullifiers) {
    for (const Word& nullifier : nullifiers) {
      if (const auto own = held_.extract(nullifier)) mark_spent(own.mapped());
      if (const auto order = orders_.extract(nullifier)) book_.orders.erase(order.mapped());
      if (const Result<void> added = session_.cache.add_nullifier(nullifier); !added) return added;
    }
    std::erase_if(book_.drafts, [&](const KeptDraft& draft) {
      const std::vector<Word> drafted = draft.bundle.nullifiers();
      return draft.bundle.not_after < settled_->time ||
             std::ranges::find_first_of(drafted, nullifiers) != drafted.end();
    });
    return {};
  }

  std::uint64_t append(const Commitment& commitment) {
    const std::uint64_t position = book_.tree.append(leaf_of(commitment));
    session_.cache.note_last_path(book_.tree);
    return position;
  }

  void enter(Entries& entries, Positions* unspent, std::uint64_t position, Entry entry) {
    if (entry.opening.note.value == 0) return;
    entry.serial = settled_->serial;
    entry.time = settled_->time;
    if (unspent != nullptr) entry.nullifier = session_.nullifier_of(entry, position);
    if (unspent != nullptr && entry.nullifier) (*unspent)[*entry.nullifier] = position;
    entries[position] = std::move(entry);
  }

  Result<void> scan_transfer(const Transfer& transfer, Origin origin) {
    const std::string& name = transfer.crossing.asset;
    if (!name.empty()) book_.names[session_.hashes().asset(name)] = name;
    for (const Output& output : transfer.outputs) {
      const std::uint64_t position = append(output.commitment);
      std::optional<Entry> entry = session_.receive(output);
      if (!entry) {
        entry = session_.sent(transfer, output);
        if (entry) enter(book_.paid, nullptr, position, std::move(*entry));
        continue;
      }
      // A venue knows enough to lock a note in a client's name, on terms that let it take it back.
      if (entry->opening.reserved && origin != Origin::change) continue;
      entry->origin = origin;
      // No address past the gap is handed out until this is seen, so one pass finds everything.
      book_.addresses_paid = std::max(book_.addresses_paid, entry->address + 1);
      book_.addresses = std::max(book_.addresses, book_.addresses_paid);
      enter(book_.held, &held_, position, std::move(*entry));
      if (const Result<void> made = session_.keyring.extend(book_.window()); !made) return made;
    }
    return {};
  }

  void scan_fill(const Fill& fill) {
    for (std::size_t side = 0; side < 2; ++side) {
      const std::uint64_t first = append(fill.commitments[2 * side]);
      append(fill.commitments[2 * side + 1]);
      if (const auto own = held_.find(fill.nullifiers[side]); own != held_.end()) {
        follow_own(fill, side, book_.held.at(own->second), first);
      }
      if (const auto order = orders_.find(fill.nullifiers[side]); order != orders_.end()) {
        Opening rest = successors(fill, side, book_.orders.at(order->second).opening).rest;
        if (rest.reserved) enter(book_.orders, &orders_, first + 1, {.opening = std::move(rest)});
      }
    }
  }

  void follow_own(const Fill& fill, std::size_t side, const Entry& filled, std::uint64_t first) {
    const auto [proceeds, rest] = successors(fill, side, filled.opening);
    // The format lets a reservation name another payee.
    const Word& owner = session_.keyring.keys(filled.address).owner;
    const auto hold = [&](std::uint64_t position, const Opening& opening) {
      if (!opening.reserved && opening.note.owner != owner) return;
      enter(book_.held, &held_, position,
            {.opening = opening, .address = filled.address, .origin = Origin::fill});
    };
    hold(first, {proceeds});
    hold(first + 1, rest);
  }

  // The proof says that these are the notes. They are checked all the same.
  [[nodiscard]] Successors successors(const Fill& fill, std::size_t side,
                                      const Opening& filled) const {
    if (!filled.reserved) return {};
    const Hashes& hashes = session_.hashes();
    const Terms& terms = filled.reserved->terms;
    const FillSecrets secrets =
        hashes.fill_secrets(filled.reserved->nk, fill.nullifiers[side], fill.nonce);
    const auto [got, left] = read_slip(fill.slips[side], secrets);
    Successors made = {
        {terms.payee, terms.want, secrets.r[0], got},
        {{filled.note.owner, filled.note.asset, secrets.r[1], left}, {}, filled.reserved}};
    if (hashes.commitment(made.proceeds) != fill.commitments[2 * side]) made.proceeds.value = 0;
    if (hashes.commitment(made.rest.note) == fill.commitments[2 * side + 1]) return made;
    made.rest.note.owner = terms.payee;
    made.rest.reserved.reset();
    if (hashes.commitment(made.rest.note) != fill.commitments[2 * side + 1])
      made.rest.note.value = 0;
    return made;
  }

  Session session_;
  Book& book_;
  Positions held_ = unspent_in(book_.held);
  Positions orders_ = unspent_in(book_.orders);
  const Settled* settled_ = nullptr;
};

}  // namespace

Result<void> scan_bundles(const Session& session, std::span<const Settled> bundles) {
  Scanner scanner(session);
  for (const Settled& settled : bundles) {
    if (settled.serial < session.book.scanned) continue;
    if (const Result<void> scanned = scanner.scan(settled); !scanned) return scanned;
  }
  std::move(scanner).forget_expired_orders();
  return {};
}

}  // namespace twinseal::settle::notes
