// Part of the shared library and of the command, if each holds a copy of OpenSSL for itself alone.
#include <openssl/crypto.h>

namespace {

// The copy reads no configuration. The host's is meant for another version and its modules, and the
// default one is in a folder of the machine that built us, which here might be anyone's to write.
// Nor does it tear itself down at exit, when other threads may still be using it.
//
// The first call decides these, so this runs before any other initialiser. It can only fail for
// lack of memory, and then so does every use of OpenSSL.
[[gnu::constructor(101)]] void isolate_openssl() {
  OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT, nullptr);
}

}  // namespace
