// What envelopes and commitments share: a context, and a secret as the result.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <twinseal/files.hpp>

#include "commands/seal/seal_commands.hpp"
#include "output.hpp"

namespace twinseal::cli {

[[nodiscard]] std::array<std::uint8_t, 32> typed_context(const ContextOptions& options);

// Exactly the input's bytes, or one more than `max_size` of them. Fails if there are none.
[[nodiscard]] SecretBytes read_unchanged(InputFile& input, std::size_t max_size);

// Writes a command's whole result, and commits it. On a terminal it ends its line.
void finish_with_secret(Output& output, const SecretBytes& secret);

}  // namespace twinseal::cli
