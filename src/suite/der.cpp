#include "suite/der.hpp"

#include <openssl/asn1.h>
#include <openssl/objects.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/openssl.hpp"

namespace twinseal::der {

std::optional<ByteView> Reader::take(Tag tag) {
  if (rest_.empty() || rest_.front() != std::to_underlying(tag)) return std::nullopt;
  const openssl::ErrorScope errors;
  const std::uint8_t* contents = rest_.data();
  long size = 0;
  int number = 0;
  int tag_class = 0;
  const int flags =
      ASN1_get_object(&contents, &size, &number, &tag_class, static_cast<long>(rest_.size()));
  if ((flags & ~V_ASN1_CONSTRUCTED) != 0) return std::nullopt;  // An error, or no stated length.

  const long whole = (contents - rest_.data()) + size;
  if (whole != ASN1_object_size(0, static_cast<int>(size), number)) return std::nullopt;
  rest_ = rest_.subspan(whole);
  return ByteView(contents, size);
}

std::optional<ByteView> unwrap(Tag tag, ByteView bytes) {
  Reader reader(bytes);
  const std::optional<ByteView> contents = reader.take(tag);
  return reader.done() ? contents : std::nullopt;
}

SecretBytes wrap(Tag tag, std::initializer_list<ByteView> parts) {
  int size = 0;
  for (const ByteView part : parts) size += static_cast<int>(part.size());
  const int identifier = std::to_underlying(tag);
  const int constructed = (identifier & V_ASN1_CONSTRUCTED) != 0 ? 1 : 0;
  const int number = identifier & V_ASN1_PRIMITIVE_TAG;

  SecretBytes element(ASN1_object_size(constructed, size, number));
  std::uint8_t* out = element.expose().data();
  ASN1_put_object(&out, constructed, size, number, identifier & V_ASN1_PRIVATE);
  for (const ByteView part : parts) out = std::ranges::copy(part, out).out;
  return element;
}

std::string object_name(ByteView contents) {
  const openssl::ErrorScope errors;
  const SecretBytes element = wrap(Tag::object, {contents});
  const std::uint8_t* cursor = element.expose().data();
  const openssl::Owned<ASN1_OBJECT, ASN1_OBJECT_free> object(
      d2i_ASN1_OBJECT(nullptr, &cursor, static_cast<long>(element.size())));
  std::array<char, 80> name{};
  if (!object || OBJ_obj2txt(name.data(), name.size(), object.get(), 0) <= 0) return "unreadable";
  return name.data();
}

}  // namespace twinseal::der
