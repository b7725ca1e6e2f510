// What the tests of the C API share.
#pragma once

#include <gtest/gtest.h>
#include <twinseal.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "support/vectors.hpp"

namespace twinseal::test {

struct Free {
  void operator()(twinseal_buffer* handle) const { twinseal_buffer_free(handle); }
  void operator()(twinseal_public_key* handle) const { twinseal_public_key_free(handle); }
  void operator()(twinseal_secret_key* handle) const { twinseal_secret_key_free(handle); }
  void operator()(twinseal_verifier* handle) const { twinseal_verifier_free(handle); }
  void operator()(twinseal_trust* handle) const { twinseal_trust_free(handle); }
  void operator()(twinseal_prepared_record* handle) const { twinseal_prepared_record_free(handle); }
  void operator()(twinseal_record* handle) const { twinseal_record_free(handle); }
};

template <class Handle>
using Owned = std::unique_ptr<Handle, Free>;

inline constexpr twinseal_bytes kNoBytes = {};

inline twinseal_bytes in(std::string_view text) { return {text.data(), text.size()}; }

inline std::string text(twinseal_bytes bytes) {
  return std::string(std::string_view(static_cast<const char*>(bytes.data), bytes.size));
}

inline std::string text(const Owned<twinseal_buffer>& buffer) {
  return text(twinseal_buffer_bytes(buffer.get()));
}

inline std::string sample_path(std::string_view name) {
  return TWINSEAL_SOURCE_DIR "/tests/samples/" + std::string(name);
}

inline std::string sample(std::string_view name) { return read_file(sample_path(name)); }

// What an output may hold before a call: neither null, nor a handle.
template <class Handle>
Handle* garbage() {
  alignas(std::max_align_t) static char place;
  return reinterpret_cast<Handle*>(&place);
}

// A status that a call must overwrite.
inline constexpr twinseal_status kStale = {TWINSEAL_VERDICT_ACCEPTED, 999, "stale"};

// Calls a function whose last arguments are `out` and `status`. A failure is thrown.
template <class Handle, class... Args>
Owned<Handle> make(auto function, const Args&... args) {
  Handle* handle = nullptr;
  twinseal_status status = kStale;
  if (!function(args..., &handle, &status)) throw std::runtime_error(status.message);
  EXPECT_EQ(status.reason, TWINSEAL_REASON_NONE);
  EXPECT_STREQ(status.message, "");
  return Owned<Handle>(handle);
}

template <class... Args>
std::string make_text(auto function, const Args&... args) {
  return text(make<twinseal_buffer>(function, args...));
}

// A status in brief: "refused bad_signature".
inline std::string brief(const twinseal_status& status) {
  return std::string(twinseal_verdict_name(status.verdict)) + " " +
         twinseal_reason_name(status.reason);
}

// Calls the same kind of function, which must fail with null and a sentence. Gives its `brief`.
template <class Handle, class... Args>
std::string failure(auto function, const Args&... args) {
  Handle* handle = garbage<Handle>();
  twinseal_status status = kStale;
  EXPECT_FALSE(function(args..., &handle, &status));
  EXPECT_EQ(handle, nullptr);
  EXPECT_GT(std::string_view(status.message).size(), std::string_view(kStale.message).size());
  return brief(status);
}

inline Owned<twinseal_secret_key> secret_sample(std::string_view name = "keys/hybrid.key") {
  return make<twinseal_secret_key>(twinseal_secret_key_load, sample_path(name).c_str(), kNoBytes,
                                   TWINSEAL_BACKEND_STANDARD);
}

inline Owned<twinseal_public_key> public_sample(std::string_view name) {
  return make<twinseal_public_key>(twinseal_public_key_load, sample_path(name).c_str());
}

inline Owned<twinseal_trust> trust_in(const twinseal_public_key* key) {
  return make<twinseal_trust>(twinseal_trust_keys, &key, 1UZ);
}

// The sample hybrid key, trust in it, and one signature of each form.
class WithSamples : public testing::Test {
 public:
  const Owned<twinseal_secret_key> key = secret_sample();
  const twinseal_public_key* const public_key = twinseal_secret_key_public(key.get());
  const Owned<twinseal_trust> trust = trust_in(public_key);
  const std::string record =
      make_text(twinseal_sign_record, key.get(), in(R"({"b": 2, "a": 1})"), nullptr);
  const std::string signature = sample("keys/hybrid.sig");
  const twinseal_raw_item raw = {public_key, in("sample message"), in(signature),
                                 in("sample context")};
};

// `signed_text` with the character after `before` changed to another digit.
inline std::string altered(std::string signed_text, std::string_view before) {
  char& digit = signed_text.at(signed_text.find(before) + before.size());
  digit = digit == '1' ? '2' : '1';
  return signed_text;
}

}  // namespace twinseal::test
