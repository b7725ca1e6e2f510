// Runs a suite on each instruction set with our backend, and once with OpenSSL's if it is there.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include <twinseal/record.hpp>

#include "base/isa.hpp"
#include "support/vectors.hpp"

namespace twinseal::test {

struct Platform {
  Isa isa;
  Backend backend;
};

inline std::vector<Platform> platforms() {
  std::vector<Platform> all;
  for (const Isa isa : supported_isas()) all.push_back({isa, Backend::native});
  if (Verifier::shared(Backend::openssl)) all.push_back({active_isa(), Backend::openssl});
  return all;
}

inline std::string platform_name(const testing::TestParamInfo<Platform>& info) {
  return info.param.backend == Backend::openssl ? "openssl" : std::string(name_of(info.param.isa));
}

class EachPlatform : public testing::TestWithParam<Platform> {
 protected:
  void SetUp() override { use_isa(GetParam().isa); }
  void TearDown() override { use_isa(before_); }

  static Policy policy() { return {.verifier = Verifier::shared(GetParam().backend).value()}; }

  // Keys whose seeds are one byte repeated, so that two can share a half.
  static SecretKey hybrid_key(std::uint8_t ed25519_seed, std::uint8_t ml_dsa_seed) {
    Bytes der = unhex("3051020100300a06082b060105050706300440");
    der.insert(der.end(), 32, ml_dsa_seed);
    der.insert(der.end(), 32, ed25519_seed);
    return SecretKey::parse(der, {}, GetParam().backend).value();
  }

  static SecretKey classical_key(std::uint8_t seed) {
    Bytes der = unhex("302e020100300506032b657004220420");
    der.insert(der.end(), 32, seed);
    return SecretKey::parse(der, {}, GetParam().backend).value();
  }

 private:
  Isa before_ = active_isa();
};

inline Trust trusting(const SecretKey& key) { return Trust::keys({key.public_key()}); }

// "accepted", or the verdict and the reason: "refused:bad_key".
template <class T>
std::string outcome(const Checked<T>& checked) {
  if (checked) return "accepted";
  return std::string(name_of(checked.error().verdict)) + ':' +
         std::string(name_of(checked.error().reason));
}

// "done", or the reason.
template <class T>
std::string outcome(const Result<T>& result) {
  return result ? "done" : std::string(name_of(result.error().reason));
}

template <class Outcome>
std::string message_of(const Outcome& result) {
  return result ? "" : result.error().message;
}

// Throws unless `text` has `from`.
inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

inline std::filesystem::path sample_path(std::string_view name) {
  return std::filesystem::path(TWINSEAL_SOURCE_DIR) / "tests" / "samples" / "records" / name;
}

inline std::string sample(std::string_view name) { return read_file(sample_path(name)); }

}  // namespace twinseal::test

#define TWINSEAL_SUITE_ON_EACH_PLATFORM(Suite)                                        \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::ValuesIn(twinseal::test::platforms()), \
                           twinseal::test::platform_name)
