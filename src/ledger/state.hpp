// A ledger's state in memory: rows that can be put back, under a root that is kept as they change.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/settle/store.hpp>

#include "ledger/binary.hpp"
#include "ledger/hashing.hpp"

namespace twinseal::settle::ledger {

// A row, or that there is none.
struct Change {
  std::string name;
  std::optional<std::string> value;
};

// As a `Store` it never fails.
class State final : public Store {
 public:
  State();

  // Valid until the row changes. Null if there is none.
  [[nodiscard]] const std::string* find(std::string_view name) const;
  // Of the first name that begins with `prefix`.
  [[nodiscard]] const std::string* first(std::string_view prefix) const;
  void set(std::string_view name, std::optional<std::string> value);

  // Rows are this code's own work, and are checked against a root when they are loaded.
  template <class T>
  [[nodiscard]] std::optional<T> read(std::string_view name) const {
    const std::string* const row = find(name);
    return row != nullptr ? std::optional(unpacked<T>(*row, "a row").value()) : std::nullopt;
  }
  void write(std::string_view name, const auto& value) { set(name, packed(value)); }

  // Sets a row for good. Nothing may be waiting to be undone.
  void load(std::string_view name, std::string_view value) { change(name, std::string(value)); }

  // A point to go back to, which lasts until `keep`.
  [[nodiscard]] std::size_t mark() const { return journal_.size(); }
  void undo_to(std::size_t mark);
  // Makes all changes permanent, and returns the rows that they touched, in order.
  [[nodiscard]] std::vector<Change> keep();

  // It costs in proportion to what has changed since it was last asked for.
  [[nodiscard]] const Hash& root();

  Result<void> atomically(Access access, const std::function<Result<void>()>& work) override;
  Result<std::optional<std::string>> get(std::string_view name) override;
  Result<void> put(std::string_view name, std::string_view value) override;
  Result<void> scan(std::string_view prefix,
                    const std::function<void(std::string_view)>& visit) override;

 private:
  struct Row {
    std::string value;
    Hash hash{};
    std::uint16_t bucket = 0;
    bool hashed = false;
  };
  using Rows = std::map<std::string, Row, std::less<>>;

  // Returns what the row was.
  std::optional<std::string> change(std::string_view name, std::optional<std::string> value);
  void hash_stale_rows();

  Rows rows_;
  // Each in order of name.
  std::vector<std::vector<Rows::iterator>> buckets_;
  std::vector<std::size_t> stale_buckets_;
  Tree tree_;
  // What each change replaced.
  std::vector<Change> journal_;
};

}  // namespace twinseal::settle::ledger
