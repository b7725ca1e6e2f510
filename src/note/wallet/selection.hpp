// Choosing which notes to spend.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "note/wallet/book.hpp"

namespace twinseal::settle::notes {

struct Coin {
  Amount value;
  std::uint64_t position;

  friend auto operator<=>(const Coin&, const Coin&) = default;
};

bool is_set_aside(const Book& book, const Entry& entry);

// Those of an asset that are unspent, and not reserved, set aside or still to be claimed, smallest
// first. Given a time, it takes the reservations that have expired by then too.
std::vector<Coin> free_coins(const Book& book, const Word& asset,
                             std::optional<Seconds> expired_by = std::nullopt);

// At most `most` that make up the quantity: one or two that do so exactly, else the smallest that
// is enough, else the largest ones. Without the last, they never suffice.
Result<std::vector<Coin>> choose_coins(const std::vector<Coin>& coins, const Quantity& quantity,
                                       std::size_t most);

}  // namespace twinseal::settle::notes
