// What a transaction of private notes makes public, and checking its proofs. EXPERIMENTAL: read
// docs/notes.md for the caveats. The formats are in docs/notes-format.md.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/digest.hpp>
#include <twinseal/result.hpp>
#include <twinseal/settle/suite.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle::notes {

using Word = std::array<std::uint8_t, 32>;

/// A digest of a ledger's genesis. Every hash, address and proof holds on that ledger alone.
using Net = Word;

/// It hides a note's owner, asset and value. Its first half is the note's leaf in the tree.
using Commitment = std::array<std::uint8_t, 64>;

/// In an asset's smallest unit.
using Amount = std::uint64_t;

inline constexpr std::uint64_t kTreeCapacity = std::uint64_t{1} << 24;
inline constexpr std::size_t kMaxActions = 8;
inline constexpr std::size_t kMaxMemoSize = 256;
inline constexpr std::size_t kEnvelopeSize = 1447;
inline constexpr std::size_t kSenderCopySize = 120;

/// Of a bundle's encoding, and of any one proof.
inline constexpr std::size_t kMaxBundleSize = std::size_t{32} << 10;
inline constexpr std::size_t kMaxProofSize = 536'624;

struct Output {
  Commitment commitment{};
  /// The note, sealed to its owner, whom it does not name. Nothing proves that it opens.
  std::array<std::uint8_t, kEnvelopeSize> envelope{};
  /// The note, for its sender.
  std::array<std::uint8_t, kSenderCopySize> sender_copy{};

  friend bool operator==(const Output&, const Output&) = default;
};

/// Value that enters or leaves the notes in public. All of it is empty where none does.
struct Crossing {
  /// Names have up to 64 bytes.
  std::string asset;

  Amount in = 0;
  /// The party that signs for `in`, which it issues, or else takes from its own account.
  std::string from;
  bool issued = false;

  Amount out = 0;
  /// The party whose account gets `out`. Without one it is redeemed, and leaves the supply.
  std::string to;

  friend bool operator==(const Crossing&, const Crossing&) = default;
};

/// Spends two notes of one hidden asset, either of which may be a dummy.
struct Transfer {
  /// A past root of the tree.
  Word anchor{};
  std::array<Word, 2> nullifiers{};
  /// Two, or none if all that is spent goes `out` and nothing comes `in`. Then the tree does not
  /// grow, and may be full.
  std::vector<Output> outputs;
  Crossing crossing;

  friend bool operator==(const Transfer&, const Transfer&) = default;
};

using Slip = std::array<std::uint8_t, 16>;

/// A venue trades two reserved notes, within both their limits.
struct Fill {
  Word anchor{};
  std::array<Word, 2> nullifiers{};
  /// For each side, its proceeds and then what it has left.
  std::array<Commitment, 4> commitments{};
  /// For each side, those two amounts, which only its owner and the venue can read.
  std::array<Slip, 2> slips{};
  Word nonce{};

  friend bool operator==(const Fill&, const Fill&) = default;
};

using Action = std::variant<Transfer, Fill>;

/// Actions that settle together or not at all. Each has a proof, which signs the whole bundle and
/// is no part of it.
struct Bundle {
  /// Its block's time is between these, or either of them.
  Seconds not_before = 0;
  Seconds not_after = 0;
  /// Public, such as who is to be paid for a redemption: UTF-8, without controls.
  std::string memo;
  /// From 1 to `kMaxActions`.
  std::vector<Action> actions;

  /// Whether its fields make sense, whatever a ledger holds. Fails with `invalid_encoding`, and
  /// with `replayed` if a nullifier comes twice.
  [[nodiscard]] Result<void> check() const;

  [[nodiscard]] Bytes encode() const;
  /// Takes only what `encode` gives, and does not `check` it.
  [[nodiscard]] static Result<Bundle> decode(ByteView bytes);

  /// What its proofs sign.
  [[nodiscard]] Sha512Digest id(const Net& net) const;

  /// In order. The commitments are those that join the tree.
  [[nodiscard]] std::vector<Word> nullifiers() const;
  [[nodiscard]] std::vector<Commitment> commitments() const;

  friend bool operator==(const Bundle&, const Bundle&) = default;
};

/// What a ledger's profile lists to admit a kind of action: a hash of every gate of its circuit.
/// The first call for each kind builds that circuit, in some tens of milliseconds.
using CircuitId = Word;
[[nodiscard]] const CircuitId& transfer_circuit();
[[nodiscard]] const CircuitId& fill_circuit();
[[nodiscard]] const CircuitId& circuit_of(const Action& action);

/// Checks the bundle, and that there is a proof of each action, in order. Fails with
/// `invalid_proof`, or as `Bundle::check` does. What is left to a ledger is that the anchors are
/// its own, the nullifiers are new, the time is right and each `from` has signed. Threads may call
/// it.
[[nodiscard]] Result<void> verify(const Net& net, const Bundle& bundle,
                                  std::span<const Bytes> proofs);

}  // namespace settle::notes
}  // namespace TWINSEAL_EXPORT twinseal
