// The precompile's input. Every field has its length, so a contract that packs what its caller gave
// it cannot be made to pass part of one field as another.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include <twinseal/bytes.hpp>
#include <twinseal/ml_dsa.hpp>

namespace twinseal::precompile {

enum class Form : std::uint8_t { with_key, by_hash };

using KeyHash = std::array<std::uint8_t, 32>;

KeyHash hash_of(ByteView key);

// Borrows its bytes.
struct Input {
  MlDsaSet set;
  ByteView key_or_hash;
  ByteView signature;
  ByteView context;
  ByteView message;
};

// Nothing unless every field has a length that the set and the form allow, and no byte is left
// over.
std::optional<Input> read_input(Form form, ByteView bytes);

// Checks nothing, so that tests can write what `read_input` refuses.
std::string write_input(const Input& input);

}  // namespace twinseal::precompile
