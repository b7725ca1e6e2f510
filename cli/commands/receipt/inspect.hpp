// What `inspect` says of receipts and of a chain's state file.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include <twinseal/files.hpp>

#include "description.hpp"

namespace twinseal::cli {

// `start` is what has been read of `input`. Nothing if it is neither.
[[nodiscard]] std::optional<Description> describe_receipt_file(std::string_view start,
                                                               InputFile& input,
                                                               std::size_t max_size);

}  // namespace twinseal::cli
