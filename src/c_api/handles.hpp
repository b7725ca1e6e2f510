// What the C API's handles hold. The C header chose their names.
#pragma once

#include <twinseal.h>

#include <string>

#include <twinseal/keys.hpp>
#include <twinseal/record.hpp>
#include <twinseal/secret.hpp>
#include <twinseal/trust.hpp>
#include <twinseal/verifier.hpp>

// NOLINTBEGIN(readability-identifier-naming)
struct twinseal_buffer {
  explicit twinseal_buffer(twinseal::ByteView bytes);
  explicit twinseal_buffer(const std::string& text) : twinseal_buffer(twinseal::bytes_of(text)) {}
  explicit twinseal_buffer(const twinseal::SecretBytes& secret)
      : twinseal_buffer(secret.expose()) {}

  [[nodiscard]] twinseal::ByteView bytes() const noexcept {
    return terminated.expose().first(terminated.size() - 1);
  }

  twinseal::SecretBytes terminated;
};

struct twinseal_public_key {
  twinseal::PublicKey value;
};

struct twinseal_secret_key {
  twinseal::SecretKey value;
  twinseal_public_key public_key{value.public_key()};
};

struct twinseal_verifier {
  twinseal::Verifier value;
};

struct twinseal_trust {
  twinseal::Trust value;
};

struct twinseal_prepared_record {
  twinseal::PreparedRecord value;
  std::string content = value.content();
};

struct twinseal_record {
  std::string content;
  twinseal_public_key signer;
};
// NOLINTEND(readability-identifier-naming)
