// Receipts in the binary form. The writers check nothing. If a reader runs out of input, its result
// means nothing.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <twinseal/receipt.hpp>

#include "base/wire.hpp"

namespace twinseal::receipt {

inline constexpr std::string_view kBinaryMagic = "WJR1";

void append_binary(std::string& out, const GroupReceipt& group, std::uint32_t object_count);
void append_binary(std::string& out, const ObjectReceipt& object);

// Returns the number of objects that follow.
[[nodiscard]] Result<std::uint32_t> read_binary(Reader& reader, GroupReceipt& group);

// Leaves `track_alias` and `group_id` to the caller.
[[nodiscard]] Result<void> read_binary(Reader& reader, ObjectReceipt& object);

}  // namespace twinseal::receipt
