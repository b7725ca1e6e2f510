// A secret key under a passphrase: EncryptedPrivateKeyInfo (RFC 5958) with PBES2 (RFC 8018).
#pragma once

#include <twinseal/keys.hpp>

namespace twinseal::suite {

// With scrypt (RFC 7914) and AES-256-CBC.
[[nodiscard]] Result<SecretBytes> encrypt_key_info(ByteView der, const SecretBytes& passphrase);

// Asks for the passphrase only once the scheme and its cost are known to be acceptable.
[[nodiscard]] Result<SecretBytes> decrypt_key_info(ByteView der, const PassphraseSource& source);

}  // namespace twinseal::suite
