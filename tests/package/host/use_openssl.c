#include <openssl/err.h>
#include <openssl/evp.h>
#include <stdbool.h>
#include <stdio.h>

/* Signs with the system's OpenSSL, and prints the version of the one that answers. */
bool use_openssl(void) {
  unsigned char signature[64];
  size_t size = sizeof signature;
  EVP_PKEY* key = EVP_PKEY_Q_keygen(NULL, NULL, "ED25519");
  EVP_MD_CTX* context = EVP_MD_CTX_new();
  const bool done = EVP_DigestSignInit(context, NULL, NULL, NULL, key) == 1 &&
                    EVP_DigestSign(context, signature, &size, (const unsigned char*)"a", 1) == 1;
  EVP_MD_CTX_free(context);
  EVP_PKEY_free(key);
  puts(OpenSSL_version(OPENSSL_VERSION_STRING));
  return done && ERR_peek_error() == 0;
}
