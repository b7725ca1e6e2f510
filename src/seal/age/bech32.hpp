// Bech32 (BIP 173) without its limit on length. The data may be secret: it steers no branch and no
// address. A `prefix` is the human-readable part and the "1" after it, and its case is the text's.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <twinseal/bytes.hpp>
#include <twinseal/secret.hpp>

namespace twinseal::settle::age::bech32 {

[[nodiscard]] SecretBytes encode(std::string_view prefix, ByteView data);

// False unless `text` is the encoding of exactly as many bytes as `data` has.
[[nodiscard]] bool decode(std::string_view prefix, std::string_view text,
                          std::span<std::uint8_t> data);

}  // namespace twinseal::settle::age::bech32
