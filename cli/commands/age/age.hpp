// What keygen, pubkey, inspect and `Output` need to know of age's keys and files.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <twinseal/keys.hpp>

#include "commands.hpp"
#include "description.hpp"

namespace twinseal::cli {

// keygen --age: an identity in NAME.key, and its recipient in NAME.pub.
ExitStatus generate_age_key(const KeygenOptions& options);

// Whether a file that begins so holds age identities or recipients, even if it is damaged. One that
// is encrypted to a passphrase counts, since only the passphrase could tell.
[[nodiscard]] bool is_age_key_file(ByteView beginning_of_file);

// Whether it is a file that age encrypted, whatever that holds.
[[nodiscard]] bool is_age_ciphertext(ByteView beginning_of_file);

// The recipient of each identity in the file, a line each.
[[nodiscard]] Result<std::string> age_recipient_lines(ByteView identity_file,
                                                      const PassphraseSource& passphrase);

// Nothing if the file is not one of age's, and a `Failure` if it is but cannot be read. Nothing is
// asked at the terminal.
[[nodiscard]] std::optional<Description> describe_age_file(ByteView beginning_of_file,
                                                           std::string_view name,
                                                           const PassphraseOptions& passphrase);

}  // namespace twinseal::cli
