// The one spelling in which an object's line is written, and which is read fastest.
#pragma once

#include <cstddef>
#include <string_view>

#include <twinseal/receipt.hpp>

namespace twinseal::receipt {

// What stands before each value of an object's line, and after the last.
inline constexpr std::string_view kBeforeTrack = R"({"kind":"object","track_alias":)";
inline constexpr std::string_view kBeforeGroup = R"(,"group_id":)";
inline constexpr std::string_view kBeforeObject = R"(,"object_id":)";
inline constexpr std::string_view kBeforeContent = R"(,"content_hash":)";
inline constexpr std::string_view kBeforeJoules = R"(,"joules_micro":)";
inline constexpr std::string_view kBeforeOrigin = R"(,"origin":)";
inline constexpr std::string_view kBeforeSiblings = R"(,"merkle_proof":{"siblings":)";
inline constexpr std::string_view kBeforeDirections = R"(,"direction_bits":)";
inline constexpr std::string_view kBeforeIndex = R"(,"leaf_index":)";
inline constexpr std::string_view kAfterIndex = "}}";

inline constexpr std::size_t kQuotedHashSize = 2 * sizeof(ReceiptHash) + 2;

}  // namespace twinseal::receipt
