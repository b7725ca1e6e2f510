#include "commands/seal/shared.hpp"

#include <twinseal/digest.hpp>
#include <twinseal/text.hpp>

namespace twinseal::cli {

std::array<std::uint8_t, 32> typed_context(const ContextOptions& options) {
  if (options.text) return sha256(bytes_of(*options.text));
  if (!options.hex) {
    throw Failure("say what this belongs to, with --context HEX or --context-text TEXT",
                  "both sides must give the same, such as the id of a trade");
  }
  const auto context = parse_typed_hash(*options.hex);
  if (!context) {
    throw Failure("--context: " + context.error().message, "--context-text takes any text");
  }
  if (*context == std::array<std::uint8_t, 32>{}) throw Failure("--context may not be all zeros");
  return *context;
}

SecretBytes read_unchanged(InputFile& input, std::size_t max_size) {
  SecretBytes contents = must(input.read_at_most(max_size + 1));
  if (contents.size() == 0) throw Failure(input.name() + " is empty");
  return contents;
}

void finish_with_secret(Output& output, const SecretBytes& secret) {
  const std::string_view text = text_of(secret.expose());
  output.write_displayable(text);
  output.finish(output.is_terminal() && !text.ends_with('\n') ? "\n" : "");
}

}  // namespace twinseal::cli
