// The outside of a key file: finding the one key in it, and saying what else a file is.
#pragma once

#include <cstdint>
#include <filesystem>

#include <twinseal/keys.hpp>

namespace twinseal::suite {

enum class KeyForm : std::uint8_t {
  public_key,     // SubjectPublicKeyInfo (RFC 5280)
  secret_key,     // OneAsymmetricKey (RFC 5958)
  encrypted_key,  // EncryptedPrivateKeyInfo (RFC 5958)
};

// One whole DER element, whose first fields fit its form.
struct KeyDocument {
  KeyForm form;
  SecretBytes der;
};

[[nodiscard]] Result<KeyDocument> decode_key_file(ByteView contents);
[[nodiscard]] SecretBytes encode_key_file(KeyDocument document, KeyEncoding encoding);

// The DER of the one key in a file, which must be of that kind. A secret one is decrypted.
[[nodiscard]] Result<SecretBytes> open_public_key_file(ByteView contents);
[[nodiscard]] Result<SecretBytes> open_secret_key_file(ByteView contents,
                                                       const PassphraseSource& passphrase);

[[nodiscard]] Result<SecretBytes> encrypt_key_file(const SecretBytes& der,
                                                   const SecretBytes& passphrase,
                                                   KeyEncoding encoding);

[[nodiscard]] inline std::string fingerprint_of(ByteView public_key_der) {
  return "sha256:" + to_hex(sha256(public_key_der));
}

[[nodiscard]] Result<SecretBytes> read_key_file(const std::filesystem::path& path);

// The same error, with the file's name in front.
[[nodiscard]] std::unexpected<Error> in_file(const std::filesystem::path& path, const Error& error);

// What `parse` makes of a key file's contents. Errors name the file.
template <class Parse>
[[nodiscard]] auto load_key_file(const std::filesystem::path& path, const Parse& parse)
    -> decltype(parse(ByteView())) {
  const Result<SecretBytes> contents = read_key_file(path);
  if (!contents) return std::unexpected(contents.error());
  auto key = parse(contents->expose());
  if (!key) return in_file(path, key.error());
  return key;
}

}  // namespace twinseal::suite
