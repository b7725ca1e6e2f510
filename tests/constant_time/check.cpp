// Makes keys and signs with every secret marked uninitialised. Valgrind or MemorySanitizer then
// reports any branch or address that depends on one, unless `declassify` has released it.
#include <sodium.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include <twinseal/keys.hpp>
#include <twinseal/verifier.hpp>

#include "base/isa.hpp"
#include "base/secret.hpp"
#include "mldsa/sign.hpp"
#include "mldsa/verify.hpp"
#include "seal/age/bech32.hpp"

#if defined(__has_feature)
#if __has_feature(memory_sanitizer)
#define TWINSEAL_MEMORY_SANITIZER
#endif
#endif

#ifdef TWINSEAL_MEMORY_SANITIZER
#include <sanitizer/msan_interface.h>
#else
#include <valgrind/memcheck.h>
#endif

namespace twinseal {
namespace {

#ifdef TWINSEAL_MEMORY_SANITIZER
// It cannot follow values through libsodium and OpenSSL, which are not built with it.
constexpr bool kSeesOtherLibraries = false;
void mark_secret(void* data, std::size_t size) { __msan_poison(data, size); }
void mark_public(const void* data, std::size_t size) { __msan_unpoison(data, size); }
#else
constexpr bool kSeesOtherLibraries = true;
void mark_secret(void* data, std::size_t size) { VALGRIND_MAKE_MEM_UNDEFINED(data, size); }
void mark_public(const void* data, std::size_t size) { VALGRIND_MAKE_MEM_DEFINED(data, size); }
#endif

// Repeatable bytes, which stand in for the system's generator.
void draw_secret(void* data, std::size_t size) {
  static std::uint64_t state = 1;
  for (std::uint8_t& byte : std::span(static_cast<std::uint8_t*>(data), size)) {
    state = state * 6364136223846793005 + 1442695040888963407;
    byte = static_cast<std::uint8_t>(state >> 56);
  }
  mark_secret(data, size);
}

mldsa::Seed secret_seed() {
  mldsa::Seed seed;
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

// What the check exists to catch, on a value that has been through the fastest kernels.
void leak() {
  const auto key = mldsa::SigningKey::from_seed(mldsa::kParams[1], secret_seed());
  if (key.expose().t0[0][0] % 2 == 0) std::puts("even");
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
  if (kSeesOtherLibraries) check_bech32();
  for (const Isa isa : supported_isas()) {
    use_isa(isa);
    for (const mldsa::Params& params : mldsa::kParams) check_ml_dsa(params);
    if (kSeesOtherLibraries) check_whole_keys();
    std::printf("checked %.*s\n", static_cast<int>(name_of(isa).size()), name_of(isa).data());
  }
  return 0;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
