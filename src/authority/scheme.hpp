// How each suite that runs is put together from algorithms, and how its keys are stored.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <twinseal/ml_dsa.hpp>
#include <twinseal/settle/suite.hpp>

#include "suite/key_info.hpp"

namespace twinseal::settle {

enum class Curve : std::uint8_t { none, ed25519, x25519 };

// What stands inside PKCS#8's privateKey.
enum class SecretForm : std::uint8_t {
  bare,
  octet_string,  // RFC 8410
  seed_choice,   // The seed, or the seed beside the expanded key (RFC 9881).
};

struct Scheme {
  Suite suite;
  std::string_view oid;  // Its DER contents.
  std::size_t secret_size;
  SecretForm secret_form;
  Curve curve = Curve::none;
  std::optional<MlDsaSet> ml_dsa;
  const char* slh_dsa = nullptr;  // OpenSSL's name for the parameter set.
  bool ml_kem = false;

  struct Halves {
    ByteView classical;
    ByteView post_quantum;
  };

  // Of a key, a secret or a signature of the right length. The composite puts its classical half
  // last, and the others first.
  [[nodiscard]] Halves split(ByteView whole, std::size_t classical_size = 32) const;
};

// Both fail with `unsupported_suite`.
[[nodiscard]] Result<const Scheme*> scheme_of(Suite suite);
[[nodiscard]] Result<const Scheme*> signing_scheme_of(Suite suite);

// The scheme that a key file's algorithm names. Fails with `key_unsupported`, or as `fields` has.
[[nodiscard]] Result<const Scheme*> scheme_named_by(const Result<suite::KeyFields>& fields);

// The keys of single algorithms that make up a key of the right length.
[[nodiscard]] std::vector<ByteView> components_of(Suite suite, ByteView key);

}  // namespace twinseal::settle
