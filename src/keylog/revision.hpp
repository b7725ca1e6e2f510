// One revision as JSON: reading it, with rule 1, and writing it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <twinseal/key_log.hpp>

#include "signed/batch.hpp"
#include "signed/family.hpp"

namespace twinseal::key_log {

inline constexpr signed_item::Family kFamily = {
    .malformed = Reason::key_log_malformed,
    .bad_key = Reason::key_log_signature_invalid,
    .bad_signature = Reason::key_log_signature_invalid,
    .bad_pq_signature = Reason::key_log_signature_invalid,
    .key_member = "root",
    .pq_key_member = "root_pq_key"};

// Checks rule 1, and leaves in `envelope` what rule 3 needs.
[[nodiscard]] Result<Revision> read_revision(std::string_view line, std::size_t max_size,
                                             signed_item::Envelope& envelope);

// A JSON object with all but the root and its signatures. Fails with `invalid_argument`.
[[nodiscard]] Result<std::string> content_of(const Revision& revision);

[[nodiscard]] ListedKey listed(const PublicKey& key);

// How messages name things. A hash is cut short, so it is no pin.
[[nodiscard]] std::string label(const ListedKey& key);
[[nodiscard]] std::string label(const RevisionHash& hash);
[[nodiscard]] std::string label(const Revision& revision);
// Only for a time that a revision states.
[[nodiscard]] std::string label(Time time);

}  // namespace twinseal::key_log
