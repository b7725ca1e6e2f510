#include "seal/age/file.hpp"

#include <vector>

#include <twinseal/text.hpp>

#include "seal/age/armor.hpp"
#include "seal/age/payload.hpp"
#include "seal/age/stanzas.hpp"

namespace twinseal::settle::age {

std::optional<Encoding> encoding_of(std::string_view beginning) {
  if (beginning.starts_with(kFormatName)) return Encoding::binary;
  if (trimmed(beginning).starts_with(kArmorBegin)) return Encoding::armored;
  return std::nullopt;
}

Result<void> write_file(std::span<const Stanza> stanzas, const FileKey& key,
                        const Source& plaintext, const Sink& ciphertext, Encoding encoding) {
  Lookahead input(borrowed(plaintext));
  // Nothing is written for an input that cannot be read at all.
  if (const auto readable = input.peek(1); !readable) return pass_on(readable);
  const auto write_binary = [&](const Sink& sink) {
    const auto written = sink(bytes_of(encode_header(stanzas, key)));
    return written ? encrypt_payload(key, input, sink) : written;
  };
  if (encoding == Encoding::binary) return write_binary(ciphertext);

  ArmorWriter armor(ciphertext);
  const auto written = write_binary([&](ByteView bytes) { return armor.write(bytes); });
  return written ? armor.finish() : written;
}

Result<Header> FileReader::header() {
  const auto beginning = outer_.peek(kPaddingAllowance + kArmorBegin.size());
  if (!beginning) return pass_on(beginning);
  const std::string_view text = text_of(*beginning);
  const std::optional<Encoding> encoding = encoding_of(text);
  // White space that hides the BEGIN line is the armor's to refuse.
  const bool padded =
      text.size() > kPaddingAllowance && text.find_first_not_of(kWhiteSpace) > kPaddingAllowance;
  if (encoding == Encoding::armored || padded) {
    within_armor_.emplace(ArmorReader(outer_));
  } else if (!encoding && text.contains(kArmorBegin)) {
    return fail(Reason::malformed, "other text comes before the armor's BEGIN line");
  }
  return read_header(binary());
}

Result<void> FileReader::payload(const Header& header, const FileKey& key, const Sink& plaintext) {
  if (!header.is_authentic(key)) {
    return fail(Reason::invalid_ciphertext, "the header was altered: its MAC is wrong");
  }
  return decrypt_payload(key, binary(), plaintext);
}

Result<void> encrypt(std::span<const Recipient> recipients, const Source& plaintext,
                     const Sink& ciphertext, Encoding encoding) {
  if (recipients.empty()) return fail(Reason::invalid_argument, "there are no recipients");
  if (recipients.size() > kMaxRecipients) {
    return fail(Reason::limit_exceeded, "there are {} recipients, and the limit is {}",
                recipients.size(), kMaxRecipients);
  }
  FileKey key;
  random_bytes(key.expose());
  std::vector<Stanza> stanzas;
  for (const Recipient& recipient : recipients) {
    auto stanza = wrap_for(recipient, key);
    if (!stanza) return pass_on(stanza);
    stanzas.push_back(std::move(*stanza));
  }
  return write_file(stanzas, key, plaintext, ciphertext, encoding);
}

Result<Summary> summarize(ByteView beginning) {
  const auto header = FileReader(source_of(beginning)).header();
  if (!header) return pass_on(header);
  Summary summary{.encoding = encoding_of(text_of(beginning)).value_or(Encoding::binary),
                  .passphrase = header->is_for_passphrase()};
  for (const Stanza& stanza : header->stanzas) summary.recipient_types.push_back(stanza.type);
  return summary;
}

}  // namespace twinseal::settle::age
