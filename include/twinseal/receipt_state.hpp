// The file that carries a chain of groups from one run to the next, and through a crash.
//
// Were a group written out before the state moved on, a crash between the two would lead to a
// second group with the same parent: a fork. The other way round, it would leave a gap. So the
// groups go into the state file itself, in the one step that moves its head, and stay there until
// the caller has delivered them:
//
//     add ... add, commit, write the receipts out, mark_delivered
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <twinseal/export.h>
#include <twinseal/files.hpp>
#include <twinseal/keys.hpp>
#include <twinseal/receipt.hpp>
#include <twinseal/receipt_issue.hpp>
#include <twinseal/result.hpp>

namespace TWINSEAL_EXPORT twinseal {

/// Where a chain's receipts go. The library only keeps this for the caller.
struct ReceiptDestination {
  /// Empty for a stream that cannot be read back. At most `kMaxReceiptTextSize` bytes.
  std::string path;
  /// Where the delivered receipts end, and so where the undelivered ones belong.
  std::uint64_t offset = 0;
  ReceiptForm form = ReceiptForm::json_lines;

  friend bool operator==(const ReceiptDestination&, const ReceiptDestination&) = default;
};

/// The last group of a chain.
struct ChainHead {
  std::uint64_t track_alias = 0;
  std::uint64_t group_id = 0;
  ReceiptHash link_hash{};
  /// How many objects of its input the chain has covered, and the content hash of the last.
  std::uint64_t input_objects = 0;
  ReceiptHash last_object{};

  friend bool operator==(const ChainHead&, const ChainHead&) = default;
};

struct ReceiptState {
  /// The fingerprint of the chain's key.
  std::string signer;
  /// None in a new chain.
  std::optional<ChainHead> head;
  ReceiptDestination destination;
  std::uint64_t undelivered_groups = 0;

  /// Whether a file that begins with `start` says that it is a state file.
  [[nodiscard]] static bool is_one(ByteView start) noexcept;

  /// Reads a state file, without its lock. Fails with `malformed` or `io_error`.
  [[nodiscard]] static Result<ReceiptState> read(InputFile& file);

  /// Sets the track, number and parent of the group that continues the head, if there is one. Fails
  /// with `limit_exceeded` if the numbers have run out.
  [[nodiscard]] Result<void> continue_in(GroupOptions& options) const;
};

/// Holds the file's lock while it lives. For one thread at a time. After an `io_error` nothing more
/// succeeds: open the file again to see where it stands.
class ReceiptStateFile {
 public:
  /// If another holds the lock, this calls `before_waiting` and waits. A file that does not exist
  /// begins a new chain, and appears at the first commit. Fails as `ReceiptState::read` does, and
  /// with `invalid_argument` if the chain is another key's.
  [[nodiscard]] static Result<ReceiptStateFile> open(
      const std::filesystem::path& path, const PublicKey& signer,
      const std::function<void()>& before_waiting = {});

  ReceiptStateFile(ReceiptStateFile&& other) noexcept;
  ReceiptStateFile& operator=(ReceiptStateFile&& other) noexcept;
  ReceiptStateFile(const ReceiptStateFile&) = delete;
  ReceiptStateFile& operator=(const ReceiptStateFile&) = delete;
  ~ReceiptStateFile();

  /// Its head includes the groups that were added and are not yet committed.
  [[nodiscard]] const ReceiptState& state() const noexcept;

  /// Adds a group that ends after `input_objects` objects of its input. Nobody may see it before
  /// `commit`. Fails with `chain_broken` unless it has the chain's key and continues any head, and
  /// with `invalid_argument` while any group is undelivered.
  [[nodiscard]] Result<void> add(const SignedGroup& group, std::uint64_t input_objects = 0);

  /// Makes the added groups part of the chain, durably and all at once. They are now undelivered.
  [[nodiscard]] Result<void> commit(const ReceiptDestination& destination);

  /// Gives each undelivered group to `take`, in order, and stops at its first error.
  [[nodiscard]] Result<void> for_each_undelivered(
      const std::function<Result<void>(const SignedGroup&)>& take) const;

  /// Keeps the undelivered groups, and says that they now belong elsewhere.
  [[nodiscard]] Result<void> redirect(const ReceiptDestination& destination);

  /// Drops the undelivered groups. Call it only once they are safe, up to `end`.
  [[nodiscard]] Result<void> mark_delivered(const ReceiptDestination& end);

 private:
  struct Impl;
  explicit ReceiptStateFile(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace TWINSEAL_EXPORT twinseal
