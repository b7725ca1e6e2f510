#include <algorithm>
#include <exception>
#include <span>
#include <string>

#include "commands/age/streaming.hpp"
#include "input.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

using settle::age::Identities;

constexpr std::size_t kMaxShownSize = std::size_t{1} << 20;

Identities load_identity_file(const SecretKeyOptions& options) {
  std::exception_ptr failed;
  auto identities = Identities::load(options.path, passphrase_source(options, failed));
  if (failed) std::rethrow_exception(failed);
  if (!identities) throw age_key_failure(identities.error());
  return std::move(*identities);
}

Identities load_identities(const DecryptOptions& options) {
  Identities all = load_identity_file({options.keys.front(), options.passphrase});
  for (const std::string& path : std::span(options.keys).subspan(1)) {
    all = must(Identities::join(std::move(all), load_identity_file({path, options.passphrase})));
  }
  return all;
}

// Anyone can encrypt to a public key, so a terminal is shown nothing until all of it is known to be
// text. This fills `room` from its start, and leaves it what remains.
settle::age::Sink holding_back(std::span<std::uint8_t>& room) {
  return [&room](ByteView bytes) -> Result<void> {
    if (bytes.size() > room.size()) {
      return std::unexpected(Error{
          Reason::invalid_argument,
          "the plaintext is longer than 1 MiB, and the output is a terminal: use -o or a pipe"});
    }
    std::ranges::copy(bytes, room.begin());
    room = room.subspan(bytes.size());
    return {};
  };
}

}  // namespace

ExitStatus run(const DecryptOptions& options) {
  std::vector<std::string> read_here = options.keys;
  if (options.passphrase.file) read_here.push_back(*options.passphrase.file);
  refuse_shared_input(options.input, read_here);
  read_here.push_back(options.input);
  InputFile input = open_input(options.input);
  Output output(options.output, read_here, {.secret = true});
  const Identities identities = load_identities(options);

  ProgressLine progress("decrypting", input.size());
  std::uint64_t total = 0;
  SecretBytes shown(output.is_terminal() ? kMaxShownSize : 0);
  std::span<std::uint8_t> room = shown.expose();
  const auto decrypted =
      settle::age::decrypt(identities, reading(input, progress, total),
                           output.is_terminal() ? holding_back(room) : writing(output, progress));
  progress.erase();
  if (!decrypted) {
    if (total == 0 && !is_trouble(decrypted.error().reason)) {
      throw Failure(input.name() + " is empty");
    }
    throw item_failure(input.name(), decrypted.error());
  }

  shown.truncate(shown.size() - room.size());
  const std::string_view text = text_of(shown.expose());
  if (plain_text_size(text) != text.size()) output.expect_binary("the plaintext");
  output.finish(text);
  return ExitStatus::success;
}

}  // namespace twinseal::cli
