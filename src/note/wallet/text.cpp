#include "note/wallet/text.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <twinseal/text.hpp>

#include "base/fail.hpp"
#include "base/secret_vector.hpp"
#include "seal/age/bech32.hpp"

namespace twinseal::settle::notes {
namespace {

constexpr std::uint8_t kTextVersion = 1;
constexpr std::size_t kChecksumSize = 6;

struct TextForm {
  std::string_view prefix;
  std::string_view name;
  std::string_view article = "a";
};

// In the order of `TextKind`. Secrets are in capitals, as age's are.
constexpr std::array<TextForm, 5> kTextForms = {{{"TWINSEAL-WALLET-1", "master secret"},
                                                 {"TWINSEAL-VIEW-1", "viewing key"},
                                                 {"twinseal-address-1", "address", "an"},
                                                 {"twinseal-disclosure-1", "disclosure"},
                                                 {"twinseal-ticket-1", "ticket"}}};

const TextForm& form_of(TextKind kind) { return kTextForms[std::to_underlying(kind)]; }

// At most `most` characters, without space and in the case of the form's prefix.
SecretBytes tidied(std::string_view text, const TextForm& form, std::size_t most) {
  const std::uint8_t other_a = form.prefix.front() == 'T' ? 'a' : 'A';
  SecretBytes kept(std::min(text.size(), most));
  std::size_t size = 0;
  for (const unsigned c : bytes_of(skip_byte_order_mark(text).value_or(text))) {
    // Where the spaces are says nothing about the other characters.
    if (size == kept.size() || declassified(c <= ' ')) continue;
    kept.expose()[size++] = static_cast<std::uint8_t>(c ^ (c - other_a < 26 ? 1U : 0U) << 5);
  }
  kept.truncate(size);
  return kept;
}

}  // namespace

std::optional<TextKind> kind_of(std::string_view text) {
  for (std::size_t kind = 0; kind < kTextForms.size(); ++kind) {
    const TextForm& form = kTextForms[kind];
    if (text_of(tidied(text.substr(0, kMaxTextSize), form, form.prefix.size()).expose()) ==
        form.prefix) {
      return static_cast<TextKind>(kind);
    }
  }
  return std::nullopt;
}

std::string_view name_of(TextKind kind) noexcept {
  return std::to_underlying(kind) < kTextForms.size() ? form_of(kind).name : "unknown";
}

SecretBytes encode_text(TextKind kind, std::initializer_list<ByteView> parts) {
  std::vector<ByteView> all = {{&kTextVersion, 1}};
  all.insert(all.end(), parts.begin(), parts.end());
  return age::bech32::encode(form_of(kind).prefix, twinseal::joined(all).expose());
}

Result<SecretBytes> decode_text(TextKind kind, std::string_view text) {
  const TextForm& form = form_of(kind);
  if (text.size() > kMaxTextSize) {
    return fail(Reason::limit_exceeded, "{} {} has at most {} bytes", form.article, form.name,
                kMaxTextSize);
  }
  if (const Result<std::string_view> plain = skip_byte_order_mark(text); !plain) {
    return fail(Reason::invalid_encoding, "{}", plain.error().message);
  }
  const std::optional<TextKind> found = kind_of(text);
  if (!found) {
    return fail(Reason::invalid_encoding, "this is no {}, which begins with {}", form.name,
                form.prefix);
  }
  if (*found != kind) {
    return fail(Reason::invalid_encoding, "this is {} {}, and not {} {}", form_of(*found).article,
                name_of(*found), form.article, form.name);
  }
  const SecretBytes tidy = tidied(text, form, text.size());
  const std::size_t symbols =
      tidy.size() - std::min(tidy.size(), form.prefix.size() + kChecksumSize);
  SecretBytes bytes(symbols * 5 / 8);
  if (bytes.size() == 0 ||
      !age::bech32::decode(form.prefix, text_of(tidy.expose()), bytes.expose())) {
    return fail(Reason::invalid_encoding,
                "the {} fails its checksum: a character is wrong, missing or extra", form.name);
  }
  // It is the same in every text.
  if (const std::uint8_t version = declassified(bytes.expose().front()); version != kTextVersion) {
    return fail(Reason::unknown_version, "the {} is of version {}, and this release reads {}",
                form.name, version, kTextVersion);
  }
  return SecretBytes(bytes.expose().subspan(1));
}

std::unexpected<Error> misshapen(TextKind kind) {
  return fail(Reason::invalid_encoding, "the {} has the wrong length", name_of(kind));
}

}  // namespace twinseal::settle::notes
