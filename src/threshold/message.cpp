#include "threshold/message.hpp"

#include <twinseal/verifier.hpp>

#include "threshold/files.hpp"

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

}  // namespace

Result<Heading> Heading::peek(ByteView message) {
  Heading heading;
  if (const Result<Reader> in = read_heading(message, heading); !in) return pass_on(in);
  return heading;
}

Result<Message> Message::parse(ByteView contents) {
  Message message;
  Result<Reader> in = read_heading(contents, message.heading);
  if (!in) return pass_on(in);
  message.view = in->array<sizeof(Id)>();
  message.payload = in->sized();
  message.signature = in->bytes(kHybridSignatureSize);
  if (!in->at_end()) return damaged(message.heading.kind);
  message.signed_part = contents.first(contents.size() - kHybridSignatureSize);
  return message;
}

Result<void> Message::verify(const Member& sender) const {
  const Result<Verifier> verifier = Verifier::shared();
  if (!verifier) return pass_on(verifier);
  if (verifier->verify(sender.identity, signed_part, signature, bytes_of(kMessageContext)) ==
      SignatureStatus::valid) {
    return {};
  }
  return fail(Reason::invalid_signature, "this message was altered, or {} did not sign it",
              sender.name);
}

Result<Bytes> sign_message(const Heading& heading, const Id& view, ByteView payload,
                           const SecretKey& identity) {
  std::string front = file_header(heading.kind);
  Writer(front)
      .bytes(heading.exchange)
      .number<std::uint8_t>(static_cast<std::uint8_t>(heading.round))
      .number<std::uint8_t>(static_cast<std::uint8_t>(heading.sender))
      .bytes(view)
      .number<std::uint32_t>(static_cast<std::uint32_t>(payload.size()));
  Bytes message = copy_of(front);
  message.reserve(front.size() + payload.size() + kHybridSignatureSize);
  message.insert(message.end(), payload.begin(), payload.end());
  const Result<Bytes> signature = identity.sign(message, {.context = bytes_of(kMessageContext)});
  if (!signature) return signature;
  message.insert(message.end(), signature->begin(), signature->end());
  return message;
}

}  // namespace twinseal::settle::threshold
