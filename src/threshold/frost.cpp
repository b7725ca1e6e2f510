#include "threshold/frost.hpp"

#include <sodium.h>

#include <algorithm>
#include <string>

#include "base/secret.hpp"
#include "base/wire.hpp"
#include "ed25519/point.hpp"
#include "ed25519/scalar.hpp"
#include "threshold/hashing.hpp"

namespace twinseal::settle::threshold::frost {
namespace {

using Digest = std::array<std::uint8_t, 64>;

// libsodium's multiplication would hide the scalar and check the point's order, at twice the
// cost. These scalars are public, and `is_element` has checked the points.
using ed25519::plus_multiple;

constexpr Element kIdentity = {1};
constexpr std::string_view kSuiteContext = "FROST-ED25519-SHA512-v1";

void digest_into(const Fields& parts, Digest& out) {
  const SecretBytes input = joined(parts);
  crypto_hash_sha512(out.data(), input.expose().data(), input.size());
}

// H4 and H5 of section 6.1.
Digest tagged_digest(std::string_view tag, ByteView input) {
  Digest digest{};
  digest_into({bytes_of(kSuiteContext), bytes_of(tag), input}, digest);
  return digest;
}

// H1, H2 and H3.
void hash_to_scalar(const Fields& parts, Scalar& out) {
  Secret<Digest> digest;
  digest_into(parts, digest.expose());
  reduce(digest.expose(), out);
}

Scalar identifier(Seat seat) { return {static_cast<std::uint8_t>(seat + 1)}; }

void multiply(Scalar& product, const Scalar& factor) {
  crypto_core_ed25519_scalar_mul(product.data(), product.data(), factor.data());
}

// Whether s G = r + c `element`.
bool schnorr_holds(const Scalar& s, const Element& r, const Scalar& c, const Element& element) {
  const std::optional<Element> left = times_base(s);
  return left && left == plus_multiple(r, c, element);
}

Scalar proof_challenge(const Element& r, const Element& element, const Id& ceremony, Seat seat) {
  Scalar challenge{};
  reduce(hash_of<64>("dkg-proof", {ceremony, little_endian(seat), element, r}), challenge);
  return challenge;
}

}  // namespace

bool is_scalar(const Scalar& bytes) { return ed25519::Scalar::parse(bytes).has_value(); }

// Builds of libsodium with CVE-2025-69277 pass a good point plus the point of order 2.
bool is_element(const Element& bytes) {
  return crypto_core_ed25519_is_valid_point(bytes.data()) == 1 && ed25519::has_prime_order(bytes);
}

std::optional<Element> times_base(const Scalar& scalar) {
  Element product{};
  // Every caller publishes the product, or compares it with one that is published.
  if (declassified(crypto_scalarmult_ed25519_base_noclamp(product.data(), scalar.data())) != 0) {
    return std::nullopt;
  }
  return declassified(product);
}

void add_to(Scalar& sum, const Scalar& term) {
  crypto_core_ed25519_scalar_add(sum.data(), sum.data(), term.data());
  wipe_stack();
}

std::optional<Element> sum_of(std::span<const Element> elements) {
  Element sum = elements.front();
  for (const Element& element : elements.subspan(1)) {
    if (crypto_core_ed25519_add(sum.data(), sum.data(), element.data()) != 0) return std::nullopt;
  }
  return sum;
}

void reduce(std::span<const std::uint8_t, 64> uniform, Scalar& out) {
  crypto_core_ed25519_scalar_reduce(out.data(), uniform.data());
  wipe_stack();
}

void evaluate(std::span<const Scalar> polynomial, Seat seat, Scalar& out) {
  out = {};
  for (std::size_t i = polynomial.size(); i-- > 0;) {
    multiply(out, identifier(seat));
    add_to(out, polynomial[i]);
  }
}

std::optional<Element> evaluate_in_exponent(std::span<const Element> polynomial, Seat seat) {
  std::optional<Element> value = polynomial.back();
  for (std::size_t i = polynomial.size() - 1; value && i-- > 0;) {
    value = plus_multiple(polynomial[i], identifier(seat), *value);
  }
  return value == kIdentity ? std::nullopt : value;
}

std::optional<Proof> prove(const Scalar& secret, const Scalar& nonce, const Id& ceremony,
                           Seat seat) {
  const std::optional<Element> element = times_base(secret);
  const std::optional<Element> r = times_base(nonce);
  if (!element || !r) return std::nullopt;
  Proof proof = {*r, proof_challenge(*r, *element, ceremony, seat)};
  multiply(proof.s, secret);
  add_to(proof.s, nonce);
  // The nonce hides the secret in it.
  return declassified(proof);
}

bool verify(const Proof& proof, const Element& element, const Id& ceremony, Seat seat) {
  return is_element(proof.r) && is_scalar(proof.s) &&
         schnorr_holds(proof.s, proof.r, proof_challenge(proof.r, element, ceremony, seat),
                       element);
}

void derive_nonce(std::span<const std::uint8_t, 32> random, const Scalar& share, Scalar& nonce) {
  hash_to_scalar({bytes_of(kSuiteContext), bytes_of("nonce"), random, share}, nonce);
}

std::optional<Commitment> commit(Seat seat, const Nonces& nonces) {
  const std::optional<Element> hiding = times_base(nonces.hiding);
  const std::optional<Element> binding = times_base(nonces.binding);
  wipe_stack();
  if (!hiding || !binding) return std::nullopt;
  return Commitment{seat, *hiding, *binding};
}

// Sections 4.3 to 4.6.
std::optional<Signing> Signing::create(const Element& group_key, ByteView message,
                                       std::span<const Commitment> commitments) {
  std::string list;
  for (const auto& [seat, hiding, binding] : commitments) {
    Writer(list).bytes(identifier(seat)).bytes(hiding).bytes(binding);
  }
  const Digest message_hash = tagged_digest("msg", message);
  const Digest list_hash = tagged_digest("com", bytes_of(list));

  Signing signing;
  std::vector<Element> shares;
  for (const auto& [seat, hiding, binding] : commitments) {
    Scalar factor{};
    hash_to_scalar({bytes_of(kSuiteContext), bytes_of("rho"), group_key, message_hash, list_hash,
                    identifier(seat)},
                   factor);
    const std::optional<Element> share = plus_multiple(hiding, factor, binding);
    if (!share) return std::nullopt;
    signing.signers_.push_back({seat, factor, *share});
    shares.push_back(*share);
  }
  const std::optional<Element> r = sum_of(shares);
  if (!r || r == kIdentity) return std::nullopt;
  signing.r_ = *r;
  hash_to_scalar({*r, group_key, message}, signing.challenge_);
  return signing;
}

Scalar Signing::respond(Seat seat, const Nonces& nonces, const Scalar& share) const {
  Secret<Scalar> term;
  term.expose() = weight(seat);
  multiply(term.expose(), share);
  Scalar response = signer(seat).binding_factor;
  multiply(response, nonces.binding);
  add_to(response, nonces.hiding);
  add_to(response, term.expose());
  // The nonces hide the share in it.
  return declassified(response);
}

bool Signing::is_honest(Seat seat, const Scalar& response, const Element& key) const {
  return schnorr_holds(response, signer(seat).commitment, weight(seat), key);
}

std::array<std::uint8_t, 64> Signing::aggregate(std::span<const Scalar> responses) const {
  Scalar s{};
  for (const Scalar& response : responses) add_to(s, response);
  std::array<std::uint8_t, 64> signature{};
  std::ranges::copy(s, std::ranges::copy(r_, signature.begin()).out);
  return signature;
}

const Signing::Signer& Signing::signer(Seat seat) const {
  return *std::ranges::find(signers_, seat, &Signer::seat);
}

// Section 4.2. Seats differ, so the denominator is never zero.
Scalar Signing::weight(Seat seat) const {
  Scalar weight = challenge_;
  Scalar denominator = {1};
  for (const Signer& other : signers_) {
    if (other.seat == seat) continue;
    Scalar difference{};
    crypto_core_ed25519_scalar_sub(difference.data(), identifier(other.seat).data(),
                                   identifier(seat).data());
    multiply(weight, identifier(other.seat));
    multiply(denominator, difference);
  }
  Scalar inverse{};
  if (crypto_core_ed25519_scalar_invert(inverse.data(), denominator.data()) != 0) std::abort();
  multiply(weight, inverse);
  return weight;
}

}  // namespace twinseal::settle::threshold::frost
