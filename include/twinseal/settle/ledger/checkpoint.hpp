// A ledger's state at one height, as JSON that anyone can sign as a record.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <twinseal/export.h>
#include <twinseal/result.hpp>
#include <twinseal/settle/ledger/block.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle::ledger {

/// The record domain in which checkpoints are signed.
inline constexpr std::string_view kCheckpointDomain = "ledger-checkpoint";
inline constexpr std::size_t kMaxCheckpointSize = 4096;

/// An immutable value, which threads may share.
class Checkpoint {
 public:
  /// Verifies the hand-overs and the certificate from the genesis, and fails as `ReceiptVerifier`
  /// does. `epochs` must reach the header's epoch, and may go beyond it.
  [[nodiscard]] static Result<Checkpoint> of(const Genesis& genesis, const Header& header,
                                             const Certificate& certificate, const Epochs& epochs);

  /// Checks the form alone, so the result is the word of whoever wrote or signed it. Fails with
  /// `invalid_encoding`, `unknown_version` or `limit_exceeded`.
  [[nodiscard]] static Result<Checkpoint> parse(std::string_view json);
  /// Canonical JSON, which depends on nothing but the header.
  [[nodiscard]] std::string json() const;

  [[nodiscard]] const Hash& genesis() const noexcept { return genesis_; }
  [[nodiscard]] std::uint64_t height() const noexcept { return height_; }
  [[nodiscard]] Seconds time() const noexcept { return time_; }
  [[nodiscard]] const Hash& header_hash() const noexcept { return header_hash_; }
  [[nodiscard]] const Hash& state_root() const noexcept { return state_root_; }

  friend bool operator==(const Checkpoint&, const Checkpoint&) = default;

 private:
  Checkpoint() = default;

  Hash genesis_{};
  std::uint64_t height_ = 0;
  Seconds time_ = 0;
  Hash header_hash_{};
  Hash state_root_{};
};

}  // namespace settle::ledger
}  // namespace TWINSEAL_EXPORT twinseal
