#include "seal/age/header.hpp"

#include <sodium.h>

#include <algorithm>
#include <utility>

#include <twinseal/text.hpp>

#include "seal/age/base64.hpp"
#include "seal/hkdf.hpp"

namespace twinseal::settle::age {
namespace {

constexpr std::string_view kVersionLine = "age-encryption.org/v1\n";
constexpr std::string_view kStanzaMark = "-> ";
constexpr std::string_view kMacMark = "---";

std::array<std::uint8_t, 32> mac_of(std::string_view covered, const FileKey& file_key) {
  SecretArray<32> key;
  hkdf::derive({}, file_key.expose(), bytes_of("header"), key.expose());
  std::array<std::uint8_t, 32> mac{};
  hkdf::extract(key.expose(), bytes_of(covered), mac);
  return mac;
}

// argument *(SP argument), where an argument is 1*VCHAR.
bool are_arguments(std::string_view text) {
  return !text.empty() && !text.starts_with(' ') && !text.ends_with(' ') && !text.contains("  ") &&
         std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
}

class HeaderReader {
 public:
  explicit HeaderReader(Lookahead& input) : input_(&input) {}

  Result<Header> read() && {
    if (const auto known = read_version(); !known) return pass_on(known);
    for (;;) {
      const auto line = next_line();
      if (!line) return pass_on(line);
      if (line->starts_with(kMacMark)) return finish(line->substr(kMacMark.size()));
      if (const auto added = read_stanza(*line); !added) return pass_on(added);
    }
  }

 private:
  [[nodiscard]] std::unexpected<Error> damaged(std::string_view cause) const {
    return fail(Reason::malformed, "line {} of the header {}", line_number_, cause);
  }

  // Without its LF, and valid until the next.
  Result<std::string_view> next_line() {
    const std::size_t room = kMaxHeaderSize - header_.covered.size();
    const auto line = input_->peek_line(room);
    if (!line) return line;
    if (!line->ends_with('\n')) {
      if (line->size() < room) return fail(Reason::malformed, "the file ends within its header");
      return fail(Reason::limit_exceeded, "the header is longer than the limit of {} bytes",
                  kMaxHeaderSize);
    }
    input_->consume(line->size());
    header_.covered += *line;
    ++line_number_;
    return line->substr(0, line->size() - 1);
  }

  Result<void> read_version() {
    const auto start = input_->peek(kFormatName.size());
    if (!start) return pass_on(start);
    if (const auto utf8 = skip_byte_order_mark(text_of(*start)); !utf8) return pass_on(utf8);
    if (!kFormatName.starts_with(text_of(*start))) {
      return fail(Reason::malformed, "this is not an encrypted file in the age format");
    }
    const auto line = next_line();
    if (!line) return pass_on(line);
    if (header_.covered == kVersionLine) return {};
    if (line->ends_with('\r')) {
      return damaged("ends in CRLF: the file is binary, and was damaged by being copied as text");
    }
    return fail(Reason::unknown_version, "the file is in version \"{}\" of the age format, not v1",
                printable(line->substr(kFormatName.size(), 20)));
  }

  Result<void> read_stanza(std::string_view first_line) {
    if (!first_line.starts_with(kStanzaMark)) return damaged("is neither a stanza nor the MAC");
    const std::string_view arguments = first_line.substr(kStanzaMark.size());
    if (!are_arguments(arguments)) {
      return damaged("has an argument that is empty, or is not visible ASCII");
    }
    if (header_.stanzas.size() == kMaxRecipients) {
      return fail(Reason::limit_exceeded, "the file has more than the limit of {} recipients",
                  kMaxRecipients);
    }
    Stanza& stanza = header_.stanzas.emplace_back();
    stanza.type = arguments.substr(0, arguments.find(' '));
    stanza.arguments = arguments.substr(std::min(stanza.type.size() + 1, arguments.size()));

    for (;;) {
      const auto line = next_line();
      if (!line) return pass_on(line);
      const auto part = line->size() <= base64::kColumns ? base64::decode(*line) : std::nullopt;
      if (!part) return damaged("is not canonical base64 of at most 64 characters");
      stanza.body.insert(stanza.body.end(), part->begin(), part->end());
      if (line->size() < base64::kColumns) return {};
    }
  }

  Result<Header> finish(std::string_view after_mark) {
    const auto mac =
        after_mark.starts_with(' ') ? base64::decode(after_mark.substr(1)) : std::nullopt;
    if (!mac || mac->size() != header_.mac.size()) return damaged("is not a well-formed MAC");
    std::ranges::copy(*mac, header_.mac.begin());
    header_.covered.resize(header_.covered.size() - after_mark.size() - 1);

    const std::vector<Stanza>& stanzas = header_.stanzas;
    if (stanzas.empty()) return fail(Reason::malformed, "the header has no recipient");
    if (stanzas.size() > 1 && std::ranges::count(stanzas, kScryptType, &Stanza::type) > 0) {
      return fail(Reason::malformed, "the header has a passphrase beside other recipients");
    }
    return std::move(header_);
  }

  Lookahead* input_;
  Header header_;
  std::size_t line_number_ = 0;
};

}  // namespace

bool Header::is_authentic(const FileKey& key) const {
  return sodium_memcmp(mac_of(covered, key).data(), mac.data(), mac.size()) == 0;
}

std::string encode_header(std::span<const Stanza> stanzas, const FileKey& key) {
  std::string text(kVersionLine);
  for (const Stanza& stanza : stanzas) {
    text += fmt::format("{}{}{}{}\n", kStanzaMark, stanza.type, stanza.arguments.empty() ? "" : " ",
                        stanza.arguments);
    const std::string body = base64::encode(stanza.body);
    // The last line is short, even if that leaves it empty.
    for (std::size_t at = 0; at <= body.size(); at += base64::kColumns) {
      text += body.substr(at, base64::kColumns) + '\n';
    }
  }
  text += kMacMark;
  return fmt::format("{} {}\n", text, base64::encode(mac_of(text, key)));
}

Result<Header> read_header(Lookahead& input) { return HeaderReader(input).read(); }

}  // namespace twinseal::settle::age
