// What keygen, pubkey, inspect and `Output` need to know of age's keys and files.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "commands.hpp"
#include "description.hpp"

namespace twinseal::cli {

// keygen --age: an identity in NAME.key, and its recipient in NAME.pub.
ExitStatus generate_age_key(const KeygenOptions& options);

// Whether a file that begins so holds age identities, of any type and even if it is damaged. One
// that is encrypted to a passphrase counts, since only the passphrase could tell.
[[nodiscard]] bool is_age_identity_file(ByteView beginning_of_file);

[[nodiscard]] bool is_age_recipients_file(ByteView beginning_of_file);

// The recipient of each identity in the file, a line each.
[[nodiscard]] std::string age_recipient_lines(const SecretKeyOptions& options);

// Nothing if the file is not one of age's, and a `Failure` if it is but cannot be read.
[[nodiscard]] std::optional<Description> describe_age(std::string_view beginning_of_file);

}  // namespace twinseal::cli
