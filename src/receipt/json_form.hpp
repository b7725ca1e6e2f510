// Receipts as lines of JSON. The writers check nothing, and end each line.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/receipt.hpp>

namespace twinseal::receipt {

using AnyReceipt = decltype(ReceiptItem::receipt);

void append_json(std::string& out, const GroupReceipt& group);
void append_json(std::string& out, const ObjectReceipt& object);

// Any line, through the JSON reader.
[[nodiscard]] AnyReceipt read_json(std::string_view line, std::size_t max_size);

// A short cut for an object that is spelt exactly as `append_json` spells it, with no escape. Where
// this succeeds, `read_json` gives the same. Where it fails it says nothing about the line.
[[nodiscard]] bool read_as_written(std::string_view line, ObjectReceipt& object);

// Whether the canonical JSON is an array of hashes.
[[nodiscard]] bool read_hashes(std::string_view array, std::vector<ReceiptHash>& hashes);

}  // namespace twinseal::receipt
