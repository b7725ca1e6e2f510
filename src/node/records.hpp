// Reading a node's database. It has only what is final, and each answer is as of one block.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "ledger/hashing.hpp"
#include "node/schema.hpp"

namespace twinseal::settle::ledger {

// A block's height and its tree. Receipts are mostly asked for a block at a time.
using LastTree = std::optional<std::pair<std::uint64_t, Tree>>;

// Threads may share one. What is not there is `not_found`.
class Records {
 public:
  explicit Records(sqlite::Database database) : database_(std::move(database)) {}

  // Nothing for an id that no block has.
  [[nodiscard]] Result<std::vector<std::optional<Event>>> find(std::span<const Hash> ids);
  [[nodiscard]] Result<Receipt> receipt(const Hash& id);
  [[nodiscard]] Result<Block> block(std::uint64_t height);
  [[nodiscard]] Result<Epochs> epochs();
  [[nodiscard]] Result<NotePage> notes(std::uint64_t first_serial, std::size_t limit);

  [[nodiscard]] Result<Asset> asset(std::string_view name);
  [[nodiscard]] Result<Account> account(std::string_view party);
  [[nodiscard]] Result<History> history(std::string_view party, std::string_view after,
                                        std::size_t limit);
  [[nodiscard]] Result<Reservations> reservations(std::string_view party, std::string_view after,
                                                  std::size_t limit);

 private:
  std::mutex mutex_;
  sqlite::Database database_;
  LastTree last_tree_;
};

}  // namespace twinseal::settle::ledger
