// Encrypted files in the age format, and the files of their keys. Neither target gives a
// passphrase, since an input could then ask for a gibibyte.
#include <algorithm>
#include <string>

#include <twinseal/settle/age.hpp>
#include <twinseal/text.hpp>

#include "fuzz/fuzz.hpp"
#include "seal/age/lookahead.hpp"

namespace twinseal::fuzz {
namespace {

namespace age = settle::age;

// The plaintext or the error, when `file` arrives in pieces of this size.
std::string decrypted_in_pieces(std::string_view file, std::size_t piece) {
  static const age::Identities identity =
      age::Identities::parse(bytes_of(sample("age/identity.key"))).value();
  const age::Source whole = age::source_of(bytes_of(file));
  std::string plaintext;
  const auto outcome = age::decrypt(
      identity,
      [&](std::span<std::uint8_t> room) { return whole(room.first(std::min(room.size(), piece))); },
      [&](ByteView bytes) -> Result<void> {
        plaintext += text_of(bytes);
        return {};
      });
  if (outcome) return "ok " + plaintext;
  require(printable(outcome.error().message) == outcome.error().message, "an error is printable");
  return outcome.error().message;
}

}  // namespace

void age_file(std::string_view input) {
  static const std::string notes = "ok " + sample("records/notes.txt");
  const std::string outcome = decrypted_in_pieces(input, input.size() + 1);
  require(decrypted_in_pieces(input, 1 + input.size() % 97) == outcome,
          "the sizes of reads change nothing");
  const bool has_header = age::summarize(bytes_of(input)).has_value();
  if (!outcome.starts_with("ok ")) return;
  require(outcome == notes, "only a sample decrypts");
  require(has_header && age::kind_of(bytes_of(input)) == age::FileKind::encrypted,
          "what decrypts is known for an encrypted file");
}

void age_keys(std::string_view input) {
  const age::FileKind kind = age::kind_of(bytes_of(input));
  if (const auto recipients = age::Recipient::parse_all(bytes_of(input))) {
    require(kind == age::FileKind::recipients, "recipients are known for what they are");
    for (const age::Recipient& recipient : *recipients) {
      require(input.contains(recipient.encode()), "a recipient has one encoding");
    }
  }
  if (const auto identities = age::Identities::parse(bytes_of(input))) {
    require(kind == age::FileKind::identities, "identities are known for what they are");
    const auto again = age::Identities::parse(identities->encode().expose());
    require(again && again->recipients() == identities->recipients(), "identities are kept");
  }
}

}  // namespace twinseal::fuzz
