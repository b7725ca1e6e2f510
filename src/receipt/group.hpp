// What holds for a group in either form: its rules, the bytes that are signed, and its signatures.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <twinseal/receipt.hpp>
#include <twinseal/time.hpp>
#include <twinseal/verifier.hpp>

#include "base/wire.hpp"
#include "signed/family.hpp"

namespace twinseal::receipt {

inline constexpr signed_item::Family kFamily = {.malformed = Reason::malformed,
                                                .bad_key = Reason::bad_signer_key,
                                                .bad_signature = Reason::signature_verify_failed};

// The version's byte follows.
inline constexpr std::string_view kPayloadPrefix = "moq-jwp:group-sign";

[[nodiscard]] bool is_utf8(std::string_view text);

// `name` is "class" or "coverage".
[[nodiscard]] Result<void> check_label(std::string_view name, std::string_view label);

// Everything about a group's members that their types leave open, in the order of the checks.
// Returns the group's time.
[[nodiscard]] Result<Time> check_members(const GroupReceipt& group);

// What is signed.
[[nodiscard]] std::string payload_of(const GroupReceipt& group);

// Reads a payload of version 2 or 3 into `group`. If `reader` runs out, the result means nothing.
[[nodiscard]] Result<void> read_payload(Reader& reader, GroupReceipt& group);

// What to give the verifier. It points into both arguments.
[[nodiscard]] SignedMessage signed_message(const GroupReceipt& group, std::string_view payload);

[[nodiscard]] ReceiptHash link_hash(const GroupReceipt& group, std::string_view payload);

}  // namespace twinseal::receipt
