// Flags that mean the same in every command that has them.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "flags.hpp"
#include "options.hpp"

namespace twinseal::cli {

Flag declare_output(Flags flags, std::string& path);
Flag declare_domain(Flags flags, std::string& name);
void declare_deterministic(Flags flags, bool& target);
void declare_max_record_size(Flags flags, std::size_t& target);
void declare_threads(Flags flags, std::optional<unsigned>& target);
void declare_passphrase(Flags flags, PassphraseOptions& options);
void declare_secret_key(Flags flags, SecretKeyOptions& options);
// Returns --pin.
Flag declare_pin(Flags flags, std::string& hash, bool& requires_hybrid);
// Returns --any-signer.
Flag declare_trust(Flags flags, TrustOptions& options);
void declare_policy(Flags flags, PolicyOptions& options);
void declare_framing(Flags flags, std::optional<bool>& lines);
void declare_stream(Flags flags, StreamOptions& options);

}  // namespace twinseal::cli
