#include "commands/threshold/proposed_registry.hpp"

#include <algorithm>
#include <array>

#include <twinseal/settle/decode.hpp>
#include <twinseal/settle/signature.hpp>

#include "commands/authority/describe.hpp"
#include "commands/threshold/describe.hpp"

namespace twinseal::cli {
namespace {

// A key without a fingerprint could not be shown.
Result<settle::SuiteKey> key_in(const settle::KeyRecord& record) {
  return settle::SuiteKey::from_bytes(record.suite, record.public_key);
}

// One new key, or an old one and its successor.
Result<Description> describe_keys(std::span<const settle::KeyRecord> records) {
  std::vector<Description::Element> elements;
  for (const settle::KeyRecord& record : records) {
    if (const auto key = key_in(record); !key) return std::unexpected(key.error());
    elements.push_back(element_of(Description()
                                      .add_text("role", &record == &records.back() ? "new" : "old")
                                      .add_all(describe_record(record))));
  }
  return Description().add_list("keys", elements);
}

Description with_effect(std::string_view family, std::string_view effect) {
  return Description().add_text("family", family).add_text("effect", effect);
}

Proposed::Attach raw_only(std::string_view command) {
  return [command](const PublicKey& /*key*/, ByteView /*signature*/) -> Result<std::string> {
    return unfit(Reason::invalid_argument, "this signature is for " + std::string(command));
  };
}

std::string_view effect_of(const settle::Enrolment& request) {
  if (request.prover != request.record.key_id) {
    return "the signer vouches that ANOTHER key, for sealing, is this participant's";
  }
  return request.record.purpose == settle::Purpose::governance
             ? "the signer's key may be enrolled as this, or made the registry's administrator"
             : "the signer's key may be enrolled as this";
}

Result<Proposed> proposed_enrolment(ByteView message, ByteView /*annex*/) {
  const Result<settle::Enrolment> request = settle::decode_enrolment(message);
  if (!request) return std::unexpected(request.error());
  const Result<settle::SuiteKey> enrolled = key_in(request->record);
  if (!enrolled) return std::unexpected(enrolled.error());
  const bool vouching = request->prover != request->record.key_id;
  if (vouching && must(settle::find_suite(enrolled->suite())).signs()) {
    return unfit(Reason::invalid_proof, "a key that signs must prove its own possession");
  }
  return Proposed{
      .description =
          with_effect("enrolment", effect_of(*request)).add_all(describe_enrolment(*request)),
      .signer = vouching ? std::nullopt : std::optional(*enrolled),
      .attach = [request = *request](const PublicKey& key, ByteView signature) {
        const Result<void> holds =
            settle::verify_signature(settle::SuiteKey::from(key), settle::Purpose::key_rotation,
                                     must(request.message()), signature);
        settle::Enrolment whole = request;
        whole.proof.assign(signature.begin(), signature.end());
        return holds ? whole.json() : std::unexpected(holds.error());
      }};
}

Result<Proposed> proposed_rotation(ByteView message, ByteView /*annex*/) {
  const Result<settle::RotationTerms> terms = settle::decode_rotation(message);
  if (!terms) return std::unexpected(terms.error());
  const Result<Description> keys = describe_keys(std::array{terms->old_record, terms->new_record});
  if (!keys) return std::unexpected(keys.error());
  if (terms->acknowledges) {
    return Proposed{
        .description =
            with_effect("rotation", "the signer's key, the new one, takes the old one's place")
                .add_all(*keys),
        .signer = must(key_in(terms->new_record)),
        .attach = raw_only(R"("twinseal registry successor --sig")")};
  }
  return Proposed{
      .description = with_effect("rotation",
                                 "the signer's key, the old one, ENDS: the new one takes its place")
                         .add_all(*keys),
      .signer = must(key_in(terms->old_record)),
      .attach = raw_only(R"("twinseal registry successor --old-sig")")};
}

Result<Description> describe_operation(const settle::ChangeTerms& terms, ByteView annex) {
  if (terms.operation == "archive") {
    const auto committee = settle::Committee::parse(text_of(annex));
    if (committee && std::ranges::equal(committee->hash(), terms.hash)) {
      return describe_policy(*committee);
    }
    return unfit(Reason::content_mismatch,
                 "the policy that it would archive does not come with it (--policy)");
  }
  if (!annex.empty()) return unfit(Reason::malformed, "this change takes no policy, and no annex");
  if (terms.operation == "enrol" || terms.operation == "rotate")
    return describe_keys(terms.records);
  if (terms.operation == "revoke") {
    return Description()
        .add_text("key_id", terms.key_id)
        .add_text("revoked_at", settle::time_text(terms.at))
        .add_text("warning", "every key that descends from it ends too, for good");
  }
  if (terms.administrator) {
    return Description()
        .add_text("admin", terms.administrator->fingerprint())
        .add_text("suite", name_of(terms.administrator->suite()))
        .add_text("warning", "that key REPLACES the signer's as the administrator");
  }
  return unfit(Reason::malformed,
               "a group signs no " + terms.operation + ", since its bytes do not say what it does");
}

Result<Proposed> proposed_change(ByteView message, ByteView annex) {
  const Result<settle::ChangeTerms> terms = settle::decode_change(message);
  if (!terms) return std::unexpected(terms.error());
  const Result<Description> details = describe_operation(*terms, annex);
  if (!details) return std::unexpected(details.error());
  return Proposed{
      .description = with_effect("registry_change", "the signer consents, as the administrator")
                         .add_text("network", terms->network)
                         .add_all(describe_deployment(terms->deployment))
                         .add_number("earlier_changes", terms->earlier_changes)
                         .add_text("operation", terms->operation)
                         .add_all(*details),
      .attach = raw_only("the --sig of the registry command that prepared it")};
}

struct RegistryFamily {
  std::string_view opening;
  settle::Purpose purpose;
  bool may_have_annex;
  Result<Proposed> (*read)(ByteView message, ByteView annex);
};

constexpr std::array kRegistryFamilies = {
    RegistryFamily{"TWINSEAL:KEY-ENROLMENT:", settle::Purpose::key_rotation, false,
                   proposed_enrolment},
    RegistryFamily{"ZKFMI:KEY-ROTATION:", settle::Purpose::key_rotation, false, proposed_rotation},
    RegistryFamily{"TWINSEAL:REGISTRY-CHANGE:", settle::Purpose::governance, true, proposed_change},
};

const RegistryFamily* registry_family_of(ByteView message) {
  const auto* const found = std::ranges::find_if(
      kRegistryFamilies,
      [&](const RegistryFamily& family) { return text_of(message).starts_with(family.opening); });
  return found == kRegistryFamilies.end() ? nullptr : found;
}

}  // namespace

std::optional<settle::Purpose> registry_purpose_of(ByteView message) {
  const RegistryFamily* const family = registry_family_of(message);
  return family == nullptr ? std::nullopt : std::optional(family->purpose);
}

Result<Proposed> read_registry_message(ByteView message, ByteView annex) {
  const RegistryFamily* const family = registry_family_of(message);
  if (family == nullptr) return unfit(Reason::malformed, "this is no message for a registry");
  if (!family->may_have_annex && !annex.empty()) {
    return unfit(Reason::malformed, "a key's request or rotation takes no policy, and no annex");
  }
  return family->read(message, annex);
}

}  // namespace twinseal::cli
