#include <algorithm>
#include <string>

#include <twinseal/text.hpp>

#include "commands/age/streaming.hpp"
#include "input.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

constexpr std::size_t kMaxShownSize = std::size_t{1} << 20;

// Whether a terminal would only display it.
bool is_plain_text(std::string_view text) {
  std::string flat(text);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n' || text[i] == '\t' || text.substr(i).starts_with("\r\n")) flat[i] = ' ';
  }
  return printable(flat) == flat;
}

// Anyone can encrypt to a public key, so a terminal is shown nothing until all of it is known to be
// text.
settle::age::Sink holding_back(std::string& shown) {
  return [&shown](ByteView bytes) -> Result<void> {
    shown += text_of(bytes);
    if (shown.size() <= kMaxShownSize) return {};
    return std::unexpected(Error{
        Reason::invalid_argument,
        "the plaintext is longer than 1 MiB, and the output is a terminal: use -o or a pipe"});
  };
}

}  // namespace

ExitStatus run(const DecryptOptions& options) {
  InputFile input = open_input(options.input);
  Output output(options.output, sources(options.key, {options.input}));
  // `Output` has checked the name, but its file would be open to others.
  std::optional<AtomicFile> file;
  if (output.is_file() && !output.is_terminal()) {
    file = must(AtomicFile::create(options.output, {.secret = true}));
  }
  const settle::age::Identities identities = load_identities(options.key);

  ProgressLine progress("decrypting", input.size());
  std::uint64_t total = 0;
  std::string shown;
  settle::age::Sink sink = output.is_terminal() ? holding_back(shown) : writing(output, progress);
  if (file) sink = [&](ByteView bytes) { return file->write(bytes); };
  const auto decrypted = settle::age::decrypt(identities, reading(input, progress, total), sink);
  progress.erase();
  if (!decrypted) {
    if (total == 0 && !is_trouble(decrypted.error().reason)) {
      throw Failure(input.name() + " is empty");
    }
    throw item_failure(input.name(), decrypted.error());
  }

  if (file) {
    must(file->commit());
  } else {
    if (!is_plain_text(shown)) output.expect_binary("the plaintext");
    output.finish(shown);
  }
  return ExitStatus::success;
}

}  // namespace twinseal::cli
