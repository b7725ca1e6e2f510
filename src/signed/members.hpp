// The members that carry a JSON item's keys and signatures (WAI hybrid signatures, section 3).
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <twinseal/keys.hpp>

#include "json/object.hpp"
#include "signed/family.hpp"
#include "signed/signatures.hpp"

namespace twinseal::signed_item {

// The names of all five.
[[nodiscard]] std::array<std::string_view, 5> signature_members(const Family& family);

// The text of a member, if there is one and it is a string.
[[nodiscard]] std::optional<std::string> text_member(const json::Object& item,
                                                     std::string_view name);

// Decodes a member that must be a string of lowercase hex, as long as `out`.
[[nodiscard]] Result<void> read_hex_member(const json::Object& item, std::string_view name,
                                           std::span<std::uint8_t> out, Reason otherwise);

// The only value that `pq_suite` may have.
inline constexpr std::string_view kSuiteValue = R"("id-MLDSA65-Ed25519-SHA512")";

// Section 3.1, step 2.
[[nodiscard]] Result<void> check_suite(const json::Member& suite);

// Section 3.1: all three hybrid members, or none.
[[nodiscard]] Result<void> read_hybrid_members(const json::Object& item, const Family& family,
                                               Signatures& out);

// The Ed25519 key and signature.
[[nodiscard]] Result<void> read_classical_members(const json::Object& item, const Family& family,
                                                  Signatures& out);

// Section 3.2: appends the part of the message that follows the family's domain.
void append_signed_part(std::string& message, const json::Object& item);

// The item without any of the five members.
[[nodiscard]] std::string content_of(const json::Object& item, const Family& family);

// Appends the signed part of the item that `signer` would make of `content`. Fails with
// `already_signed` if that has one of the five members, and with `limit_exceeded` if the item with
// its signatures would pass `max_size`.
[[nodiscard]] Result<void> append_unsigned_item(std::string& message, const json::Object& content,
                                                const Family& family, const PublicKey& signer,
                                                std::size_t max_size);

// The key that the signed part of an item names.
[[nodiscard]] Result<PublicKey> read_signer(const json::Object& item, const Family& family);

// The whole item, from its signed part.
[[nodiscard]] std::string with_signatures(const json::Object& unsigned_item,
                                          const SignedMessage& signatures);

}  // namespace twinseal::signed_item
