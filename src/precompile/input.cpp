#include "precompile/input.hpp"

#include <sodium.h>

#include <utility>

#include "base/wire.hpp"
#include "mldsa/params.hpp"

namespace twinseal::precompile {

// libsodium's, because OpenSSL's can be taken away by a machine's configuration.
KeyHash hash_of(ByteView key) {
  KeyHash hash{};
  crypto_hash_sha256(hash.data(), key.data(), key.size());
  return hash;
}

std::optional<Input> read_input(Form form, ByteView bytes) {
  Reader reader(bytes);
  const Input input = {.set = static_cast<MlDsaSet>(reader.number<std::uint8_t>()),
                       .key_or_hash = bytes_of(reader.string()),
                       .signature = bytes_of(reader.string()),
                       .context = bytes_of(reader.string()),
                       .message = bytes_of(reader.string())};
  const mldsa::Params* params = mldsa::find_params(input.set);
  if (!reader.at_end() || params == nullptr) return std::nullopt;

  const std::size_t key_size = form == Form::by_hash ? sizeof(KeyHash) : params->public_key_size();
  if (input.key_or_hash.size() != key_size || input.signature.size() != params->signature_size() ||
      input.context.size() > kMaxContextSize) {
    return std::nullopt;
  }
  return input;
}

std::string write_input(const Input& input) {
  std::string bytes;
  Writer(bytes)
      .number<std::uint8_t>(std::to_underlying(input.set))
      .string(text_of(input.key_or_hash))
      .string(text_of(input.signature))
      .string(text_of(input.context))
      .string(text_of(input.message));
  return bytes;
}

}  // namespace twinseal::precompile
