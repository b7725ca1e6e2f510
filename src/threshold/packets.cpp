#include "threshold/packets.hpp"

#include <sodium.h>

#include <algorithm>

#include "base/fail.hpp"
#include "base/wire.hpp"
#include "threshold/hashing.hpp"

namespace twinseal::settle::threshold {
namespace {

EnvelopeTerms terms_of(const Route& route, std::size_t keys) {
  return {.purpose = SealingPurpose::private_mpc_input,
          .context = hash_of<32>("dkg-packet",
                                 {route.scope, little_endian(route.from), little_endian(route.to)}),
          .size = sizeof(frost::Scalar) + keys * sizeof(SetKey)};
}

}  // namespace

Contribution::Contribution(ByteView seed, const Size& size)
    : seed_(seed), threshold_(size.threshold) {
  SecretArray<64> uniform;
  for (std::size_t i = 0; i < threshold_; ++i) {
    hash_into(uniform.expose(), "draw-coefficient", {seed, little_endian(i)});
    frost::reduce(uniform.expose(), polynomial_.expose()[i]);
  }
}

std::span<const frost::Scalar> Contribution::polynomial() const {
  return std::span(polynomial_.expose()).first(threshold_);
}

Result<std::vector<frost::Element>> Contribution::public_polynomial() const {
  std::vector<frost::Element> elements;
  for (const frost::Scalar& coefficient : polynomial()) {
    const std::optional<frost::Element> element = frost::times_base(coefficient);
    if (!element) return zero_scalar();
    elements.push_back(*element);
  }
  return elements;
}

void Contribution::fill(Seat to, std::span<const Set> sets, Packet& packet) const {
  frost::evaluate(polynomial(), to, packet.value.expose());
  for (const Set set : sets) {
    hash_into(packet.keys[set].expose(), "draw-key", {seed_, little_endian(set)});
  }
}

void derive_set_seed(const Id& ceremony, Set set, const SetKey& key, ByteView coins,
                     std::span<std::uint8_t, 64> seed) {
  hash_into(seed, "dkg-secret", {ceremony, little_endian(set), key, coins});
}

Result<Bytes> seal_packet(const Packet& packet, const Route& route, const Member& recipient) {
  const Result<RecipientKey> inbox = RecipientKey::from(recipient.inbox);
  if (!inbox) return pass_on(inbox);
  Fields parts = {packet.value.expose()};
  for (const auto& [set, key] : packet.keys) parts.emplace_back(key.expose());
  const Result<Envelope> envelope =
      inbox->seal(terms_of(route, packet.keys.size()), joined(parts).expose());
  if (!envelope) return pass_on(envelope);
  return envelope->encode();
}

bool open_packet(ByteView sealed, const Route& route, std::span<const Set> sets,
                 const SealingKey& inbox, Packet& packet) {
  const Result<Envelope> envelope = Envelope::parse(sealed);
  if (!envelope) return false;
  const Result<SecretBytes> opened = inbox.open(*envelope, terms_of(route, sets.size()));
  if (!opened) return false;
  Reader in(opened->expose());
  // Comparing the value with its remainder refuses one that is too large, with no branch on it.
  SecretArray<64> wide{};
  std::ranges::copy(in.bytes(sizeof(frost::Scalar)), wide.expose().begin());
  frost::reduce(wide.expose(), packet.value.expose());
  const bool reduced = sodium_memcmp(wide.expose().data(), packet.value.expose().data(), 32) == 0;
  for (const Set set : sets) {
    std::ranges::copy(in.bytes(sizeof(SetKey)), packet.keys[set].expose().begin());
  }
  // An honest sender's always is.
  return declassified(reduced);
}

std::unexpected<Error> zero_scalar() {
  return fail(Reason::unavailable, "a random scalar was zero: start again");
}

}  // namespace twinseal::settle::threshold
