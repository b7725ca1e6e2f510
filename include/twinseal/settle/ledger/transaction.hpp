// What parties ask of a ledger, and how they sign it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>
#include <twinseal/settle/instruction.hpp>
#include <twinseal/settle/key_record.hpp>
#include <twinseal/settle/keys.hpp>
#include <twinseal/settle/ledger/genesis.hpp>
#include <twinseal/settle/notes/bundle.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle::ledger {

/// In an asset's smallest unit. Each is at least 1, and no supply passes 2^64 - 1.
using Amount = std::uint64_t;

/// The party that the profile's governance committee signs as.
inline constexpr std::string_view kGovernance = "@governance";

/// A party's sequence number is taken if it is unused, and less than this far from its highest.
inline constexpr std::uint64_t kSequenceWindow = 256;

/// Of a signed transaction's binary form.
inline constexpr std::size_t kMaxTransactionSize = std::size_t{5} << 20U;

/// Smallest units of cash for each smallest unit of an asset. Neither part is zero.
struct Price {
  std::uint64_t numerator = 0;
  std::uint64_t denominator = 1;

  friend bool operator==(const Price&, const Price&) = default;
};

enum class Side : std::uint8_t { sell = 0, buy = 1 };

// Governance signs these.

/// Enters a key for settlement instructions. A participant begins with its first.
struct Enrol {
  static constexpr std::string_view kKind = "enrol";
  Enrolment request;
  friend bool operator==(const Enrol&, const Enrol&) = default;
};

struct Rotate {
  static constexpr std::string_view kKind = "rotate";
  KeyRecord successor;
  friend bool operator==(const Rotate&, const Rotate&) = default;
};

/// Ends a key and its successors at `at`, or at the block's time if that is later.
struct Revoke {
  static constexpr std::string_view kKind = "revoke";
  std::string key;
  Seconds at = 0;
  friend bool operator==(const Revoke&, const Revoke&) = default;
};

struct RegisterAsset {
  static constexpr std::string_view kKind = "register_asset";
  std::string asset;
  /// Up to 18. It affects only how amounts are shown.
  std::uint8_t decimals = 0;
  friend bool operator==(const RegisterAsset&, const RegisterAsset&) = default;
};

struct AddIssuer {
  static constexpr std::string_view kKind = "add_issuer";
  std::string asset;
  std::string issuer;
  friend bool operator==(const AddIssuer&, const AddIssuer&) = default;
};

struct RemoveIssuer {
  static constexpr std::string_view kKind = "remove_issuer";
  std::string asset;
  std::string issuer;
  friend bool operator==(const RemoveIssuer&, const RemoveIssuer&) = default;
};

/// Starts a venue, or replaces its committee. A venue holds no assets.
struct RegisterVenue {
  static constexpr std::string_view kKind = "register_venue";
  std::string venue;
  Roster committee;
  friend bool operator==(const RegisterVenue&, const RegisterVenue&) = default;
};

/// The profile holds from the next block on.
struct NewEpoch {
  static constexpr std::string_view kKind = "new_epoch";
  Profile profile;
  friend bool operator==(const NewEpoch&, const NewEpoch&) = default;
};

// The party that each of these names first signs it.

struct Issue {
  static constexpr std::string_view kKind = "issue";
  std::string issuer;
  std::string to;
  std::string asset;
  Amount amount = 0;
  friend bool operator==(const Issue&, const Issue&) = default;
};

/// Destroys what the issuer itself holds.
struct Redeem {
  static constexpr std::string_view kKind = "redeem";
  std::string issuer;
  std::string asset;
  Amount amount = 0;
  friend bool operator==(const Redeem&, const Redeem&) = default;
};

struct Transfer {
  static constexpr std::string_view kKind = "transfer";
  std::string from;
  std::string to;
  std::string asset;
  Amount amount = 0;
  friend bool operator==(const Transfer&, const Transfer&) = default;
};

/// Delivery versus payment. The buyer signs too.
struct Dvp {
  static constexpr std::string_view kKind = "dvp";
  std::string seller;
  std::string buyer;
  std::string asset;
  Amount quantity = 0;
  std::string cash;
  Amount payment = 0;
  friend bool operator==(const Dvp&, const Dvp&) = default;
};

/// Sets aside what a venue may trade for the owner before `until`, at `limit` or better: the
/// quantity to sell, or the most cash that buying it could cost. Its id is the transaction's.
struct Reserve {
  static constexpr std::string_view kKind = "reserve";
  std::string owner;
  std::string venue;
  Side side = Side::sell;
  std::string asset;
  Amount quantity = 0;
  std::string cash;
  Price limit;
  Seconds until = 0;
  friend bool operator==(const Reserve&, const Reserve&) = default;
};

/// Trades between two reservations. The payment is rounded down, or up if that would cross the
/// seller's limit. If it then crosses the buyer's, nothing moves.
struct Fill {
  static constexpr std::string_view kKind = "fill";
  std::string venue;
  Hash sell{};
  Hash buy{};
  Amount quantity = 0;
  Price price;
  friend bool operator==(const Fill&, const Fill&) = default;
};

struct Cancel {
  static constexpr std::string_view kKind = "cancel";
  std::string owner;
  Hash reservation{};
  friend bool operator==(const Cancel&, const Cancel&) = default;
};

/// Returns what an expired reservation has left. The ledger makes these itself, and nobody signs.
struct Refund {
  static constexpr std::string_view kKind = "refund";
  Hash reservation{};
  friend bool operator==(const Refund&, const Refund&) = default;
};

/// Private notes, which are EXPERIMENTAL. Only the parties that it takes value `from` sign it. It
/// settles or is rejected, and is never refused. `request_for` makes its one valid transaction.
struct Note {
  static constexpr std::string_view kKind = "note";
  notes::Bundle bundle;
  friend bool operator==(const Note&, const Note&) = default;
};

/// A kind's number in the binary form is its place here, from 1. Later releases add to the end.
using Body =
    std::variant<Enrol, Rotate, Revoke, RegisterAsset, AddIssuer, RemoveIssuer, RegisterVenue,
                 NewEpoch, Issue, Redeem, Transfer, Dvp, Reserve, Fill, Cancel, Refund, Note>;

[[nodiscard]] std::string_view kind_of(const Body& body);

/// The parties that must sign, which are valid while `body` is.
[[nodiscard]] std::vector<std::string_view> signers_of(const Body& body);

struct Transaction {
  Hash genesis{};
  /// It enters no block from this time on.
  Seconds expires_at = 0;
  /// The parties' own, such as a trade's number: up to 256 bytes of UTF-8, without controls.
  std::string reference;
  /// One for each of `signers_of(body)`, from 1. A `Note` has none.
  std::vector<std::uint64_t> sequences;
  Body body;

  /// Of all the above, and so of no signature.
  [[nodiscard]] Hash id() const;
  /// Whether its fields make sense, whatever a ledger holds.
  [[nodiscard]] Result<void> check() const;

  friend bool operator==(const Transaction&, const Transaction&) = default;
};

/// One of a participant's keys, by the name after the slash in its id, or a committee's seat.
struct Signer {
  std::string party;
  std::string key;

  friend bool operator==(const Signer&, const Signer&) = default;
};

struct Signature {
  Signer signer;
  Bytes value;

  friend bool operator==(const Signature&, const Signature&) = default;
};

/// What `signer`, whose key is of `suite`, is to sign. Fails with `wrong_scope` for another
/// ledger's transaction, and with `not_authorised` if it is not that party's to sign.
[[nodiscard]] Result<SigningInput> instruction_for(const Genesis& genesis,
                                                   const Transaction& transaction,
                                                   const Signer& signer, Suite suite);

/// Nothing in it is to be believed until a ledger has admitted it.
struct SignedTransaction {
  Transaction transaction;
  std::vector<Signature> signatures;
  /// Of a `Note` alone: one for each action, which is empty until that has been proved.
  std::vector<Bytes> proofs;

  /// Verifies a signature of `instruction_for`, and adds it in place of any by that signer.
  [[nodiscard]] Result<void> attach(const Genesis& genesis, const Signer& signer,
                                    const SuiteKey& key, ByteView signature);
  /// Makes that signature, and attaches it.
  [[nodiscard]] Result<void> sign(const Genesis& genesis, const Signer& signer,
                                  const SigningKey& key, Signing signing = Signing::hedged);

  friend bool operator==(const SignedTransaction&, const SignedTransaction&) = default;
};

}  // namespace settle::ledger
}  // namespace TWINSEAL_EXPORT twinseal
