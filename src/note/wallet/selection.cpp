#include "note/wallet/selection.hpp"

#include <algorithm>
#include <set>

#include <twinseal/text.hpp>

#include "base/fail.hpp"

namespace twinseal::settle::notes {
namespace {

std::set<Word> drafted_nullifiers(const Book& book) {
  std::set<Word> all;
  for (const KeptDraft& draft : book.drafts) {
    for (const Word& nullifier : draft.bundle.nullifiers()) all.insert(nullifier);
  }
  return all;
}

}  // namespace

bool is_set_aside(const Book& book, const Entry& entry) {
  return drafted_nullifiers(book).contains(*entry.nullifier);
}

std::vector<Coin> free_coins(const Book& book, const Word& asset,
                             std::optional<Seconds> expired_by) {
  const std::set<Word> drafted = drafted_nullifiers(book);
  std::vector<Coin> coins;
  for (const auto& [position, entry] : book.held) {
    const std::optional<Reserved>& reserved = entry.opening.reserved;
    const bool locked = reserved && (!expired_by || reserved->expiry > *expired_by);
    if (entry.opening.note.asset == asset && !entry.spent && !locked &&
        entry.origin != Origin::claim && entry.nullifier && !drafted.contains(*entry.nullifier)) {
      coins.push_back({entry.opening.note.value, position});
    }
  }
  std::ranges::sort(coins);
  return coins;
}

Result<std::vector<Coin>> choose_coins(const std::vector<Coin>& coins, const Quantity& quantity,
                                       std::size_t most) {
  const Amount amount = quantity.amount;
  const auto enough = std::ranges::lower_bound(coins, amount, {}, &Coin::value);
  if (enough != coins.end() && enough->value == amount) return std::vector{*enough};
  for (auto one = coins.begin(); one != enough; ++one) {
    const auto other =
        std::ranges::lower_bound(one + 1, enough, amount - one->value, {}, &Coin::value);
    if (other != enough && other->value == amount - one->value) return std::vector{*one, *other};
  }
  if (enough != coins.end()) return std::vector{*enough};

  std::vector<Coin> chosen;
  Amount lacking = amount;
  for (auto coin = coins.rbegin(); coin != coins.rend() && lacking > 0; ++coin) {
    chosen.push_back(*coin);
    lacking -= std::min(lacking, coin->value);
  }
  // Amounts are private, so no message has one.
  if (lacking > 0) {
    return fail(Reason::insufficient_funds,
                "the wallet has too little {}, not counting notes that are reserved or in a draft",
                printable(quantity.asset));
  }
  if (chosen.size() <= most) return chosen;
  return fail(Reason::limit_exceeded, "that much {} is in more than {} notes: merge them first",
              printable(quantity.asset), most);
}

}  // namespace twinseal::settle::notes
