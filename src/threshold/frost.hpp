// FROST(Ed25519, SHA-512) of RFC 9591, and the key generation of Komlo and Goldberg's paper, over
// libsodium. A seat's identifier is one more than the seat. Whatever gives nothing has met a zero
// scalar or the identity, which honest parties do with a chance of 2^-252.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <twinseal/bytes.hpp>
#include <twinseal/settle/threshold/group.hpp>

namespace twinseal::settle::threshold::frost {

// Little-endian, and below the group's order L.
using Scalar = std::array<std::uint8_t, 32>;
using Element = std::array<std::uint8_t, 32>;

bool is_scalar(const Scalar& bytes);

// Whether it is the canonical encoding of a point of order L. Ask this of all that is received.
bool is_element(const Element& bytes);

// The scalar may be secret, and the result is public.
std::optional<Element> times_base(const Scalar& scalar);

// Adds to a secret.
void add_to(Scalar& sum, const Scalar& term);
std::optional<Element> sum_of(std::span<const Element> elements);

// Sharing. A polynomial's constant term comes first.

void reduce(std::span<const std::uint8_t, 64> uniform, Scalar& out);
void evaluate(std::span<const Scalar> polynomial, Seat seat, Scalar& out);

// The same, given each coefficient times the base point.
std::optional<Element> evaluate_in_exponent(std::span<const Element> polynomial, Seat seat);

// Schnorr's proof that a party knows the constant term, and so has not made it from the others'.
struct Proof {
  Element r;
  Scalar s;
};

// `nonce` is secret, and serves no other statement.
std::optional<Proof> prove(const Scalar& secret, const Scalar& nonce, const Id& ceremony,
                           Seat seat);
bool verify(const Proof& proof, const Element& element, const Id& ceremony, Seat seat);

// Signing.

struct Nonces {
  Scalar hiding;
  Scalar binding;
};

struct Commitment {
  Seat seat;
  Element hiding;
  Element binding;
};

// Section 4.1.
void derive_nonce(std::span<const std::uint8_t, 32> random, const Scalar& share, Scalar& nonce);

// Section 5.1.
std::optional<Commitment> commit(Seat seat, const Nonces& nonces);

// What follows from a message and the signers' commitments, which are in order of seat.
class Signing {
 public:
  static std::optional<Signing> create(const Element& group_key, ByteView message,
                                       std::span<const Commitment> commitments);

  // Section 5.2. NONCES MAY SERVE ONLY ONE SIGNING.
  [[nodiscard]] Scalar respond(Seat seat, const Nonces& nonces, const Scalar& share) const;

  // Section 5.4, where `key` is the seat's share times the base point.
  [[nodiscard]] bool is_honest(Seat seat, const Scalar& response, const Element& key) const;

  // Section 5.3: an Ed25519 signature, which has not been verified.
  [[nodiscard]] std::array<std::uint8_t, 64> aggregate(std::span<const Scalar> responses) const;

 private:
  struct Signer {
    Seat seat;
    Scalar binding_factor;
    Element commitment;
  };

  [[nodiscard]] const Signer& signer(Seat seat) const;
  // The challenge times the seat's interpolating value.
  [[nodiscard]] Scalar weight(Seat seat) const;

  std::vector<Signer> signers_;
  Element r_{};
  Scalar challenge_{};
};

}  // namespace twinseal::settle::threshold::frost
