// Small things that several receipt commands need.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/files.hpp>
#include <twinseal/receipt.hpp>

#include "description.hpp"
#include "output.hpp"

namespace twinseal::cli {

// Receipts are written in pieces of about this size.
inline constexpr std::size_t kReceiptPieceSize = std::size_t{256} << 10;

[[nodiscard]] inline ReceiptForm receipt_form(bool binary) {
  return binary ? ReceiptForm::binary : ReceiptForm::json_lines;
}

// Fails if a terminal would be given the binary form.
void expect_form(const Output& output, ReceiptForm form);

// Writes whole receipts, escaped further if a terminal will show them.
void write_receipts(Output& output, std::string_view receipts);

// "FILE:LINE", or "FILE: item N" in the binary form.
[[nodiscard]] std::string place_of(const InputFile& input, ReceiptForm form, std::uint64_t place);

// `paths` in their simplest spelling, with each folder replaced by the files below it, sorted.
// Warns of anything else there, such as a link to a folder.
[[nodiscard]] std::vector<std::string> files_in(const std::vector<std::string>& paths);

// Fails if more than one of `paths` is standard input.
void expect_one_standard_input(const std::vector<std::string>& paths);

// Everything that the group's signature covers, and its parent.
[[nodiscard]] Description describe_group(const GroupReceipt& group, const PublicKey& signer);

}  // namespace twinseal::cli
