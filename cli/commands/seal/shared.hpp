// What envelopes and commitments share: a context, and a secret as the result.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/files.hpp>

#include "commands/seal/seal_commands.hpp"
#include "output.hpp"

namespace twinseal::cli {

[[nodiscard]] std::array<std::uint8_t, 32> typed_context(const ContextOptions& options);

// Exactly the input's bytes, or one more than `max_size` of them. Fails if there are none.
[[nodiscard]] SecretBytes read_unchanged(InputFile& input, std::size_t max_size);

// As `Output`, but a file has mode 0600, and a terminal is shown only what it will display.
class SecretOutput {
 public:
  SecretOutput(const std::string& path, const std::vector<std::string>& sources);

  void finish(const SecretBytes& secret);

 private:
  Output checked_;
  std::optional<AtomicFile> file_;
};

}  // namespace twinseal::cli
