// The lines of a log or an archive as the objects of group receipts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include <twinseal/export.h>
#include <twinseal/files.hpp>
#include <twinseal/keys.hpp>
#include <twinseal/receipt.hpp>
#include <twinseal/result.hpp>

namespace TWINSEAL_EXPORT twinseal {

/// The object in a line: all of it but its LF, one CR at its end and one UTF-8 byte-order mark at
/// its start. Other white space is part of the object. A line with nothing but spaces, tabs and CRs
/// has none, and gives an empty view.
[[nodiscard]] std::string_view object_of_line(std::string_view line) noexcept;

/// The whole number that a JSON object has as its top-level `member`, for use as an energy figure.
/// Fails with `malformed`, `missing_required_field` or `limit_exceeded`.
[[nodiscard]] Result<std::uint64_t> energy_of_line(std::string_view json, std::string_view member,
                                                   std::size_t max_size = kDefaultMaxRecordSize);

struct LogLine {
  /// From 1, and counting blank lines.
  std::uint64_t number = 1;
  /// See `object_of_line`.
  std::string_view object;
  ReceiptHash content_hash{};
  /// Only the input's last line can lack one. Its writer may not have finished it.
  bool has_line_break = true;
};

/// Reads the lines that hold objects, in bounded memory. The input must outlive it. For one thread
/// at a time.
class LogReader {
 public:
  explicit LogReader(InputFile& input, std::size_t max_size = kDefaultMaxRecordSize);

  LogReader(LogReader&& other) noexcept;
  LogReader& operator=(LogReader&& other) noexcept;
  LogReader(const LogReader&) = delete;
  LogReader& operator=(const LogReader&) = delete;
  ~LogReader();

  /// Reads once, so it does not wait if `poll` says that the input is ready, and gives the lines
  /// that are now complete, if any. They are valid until the next call. Fails with `io_error`, with
  /// `limit_exceeded` for an object past `max_size`, and with `malformed` for UTF-16 or lines that
  /// end in CR alone; every line before the fault has been given by then.
  [[nodiscard]] Result<std::span<const LogLine>> next();

  /// Whether every line has been given.
  [[nodiscard]] bool ended() const noexcept;

  /// Whether the next call fails without reading.
  [[nodiscard]] bool failed() const noexcept;

  [[nodiscard]] std::uint64_t bytes_read() const noexcept;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

/// The objects that accepted receipts vouch for. It takes 36 bytes of memory for each. Threads may
/// share one that no thread is adding to.
class VouchedObjects {
 public:
  struct Counts {
    /// Of groups and objects together.
    std::uint64_t accepted = 0;
    std::uint64_t refused = 0;
    std::uint64_t unconfirmed = 0;
  };

  VouchedObjects();
  VouchedObjects(VouchedObjects&& other) noexcept;
  VouchedObjects& operator=(VouchedObjects&& other) noexcept;
  VouchedObjects(const VouchedObjects&) = delete;
  VouchedObjects& operator=(const VouchedObjects&) = delete;
  ~VouchedObjects();

  /// Verifies the rest of `receipts`, and keeps the accepted objects. Fails only with `io_error`,
  /// and then keeps none of them.
  [[nodiscard]] Result<Counts> add(ReceiptReader& receipts, ReceiptVerifier& verifier);

  /// A key that vouches for an object, a hybrid one if any does, or else null. It is valid while
  /// this object lives.
  [[nodiscard]] const PublicKey* voucher_of(const ReceiptHash& content_hash) const;

  /// The same for a line as it stands in its file, with or without its line break.
  [[nodiscard]] const PublicKey* voucher_of_line(std::string_view line) const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace TWINSEAL_EXPORT twinseal
