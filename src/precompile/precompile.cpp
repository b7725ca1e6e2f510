#include <twinseal/precompile.h>

#include <algorithm>
#include <expected>
#include <limits>
#include <new>

#include "precompile/gas.hpp"
#include "precompile/input.hpp"
#include "suite/native_verifier.hpp"

// The verifier behind `Verifier`, made directly: `Verifier::create` obeys TWINSEAL_BACKEND and
// refuses a bad TWINSEAL_ISA, and a node's environment must have no say in a verdict.
struct twinseal_precompile {  // NOLINT(readability-identifier-naming)
  explicit twinseal_precompile(std::size_t cache_bytes) : verifier(cache_bytes) {}
  mutable twinseal::suite::NativeVerifier verifier;
};

namespace twinseal::precompile {
namespace {

using Status = twinseal_precompile_status;

// Whether the signature holds, or the fault that kept this node from finding out.
using Verdict = std::expected<bool, Status>;

static_assert(sizeof(KeyHash) == TWINSEAL_PRECOMPILE_HASH_SIZE);

struct Host {
  twinseal_precompile_lookup lookup;
  void* state;

  [[nodiscard]] int ask(ByteView hash, std::span<std::uint8_t> key) const {
    try {
      return lookup(state, hash.data(), key.data(), key.size());
    } catch (...) {
      return TWINSEAL_PRECOMPILE_LOOKUP_FAILED;
    }
  }
};

bool holds(const twinseal_precompile& precompile, const Input& input, ByteView key) {
  const BatchItem item = {.ml_dsa = SignatureHalf{.key = key,
                                                  .message = input.message,
                                                  .context = input.context,
                                                  .signature = input.signature},
                          .ml_dsa_set = input.set};
  SignatureStatus status{};
  precompile.verifier.verify({&item, 1}, {&status, 1});
  return status == SignatureStatus::valid;
}

// The cache is indexed by whole keys and never by hash, so it cannot stand in for the host.
Verdict holds_by_hash(const twinseal_precompile& precompile, const Input& input, const Host& host) {
  Bytes key(mldsa::find_params(input.set)->public_key_size());
  const int answer = host.ask(input.key_or_hash, key);
  if (answer == TWINSEAL_PRECOMPILE_LOOKUP_ABSENT) return false;
  if (answer != TWINSEAL_PRECOMPILE_LOOKUP_FOUND) {
    return std::unexpected(TWINSEAL_PRECOMPILE_HOST_FAILED);
  }
  // Strangers write the state. Were a wrong key there a fault, any of them could halt every node.
  return std::ranges::equal(hash_of(key), input.key_or_hash) && holds(precompile, input, key);
}

Verdict judge(const twinseal_precompile* precompile, Form form, const std::uint8_t* bytes,
              std::size_t size, const Host& host) {
  if (precompile == nullptr || (bytes == nullptr && size != 0) ||
      (form == Form::by_hash && host.lookup == nullptr)) {
    return std::unexpected(TWINSEAL_PRECOMPILE_NULL_ARGUMENT);
  }
  const std::optional<Input> input = read_input(form, {bytes, size});
  if (!input) return false;
  try {
    if (form == Form::by_hash) return holds_by_hash(*precompile, *input, host);
    return holds(*precompile, *input, input->key_or_hash);
  } catch (const std::bad_alloc&) {
    return std::unexpected(TWINSEAL_PRECOMPILE_OUT_OF_MEMORY);
  }
}

// The word is written last, since it may overlap the input.
Status run(const twinseal_precompile* precompile, Form form, const std::uint8_t* bytes,
           std::size_t size, const Host& host, std::uint8_t* word) {
  if (word == nullptr) return TWINSEAL_PRECOMPILE_NULL_ARGUMENT;
  const Verdict verdict = judge(precompile, form, bytes, size, host);
  std::fill_n(word, TWINSEAL_PRECOMPILE_WORD_SIZE, 0);
  if (!verdict) return verdict.error();
  word[TWINSEAL_PRECOMPILE_WORD_SIZE - 1] = *verdict ? 1 : 0;
  return TWINSEAL_PRECOMPILE_OK;
}

Status quote(std::uint32_t version, Form form, const std::uint8_t* bytes, std::size_t size,
             std::uint64_t* gas) {
  if (gas == nullptr) return TWINSEAL_PRECOMPILE_NULL_ARGUMENT;
  *gas = std::numeric_limits<std::uint64_t>::max();
  if (bytes == nullptr && size != 0) return TWINSEAL_PRECOMPILE_NULL_ARGUMENT;
  const Prices* prices = find_prices(version);
  if (prices == nullptr) return TWINSEAL_PRECOMPILE_UNKNOWN_VERSION;
  *gas = price_of(*prices, form, bytes, size);
  return TWINSEAL_PRECOMPILE_OK;
}

}  // namespace
}  // namespace twinseal::precompile

using twinseal::precompile::Form;

twinseal_precompile_status twinseal_precompile_create(size_t cache_bytes,
                                                      twinseal_precompile** precompile) {
  if (precompile == nullptr) return TWINSEAL_PRECOMPILE_NULL_ARGUMENT;
  *precompile = nullptr;
  try {
    *precompile = new twinseal_precompile(cache_bytes);
    return TWINSEAL_PRECOMPILE_OK;
  } catch (const std::bad_alloc&) {
    return TWINSEAL_PRECOMPILE_OUT_OF_MEMORY;
  }
}

void twinseal_precompile_free(twinseal_precompile* precompile) { delete precompile; }

size_t twinseal_precompile_cached_bytes(const twinseal_precompile* precompile) {
  return precompile == nullptr ? 0 : precompile->verifier.cached_bytes();
}

twinseal_precompile_status twinseal_precompile_required_gas(uint32_t version, const uint8_t* input,
                                                            size_t input_size, uint64_t* gas) {
  return twinseal::precompile::quote(version, Form::with_key, input, input_size, gas);
}

twinseal_precompile_status twinseal_precompile_run(const twinseal_precompile* precompile,
                                                   const uint8_t* input, size_t input_size,
                                                   uint8_t word[TWINSEAL_PRECOMPILE_WORD_SIZE]) {
  return twinseal::precompile::run(precompile, Form::with_key, input, input_size, {}, word);
}

twinseal_precompile_status twinseal_precompile_required_gas_by_hash(uint32_t version,
                                                                    const uint8_t* input,
                                                                    size_t input_size,
                                                                    uint64_t* gas) {
  return twinseal::precompile::quote(version, Form::by_hash, input, input_size, gas);
}

twinseal_precompile_status twinseal_precompile_run_by_hash(
    const twinseal_precompile* precompile, const uint8_t* input, size_t input_size,
    twinseal_precompile_lookup lookup, void* host, uint8_t word[TWINSEAL_PRECOMPILE_WORD_SIZE]) {
  return twinseal::precompile::run(precompile, Form::by_hash, input, input_size,
                                   {.lookup = lookup, .state = host}, word);
}
