// Blocks, and the receipts that are cut from them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>
#include <twinseal/settle/ledger/genesis.hpp>
#include <twinseal/settle/ledger/transaction.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle::ledger {

/// What follows a party's name in the account that holds its reservations.
inline constexpr std::string_view kReserved = "/reserved";

/// The account that holds all of an asset that is in private notes.
inline constexpr std::string_view kNotesAccount = "@notes";

/// An account is a party's name, that and `kReserved`, `kNotesAccount`, or empty for issuance and
/// redemption.
struct Movement {
  std::string asset;
  Amount amount = 0;
  std::string from;
  std::string to;

  friend bool operator==(const Movement&, const Movement&) = default;
};

/// Where a `Note` stands among the ledger's.
struct Placement {
  /// From 0, without gaps.
  std::uint64_t serial = 0;
  /// How many leaves the tree had before it.
  std::uint64_t first_position = 0;

  friend bool operator==(const Placement&, const Placement&) = default;
};

/// A transaction that is refused has used its sequence numbers, and changed nothing else.
struct Outcome {
  std::optional<Reason> refusal;
  std::vector<Movement> movements;
  /// Of a `Note` alone.
  std::optional<Placement> placement;

  friend bool operator==(const Outcome&, const Outcome&) = default;
};

struct Header {
  Hash genesis{};
  /// From 1.
  std::uint64_t height = 0;
  Seconds time = 0;
  /// The hash of the header before, or at height 1 the genesis's.
  Hash previous{};
  /// These differ in an epoch's last block.
  Hash profile{};
  Hash next_profile{};
  /// At least 1.
  std::uint32_t count = 0;
  /// Over each transaction's id, signatures and outcome.
  Hash root{};
  /// After the block.
  Hash state_root{};

  [[nodiscard]] Hash hash() const;

  friend bool operator==(const Header&, const Header&) = default;
};

/// A validator's share of a quorum certificate. Seats count from 1.
struct Share {
  std::uint16_t seat = 0;
  Bytes signature;

  friend bool operator==(const Share&, const Share&) = default;
};

/// In order of seat.
using Certificate = std::vector<Share>;

struct Entry {
  SignedTransaction request;
  Outcome outcome;

  friend bool operator==(const Entry&, const Entry&) = default;
};

struct Block {
  Header header;
  std::vector<Entry> entries;
  Certificate certificate;

  friend bool operator==(const Block&, const Block&) = default;
};

/// An epoch's last header, by which its validators vouch for the next profile.
struct HandOver {
  Header header;
  Certificate certificate;
  Profile profile;

  friend bool operator==(const HandOver&, const HandOver&) = default;
};

/// Every hand-over since the genesis, in order.
struct Epochs {
  std::vector<HandOver> hand_overs;
};

/// Nothing in it is to be believed until it is verified.
struct Receipt {
  Hash id{};
  Transaction transaction;
  /// The hash of its signatures and any proofs, which the validators checked and the block keeps.
  Hash signatures{};
  Outcome outcome;
  /// Its place in the block, from 0, and its siblings from there to the root.
  std::uint32_t index = 0;
  std::vector<Hash> proof;
  Header header;
  Certificate certificate;
  /// One for each epoch before the block's.
  std::vector<HandOver> hand_overs;

  friend bool operator==(const Receipt&, const Receipt&) = default;
};

/// Checks receipts offline and without a clock. Those of one block share one check of their
/// certificate, and those of one epoch one check of their hand-overs. For one thread at a time.
class ReceiptVerifier {
 public:
  explicit ReceiptVerifier(Genesis genesis) : genesis_(std::move(genesis)) {}

  /// Whether the transaction settled. One that is final but was refused is `transaction_refused`.
  [[nodiscard]] Result<void> verify(const Receipt& receipt);

  /// Verifies hand-overs, and returns the profile that they lead to. From then on a receipt must
  /// agree with them. Without this, keys that were retired can still certify blocks of their epoch.
  [[nodiscard]] Result<Profile> learn(const Epochs& epochs);

  /// How many certificates it has had to check.
  [[nodiscard]] std::uint64_t certificates_checked() const noexcept { return checked_; }

 private:
  friend class Checkpoint;

  Result<void> check_final(const Header& header, const Certificate& certificate,
                           const std::vector<HandOver>& hand_overs);
  Result<void> check_certified(const Profile& profile, const Header& header,
                               const Certificate& certificate);
  Result<const Profile*> walk(const std::vector<HandOver>& hand_overs);

  Genesis genesis_;
  // The last header of each epoch that has been learnt.
  std::vector<Header> ends_;
  // By the hash of the header, which has that of the profile.
  std::map<Hash, Certificate> known_;
  std::uint64_t checked_ = 0;
};

}  // namespace settle::ledger
}  // namespace TWINSEAL_EXPORT twinseal
