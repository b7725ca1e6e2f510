// All that the two kinds of quorum differ in, but for their layouts.
#pragma once

#include <cstddef>
#include <string_view>

#include <twinseal/settle/quorum.hpp>

#include "authority/form.hpp"
#include "json/object.hpp"

namespace twinseal::settle {

struct QuorumTraits {
  std::string_view magic;
  Suite suite;
  std::size_t signature_size;
  std::size_t max_members;
  std::size_t hash_size;
  FormKind policy_form;
  FormKind approval_form;
};

[[nodiscard]] inline const QuorumTraits& traits_of(QuorumKind kind) {
  static constexpr QuorumTraits kCertificate = {
      .magic = "TWSLQCRT",
      .suite = Suite::composite,
      .signature_size = kHybridSignatureSize,
      .max_members = 256,
      .hash_size = 48,
      .policy_form = {"the policy", "twinseal.quorum-policy", kMaxQuorumFormSize},
      .approval_form = {"the certificate", "twinseal.quorum-certificate", kMaxQuorumFormSize}};
  static constexpr QuorumTraits kZkfmi = {
      .magic = "ZKPQQRM1",
      .suite = Suite::ml_dsa_65,
      .signature_size = kMlDsa65SignatureSize,
      .max_members = 64,
      .hash_size = sizeof(Sha256Digest),
      .policy_form = {"the policy", "", kMaxQuorumFormSize},
      .approval_form = {"the approval", "", kMaxQuorumFormSize}};
  static constexpr QuorumTraits kClassical = {
      .magic = "TWSLQCLS",
      .suite = Suite::ed25519,
      .signature_size = kEd25519SignatureSize,
      .max_members = 256,
      .hash_size = 48,
      .policy_form = {"the policy", "twinseal.classical-quorum-policy", kMaxQuorumFormSize},
      .approval_form = {"the certificate", "twinseal.classical-quorum-certificate",
                        kMaxQuorumFormSize}};
  if (kind == QuorumKind::classical) return kClassical;
  return kind == QuorumKind::zkfmi ? kZkfmi : kCertificate;
}

// Our forms state their kind, and zkFMI's do not. What is no JSON is refused as either.
[[nodiscard]] inline QuorumKind quorum_kind_of(std::string_view json) {
  const auto object = json::Object::parse(json, kMaxQuorumFormSize, Reason::invalid_encoding,
                                          json::Numbers::as_written);
  if (!object || object->find("kind") == nullptr) return QuorumKind::zkfmi;
  return object->value_of("kind").starts_with(R"("twinseal.classical-)") ? QuorumKind::classical
                                                                         : QuorumKind::certificate;
}

}  // namespace twinseal::settle
