#include "authority/scheme.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"

namespace twinseal::settle {
namespace {

using enum SecretForm;

// No standard names zkFMI's two hybrids, so they stand under a UUID (ITU-T X.667), by suite id:
// 2.25.81192467468806696292990879280080740867.513 and .514.
constexpr std::string_view kHybridKemOid =
    "\x69\xfa\x95\x8c\xed\xc4\xf3\x9a\xae\xc5\xa7\xf2\x99\xf7\x88\xbc\xc7\xc4\x03\x84\x01";
constexpr std::string_view kZkfmiHybridOid =
    "\x69\xfa\x95\x8c\xed\xc4\xf3\x9a\xae\xc5\xa7\xf2\x99\xf7\x88\xbc\xc7\xc4\x03\x84\x02";

// NOLINTBEGIN(modernize-raw-string-literal): these are bytes, some of which happen to be letters.
// clang-format off
constexpr auto kSchemes = std::to_array<Scheme>({
    {Suite::composite,          "\x2b\x06\x01\x05\x05\x07\x06\x30",     64,  bare,         Curve::ed25519, MlDsaSet::ml_dsa_65},
    {Suite::zkfmi_hybrid,       kZkfmiHybridOid,                        64,  bare,         Curve::ed25519, MlDsaSet::ml_dsa_65},
    {Suite::ed25519,            "\x2b\x65\x70",                         32,  octet_string, Curve::ed25519},
    {Suite::ml_dsa_44,          "\x60\x86\x48\x01\x65\x03\x04\x03\x11", 32,  seed_choice,  Curve::none,    MlDsaSet::ml_dsa_44},
    {Suite::ml_dsa_65,          "\x60\x86\x48\x01\x65\x03\x04\x03\x12", 32,  seed_choice,  Curve::none,    MlDsaSet::ml_dsa_65},
    {Suite::ml_dsa_87,          "\x60\x86\x48\x01\x65\x03\x04\x03\x13", 32,  seed_choice,  Curve::none,    MlDsaSet::ml_dsa_87},
    {Suite::slh_dsa_sha2_128s,  "\x60\x86\x48\x01\x65\x03\x04\x03\x14", 64,  bare,         Curve::none,    {}, "SLH-DSA-SHA2-128s"},
    {Suite::slh_dsa_shake_256s, "\x60\x86\x48\x01\x65\x03\x04\x03\x1e", 128, bare,         Curve::none,    {}, "SLH-DSA-SHAKE-256s"},
    {Suite::ml_kem_768,         "\x60\x86\x48\x01\x65\x03\x04\x04\x02", 64,  seed_choice,  Curve::none,    {}, nullptr, true},
    {Suite::x25519_ml_kem_768,  kHybridKemOid,                          96,  bare,         Curve::x25519,  {}, nullptr, true},
});
// clang-format on
// NOLINTEND(modernize-raw-string-literal)

}  // namespace

Scheme::Halves Scheme::split(ByteView whole, std::size_t classical_size) const {
  if (curve == Curve::none) return {.post_quantum = whole};
  if (suite == Suite::composite) {
    return {whole.last(classical_size), whole.first(whole.size() - classical_size)};
  }
  return {whole.first(classical_size), whole.subspan(classical_size)};
}

Result<const Scheme*> scheme_of(Suite suite) {
  const auto* const found = std::ranges::find(kSchemes, suite, &Scheme::suite);
  if (found != kSchemes.end()) return found;
  const Result<SuiteInfo> info = find_suite(suite);
  if (!info) return pass_on(info);
  return fail(Reason::unsupported_suite, "the suite {} is only named, and has no operations",
              info->name);
}

Result<const Scheme*> signing_scheme_of(Suite suite) {
  Result<const Scheme*> scheme = scheme_of(suite);
  if (!scheme || !(*scheme)->ml_kem) return scheme;
  return fail(Reason::unsupported_suite, "a key of the suite {} is for sealing, and cannot sign",
              name_of(suite));
}

Result<const Scheme*> scheme_named_by(const Result<suite::KeyFields>& fields) {
  if (!fields) return pass_on(fields);
  const auto* const found = std::ranges::find(kSchemes, text_of(fields->oid), &Scheme::oid);
  if (found == kSchemes.end()) {
    return fail(Reason::key_unsupported, "the key's algorithm is {}, which is no suite's",
                suite::algorithm_name(fields->oid));
  }
  if (const Result<void> plain = fields->refuse_parameters(); !plain) return pass_on(plain);
  return found;
}

std::vector<ByteView> components_of(Suite suite, ByteView key) {
  const Result<SuiteInfo> info = find_suite(suite);
  if (!info || !info->hybrid) return {key};
  const auto [classical, post_quantum] = (*scheme_of(suite))->split(key);
  return {classical, post_quantum};
}

}  // namespace twinseal::settle
