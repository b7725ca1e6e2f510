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

[[nodiscard]] Result<SecretBytes> read_key_file(const std::filesystem::path& path);

// The same error, with the file's name in front.
[[nodiscard]] std::unexpected<Error> in_file(const std::filesystem::path& path, const Error& error);

}  // namespace twinseal::suite
