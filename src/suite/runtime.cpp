#include <openssl/crypto.h>
#include <sodium.h>

#include <cstdlib>

#include <twinseal/runtime.hpp>
#include <twinseal/text.hpp>

#include "base/fail.hpp"
#include "base/isa.hpp"
#include "base/lifetimes.hpp"
#include "base/openssl.hpp"
#include "ed25519/ed25519.hpp"
#include "suite/backend.hpp"

namespace twinseal {
namespace {

Result<Backend> read_configured_backend() {
  if (const Result<Isa> isa = configured_isa(); !isa) return pass_on(isa);
  if (openssl::sha256() == nullptr || openssl::sha512() == nullptr) {
    return fail(Reason::unavailable, "OpenSSL's configuration loads no provider of SHA-2");
  }

  const char* variable = std::getenv("TWINSEAL_BACKEND");
  const std::string_view setting = variable == nullptr ? "" : variable;
  if (setting.empty() || setting == "native") return Backend::native;
  if (setting != "openssl") {
    return fail(Reason::unavailable,
                R"(TWINSEAL_BACKEND is "{}", but the backends are: native, openssl)",
                printable(setting));
  }
  if (const auto backend = suite::openssl_backend(); !backend) return pass_on(backend);
  return Backend::openssl;
}

}  // namespace

Result<const suite::BackendFactories*> suite::find_backend(Backend backend) {
  static const auto& configured = never_destroyed(read_configured_backend());
  if (!configured) return pass_on(configured);
  if (backend == Backend::standard) backend = *configured;
  if (backend == Backend::native) return &native_backend();
  if (backend == Backend::openssl) return openssl_backend();
  return fail(Reason::invalid_argument, "there is no backend {}", static_cast<int>(backend));
}

std::string_view version() noexcept { return TWINSEAL_VERSION; }

Result<Runtime> runtime() {
  const Result<const suite::BackendFactories*> backend = suite::find_backend(Backend::standard);
  if (!backend) return pass_on(backend);
  return Runtime{.kernels = name_of(active_isa()),
                 .ed25519_kernels = ed25519::batch_kernels_name(),
                 .backend = (*backend)->id == Backend::openssl ? "openssl" : "native",
                 .openssl_version = OpenSSL_version(OPENSSL_FULL_VERSION_STRING),
                 .libsodium_version = sodium_version_string(),
                 .has_openssl_backend = suite::openssl_backend().has_value()};
}

}  // namespace twinseal
