// What a ledger is founded on, and who runs it in each epoch.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>
#include <twinseal/settle/deployment.hpp>
#include <twinseal/settle/notes/bundle.hpp>
#include <twinseal/settle/suite.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle::ledger {

/// SHAKE256, under a domain for each use.
using Hash = std::array<std::uint8_t, 48>;

/// As a person pastes it: 96 hex digits in either case. Fails with `invalid_argument`.
[[nodiscard]] Result<Hash> parse_hash(std::string_view text);

/// The name of a party, key, seat or asset is 1 to 64 ASCII letters, digits, '.', '_' and '-', and
/// opens with a letter or a digit. Fails with `invalid_encoding`, and calls the name `what`.
[[nodiscard]] Result<void> check_name(std::string_view name, std::string_view what);

struct Seat {
  std::string name;
  /// In the raw encoding of the roster's suite.
  Bytes key;

  friend bool operator==(const Seat&, const Seat&) = default;
};

/// A committee of up to 256, of whom `threshold` must sign. No two share a name, or half a key.
struct Roster {
  /// The composite or, in the mode `off`, Ed25519 too.
  Suite suite = Suite::composite;
  std::uint16_t threshold = 0;
  std::vector<Seat> seats;

  friend bool operator==(const Roster&, const Roster&) = default;
};

/// The least that is more than two thirds.
[[nodiscard]] constexpr std::uint16_t quorum_of(std::size_t validators) {
  return static_cast<std::uint16_t>(2 * validators / 3 + 1);
}

inline constexpr std::uint32_t kMaxBlockTransactions = 65'536;
inline constexpr std::uint32_t kMinBlockBytes = 8U << 20U;
inline constexpr std::uint32_t kMaxBlockBytes = 64U << 20U;

/// In one block, whatever its limits.
inline constexpr std::size_t kMaxBlockProofs = 32;

struct Limits {
  std::uint32_t block_transactions = 2048;
  /// Of a block's transactions with their signatures.
  std::uint32_t block_bytes = 16U << 20U;
  /// For each owner.
  std::uint32_t open_reservations = 1024;

  friend bool operator==(const Limits&, const Limits&) = default;
};

/// All that governance may change, and only by starting an epoch.
struct Profile {
  std::uint64_t epoch = 0;
  /// Of the keys that may sign, in order of id.
  std::vector<Suite> suites = {Suite::composite};
  /// The circuits of private notes that it admits, in order. A node runs only those of
  /// `note_circuits()`, and receipts verify whatever is here.
  std::vector<notes::CircuitId> proof_systems;
  Limits limits;
  /// Its threshold is at least `quorum_of` its seats.
  Roster validators;
  Roster governance;

  [[nodiscard]] Hash hash() const;
  /// Whether it is fit for a ledger in that mode.
  [[nodiscard]] Result<void> check(Mode mode) const;

  friend bool operator==(const Profile&, const Profile&) = default;
};

struct Charter {
  std::string network;
  std::string deployment;
  Mode mode = Mode::on;
  /// No block is earlier.
  Seconds time = 0;
  /// Of epoch 0.
  Profile profile;

  friend bool operator==(const Charter&, const Charter&) = default;
};

/// A charter that is fit for use. Copies are cheap, and threads may share one.
class Genesis {
 public:
  [[nodiscard]] static Result<Genesis> create(Charter charter);
  /// Reads `json_of(charter)`.
  [[nodiscard]] static Result<Genesis> parse(std::string_view json);

  [[nodiscard]] const Charter& charter() const noexcept { return *charter_; }
  /// Every transaction and header binds it.
  [[nodiscard]] const Hash& hash() const noexcept { return hash_; }

 private:
  Genesis(std::shared_ptr<const Charter> charter, const Hash& hash)
      : charter_(std::move(charter)), hash_(hash) {}
  std::shared_ptr<const Charter> charter_;
  Hash hash_;
};

}  // namespace settle::ledger
}  // namespace TWINSEAL_EXPORT twinseal
