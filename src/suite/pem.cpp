#include "suite/pem.hpp"

#include <sodium.h>

#include <algorithm>
#include <array>
#include <string>

#include "base/fail.hpp"
#include "base/secret.hpp"

namespace twinseal::pem {
namespace {

constexpr std::string_view kBegin = "-----BEGIN ";
constexpr std::string_view kDashes = "-----";
constexpr std::size_t kBytesPerLine = 48;
constexpr int kAlphabet = sodium_base64_VARIANT_ORIGINAL;

std::string end_line(std::string_view label) { return fmt::format("-----END {}-----", label); }

}  // namespace

Result<std::vector<Block>> find_blocks(std::string_view text) {
  std::vector<Block> blocks;
  for (std::size_t begin = text.find(kBegin); begin != std::string_view::npos;
       begin = text.find(kBegin)) {
    text.remove_prefix(begin + kBegin.size());
    // A label stops at the first character that none may hold, so it is safe to quote.
    const std::string_view label =
        text.substr(0, text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 "));
    text.remove_prefix(label.size());
    if (!text.starts_with(kDashes)) continue;
    text.remove_prefix(kDashes.size());

    const std::size_t end = text.find(end_line(label));
    if (end == std::string_view::npos) {
      return fail(Reason::key_malformed,
                  "a PEM block has no END line to match its BEGIN line: was the file cut short?");
    }
    blocks.push_back({.label = label, .base64 = text.substr(0, end)});
    text.remove_prefix(end);
  }
  return blocks;
}

Result<SecretBytes> decode(const Block& block) {
  SecretBytes der(block.base64.size() + 1);
  std::size_t size = 0;
  // libsodium would skip a NUL as if it were one of the spaces.
  if (block.base64.contains('\0') ||
      sodium_base642bin(der.expose().data(), der.size(), block.base64.data(), block.base64.size(),
                        " \t\r\n", &size, nullptr, kAlphabet) != 0) {
    return fail(Reason::key_malformed, "the PEM block is damaged: its contents are not base64");
  }
  der.truncate(size);
  return der;
}

SecretBytes encode(std::string_view label, ByteView der) {
  Secret<std::array<char, sodium_base64_ENCODED_LEN(kBytesPerLine, kAlphabet)>> buffer;
  auto& line = buffer.expose();
  const std::string first = fmt::format("{}{}{}", kBegin, label, kDashes);
  const std::string last = end_line(label);
  const std::size_t lines = (der.size() + kBytesPerLine - 1) / kBytesPerLine;
  SecretBytes text(first.size() + 1 + lines * line.size() + last.size() + 1);

  std::size_t size = 0;
  const auto add_line = [&](std::string_view characters) {
    *std::ranges::copy(bytes_of(characters), text.expose().subspan(size).begin()).out = '\n';
    size += characters.size() + 1;
  };
  add_line(first);
  while (!der.empty()) {
    const std::size_t count = std::min(der.size(), kBytesPerLine);
    sodium_bin2base64(line.data(), line.size(), der.data(), count, kAlphabet);
    add_line({line.data(), sodium_base64_encoded_len(count, kAlphabet) - 1});
    der = der.subspan(count);
  }
  add_line(last);
  text.truncate(size);
  return text;
}

}  // namespace twinseal::pem
