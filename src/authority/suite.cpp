#include <twinseal/settle/suite.hpp>

#include <algorithm>
#include <array>
#include <utility>

#include <twinseal/time.hpp>

#include "base/fail.hpp"
#include "json/string.hpp"

namespace twinseal::settle {
namespace {

using enum SuiteClass;
using enum SuiteSupport;

// clang-format off
constexpr auto kSuites = std::to_array<SuiteInfo>({
    // suite                           name                        class       support    PQ     hybrid key   sig    ciphertext
    {Suite::ed25519,                   "Ed25519",                  signature,  zkfmi,     false, false, 32,   64,    0},
    {Suite::frost_ristretto255,        "FrostRistretto255",        signature,  named,     false, false, 32,   64,    0},
    {Suite::pedersen_ristretto255,     "PedersenRistretto255",     commitment, named,     false, false, 0,    0,     0},
    {Suite::bulletproofs_ristretto255, "BulletproofsRistretto255", proof,      named,     false, false, 0,    0,     0},
    {Suite::x25519_tls13,              "X25519Tls13",              transport,  named,     false, false, 32,   0,     32},
    {Suite::sha256,                    "Sha256",                   hash,       named,     true,  false, 0,    0,     0},
    {Suite::sha512,                    "Sha512",                   hash,       named,     true,  false, 0,    0,     0},
    {Suite::shake128,                  "Shake128",                 hash,       named,     true,  false, 0,    0,     0},
    {Suite::ml_kem_768,                "MlKem768",                 kem,        zkfmi,     true,  false, 1184, 0,     1088},
    {Suite::ml_dsa_65,                 "MlDsa65",                  signature,  zkfmi,     true,  false, 1952, 3309,  0},
    {Suite::ml_dsa_44,                 "MlDsa44",                  signature,  extension, true,  false, 1312, 2420,  0},
    {Suite::slh_dsa_sha2_128s,         "SlhDsaSha2_128s",          signature,  extension, true,  false, 32,   7856,  0},
    {Suite::x25519_ml_kem_768,         "X25519MlKem768",           transport,  zkfmi,     true,  true,  1216, 0,     1120},
    {Suite::zkfmi_hybrid,              "Ed25519MlDsa65",           signature,  zkfmi,     true,  true,  1984, 3373,  0},
    {Suite::miden_public_batch_v1,     "MidenPublicBatchV1",       proof,      named,     true,  false, 0,    0,     0},
    {Suite::composite,                 "Composite",                signature,  extension, true,  true,  1984, 3373,  0},
    {Suite::ml_dsa_87,                 "MlDsa87",                  signature,  extension, true,  false, 2592, 4627,  0},
    {Suite::slh_dsa_shake_256s,        "SlhDsaShake256s",          signature,  extension, true,  false, 64,   29792, 0},
});
// clang-format on

// From 1.
constexpr auto kPurposes =
    std::to_array<std::string_view>({"Quote", "SettlementInstruction", "KeyRotation", "Governance",
                                     "Transport", "Attestation", "Order", "AuditCheckpoint"});

bool is_listed(Purpose purpose) {
  return std::to_underlying(purpose) >= 1 && std::to_underlying(purpose) <= kPurposes.size();
}

}  // namespace

std::string time_text(Seconds time) {
  constexpr Seconds kYear10000 = 253'402'300'800;
  if (time >= kYear10000) return fmt::format("@{}", time);
  return *format_time(Time(std::chrono::seconds(time)));
}

std::span<const SuiteInfo> suites() noexcept { return kSuites; }

Result<SuiteInfo> find_suite(Suite suite, std::uint16_t version) {
  const auto* const found = std::ranges::find(kSuites, suite, &SuiteInfo::suite);
  if (found == kSuites.end()) {
    return fail(Reason::unsupported_suite, "there is no suite 0x{:04x}", std::to_underlying(suite));
  }
  if (version != 1) {
    return fail(Reason::unknown_version, "the suite {} has no version {}", found->name, version);
  }
  return *found;
}

Result<SuiteInfo> find_suite(std::string_view name) {
  const auto* const found = std::ranges::find(kSuites, name, &SuiteInfo::name);
  if (found != kSuites.end()) return *found;
  return fail(Reason::unsupported_suite, "there is no suite {}", json::excerpt(name));
}

Result<void> check_purpose(Purpose purpose) {
  if (is_listed(purpose)) return {};
  return fail(Reason::invalid_purpose, "there is no purpose {}", std::to_underlying(purpose));
}

Result<Purpose> find_purpose(std::string_view name) {
  const auto* const found = std::ranges::find(kPurposes, name);
  if (found != kPurposes.end()) return static_cast<Purpose>(found - kPurposes.begin() + 1);
  return fail(Reason::invalid_purpose, "there is no purpose {}", json::excerpt(name));
}

std::string_view name_of(Suite suite) noexcept {
  const auto* const found = std::ranges::find(kSuites, suite, &SuiteInfo::suite);
  return found == kSuites.end() ? "unknown" : found->name;
}

std::string_view name_of(Purpose purpose) noexcept {
  return is_listed(purpose) ? kPurposes[std::to_underlying(purpose) - 1] : "unknown";
}

}  // namespace twinseal::settle
