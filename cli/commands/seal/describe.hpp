// What inspect needs to know of envelopes and commitments.
#pragma once

#include <optional>
#include <string_view>

#include "description.hpp"

namespace twinseal::cli {

// Each gives nothing for a file of another kind, and a `Failure` for one of its own that it cannot
// read. Ask after signed records and prepared messages, which may quote one, and before keys,
// since an opening is PEM too.

// Plain or signed.
[[nodiscard]] std::optional<Description> describe_envelope(std::string_view contents);

// A commitment, or its opening, whose value and salt stay hidden.
[[nodiscard]] std::optional<Description> describe_commitment(std::string_view contents);

}  // namespace twinseal::cli
