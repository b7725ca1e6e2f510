// The precompile's C functions, as tests like to call them, and a host for them to ask.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <ostream>
#include <stdexcept>
#include <string>
#include <string_view>

#include <twinseal/precompile.h>

#include "precompile/input.hpp"

namespace twinseal::precompile {

inline constexpr std::array kSets = {MlDsaSet::ml_dsa_44, MlDsaSet::ml_dsa_65, MlDsaSet::ml_dsa_87};
inline constexpr std::array kForms = {Form::with_key, Form::by_hash};
inline constexpr std::size_t kRoomyCache = std::size_t{256} << 20;

using Word = std::array<std::uint8_t, TWINSEAL_PRECOMPILE_WORD_SIZE>;

struct Outcome {
  twinseal_precompile_status status;
  Word word;

  bool operator==(const Outcome&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const Outcome& outcome) {
    return out << "status " << outcome.status << ", word " << to_hex(outcome.word);
  }
};

inline constexpr Outcome kInvalid = {TWINSEAL_PRECOMPILE_OK, {}};
inline constexpr Outcome kValid = [] {
  Outcome valid = kInvalid;
  valid.word.back() = 1;
  return valid;
}();

constexpr Outcome fault(twinseal_precompile_status status) { return {status, {}}; }

// A chain's state. Threads may ask it at once.
struct State {
  void add(ByteView key) { values[hash_of(key)].assign(key.begin(), key.end()); }

  static int lookup(void* host, const std::uint8_t* hash, std::uint8_t* key, std::size_t key_size) {
    State& state = *static_cast<State*>(host);
    ++state.lookups;
    KeyHash wanted{};
    std::copy_n(hash, wanted.size(), wanted.begin());
    const auto found = state.values.find(wanted);
    if (found == state.values.end() || found->second.size() != key_size) {
      return TWINSEAL_PRECOMPILE_LOOKUP_ABSENT;
    }
    std::ranges::copy(found->second, key);
    return TWINSEAL_PRECOMPILE_LOOKUP_FOUND;
  }

  std::map<KeyHash, Bytes> values;
  std::atomic<std::size_t> lookups = 0;
};

class Node {
 public:
  explicit Node(std::size_t cache_bytes = kRoomyCache) {
    twinseal_precompile* made = nullptr;
    if (twinseal_precompile_create(cache_bytes, &made) != TWINSEAL_PRECOMPILE_OK) {
      throw std::runtime_error("cannot make a precompile");
    }
    precompile_.reset(made);
  }

  [[nodiscard]] const twinseal_precompile* get() const { return precompile_.get(); }
  [[nodiscard]] std::size_t cached_bytes() const { return twinseal_precompile_cached_bytes(get()); }

  [[nodiscard]] Outcome verify(Form form, std::string_view input, State& state) const {
    return verify(form, input, State::lookup, &state);
  }

  [[nodiscard]] Outcome verify(Form form, std::string_view input, twinseal_precompile_lookup lookup,
                               void* host) const {
    const ByteView bytes = bytes_of(input);
    Word word;
    word.fill(0xee);
    const twinseal_precompile_status status =
        form == Form::with_key
            ? twinseal_precompile_run(get(), bytes.data(), bytes.size(), word.data())
            : twinseal_precompile_run_by_hash(get(), bytes.data(), bytes.size(), lookup, host,
                                              word.data());
    return {status, word};
  }

 private:
  std::unique_ptr<twinseal_precompile, decltype(&twinseal_precompile_free)> precompile_{
      nullptr, twinseal_precompile_free};
};

inline auto required_gas_function(Form form) {
  return form == Form::with_key ? twinseal_precompile_required_gas
                                : twinseal_precompile_required_gas_by_hash;
}

inline std::uint64_t required_gas(Form form, std::string_view input) {
  std::uint64_t gas = 0;
  if (required_gas_function(form)(TWINSEAL_PRECOMPILE_GAS_V1, bytes_of(input).data(), input.size(),
                                  &gas) != TWINSEAL_PRECOMPILE_OK) {
    throw std::runtime_error("cannot price an input");
  }
  return gas;
}

// The fields of an input, owned and open to change.
struct Call {
  MlDsaSet set;
  Bytes key;
  Bytes signature;
  Bytes context;
  Bytes message;

  [[nodiscard]] std::string input(Form form) const {
    const KeyHash hash = hash_of(key);
    return write_input(
        {set, form == Form::by_hash ? ByteView(hash) : ByteView(key), signature, context, message});
  }
};

inline Call signed_call(MlDsaSet set, ByteView seed, Bytes context, Bytes message) {
  const MlDsaSecretKey signer = MlDsaSecretKey::from_seed(set, seed).value();
  return {.set = set,
          .key = Bytes(signer.public_key().begin(), signer.public_key().end()),
          .signature = signer.sign(message, context, Signing::deterministic).value(),
          .context = std::move(context),
          .message = std::move(message)};
}

}  // namespace twinseal::precompile
