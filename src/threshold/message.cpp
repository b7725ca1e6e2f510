#include "threshold/message.hpp"

#include <twinseal/verifier.hpp>

#include "threshold/files.hpp"
#include "threshold/hashing.hpp"
#include "threshold/vectors.hpp"

namespace twinseal::settle::threshold {
namespace {

constexpr std::string_view kMessageContext = "twinseal/tmldsa65/v1/message";

Result<Reader> read_heading(ByteView contents, Heading& heading) {
  heading.kind = kind_of(contents) == FileKind::ceremony_message ? FileKind::ceremony_message
                                                                 : FileKind::signing_message;
  Result<Reader> in = read_file_header(contents, heading.kind);
  if (!in) return in;
  heading.exchange = in->array<sizeof(Id)>();
  heading.round = in->number<std::uint8_t>();
  heading.sender = in->number<std::uint8_t>();
  if (!in->ok()) return damaged(heading.kind);
  return in;
}

std::string front_of(const Frame& frame) {
  std::string front = file_header(frame.heading.kind);
  Writer(front)
      .bytes(frame.heading.exchange)
      .number<std::uint8_t>(static_cast<std::uint8_t>(frame.heading.round))
      .number<std::uint8_t>(static_cast<std::uint8_t>(frame.heading.sender))
      .bytes(frame.view);
  return front;
}

std::string statement_of(const Frame& frame) {
  return front_of(frame).append(text_of(frame.digest));
}

}  // namespace

// In two levels, so that the slots of a W are hashed side by side.
Id payload_digest(const Id& exchange, Seat sender, ByteView payload) {
  return hash_of("commit",
                 {exchange, little_endian(sender), hash_pieces("piece", payload, kPackedRowsSize)});
}

Result<Heading> Heading::peek(ByteView message) {
  Heading heading;
  if (const Result<Reader> in = read_heading(message, heading); !in) return pass_on(in);
  return heading;
}

Result<Frame> Frame::sign(const Heading& heading, const Id& view, const Id& digest,
                          const SecretKey& identity) {
  Frame frame = {heading, view, digest};
  Result<Bytes> signature =
      identity.sign(bytes_of(statement_of(frame)), {.context = bytes_of(kMessageContext)});
  if (!signature) return pass_on(signature);
  frame.signature = std::move(*signature);
  return frame;
}

Result<void> Frame::verify(const Member& sender) const {
  const Result<Verifier> verifier = Verifier::shared();
  if (!verifier) return pass_on(verifier);
  if (verifier->verify(sender.identity, bytes_of(statement_of(*this)), signature,
                       bytes_of(kMessageContext)) == SignatureStatus::valid) {
    return {};
  }
  return fail(Reason::invalid_signature, "this message was altered, or {} did not sign it",
              sender.name);
}

Bytes Frame::around(ByteView payload) const {
  std::string front = front_of(*this);
  Writer(front).number<std::uint32_t>(static_cast<std::uint32_t>(payload.size()));
  Bytes message;
  message.reserve(front.size() + payload.size() + signature.size());
  for (const ByteView part : {bytes_of(front), payload, ByteView(signature)}) {
    message.insert(message.end(), part.begin(), part.end());
  }
  return message;
}

Result<Message> Message::parse(ByteView contents) {
  Message message;
  Frame& frame = message.frame;
  Result<Reader> in = read_heading(contents, frame.heading);
  if (!in) return pass_on(in);
  frame.view = in->array<sizeof(Id)>();
  message.payload = in->sized();
  frame.signature = copy_of(in->bytes(kHybridSignatureSize));
  if (!in->at_end()) return damaged(frame.heading.kind);
  frame.digest = payload_digest(frame.heading.exchange, frame.heading.sender, message.payload);
  return message;
}

}  // namespace twinseal::settle::threshold
