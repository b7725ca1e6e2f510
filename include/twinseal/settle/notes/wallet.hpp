// Finding, holding and spending private notes. EXPERIMENTAL. A wallet knows nothing of nodes:
// <twinseal/settle/ledger/notes.hpp> feeds it from one, and wraps what it makes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>
#include <twinseal/secret.hpp>
#include <twinseal/settle/notes/bundle.hpp>
#include <twinseal/settle/notes/keys.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle::notes {

/// Recovery looks this far past the last address that has been paid.
inline constexpr std::uint32_t kAddressGap = 20;

/// Of what a payer may tell the payee alone.
inline constexpr std::size_t kMaxMessageSize = 67;

/// Of each part of a limit.
inline constexpr std::uint64_t kMaxPricePart = (std::uint64_t{1} << 48) - 1;

/// A bundle that a ledger has settled.
struct Settled {
  /// Among the ledger's bundles, from 0.
  std::uint64_t serial = 0;
  /// How many leaves the tree had before it.
  std::uint64_t first_position = 0;
  Seconds time = 0;
  Bundle bundle;
};

struct Quantity {
  std::string asset;
  Amount amount = 0;

  friend bool operator==(const Quantity&, const Quantity&) = default;
};

/// At least `numerator` of `want` for each `denominator` that is given, before `expiry`.
struct Limit {
  /// In hex, if the wallet has not met the asset's name.
  std::string want;
  std::uint64_t numerator = 0;
  std::uint64_t denominator = 1;
  Seconds expiry = 0;

  friend bool operator==(const Limit&, const Limit&) = default;
};

/// How a note came to be the wallet's.
enum class Origin : std::uint8_t {
  payment,   ///< Or a deposit.
  change,    ///< From the wallet's own notes: change, a merge, a reservation or a refund.
  exchange,  ///< What it got in a delivery versus payment, which pays for nothing else.
  fill,      ///< Its proceeds, or what it left.
  claim,     ///< From a disclosure. It is in no balance, and goes once a `claim` has settled.
};

struct HeldNote {
  std::uint64_t position = 0;
  Quantity quantity;
  std::uint32_t address = 0;
  Origin origin{};
  Seconds time = 0;
  /// From the payer, and so any bytes at all, though `pay` takes no zero byte.
  std::string message;
  /// If the wallet reserved it. A note that someone else has locked is ignored.
  std::optional<Limit> limit;
  /// An incoming viewing key never learns this.
  bool spent = false;

  friend bool operator==(const HeldNote&, const HeldNote&) = default;
};

/// A note that the wallet made for someone else.
struct Payment {
  std::uint64_t position = 0;
  Quantity quantity;
  /// That of the address that was paid.
  Word owner{};
  Seconds time = 0;

  friend bool operator==(const Payment&, const Payment&) = default;
};

/// What one bundle took from the wallet's notes in public.
struct Withdrawal {
  /// That of its bundle, which places it among the notes. It may have made none itself.
  std::uint64_t first_position = 0;
  Quantity quantity;
  /// Whose account got it. Without one it was redeemed, for whomever the memo names.
  std::string party;
  std::string memo;
  Seconds time = 0;

  friend bool operator==(const Withdrawal&, const Withdrawal&) = default;
};

struct Balance {
  std::string asset;
  /// With what drafts are about to spend.
  Amount available = 0;
  Amount reserved = 0;

  friend bool operator==(const Balance&, const Balance&) = default;
};

/// Someone's reserved note, as its venue knows it. A fill that leaves it open gives it a new
/// position. It is forgotten once it is spent, or a bundle has settled at or after its expiry.
/// Until then it may have expired by the caller's clock.
struct Order {
  std::uint64_t position = 0;
  Quantity quantity;
  Limit limit;

  friend bool operator==(const Order&, const Order&) = default;
};

enum class DraftKind : std::uint8_t {
  payment,
  issue,
  deposit,
  withdrawal,
  redemption,
  merge,
  claim,
  exchange,  ///< One side of a delivery versus payment.
  reservation,
  refund,
  fill,
  release,
};

/// What a draft would do, which its bundle hides.
struct Intent {
  DraftKind kind{};
  /// What it moves, without the change. In a fill, what the first order gives.
  Quantity quantity;
  /// What comes the other way in an exchange or a fill. Otherwise it is empty.
  Quantity in_return;
  /// The `owner` of the address that a payment, an issue, a deposit or an exchange pays.
  std::optional<Word> payee;

  friend bool operator==(const Intent&, const Intent&) = default;
};

struct Draft {
  /// With this wallet's actions alone.
  Bundle bundle;
  Intent intent;

  friend bool operator==(const Draft&, const Draft&) = default;
};

/// What the wallet knows, as of the last bundle that it has scanned. Lists are in order of
/// position or name.
struct Overview {
  /// How many bundles that is.
  std::uint64_t scanned = 0;
  /// How many it has handed out, or seen paid.
  std::uint32_t addresses = 0;
  std::vector<Balance> balances;
  std::vector<HeldNote> notes;
  std::vector<Payment> payments;
  std::vector<Withdrawal> withdrawals;
  std::vector<Order> orders;
  /// What it has drafted, and has not seen settled or overtaken.
  std::vector<Draft> drafts;
};

/// Where scanning goes on.
struct Bookmark {
  /// How many bundles the wallet has scanned, and so the serial of the next.
  std::uint64_t scanned = 0;
  /// Each `scan` rewrites all that the wallet knows. Given this many bundles or more, it spends
  /// little of its time on that.
  std::uint64_t batch = 1;
};

/// The fields of a bundle besides its actions. Drafts that end before `not_before` are dropped.
struct Framing {
  Seconds not_before = 0;
  Seconds not_after = 0;
  std::string memo;
};

/// One side of a fill.
struct Take {
  /// The order's position.
  std::uint64_t order = 0;
  Amount give = 0;
  /// Whether what is left goes back to its owner, rather than stay reserved.
  bool release = false;
};

/// A wallet is a secret and a database, which is only a cache: but for its drafts, a venue's orders
/// and claims not yet settled, `recover` rebuilds it. What is private in it is encrypted. It holds
/// the whole tree, at about 100 bytes for each note on the ledger.
///
/// Spending takes two steps. A function that *drafts* returns a bundle, and sets its notes aside
/// until that settles, ends or is dropped. Then `prove` makes its proofs. Drafting fails with
/// `insufficient_funds`, with `limit_exceeded` if the amount is in too many notes (`merge` them),
/// with `wrong_scope` for another ledger's address, and with `not_authorised` under a viewing key.
///
/// For one thread at a time. Any number of threads and processes may each open the same file, and
/// each call happens whole or not at all. All need OpenSSL 3.5, or fail with `unavailable`.
class Wallet {
 public:
  /// For a secret that is new on this ledger. Each of these three fails with `file_exists`.
  [[nodiscard]] static Result<Wallet> create(const std::filesystem::path& file,
                                             const MasterSecret& secret, const Net& net);
  /// For a secret that has been used. Since it cannot know which addresses were handed out, it
  /// tries `kAddressGap` more on every note, for good, and scans that much more slowly.
  [[nodiscard]] static Result<Wallet> recover(const std::filesystem::path& file,
                                              const MasterSecret& secret, const Net& net);
  [[nodiscard]] static Result<Wallet> create(const std::filesystem::path& file,
                                             const ViewingKey& key);

  /// Fail with `invalid_key` if the file was made with another.
  [[nodiscard]] static Result<Wallet> open(const std::filesystem::path& file,
                                           const MasterSecret& secret);
  [[nodiscard]] static Result<Wallet> open(const std::filesystem::path& file,
                                           const ViewingKey& key);

  Wallet(Wallet&& other) noexcept;
  Wallet& operator=(Wallet&& other) noexcept;
  Wallet(const Wallet&) = delete;
  Wallet& operator=(const Wallet&) = delete;
  ~Wallet();

  [[nodiscard]] const Net& net() const noexcept;

  /// Takes the ledger's bundles, in order, on the caller's word that they settled. Those that it
  /// has had are passed over. A gap is `chain_broken`.
  [[nodiscard]] Result<void> scan(std::span<const Settled> bundles);

  [[nodiscard]] Result<Bookmark> bookmark();
  [[nodiscard]] Result<Overview> overview();

  // Addresses and keys. Address 0 is there from the start, and one not handed out is `not_found`.

  [[nodiscard]] Result<Address> address(std::uint32_t index = 0);
  /// Returns its index. Fails with `limit_exceeded` after `kAddressGap` in a row that are unpaid.
  [[nodiscard]] Result<std::uint32_t> new_address();
  [[nodiscard]] Result<ViewingKey> viewing_key(std::uint32_t index, View view);

  /// Of a payment that it made, or a note that it holds unreserved. Fails with `not_found`.
  [[nodiscard]] Result<Disclosure> disclose(std::uint64_t position);

  // Drafting.

  /// A large amount may arrive as several notes.
  [[nodiscard]] Result<Bundle> pay(const Address& to, const Quantity& quantity,
                                   const Framing& framing, std::string_view message = {});

  /// From the public account of `party`, or as new supply if it `issues`. That party must sign.
  [[nodiscard]] Result<Bundle> deposit(const Address& to, const Quantity& quantity,
                                       std::string_view party, bool issues, const Framing& framing);

  /// To the public account of `party` or, without one, out of the supply. Whole notes add nothing
  /// to the tree, so an amount that one or two notes make exactly, or all of them, needs no room.
  /// If the free notes are too few, it takes reservations that have expired.
  [[nodiscard]] Result<Bundle> withdraw(const Quantity& quantity, std::string_view party,
                                        const Framing& framing);

  /// Joins the smallest notes in pairs, up to 16 of them. Fails with `not_found` without two.
  [[nodiscard]] Result<Bundle> merge(std::string_view asset, const Framing& framing);

  /// Pays the wallet's address the note that was disclosed to it, for when its envelope was
  /// garbage. Nothing else spends such a note, and recovery and viewing keys cannot see it. Fails
  /// with `content_mismatch`, with `not_authorised` for another's, and with `replayed` if it has
  /// been spent.
  [[nodiscard]] Result<Bundle> claim(const Disclosure& disclosure, const Framing& framing);

  /// Delivery versus payment. `offer` drafts one side, and `accept` adds the other to it, after
  /// checking it as `prove` does. Either side's proofs are useless without the other's, but whoever
  /// has both may wait until the bundle ends: the other withdraws by spending its notes first.
  [[nodiscard]] Result<Bundle> offer(const Address& to, const Quantity& give, const Quantity& get,
                                     const Framing& framing);
  [[nodiscard]] Result<Bundle> accept(const Bundle& offered, const Address& to,
                                      const Quantity& give, const Quantity& get);

  /// Locks a note that only this venue can fill, and that only comes back by a fill or, from the
  /// limit's expiry on, by `refund`.
  [[nodiscard]] Result<Bundle> reserve(const Address& venue, const Quantity& quantity,
                                       const Limit& limit, const Framing& framing);
  /// Fails with `not_yet_valid` if the framing starts before the expiry.
  [[nodiscard]] Result<Bundle> refund(std::uint64_t position, const Framing& framing);

  /// Makes the proofs of this wallet's draft within `bundle`, and leaves the others as they are.
  /// Fails with `not_found` unless the bundle has exactly one of its drafts, whole and under the
  /// same framing, and no other action of its own. Fails with `content_mismatch` unless the other
  /// actions deliver what it was to get.
  [[nodiscard]] Result<void> prove(const Bundle& bundle, std::vector<Bytes>& proofs);

  /// Frees the notes of its drafts within `bundle`. Proofs that were made still hold.
  [[nodiscard]] Result<void> drop(const Bundle& bundle);

  // A venue, and what it is sent.

  /// What the venue needs to fill a reserved note, sealed to it. Fails with `not_found`, and with
  /// `invalid_key` for another venue.
  [[nodiscard]] Result<std::string> ticket(std::uint64_t position, const Address& venue);

  /// Address 0, with this wallet's key as a venue.
  [[nodiscard]] Result<Address> venue_address();

  /// Fails with `invalid_ciphertext`, with `not_found` until it has scanned the note, with
  /// `content_mismatch`, with `replayed` if the note has been spent, and with `expired`.
  [[nodiscard]] Result<Order> take_ticket(std::string_view ticket, Seconds now);

  /// Drafts a trade between two orders or, without a second, a release of one that gives nothing.
  /// Fails with `not_found`, `order_mismatch`, `insufficient_funds`, `limit_crossed` or `expired`.
  [[nodiscard]] Result<Bundle> fill(const Take& first, const std::optional<Take>& second,
                                    const Framing& framing);

 private:
  class Impl;
  explicit Wallet(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace settle::notes
}  // namespace TWINSEAL_EXPORT twinseal
