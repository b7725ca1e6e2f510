// What a node says of its ledger. These are its word alone: only a receipt is proof.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/result.hpp>
#include <twinseal/settle/ledger/block.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle::ledger {

struct Status {
  Hash genesis{};
  /// Of the last final block. Before the first they are 0, the charter's time and zeros.
  std::uint64_t height = 0;
  Seconds time = 0;
  Hash state_root{};
  std::uint64_t epoch = 0;
  /// Transactions that wait at this node.
  std::uint64_t queued = 0;
  /// What keeps it from settling. Empty if nothing does.
  std::string trouble;
};

enum class Fate : std::uint8_t {
  pending,   ///< It is queued, and may yet meet any other fate.
  rejected,  ///< It entered no block, and used no sequence number.
  refused,   ///< It is final, and moved nothing.
  settled,
};

struct Submission {
  Hash id{};
  Fate fate = Fate::pending;
  /// Of its block, or 0.
  std::uint64_t height = 0;
  /// Why it was rejected or refused. The message is for people, and may be empty.
  std::optional<Reason> reason;
  std::string message;
};

struct Submissions {
  std::vector<Submission> results;
};

struct Balance {
  std::string asset;
  std::uint8_t decimals = 0;
  Amount available = 0;
  Amount reserved = 0;

  friend bool operator==(const Balance&, const Balance&) = default;
};

struct Account {
  std::string party;
  std::uint64_t height = 0;
  /// One more than the highest that is final.
  std::uint64_t next_sequence = 0;
  /// In order of asset, without the empty ones.
  std::vector<Balance> balances;
};

struct Asset {
  std::string asset;
  std::uint8_t decimals = 0;
  Amount supply = 0;
  std::vector<std::string> issuers;
  /// The part of the supply that private notes hold.
  Amount in_notes = 0;

  friend bool operator==(const Asset&, const Asset&) = default;
};

struct Event {
  Hash id{};
  std::uint64_t height = 0;
  std::uint32_t index = 0;
  Seconds time = 0;
  Transaction transaction;
  Outcome outcome;
};

/// What a party signed, or what moved its assets, oldest first.
struct History {
  std::vector<Event> events;
  /// Gives the next page, and is empty on the last.
  std::string next;
};

struct Reservation {
  Hash id{};
  Reserve terms;
  /// The quantity that is still to be traded, and what is still set aside for it.
  Amount remaining = 0;
  Amount locked = 0;

  friend bool operator==(const Reservation&, const Reservation&) = default;
};

/// An owner's or a venue's, in order of id.
struct Reservations {
  std::vector<Reservation> reservations;
  std::string next;
};

/// The receipts of `Note` transactions, in order of serial.
struct NotePage {
  /// How many the ledger has in all.
  std::uint64_t total = 0;
  std::vector<Receipt> receipts;

  friend bool operator==(const NotePage&, const NotePage&) = default;
};

/// The body of an HTTP answer that is no success.
struct Problem {
  std::optional<Reason> reason;
  std::string message;
};

}  // namespace settle::ledger
}  // namespace TWINSEAL_EXPORT twinseal
