// DER elements, over OpenSSL's header codec. Its typed readers would leave copies of a secret key
// on the heap, and differ between releases on PKCS#8 version 2.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>

#include <twinseal/bytes.hpp>
#include <twinseal/secret.hpp>

namespace twinseal::der {

// Identifier octets.
enum class Tag : std::uint8_t {
  integer = 0x02,
  bit_string = 0x03,
  octet_string = 0x04,
  object = 0x06,
  sequence = 0x30,
  primitive_0 = 0x80,    // [0]
  primitive_1 = 0x81,    // [1]
  constructed_0 = 0xa0,  // [0]
};

// Reads elements in turn, without copying them.
class Reader {
 public:
  explicit Reader(ByteView bytes) : rest_(bytes) {}

  // The contents of the next element. Nothing is read unless it has this tag, is whole, and states
  // its length as DER requires.
  [[nodiscard]] std::optional<ByteView> take(Tag tag);

  [[nodiscard]] ByteView rest() const noexcept { return rest_; }
  [[nodiscard]] bool done() const noexcept { return rest_.empty(); }

 private:
  ByteView rest_;
};

// The contents of `bytes`, if it is one element with this tag and nothing more.
[[nodiscard]] std::optional<ByteView> unwrap(Tag tag, ByteView bytes);

// The element whose contents are `parts`, end to end.
[[nodiscard]] SecretBytes wrap(Tag tag, std::initializer_list<ByteView> parts);

// An object identifier's name if OpenSSL knows one, and otherwise its numbers.
[[nodiscard]] std::string object_name(ByteView contents);

}  // namespace twinseal::der
