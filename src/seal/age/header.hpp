// The header: a version line, a stanza for each recipient, and a MAC under the file key.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/secret.hpp"
#include "seal/age/lookahead.hpp"

namespace twinseal::settle::age {

inline constexpr std::string_view kFormatName = "age-encryption.org/";
inline constexpr std::string_view kScryptType = "scrypt";

inline constexpr std::size_t kFileKeySize = 16;
using FileKey = SecretArray<kFileKeySize>;

struct Stanza {
  std::string type;       // The first argument.
  std::string arguments;  // The others, with a space between each two.
  Bytes body;
};

struct Header {
  // At least one, and only one if it is an scrypt stanza.
  std::vector<Stanza> stanzas;
  std::string covered;  // The bytes that the MAC covers, as they were read.
  std::array<std::uint8_t, 32> mac{};

  [[nodiscard]] bool is_for_passphrase() const { return stanzas.front().type == kScryptType; }
  [[nodiscard]] bool is_authentic(const FileKey& key) const;
};

[[nodiscard]] std::string encode_header(std::span<const Stanza> stanzas, const FileKey& key);

// Consumes the header, and no more.
[[nodiscard]] Result<Header> read_header(Lookahead& input);

}  // namespace twinseal::settle::age
