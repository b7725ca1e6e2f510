// Making group receipts: gather objects, prepare, sign, and attach, which verifies first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/keys.hpp>
#include <twinseal/receipt.hpp>
#include <twinseal/result.hpp>
#include <twinseal/time.hpp>

namespace TWINSEAL_EXPORT twinseal {

/// The most bytes in an `origin` or a `signer_id` that this library issues.
inline constexpr std::size_t kMaxReceiptTextSize = 4096;

/// The objects of one group, in order. With its tree, a group takes about 100 bytes of memory for
/// each, and the origins. For one thread at a time.
class GroupObjects {
 public:
  GroupObjects();
  GroupObjects(GroupObjects&& other) noexcept;
  GroupObjects& operator=(GroupObjects&& other) noexcept;
  GroupObjects(const GroupObjects&) = delete;
  GroupObjects& operator=(const GroupObjects&) = delete;
  ~GroupObjects();

  /// Fails, and adds nothing, with `malformed` unless `origin` is UTF-8, and with `limit_exceeded`
  /// past `kMaxGroupSize`, `kMaxReceiptTextSize` or a total of 2^64 - 1 microjoules.
  [[nodiscard]] Result<void> add(const ReceiptHash& content_hash, std::uint64_t joules_micro = 0,
                                 std::string_view origin = {});

  [[nodiscard]] std::size_t size() const noexcept;

  class Impl;
  [[nodiscard]] const Impl& impl() const noexcept { return *impl_; }

 private:
  std::unique_ptr<Impl> impl_;
};

struct GroupOptions {
  std::uint64_t track_alias = 0;
  /// Greater than its parent's.
  std::uint64_t group_id = 0;
  /// The `link_hash` of the signer's last group.
  std::optional<ReceiptHash> parent;
  /// By default `end` is now, and `start` is `end`. A key log judges the group at `end`.
  std::optional<Time> start;
  std::optional<Time> end;
  /// By default, the key's fingerprint.
  std::optional<std::string> signer_id;
  /// 1 to 64 bytes each.
  std::string energy_class = "unmetered";
  std::string coverage = "none";
};

/// A group whose signatures hold, with all its objects. Immutable: copies are cheap, and threads
/// may share one.
class SignedGroup {
 public:
  [[nodiscard]] const GroupReceipt& receipt() const noexcept;
  [[nodiscard]] const GroupObjects& objects() const noexcept;

  /// Fails with `invalid_argument` unless `object_id` is below `leaf_count`.
  [[nodiscard]] Result<ObjectReceipt> object(std::size_t object_id) const;

  /// Writes a large group in pieces. Appends those from number `first` on, where the group's own
  /// receipt is 0 and its objects follow, until `out` has `enough` bytes. Returns the number to go
  /// on from, or nothing after the last.
  std::optional<std::size_t> append_to(std::string& out, ReceiptForm form, std::size_t first = 0,
                                       std::size_t enough = SIZE_MAX) const;

  struct Impl;

 private:
  explicit SignedGroup(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<const Impl> impl_;
};

/// A group that awaits its signature. Immutable: copies are cheap, and threads may share one.
class PreparedGroup {
 public:
  /// Version 3 for a hybrid key, and 2 for a classical one. Fails with `invalid_argument` if there
  /// is no object or the times are out of order, and with `group_label_invalid`, `malformed` or
  /// `limit_exceeded` for the texts.
  [[nodiscard]] static Result<PreparedGroup> prepare(const PublicKey& signer, GroupObjects objects,
                                                     const GroupOptions& options = {});

  /// Rebuilds a prepared group from its `message` and its objects. Fails as `read_group_message`
  /// does, and with `content_mismatch` if it was prepared over other objects or energy figures.
  [[nodiscard]] static Result<PreparedGroup> parse(ByteView message, GroupObjects objects);

  /// What `SecretKey::sign` must sign.
  [[nodiscard]] ByteView message() const noexcept;

  /// Verifies `signature`, and only then returns the group.
  [[nodiscard]] Result<SignedGroup> attach(ByteView signature) const;

  struct Impl;

 private:
  explicit PreparedGroup(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<const Impl> impl_;
};

/// Whether `message` opens as a prepared group's does.
[[nodiscard]] bool is_group_message(ByteView message) noexcept;

/// What a signature of `message` would approve, as a receipt whose signatures are zeros. Fails with
/// `malformed`, or the reason of a member, unless `prepare` could have made it.
[[nodiscard]] Result<GroupReceipt> read_group_message(ByteView message);

/// Prepares, signs and attaches.
[[nodiscard]] Result<SignedGroup> sign_group(const SecretKey& key, GroupObjects objects,
                                             const GroupOptions& options = {},
                                             Signing signing = Signing::hedged);

}  // namespace TWINSEAL_EXPORT twinseal
