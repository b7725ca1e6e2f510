// Group receipts: one signature over the root of a Merkle tree vouches for many objects. This
// header reads, writes and verifies them; <twinseal/receipt_issue.hpp> makes them. Free functions
// may be called from any number of threads.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/files.hpp>
#include <twinseal/keys.hpp>
#include <twinseal/record.hpp>
#include <twinseal/result.hpp>
#include <twinseal/trust.hpp>

namespace TWINSEAL_EXPORT twinseal {

inline constexpr std::size_t kMaxGroupSize = std::size_t{1} << 24;

/// BLAKE3, under a prefix that depends on what is hashed.
using ReceiptHash = std::array<std::uint8_t, 32>;

/// What a receipt says about an object's bytes.
[[nodiscard]] ReceiptHash content_hash(ByteView object);

/// The same for each object, in order, and several times faster.
[[nodiscard]] std::vector<ReceiptHash> content_hashes(std::span<const ByteView> objects);

/// The same for the rest of a stream, in bounded memory. Fails with `io_error`.
[[nodiscard]] Result<ReceiptHash> content_hash(InputFile& object);

/// What a group claims. Until it is verified, anyone could have written any of it.
struct GroupReceipt {
  /// 3 is hybrid and 2 classical. 1 is classical too, has no labels, and does not sign its parent.
  std::uint8_t version = 3;
  std::uint64_t track_alias = 0;
  std::uint64_t group_id = 0;
  ReceiptHash root_hash{};
  std::uint64_t leaf_count = 0;
  /// In microjoules.
  std::uint64_t joules_total = 0;
  /// RFC 3339 times, spelt as they were signed.
  std::string group_start;
  std::string group_end;
  std::array<std::uint8_t, kEd25519KeySize> signer_pubkey{};
  std::string signer_id;
  /// The labels `class` and `coverage`: how the energy figure was got, and what it covers.
  std::string energy_class;
  std::string coverage;
  std::optional<ReceiptHash> parent;
  std::array<std::uint8_t, kEd25519SignatureSize> sig{};
  /// Empty before version 3.
  Bytes pq_key;
  Bytes pq_sig;

  friend bool operator==(const GroupReceipt&, const GroupReceipt&) = default;
};

/// What an object claims. No signature covers `joules_micro` or `origin`, even once it is verified.
struct ObjectReceipt {
  std::uint64_t track_alias = 0;
  std::uint64_t group_id = 0;
  std::uint64_t object_id = 0;
  ReceiptHash content_hash{};
  /// Zero if it was not metered.
  std::uint64_t joules_micro = 0;
  std::string origin;
  /// The Merkle proof, leaf level first. In a valid one, both numbers equal `object_id`.
  std::vector<ReceiptHash> siblings;
  std::uint64_t direction_bits = 0;
  std::uint64_t leaf_index = 0;

  friend bool operator==(const ObjectReceipt&, const ObjectReceipt&) = default;
};

struct UnreadableReceipt {
  Error error;
  /// It says that it is a group, so the objects after it are its own.
  bool is_group = false;
};

struct ReceiptItem {
  /// The line or, in the binary form, the item's number. From 1.
  std::uint64_t place = 1;
  std::variant<ObjectReceipt, GroupReceipt, UnreadableReceipt> receipt;
};

/// What the next group of the chain names as its parent.
[[nodiscard]] ReceiptHash link_hash(const GroupReceipt& group);

/// The key that a group names. Fails with `bad_signer_key` or `pq_malformed`.
[[nodiscard]] Result<PublicKey> claimed_signer(const GroupReceipt& group);

enum class ReceiptForm : std::uint8_t { json_lines, binary };

/// Reads receipts in either form, in bounded memory, and checks no signature. The input must
/// outlive it. For one thread at a time.
class ReceiptReader {
 public:
  /// `max_size` limits each item.
  explicit ReceiptReader(InputFile& input, std::size_t max_size = kDefaultMaxRecordSize);
  explicit ReceiptReader(ByteView input, std::size_t max_size = kDefaultMaxRecordSize);

  ReceiptReader(ReceiptReader&& other) noexcept;
  ReceiptReader& operator=(ReceiptReader&& other) noexcept;
  ReceiptReader(const ReceiptReader&) = delete;
  ReceiptReader& operator=(const ReceiptReader&) = delete;
  ~ReceiptReader();

  /// The next items, valid until the next call, or none at the end. It waits for one item and no
  /// more. A bad line is an `UnreadableReceipt` and the rest go on; binary input ends with the
  /// first item that does not parse. Fails only with `io_error`.
  [[nodiscard]] Result<std::span<const ReceiptItem>> next();

  /// Known once `next` has returned.
  [[nodiscard]] ReceiptForm form() const noexcept;
  [[nodiscard]] std::uint64_t bytes_read() const noexcept;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

/// Appends a group. In the binary form, exactly `object_count` objects must follow it. Fails, and
/// appends nothing, if a reader would refuse it or the form cannot hold it, as the binary one
/// cannot hold version 1.
[[nodiscard]] Result<void> append_receipt(std::string& out, ReceiptForm form,
                                          const GroupReceipt& group, std::uint64_t object_count,
                                          std::size_t max_size = kDefaultMaxRecordSize);

/// The same for an object that follows `group`. The binary form leaves out what the group and
/// `object_id` imply, so it cannot hold an object that contradicts them.
[[nodiscard]] Result<void> append_receipt(std::string& out, ReceiptForm form,
                                          const ObjectReceipt& object, const GroupReceipt& group,
                                          std::size_t max_size = kDefaultMaxRecordSize);

/// An accepted group or object. For an object this shows that the signer vouched for bytes with its
/// `content_hash`; `check_content` shows that they are the bytes at hand.
struct VerifiedReceipt {
  /// Never null. A group and its objects share it.
  std::shared_ptr<const PublicKey> signer;
};

/// Refuses with `content_mismatch` unless `given` is the object's `content_hash`.
[[nodiscard]] Checked<void> check_content(const ObjectReceipt& object, const ReceiptHash& given);

/// A group may come with any of its objects, in any order, and each is accepted on its own. This
/// says whether the accepted groups came whole.
struct Completeness {
  /// Objects that a group counts and that had no accepted receipt.
  std::uint64_t missing = 0;
  /// Accepted objects that repeated an earlier one of their group, or came after a later one.
  std::uint64_t misplaced = 0;
  /// The place of the first group with either fault.
  std::optional<std::uint64_t> first_place;
};

enum class ChainCheck : std::uint8_t { follow, skip };

/// Judges one sequence of receipts. It remembers the last group and the head of each signer's
/// chain. For one thread at a time.
class ReceiptVerifier {
 public:
  explicit ReceiptVerifier(Trust trust, Policy policy = {}, ChainCheck chains = ChainCheck::follow);

  ReceiptVerifier(ReceiptVerifier&& other) noexcept;
  ReceiptVerifier& operator=(ReceiptVerifier&& other) noexcept;
  ReceiptVerifier(const ReceiptVerifier&) = delete;
  ReceiptVerifier& operator=(const ReceiptVerifier&) = delete;
  ~ReceiptVerifier();

  /// A verdict for each of the next items. How the sequence is cut into calls changes the speed,
  /// and never a verdict.
  [[nodiscard]] std::vector<Checked<VerifiedReceipt>> verify(std::span<const ReceiptItem> items);

  /// As it stands if nothing more follows.
  [[nodiscard]] Completeness completeness() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace TWINSEAL_EXPORT twinseal
