// FROST against RFC 9591's vector, and on what a dishonest party might send.
#include "threshold/frost.hpp"

#include <gtest/gtest.h>
#include <simdjson.h>

#include <algorithm>

#include "support/edwards.hpp"
#include "support/vectors.hpp"

namespace twinseal::settle::threshold::frost {
namespace {

using test::Bytes32;

Bytes32 bytes32_of(std::string_view hex) {
  Bytes32 out{};
  std::ranges::copy(ByteView(test::unhex(hex)).first<32>(), out.begin());
  return out;
}

// Plus L, which fits.
Scalar plus_order(Scalar scalar) {
  const Scalar order =
      bytes32_of("edd3f55c1a631258d69cf7a2def9de1400000000000000000000000000000010");
  unsigned carry = 0;
  for (std::size_t i = 0; i < scalar.size(); ++i, carry >>= 8) {
    carry += scalar[i] + order[i];
    scalar[i] = static_cast<std::uint8_t>(carry);
  }
  return scalar;
}

TEST(Frost, ReproducesTheVectorOfRfc9591) {
  TWINSEAL_NEEDS_VECTORS();
  simdjson::dom::parser parser;
  const simdjson::dom::element root =
      parser.parse(test::read_vector_file("frost/frost-ed25519-sha512.json"));
  const auto seat_of = [](simdjson::dom::element entry) {
    return Seat{std::uint64_t(entry["identifier"]) - 1};
  };
  const simdjson::dom::element inputs = root["inputs"];
  const std::array polynomial = {bytes32_of(inputs["group_secret_key"]),
                                 bytes32_of(inputs["share_polynomial_coefficients"].at(0))};
  const std::array elements = {times_base(polynomial[0]).value(),
                               times_base(polynomial[1]).value()};
  EXPECT_EQ(elements[0], bytes32_of(inputs["group_public_key"]));

  std::array<Scalar, 3> shares{};
  for (const simdjson::dom::element entry : inputs["participant_shares"]) {
    const Seat seat = seat_of(entry);
    evaluate(polynomial, seat, shares.at(seat));
    EXPECT_EQ(shares[seat], bytes32_of(entry["participant_share"]));
    EXPECT_EQ(evaluate_in_exponent(elements, seat), test::times_base(shares[seat]));
  }

  std::array<Nonces, 3> nonces{};
  std::vector<Commitment> commitments;
  for (const simdjson::dom::element entry : root["round_one_outputs"]["outputs"]) {
    const Seat seat = seat_of(entry);
    derive_nonce(bytes32_of(entry["hiding_nonce_randomness"]), shares[seat], nonces[seat].hiding);
    derive_nonce(bytes32_of(entry["binding_nonce_randomness"]), shares[seat], nonces[seat].binding);
    EXPECT_EQ(nonces[seat].hiding, bytes32_of(entry["hiding_nonce"]));
    EXPECT_EQ(nonces[seat].binding, bytes32_of(entry["binding_nonce"]));
    commitments.push_back(commit(seat, nonces[seat]).value());
    EXPECT_EQ(commitments.back().hiding, bytes32_of(entry["hiding_nonce_commitment"]));
    EXPECT_EQ(commitments.back().binding, bytes32_of(entry["binding_nonce_commitment"]));
  }

  const Signing signing =
      Signing::create(elements[0], test::unhex(inputs["message"]), commitments).value();
  std::vector<Scalar> responses;
  for (const simdjson::dom::element entry : root["round_two_outputs"]["outputs"]) {
    const Seat seat = seat_of(entry);
    responses.push_back(signing.respond(seat, nonces[seat], shares[seat]));
    EXPECT_EQ(responses.back(), bytes32_of(entry["sig_share"]));
    EXPECT_TRUE(signing.is_honest(seat, responses.back(), test::times_base(shares[seat])));
  }
  EXPECT_EQ(to_hex(signing.aggregate(responses)), std::string_view(root["final_output"]["sig"]));
}

TEST(Frost, RefusesAGoodPointPlusAnyPointOfSmallOrder) {
  test::Random random(1);
  for (int i = 0; i < 8; ++i) {
    const Scalar scalar = test::random_scalar(random);
    for (std::size_t torsion = 0; torsion < 8; ++torsion) {
      EXPECT_EQ(is_element(test::times_base(scalar, torsion)), torsion == 0) << torsion;
    }
  }
}

TEST(Frost, RefusesPointsOfSmallOrderAndEncodingsThatAreNotCanonical) {
  for (const Element& point : test::small_order_points()) EXPECT_FALSE(is_element(point));
  // No y from 0 to 18 is that of a point of order L, so the canonical ones go too.
  for (const Element& bytes : test::edge_encodings()) {
    EXPECT_FALSE(is_element(bytes)) << to_hex(bytes);
  }
}

TEST(Frost, TakesOnlyScalarsBelowTheOrder) {
  Scalar largest = plus_order({});
  --largest[0];
  EXPECT_TRUE(is_scalar({}));
  EXPECT_TRUE(is_scalar(largest));
  Scalar top_bit{};
  top_bit.back() = 0x80;
  Scalar all_ones{};
  all_ones.fill(0xff);
  for (const Scalar& bytes :
       {plus_order({}), plus_order({1}), plus_order(largest), top_bit, all_ones}) {
    EXPECT_FALSE(is_scalar(bytes)) << to_hex(bytes);
  }
}

TEST(Frost, GivesNothingForAZeroSecret) {
  EXPECT_FALSE(times_base({}));
  EXPECT_FALSE(commit(0, {.hiding = {}, .binding = {1}}));
  EXPECT_FALSE(commit(0, {.hiding = {1}, .binding = {}}));
  EXPECT_FALSE(prove({}, {1}, {}, 0));
  EXPECT_FALSE(prove({1}, {}, {}, 0));
}

TEST(Frost, FindsOnlyTheRightResponseHonest) {
  test::Random random(2);
  const auto scalar = [&] { return test::random_scalar(random); };
  const Scalar share = scalar();
  const Element key = test::times_base(share);
  const Element group_key = test::times_base(scalar());
  const Nonces nonces = {scalar(), scalar()};
  std::array commitments = {commit(1, nonces).value(), commit(4, {scalar(), scalar()}).value()};
  const auto signing_of = [&](std::string_view message) {
    return Signing::create(group_key, bytes_of(message), commitments).value();
  };
  const Signing signing = signing_of("message");
  const Scalar response = signing.respond(1, nonces, share);
  EXPECT_TRUE(signing.is_honest(1, response, key));

  Scalar altered = response;
  add_to(altered, {1});
  EXPECT_FALSE(signing.is_honest(1, altered, key));
  EXPECT_FALSE(signing.is_honest(1, {}, key));
  EXPECT_FALSE(signing.is_honest(4, response, key));
  EXPECT_FALSE(signing.is_honest(1, signing.respond(1, nonces, scalar()), key));
  EXPECT_FALSE(signing.is_honest(1, signing.respond(1, {scalar(), nonces.binding}, share), key));
  EXPECT_FALSE(signing_of("another").is_honest(1, response, key));
  commitments[1].binding = test::times_base(scalar());
  EXPECT_FALSE(signing_of("message").is_honest(1, response, key));
}

TEST(Frost, BindsAProofToItsElementCeremonyAndSeat) {
  test::Random random(3);
  const Scalar secret = test::random_scalar(random);
  const Scalar nonce = test::random_scalar(random);
  const Element element = test::times_base(secret);
  const Id ceremony = random.array<48>();
  const Proof proof = prove(secret, nonce, ceremony, 2).value();
  EXPECT_TRUE(verify(proof, element, ceremony, 2));

  EXPECT_FALSE(verify(proof, element, ceremony, 3));
  EXPECT_FALSE(verify(proof, element, random.array<48>(), 2));
  EXPECT_FALSE(verify(proof, test::times_base(nonce), ceremony, 2));
  EXPECT_FALSE(verify({proof.r, plus_order(proof.s)}, element, ceremony, 2));
  EXPECT_FALSE(verify({proof.r, test::random_scalar(random)}, element, ceremony, 2));
  EXPECT_FALSE(verify({test::times_base(nonce, 4), proof.s}, element, ceremony, 2));

  // Were r left out of the challenge, anyone could move both halves by the same amount.
  Proof moved = {sum_of(std::array{proof.r, test::times_base({1})}).value(), proof.s};
  add_to(moved.s, {1});
  EXPECT_FALSE(verify(moved, element, ceremony, 2));
}

}  // namespace
}  // namespace twinseal::settle::threshold::frost
