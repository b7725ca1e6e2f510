// Makes keys and signs with every secret marked uninitialised. Valgrind or MemorySanitizer then
// reports any branch or address that depends on one, unless `declassify` has released it.
#include <sodium.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <vector>

#include <twinseal/keys.hpp>
#include <twinseal/verifier.hpp>

#include "base/isa.hpp"
#include "base/secret.hpp"
#include "constant_time/marks.hpp"
#include "constant_time/proof.hpp"
#include "mldsa/sampling.hpp"
#include "mldsa/sign.hpp"
#include "mldsa/verify.hpp"
#include "seal/age/bech32.hpp"
#include "threshold/frost.hpp"
#include "threshold/masks.hpp"
#include "threshold/responses.hpp"
#include "threshold/slots.hpp"

namespace twinseal {
namespace {

namespace threshold = settle::threshold;

// Repeatable bytes, which stand in for the system's generator.
void draw_secret(void* data, std::size_t size) {
  static std::uint64_t state = 1;
  for (std::uint8_t& byte : std::span(static_cast<std::uint8_t*>(data), size)) {
    state = state * 6364136223846793005 + 1442695040888963407;
    byte = static_cast<std::uint8_t>(state >> 56);
  }
  mark_secret(data, size);
}

template <class Seed = mldsa::Seed>
Seed secret_seed() {
  Seed seed;
  draw_secret(seed.data(), seed.size());
  return seed;
}

void require(bool condition) {
  if (!condition) std::abort();
}

// Verifying branches on the key and the signature, so it also shows that both were released.
void check_ml_dsa(const mldsa::Params& params) {
  const auto key = mldsa::SigningKey::from_seed(params, secret_seed());
  const auto message = mldsa::Message::pure(bytes_of("message"), bytes_of("context"));
  require(verify(key.public_key(), message, sign(key, message, mldsa::Seed{})));
  mldsa::Rejections seen;
  while (seen.z == 0 || seen.r0 == 0 || seen.hints == 0) {
    require(verify(key.public_key(), message, sign(key, message, secret_seed(), &seen)));
  }
}

void check_whole_keys() {
  static randombytes_implementation generator = {.buf = draw_secret};
  require(sodium_init() >= 0 && randombytes_set_implementation(&generator) == 0);
  const Verifier verifier = Verifier::create({.backend = Backend::native}).value();
  for (const KeyKind kind : {KeyKind::hybrid, KeyKind::classical}) {
    const SecretKey key = SecretKey::generate(kind, Backend::native).value();
    require(key.encode().has_value());
    const Bytes signature = key.sign(bytes_of("message")).value();
    require(verifier.verify(key.public_key(), bytes_of("message"), signature) ==
            SignatureStatus::valid);
  }
}

// The text of an age identity, both ways.
void check_bech32() {
  namespace bech32 = settle::age::bech32;
  constexpr std::string_view kPrefix = "AGE-SECRET-KEY-PQ-1";
  const SecretBytes text = bech32::encode(kPrefix, secret_seed());
  mldsa::Seed decoded;
  require(bech32::decode(kPrefix, text_of(text.expose()), decoded));
}

// Those of 2-of-3.
constexpr threshold::Radii kRadii = {.response = 540212, .mask = 540378};

// One party's side of threshold ML-DSA. What it publishes is then read by code that branches on it.
void check_slots() {
  // More than are hashed at once.
  constexpr std::size_t kSlots = hash::kMaxLanes + 1;
  const auto share = secret_seed<mldsa::Hash>();
  const threshold::PackedRows value = threshold::public_value(threshold::matrix_of({}), share);
  const std::array<ByteView, 1> values = {value};
  require(threshold::are_packed_rows(value, 1));
  const mldsa::PreparedKey key(threshold::kMlDsa, threshold::public_key_of({}, values));
  threshold::RowVector t;
  threshold::sum_rows(values, 0, t);
  const threshold::ResponseAuditor auditor(key, t);
  const auto part = std::make_unique<threshold::LongVector>();
  mldsa::expand_secrets(threshold::kMlDsa, share, *part);
  mark_secret(part.get(), sizeof *part);

  std::array<bool, 2> seen{};
  while (!seen[0] || !seen[1]) {
    const auto seed = secret_seed<mldsa::Hash>();
    const Bytes reveal = threshold::commit_to_slots(key, kRadii, seed, kSlots);
    const auto challenges = threshold::challenges_of({}, std::array<ByteView, 1>{reveal});
    const Bytes answer =
        threshold::respond_in_slots(key, kRadii, seed, *part, reveal, challenges).value();
    const threshold::Response response = threshold::Response::parse(answer, kSlots).value();
    require(auditor.is_honest(response, reveal, challenges, kRadii));
    for (std::size_t slot = 0; slot < kSlots; ++slot) seen[response.accepted(slot) ? 1 : 0] = true;
  }
}

// Sharing, drawing nonces and responding. Multiplying the base point is left out, since libsodium
// branches there on whether the product, which is then published, is the identity.
void check_frost() {
  namespace frost = threshold::frost;
  std::array<frost::Scalar, 2> polynomial;
  for (frost::Scalar& term : polynomial) frost::reduce(secret_seed<mldsa::Hash>(), term);
  frost::Scalar share;
  frost::evaluate(polynomial, 0, share);
  frost::Nonces nonces;
  frost::derive_nonce(secret_seed(), share, nonces.hiding);
  frost::derive_nonce(secret_seed(), share, nonces.binding);

  const frost::Element key = frost::times_base(declassified(share)).value();
  const std::array commitments = {frost::commit(0, declassified(nonces)).value(),
                                  frost::commit(1, {{1}, {2}}).value()};
  const auto signing = frost::Signing::create(key, bytes_of("message"), commitments).value();
  require(signing.is_honest(0, signing.respond(0, nonces, share), key));
}

// What the check exists to catch, on a value that has been through the fastest kernels.
void leak() {
  const auto key = mldsa::SigningKey::from_seed(mldsa::kParams[1], secret_seed());
  if (key.expose().t0[0][0] % 2 == 0) std::puts("even");
}

// The same, on one that has been through floating point.
void leak_mask() {
  const auto seed = secret_seed<mldsa::Hash>();
  if (threshold::Masks(seed, kRadii.mask, 1).next().rounded[0][0] % 2 == 0) std::puts("even");
}

}  // namespace

void declassify(const void* data, std::size_t size) noexcept { mark_public(data, size); }

}  // namespace twinseal

int main(int argc, char** argv) try {
  using namespace twinseal;
  if (argc == 2 && std::string_view(argv[1]) == "--leak") {
    leak();
    return 0;
  }
  if (argc == 2 && std::string_view(argv[1]) == "--leak-mask") {
    leak_mask();
    return 0;
  }
  if (argc == 2 && std::string_view(argv[1]) == "--leak-blinding") {
    settle::proof::leak_blinding();
    return 0;
  }
  if (kSeesOtherLibraries) check_bech32();
  for (const Isa isa : supported_isas()) {
    use_isa(isa);
    for (const mldsa::Params& params : mldsa::kParams) check_ml_dsa(params);
    if (kSeesOtherLibraries) check_whole_keys();
    std::printf("checked %.*s\n", static_cast<int>(name_of(isa).size()), name_of(isa).data());
  }
  for (const Isa isa : supported_isas()) {
    use_isa(isa);
    check_slots();
  }
  if (kSeesOtherLibraries) check_frost();
  std::puts("checked threshold signing");
  if (kSeesOtherLibraries) settle::proof::check_prover();
  return 0;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
