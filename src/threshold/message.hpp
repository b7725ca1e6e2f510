// The signed frame around every message.
#pragma once

#include <twinseal/keys.hpp>
#include <twinseal/settle/threshold/exchange.hpp>

namespace twinseal::settle::threshold {

// A signature covers this in place of the payload. A signer's commitment to W is the same hash, so
// that W, which is most of what is sent, is hashed only once.
Id payload_digest(const Id& exchange, Seat sender, ByteView payload);

struct Payload {
  Bytes bytes;
  Id digest;
};

// A message without its payload.
struct Frame {
  static Result<Frame> sign(const Heading& heading, const Id& view, const Id& digest,
                            const SecretKey& identity);

  [[nodiscard]] Result<void> verify(const Member& sender) const;

  // The whole message.
  [[nodiscard]] Bytes around(ByteView payload) const;

  // Whether both say the same, whatever their signatures.
  [[nodiscard]] bool agrees_with(const Frame& other) const {
    return view == other.view && digest == other.digest;
  }

  Heading heading;
  // A hash of what its sender had seen, or zeros in round 1.
  Id view{};
  Id digest{};
  Bytes signature;
};

// Nothing in it has been verified.
struct Message {
  // It borrows the payload, and hashes it.
  static Result<Message> parse(ByteView contents);

  Frame frame;
  ByteView payload;
};

inline Result<Bytes> sign_message(const Heading& heading, const Id& view, ByteView payload,
                                  const SecretKey& identity) {
  const Result<Frame> frame = Frame::sign(
      heading, view, payload_digest(heading.exchange, heading.sender, payload), identity);
  if (!frame) return std::unexpected(frame.error());
  return frame->around(payload);
}

}  // namespace twinseal::settle::threshold
