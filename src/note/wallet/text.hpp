// The text of keys, addresses and the like: Bech32 of a version and some bytes, which may be
// secret.
#pragma once

#include <initializer_list>
#include <string_view>

#include <twinseal/settle/notes/keys.hpp>

namespace twinseal::settle::notes {

SecretBytes encode_text(TextKind kind, std::initializer_list<ByteView> parts);

// The bytes after the version.
Result<SecretBytes> decode_text(TextKind kind, std::string_view text);

// For a text whose checksum holds, and whose bytes are not of its kind's form.
std::unexpected<Error> misshapen(TextKind kind);

}  // namespace twinseal::settle::notes
