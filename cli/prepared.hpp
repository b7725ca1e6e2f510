// Prepared messages of every family, as sign-prepared, attach and inspect need them.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include <twinseal/files.hpp>
#include <twinseal/keys.hpp>

#include "description.hpp"

namespace twinseal::cli {

struct Prepared {
  // The bytes to sign.
  std::string message;
  PublicKey signer;
  // Everything that their signature would approve.
  Description description;
  // Verifies a signature, and only then gives the signed item as one line of JSON.
  std::function<Result<std::string>(ByteView signature)> attach;
};

// Whether `contents` begin as some family's message does.
[[nodiscard]] bool looks_prepared(std::string_view contents);

// `contents` are a file's bytes, untrimmed. Only what the family itself would prepare is taken.
[[nodiscard]] Result<Prepared> parse_prepared(std::string_view contents, std::size_t max_size);

// The same for a command's only item.
[[nodiscard]] Prepared read_prepared(InputFile& input, std::size_t max_size);

}  // namespace twinseal::cli
