// The signed frame around every message.
#pragma once

#include <twinseal/keys.hpp>
#include <twinseal/settle/threshold/exchange.hpp>

namespace twinseal::settle::threshold {

// It borrows its bytes, and nothing in it has been verified.
struct Message {
  static Result<Message> parse(ByteView contents);

  [[nodiscard]] Result<void> verify(const Member& sender) const;

  Heading heading;
  // A hash of what its sender had seen, or zeros in round 1.
  Id view{};
  ByteView payload;
  ByteView signed_part;
  ByteView signature;
};

Result<Bytes> sign_message(const Heading& heading, const Id& view, ByteView payload,
                           const SecretKey& identity);

}  // namespace twinseal::settle::threshold
