#include "suite/key_encryption.hpp"

#include <openssl/evp.h>
#include <openssl/objects.h>
#include <openssl/x509.h>

#include <array>

#include "base/fail.hpp"
#include "base/openssl.hpp"
#include "base/secret.hpp"
#include "suite/der.hpp"

namespace twinseal::suite {
namespace {

using der::Tag;

// OpenSSL opens no file whose scrypt needs more than 32 MiB. These take the most that fits, 16 MiB,
// and make up for it in passes.
constexpr std::uint64_t kScryptN = 16384;
constexpr std::uint64_t kScryptR = 8;
constexpr std::uint64_t kScryptP = 8;

// What a file may ask of its reader: a few seconds.
constexpr std::uint64_t kMaxScryptWork = std::uint64_t{1} << 23;  // N * r * p
constexpr int kMaxScryptSaltSize = 64;  // It is hashed again for every 32 bytes of r * p blocks.
constexpr std::uint64_t kMaxPbkdf2Iterations = 5'000'000;

constexpr std::size_t kMaxPassphraseSize = std::size_t{1} << 20;

enum class Direction : std::uint8_t { decrypt = 0, encrypt = 1 };

std::unexpected<Error> damaged() {
  return fail(Reason::key_malformed, "the encrypted key is damaged");
}

std::unexpected<Error> unsupported(const X509_ALGOR& algorithm) {
  const ByteView oid(OBJ_get0_data(algorithm.algorithm), OBJ_length(algorithm.algorithm));
  return fail(Reason::key_unsupported,
              "the key is encrypted with {}, and only PBES2 with scrypt or PBKDF2 and AES-CBC or "
              "triple DES is supported",
              der::object_name(oid));
}

template <class T, auto kFree>
openssl::Owned<T, kFree> parameters_of(const X509_ALGOR& algorithm, const ASN1_ITEM* type) {
  return openssl::Owned<T, kFree>(
      static_cast<T*>(ASN1_TYPE_unpack_sequence(type, algorithm.parameter)));
}

// Zero, which no cost may be, if it is negative or huge.
std::uint64_t cost(const ASN1_INTEGER* integer) {
  std::uint64_t value = 0;
  return ASN1_INTEGER_get_uint64(&value, integer) == 1 ? value : 0;
}

Result<void> check_pbkdf2(const X509_ALGOR& kdf) {
  const auto parameters =
      parameters_of<PBKDF2PARAM, PBKDF2PARAM_free>(kdf, ASN1_ITEM_rptr(PBKDF2PARAM));
  if (!parameters || ASN1_TYPE_get(parameters->salt) != V_ASN1_OCTET_STRING) return damaged();
  const std::uint64_t iterations = cost(parameters->iter);
  if (iterations == 0 || iterations > kMaxPbkdf2Iterations) {
    return fail(Reason::limit_exceeded, "the key's count of PBKDF2 iterations is not from 1 to {}",
                kMaxPbkdf2Iterations);
  }
  return {};
}

Result<void> check_scrypt(const X509_ALGOR& kdf) {
  const auto parameters =
      parameters_of<SCRYPT_PARAMS, SCRYPT_PARAMS_free>(kdf, ASN1_ITEM_rptr(SCRYPT_PARAMS));
  if (!parameters) return damaged();
  if (ASN1_STRING_length(parameters->salt) > kMaxScryptSaltSize) {
    return fail(Reason::limit_exceeded, "the key's scrypt salt is longer than {} bytes",
                kMaxScryptSaltSize);
  }
  const std::uint64_t n = cost(parameters->costParameter);
  const std::uint64_t r = cost(parameters->blockSize);
  const std::uint64_t p = cost(parameters->parallelizationParameter);
  // Without a key to fill, OpenSSL only checks the parameters and the memory that they need.
  if (n == 0 || r == 0 || p > kMaxScryptWork / n / r ||
      EVP_PBE_scrypt(nullptr, 0, nullptr, 0, n, r, p, 0, nullptr, 0) != 1) {
    return fail(Reason::limit_exceeded,
                "the key's scrypt parameters are invalid, or past the limits of 32 MiB and of {} "
                "for N * r * p",
                kMaxScryptWork);
  }
  return {};
}

Result<void> check_scheme(const X509_ALGOR& scheme) {
  if (OBJ_obj2nid(scheme.algorithm) != NID_pbes2) return unsupported(scheme);
  const auto parts = parameters_of<PBE2PARAM, PBE2PARAM_free>(scheme, ASN1_ITEM_rptr(PBE2PARAM));
  if (!parts) return damaged();

  const int cipher = OBJ_obj2nid(parts->encryption->algorithm);
  if (cipher != NID_aes_256_cbc && cipher != NID_aes_192_cbc && cipher != NID_aes_128_cbc &&
      cipher != NID_des_ede3_cbc) {
    return unsupported(*parts->encryption);
  }
  const ASN1_TYPE* iv = parts->encryption->parameter;
  if (iv == nullptr || ASN1_TYPE_get(iv) != V_ASN1_OCTET_STRING) return damaged();
  const int kdf = OBJ_obj2nid(parts->keyfunc->algorithm);
  if (kdf == NID_id_pbkdf2) return check_pbkdf2(*parts->keyfunc);
  if (kdf == NID_id_scrypt) return check_scrypt(*parts->keyfunc);
  return unsupported(*parts->keyfunc);
}

std::unexpected<Error> wrong_passphrase() {
  return fail(Reason::passphrase_incorrect, "the passphrase is incorrect, or the key is damaged");
}

Result<SecretBytes> run_cipher(Direction direction, const X509_ALGOR& scheme,
                               const SecretBytes& passphrase, ByteView input) {
  if (passphrase.size() > kMaxPassphraseSize) {
    return fail(Reason::limit_exceeded, "a passphrase may have at most {} bytes",
                kMaxPassphraseSize);
  }
  const openssl::Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> cipher(EVP_CIPHER_CTX_new());
  openssl::require(cipher != nullptr);
  const std::string_view text = text_of(passphrase.expose());
  const bool keyed =
      EVP_PBE_CipherInit(scheme.algorithm, text.data(), static_cast<int>(text.size()),
                         scheme.parameter, cipher.get(), static_cast<int>(direction)) == 1;

  SecretBytes output(input.size() + EVP_MAX_BLOCK_LENGTH);
  std::uint8_t* const out = output.expose().data();
  int body = 0;
  int tail = 0;
  const bool finished = keyed &&
                        EVP_CipherUpdate(cipher.get(), out, &body, input.data(),
                                         static_cast<int>(input.size())) == 1 &&
                        EVP_CipherFinal_ex(cipher.get(), out + body, &tail) == 1;
  wipe_stack();
  if (!keyed) {
    return fail(Reason::key_unsupported, "OpenSSL cannot use the key's encryption parameters");
  }
  if (!finished) return wrong_passphrase();
  output.truncate(body + tail);
  return output;
}

Result<SecretBytes> encrypt(ByteView der, const SecretBytes& passphrase) {
  if (passphrase.size() == 0) return fail(Reason::invalid_argument, "the passphrase is empty");
  std::array<std::uint8_t, 16> salt{};
  std::array<std::uint8_t, 16> iv{};
  random_bytes(salt);
  random_bytes(iv);
  const openssl::Owned<X509_ALGOR, X509_ALGOR_free> scheme(PKCS5_pbe2_set_scrypt(
      EVP_aes_256_cbc(), salt.data(), salt.size(), iv.data(), kScryptN, kScryptR, kScryptP));
  if (!scheme) return fail(Reason::unavailable, "OpenSSL offers no scrypt with AES-256-CBC");
  const Result<SecretBytes> ciphertext = run_cipher(Direction::encrypt, *scheme, passphrase, der);
  if (!ciphertext) return pass_on(ciphertext);

  const int size = i2d_X509_ALGOR(scheme.get(), nullptr);
  openssl::require(size > 0);
  Bytes identifier(size);
  std::uint8_t* out = identifier.data();
  openssl::require(i2d_X509_ALGOR(scheme.get(), &out) == size);
  return der::wrap(Tag::sequence,
                   {identifier, der::wrap(Tag::octet_string, {ciphertext->expose()}).expose()});
}

Result<SecretBytes> decrypt(ByteView der, const PassphraseSource& source) {
  const std::uint8_t* cursor = der.data();
  const openssl::Owned<X509_SIG, X509_SIG_free> info(
      d2i_X509_SIG(nullptr, &cursor, static_cast<long>(der.size())));
  if (!info) return damaged();
  const X509_ALGOR* scheme = nullptr;
  const ASN1_OCTET_STRING* encrypted = nullptr;
  X509_SIG_get0(info.get(), &scheme, &encrypted);
  if (const Result<void> usable = check_scheme(*scheme); !usable) return pass_on(usable);

  if (!source)
    return fail(Reason::passphrase_required, "the key is encrypted, and needs a passphrase");
  const Result<SecretBytes> passphrase = source();
  if (!passphrase) return pass_on(passphrase);
  const ByteView ciphertext(ASN1_STRING_get0_data(encrypted), ASN1_STRING_length(encrypted));
  Result<SecretBytes> plain = run_cipher(Direction::decrypt, *scheme, *passphrase, ciphertext);
  // One wrong passphrase in 256 gives valid padding.
  if (plain && !der::unwrap(Tag::sequence, plain->expose())) return wrong_passphrase();
  return plain;
}

}  // namespace

Result<SecretBytes> encrypt_key_info(ByteView der, const SecretBytes& passphrase) {
  return openssl::unless_out_of_memory([&] { return encrypt(der, passphrase); });
}

Result<SecretBytes> decrypt_key_info(ByteView der, const PassphraseSource& source) {
  return openssl::unless_out_of_memory([&] { return decrypt(der, source); });
}

}  // namespace twinseal::suite
