// A claim's members, its message and its link hash.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <twinseal/claim.hpp>

#include "json/object.hpp"
#include "signed/family.hpp"
#include "signed/signatures.hpp"

namespace twinseal::claim {

inline constexpr signed_item::Family kFamily = {.malformed = Reason::malformed,
                                                .bad_key = Reason::bad_signer_key,
                                                .bad_signature = Reason::signature_verify_failed};

inline constexpr std::string_view kMessagePrefix = "moq-jwp:claim\x01";

// `canonical` is the whole claim, signatures and all.
[[nodiscard]] ClaimHash link_hash(std::string_view canonical);

// A whole claim whose form is right. It may point into the text that it was read from.
struct Parsed {
  json::Object object;
  Claim claim;
};

// Every check that comes before the signatures', in their order.
[[nodiscard]] Result<Parsed> read(std::string_view json, std::size_t max_size,
                                  signed_item::Signatures& signatures);

// The same checks of a claim without its signature members, and the reverse.
[[nodiscard]] Result<Claim> read_content(std::string_view content, std::size_t max_size);
[[nodiscard]] Result<std::string> write_content(const Claim& claim, std::size_t max_size);

}  // namespace twinseal::claim
