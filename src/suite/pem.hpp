// PEM (RFC 7468), read as laxly as its section 3 allows. The base64 is libsodium's, which neither
// copies a secret nor looks it up in a table.
#pragma once

#include <string_view>
#include <vector>

#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>
#include <twinseal/secret.hpp>

namespace twinseal::pem {

struct Block {
  std::string_view label;
  std::string_view base64;
};

// Every block in `text`, whatever lies around them. Fails if one has no end.
[[nodiscard]] Result<std::vector<Block>> find_blocks(std::string_view text);

[[nodiscard]] Result<SecretBytes> decode(const Block& block);

[[nodiscard]] SecretBytes encode(std::string_view label, ByteView der);

}  // namespace twinseal::pem
