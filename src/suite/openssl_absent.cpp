// Takes the place of openssl_backend.cpp in a build whose OpenSSL has no ML-DSA.
#include <openssl/opensslv.h>

#include "base/fail.hpp"
#include "suite/backend.hpp"

namespace twinseal::suite {

Result<const BackendFactories*> openssl_backend() {
  return fail(Reason::unavailable,
              "the openssl backend needs OpenSSL 3.5 or later, and this build has {}: put "
              "micromamba, mamba or conda on the PATH and run \"./run build\", or configure with "
              "-DOPENSSL_ROOT_DIR set to a newer OpenSSL",
              OPENSSL_VERSION_STR);
}

}  // namespace twinseal::suite
