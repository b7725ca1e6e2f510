// A node's database. Every column is a blob, and numbers are big-endian so that they sort.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "authority/sqlite.hpp"
#include "ledger/binary.hpp"

namespace twinseal::settle::ledger {

inline constexpr std::string_view kDatabaseName = "ledger.db";

inline constexpr auto kLedgerTables = std::to_array<std::string_view>({
    // "genesis": its hash. "vote": the last header that this validator signed.
    // "restored": nothing, and it is there until the operator has confirmed the height.
    "CREATE TABLE notes (key BLOB PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID",
    // By height: a BlockRow, and all of the block's lists of signatures and proofs. Those are nine
    // tenths of
    // the bytes and are seldom read, so they go to disk in one piece.
    "CREATE TABLE blocks (key BLOB PRIMARY KEY, value BLOB NOT NULL)",
    "CREATE TABLE signatures (key BLOB PRIMARY KEY, value BLOB NOT NULL)",
    // By position: an EntryRow.
    "CREATE TABLE entries (key BLOB PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID",
    // A position, after the start of an id, or after a party's name and a slash. That of a
    // note also stands after its `feed_key`.
    "CREATE TABLE ids (key BLOB PRIMARY KEY) WITHOUT ROWID",
    "CREATE TABLE history (key BLOB PRIMARY KEY) WITHOUT ROWID",
    // The state after the last block.
    "CREATE TABLE state (key BLOB PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID",
    // By height: a HandOver.
    "CREATE TABLE hand_overs (key BLOB PRIMARY KEY, value BLOB NOT NULL)",
    // By height and digest: a block that is not final.
    "CREATE TABLE proposals (key BLOB PRIMARY KEY, value BLOB NOT NULL)",
});

// Its id spells "TWLG".
inline constexpr sqlite::Schema kLedgerSchema = {"a ledger", 0x54574c47, 1, kLedgerTables};

// Each new id dirties a page of its own, and short keys make fewer pages. Readers compare the rest.
[[nodiscard]] inline std::string start_of(const Hash& id) {
  return std::string(text_of(id).substr(0, 8));
}

struct Position {
  std::uint64_t height = 0;
  std::uint32_t index = 0;
};
inline constexpr std::size_t kPositionSize = 12;

inline constexpr std::string_view kFeedPrefix = "@notes/";

[[nodiscard]] inline std::string feed_key(std::uint64_t serial) {
  return std::string(kFeedPrefix) + packed(serial);
}

struct BlockRow {
  Header header;
  Certificate certificate;
  std::vector<Hash> leaves;
};

struct EntryRow {
  Hash id{};
  Seconds time = 0;
  Hash signatures{};
  Transaction transaction;
  Outcome outcome;
};

// A validator's signature of a header, and the proposal that the header came in.
struct Vote {
  Hash digest{};
  Header header;
  Share share;

  friend bool operator==(const Vote&, const Vote&) = default;
};

void fields(auto& visit, Is<Position> auto& v) { visit("height", v.height)("index", v.index); }

void fields(auto& visit, Is<BlockRow> auto& v) {
  visit("header", v.header)("certificate", v.certificate)("leaves", v.leaves);
}

void fields(auto& visit, Is<EntryRow> auto& v) {
  visit("id", v.id)("time", v.time)("signatures", v.signatures)("transaction", v.transaction)(
      "outcome", v.outcome);
}

void fields(auto& visit, Is<Vote> auto& v) {
  visit("digest", v.digest)("header", v.header)("share", v.share);
}

// A stored value. What cannot be read is the file's fault.
template <class T>
[[nodiscard]] Result<T> stored(const sqlite::Database& database, std::string_view value) {
  Result<T> read = unpacked<T>(value, "a row");
  if (read) return read;
  return fail(Reason::io_error, "{} is damaged: {}", database.name(), read.error().message);
}

// The value that a statement selects, if any.
template <class T>
[[nodiscard]] Result<std::optional<T>> select(
    sqlite::Database& database, std::string_view sql,
    std::initializer_list<std::string_view> parameters = {}) {
  const Result<std::optional<std::string>> value = database.value_of(sql, parameters);
  if (!value) return pass_on(value);
  if (!*value) return std::nullopt;
  return stored<T>(database, **value);
}

// In whose history a transaction stands: who signed it, and whose assets it moved.
[[nodiscard]] std::vector<std::string_view> parties_to(const Transaction& transaction,
                                                       const Outcome& outcome);

}  // namespace twinseal::settle::ledger
