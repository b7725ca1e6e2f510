#include "base/hex.hpp"

#include "base/kernels/hex_kernels.hpp"

namespace twinseal {

bool decode_hex(std::string_view hex, std::span<std::uint8_t> out) {
  if (hex.size() != 2 * out.size()) return false;
  return hex_kernels().decode(hex.data(), hex.size() / 2, out.data());
}

void append_hex(std::string& text, ByteView bytes) {
  const std::size_t start = text.size();
  text.resize(start + 2 * bytes.size());
  hex_kernels().encode(bytes.data(), bytes.size(), text.data() + start);
}

std::string to_hex(ByteView bytes) {
  std::string text;
  append_hex(text, bytes);
  return text;
}

std::optional<Bytes> from_hex(std::string_view hex) {
  Bytes bytes(hex.size() / 2);
  if (!decode_hex(hex, bytes)) return std::nullopt;
  return bytes;
}

}  // namespace twinseal
