// Reading back what `obtain_consent` asks an administrator to sign.
#include <algorithm>

#include <twinseal/digest.hpp>
#include <twinseal/settle/decode.hpp>

#include "authority/deployment.hpp"
#include "authority/encoding.hpp"
#include "authority/key_record_codec.hpp"
#include "authority/quorum_kind.hpp"
#include "authority/registry_rules.hpp"
#include "json/string.hpp"

namespace twinseal::settle {
namespace {

Result<void> add_bound_record(ChangeTerms& terms, ByteView binding) {
  Result<KeyRecord> record = decode_binding(binding);
  if (!record) return pass_on(record);
  terms.records.push_back(std::move(*record));
  return {};
}

Result<void> read_new_administrator(ChangeTerms& terms, ByteView details) {
  Result<SuiteKey> key = SuiteKey::parse(details);
  if (!key || !std::ranges::equal(key->encode(KeyEncoding::der), details)) {
    return fail(Reason::invalid_encoding, "the new administrator is no public key in DER");
  }
  terms.administrator = std::move(*key);
  return {};
}

Result<void> read_subject_hash(ChangeTerms& terms, ByteView details) {
  const auto is_of = [&](QuorumKind kind) { return details.size() == traits_of(kind).hash_size; };
  const bool fits = terms.operation == "import"
                        ? details.size() == sizeof(Sha512Digest)
                        : is_of(QuorumKind::certificate) || is_of(QuorumKind::classical) ||
                              is_of(QuorumKind::zkfmi);
  if (!fits) {
    return fail(Reason::invalid_encoding, "no {} has a hash of {} bytes", terms.operation,
                details.size());
  }
  terms.hash = copy_of(details);
  return {};
}

Result<void> read_change_details(ChangeTerms& terms, ByteView details) {
  if (terms.operation == "enrol") return add_bound_record(terms, details);
  if (terms.operation == "hand-over") return read_new_administrator(terms, details);
  if (terms.operation == "import" || terms.operation == "archive") {
    return read_subject_hash(terms, details);
  }
  Reader in(details);
  if (terms.operation == "rotate") {
    for (const ByteView binding : {in.sized(), in.sized()}) {
      if (const Result<void> added = add_bound_record(terms, binding); !added) return added;
    }
  } else if (terms.operation == "revoke") {
    terms.key_id = in.string();
    terms.at = in.number<std::uint64_t>();
    if (const Result<void> valid = check_id(terms.key_id, "a key's id"); !valid) return valid;
  } else {
    return fail(Reason::invalid_encoding, "a registry has no operation {}",
                json::excerpt(terms.operation));
  }
  return check_end(in, "the change");
}

}  // namespace

Result<ChangeTerms> decode_change(ByteView message) {
  Reader in(message);
  if (!in.literal(kChangeDomain)) {
    return fail(Reason::invalid_encoding, "a change to a registry begins with {}", kChangeDomain);
  }
  const std::string_view network = in.string();
  Reader policy(in.sized());
  const auto earlier_changes = in.number<std::uint64_t>();
  const std::string_view operation = in.string();
  const ByteView details = in.sized();
  if (const Result<void> whole = check_end(in, "the change"); !whole) return pass_on(whole);

  Result<Deployment> deployment = read_deployment(policy);
  if (!deployment) return pass_on(deployment);
  ChangeTerms terms{std::string(network), std::move(*deployment), earlier_changes,
                    std::string(operation)};
  for (const Result<void>& valid :
       {check_end(policy, "the deployment policy"), check_id(network, "the network"),
        read_change_details(terms, details)}) {
    if (!valid) return pass_on(valid);
  }
  return terms;
}

}  // namespace twinseal::settle
