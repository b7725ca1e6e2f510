// Passphrases: from a file, the environment or the terminal, and never from the command line.
#pragma once

#include <string_view>

#include <twinseal/secret.hpp>

#include "options.hpp"

namespace twinseal::cli {

// The passphrase of the existing key `key_name`. Never empty.
[[nodiscard]] SecretBytes read_passphrase(const PassphraseOptions& options,
                                          std::string_view key_name);

// The same for a new key. The terminal is asked twice.
[[nodiscard]] SecretBytes read_new_passphrase(const PassphraseOptions& options,
                                              std::string_view key_name);

}  // namespace twinseal::cli
