// Signs a record and verifies it. `value()` throws on failure; a real program would test each
// result, as the last one is here, and show its `error().message`.
#include <iostream>

#include <twinseal/twinseal.hpp>

int main() {  // NOLINT(bugprone-exception-escape)
  const auto key = twinseal::SecretKey::generate().value();
  const auto record = twinseal::sign_record(key, R"({"invoice": 1042, "paid": true})").value();

  const auto trust = twinseal::Trust::keys({key.public_key()});
  const auto verified = twinseal::verify_record(record, trust, {.require_hybrid = true});
  if (!verified) {
    std::cerr << "not accepted: " << verified.error().message << '\n';
    return 1;
  }
  std::cout << verified->content << " was signed by " << verified->signer.fingerprint() << '\n';
}
