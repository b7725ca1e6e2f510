// What a participant signs to enrol a key, or to replace one.
#include <twinseal/settle/decode.hpp>
#include <twinseal/settle/key_record.hpp>

#include "authority/encoding.hpp"
#include "authority/key_record_codec.hpp"

namespace twinseal::settle {
namespace {

constexpr FormKind kEnrolmentForm = {"the enrolment", "twinseal.enrolment", kMaxKeyRecordSize};
constexpr std::string_view kEnrolmentDomain = "TWINSEAL:KEY-ENROLMENT:v1";
constexpr std::string_view kAuthorizeDomain = "ZKFMI:KEY-ROTATION:AUTHORIZE:v1";
constexpr std::string_view kAcknowledgeDomain = "ZKFMI:KEY-ROTATION:ACKNOWLEDGE:v1";

}  // namespace

Result<Bytes> Enrolment::message() const {
  for (const Result<void>& valid :
       {check_id(network, "the network"), check_id(deployment, "the deployment"),
        record.check_shape(), check_id(prover, "the prover's id")}) {
    if (!valid) return pass_on(valid);
  }
  std::string bytes;
  Writer out(bytes);
  out.literal(kEnrolmentDomain).string(network).string(deployment);
  out.string(binding_of(record)).string(prover);
  return copy_of(bytes);
}

Result<Enrolment> decode_enrolment(ByteView message) {
  Reader in(message);
  if (!in.literal(kEnrolmentDomain)) {
    return fail(Reason::invalid_encoding, "an enrolment begins with {}", kEnrolmentDomain);
  }
  Enrolment enrolment{std::string(in.string()), std::string(in.string())};
  Result<KeyRecord> record = decode_binding(in.sized());
  enrolment.prover = in.string();
  if (const Result<void> whole = check_end(in, "the enrolment"); !whole) return pass_on(whole);
  if (!record) return pass_on(record);
  enrolment.record = std::move(*record);
  if (const Result<Bytes> valid = enrolment.message(); !valid) return pass_on(valid);
  return enrolment;
}

Result<void> Enrolment::sign(const SigningKey& key, Signing signing) {
  const Result<Bytes> bytes = message();
  if (!bytes) return pass_on(bytes);
  if (prover == record.key_id) {
    if (const Result<void> holds = check_holder(record, key.public_key()); !holds) return holds;
  }
  Result<Bytes> signature = key.sign(Purpose::key_rotation, *bytes, signing);
  if (!signature) return pass_on(signature);
  proof = std::move(*signature);
  return {};
}

Result<std::string> Enrolment::json() const {
  if (const Result<Bytes> valid = message(); !valid) return pass_on(valid);
  FormWriter out(kEnrolmentForm);
  out.text("network_id", network).text("deployment_id", deployment);
  out.object("record", record, write_record_members).text("prover", prover).bytes("proof", proof);
  return within_limit(out.finish(), kEnrolmentForm);
}

Result<Enrolment> Enrolment::parse(std::string_view json) {
  Form form(json, kEnrolmentForm);
  Enrolment enrolment{form.text("network_id"), form.text("deployment_id"),
                      form.object("record", read_record_members), form.text("prover"),
                      form.bytes("proof")};
  if (const Result<void> whole = form.finish(); !whole) return pass_on(whole);
  if (const Result<Bytes> valid = enrolment.message(); !valid) return pass_on(valid);
  return enrolment;
}

Result<RotationMessages> rotation_messages(const KeyRecord& old_record,
                                           const KeyRecord& new_record) {
  for (const KeyRecord* record : {&old_record, &new_record}) {
    if (const Result<void> shaped = record->check_shape(); !shaped) return pass_on(shaped);
  }
  const auto under = [&](std::string_view domain) {
    std::string bytes;
    Writer(bytes).literal(domain).string(binding_of(old_record)).string(binding_of(new_record));
    return copy_of(bytes);
  };
  return RotationMessages{under(kAuthorizeDomain), under(kAcknowledgeDomain)};
}

Result<RotationTerms> decode_rotation(ByteView message) {
  const bool acknowledges = text_of(message).starts_with(kAcknowledgeDomain);
  Reader in(message);
  if (!in.literal(acknowledges ? kAcknowledgeDomain : kAuthorizeDomain)) {
    return fail(Reason::invalid_encoding, "a rotation begins with {} or {}", kAuthorizeDomain,
                kAcknowledgeDomain);
  }
  Result<KeyRecord> old_record = decode_binding(in.sized());
  Result<KeyRecord> new_record = decode_binding(in.sized());
  if (const Result<void> whole = check_end(in, "the rotation"); !whole) return pass_on(whole);
  if (!old_record) return pass_on(old_record);
  if (!new_record) return pass_on(new_record);
  return RotationTerms{std::move(*old_record), std::move(*new_record), acknowledges};
}

Result<KeyRecord> sign_rotation(const KeyRecord& old_record, const SigningKey& old_key,
                                KeyRecord new_record, const SigningKey& new_key, Signing signing) {
  for (const Result<void>& holds : {check_holder(old_record, old_key.public_key()),
                                    check_holder(new_record, new_key.public_key())}) {
    if (!holds) return pass_on(holds);
  }
  const Result<RotationMessages> messages = rotation_messages(old_record, new_record);
  if (!messages) return pass_on(messages);
  Result<Bytes> old_to_new = old_key.sign(Purpose::key_rotation, messages->authorize, signing);
  if (!old_to_new) return pass_on(old_to_new);
  Result<Bytes> new_to_old = new_key.sign(Purpose::key_rotation, messages->acknowledge, signing);
  if (!new_to_old) return pass_on(new_to_old);
  new_record.rotation_proof = {old_record.key_id, old_record.key_version, std::move(*old_to_new),
                               std::move(*new_to_old)};
  return new_record;
}

}  // namespace twinseal::settle
