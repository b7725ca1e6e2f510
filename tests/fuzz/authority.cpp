// Suites' key files, instructions, key records, snapshots, policies and approvals.
#include <twinseal/settle/decode.hpp>
#include <twinseal/settle/registry.hpp>

#include "authority/key_record_codec.hpp"
#include "fuzz/fuzz.hpp"

namespace twinseal::fuzz {
namespace {

using namespace settle;  // NOLINT(google-build-using-namespace)

constexpr Seconds kAfterTheSamples = 4'000'000'000;

// What `input` is as a `T`, having checked that its JSON form reads back.
template <class T>
Result<T> read_back(std::string_view input) {
  Result<T> value = T::parse(input);
  if (value) {
    const Result<std::string> json = value->json();
    require(json && T::parse(*json) == *value, "the JSON form reads back");
  }
  return value;
}

template <class T>
Result<T> decode_back(std::string_view input) {
  Result<T> value = T::decode(bytes_of(input));
  require(!value || text_of(value->encode().value()) == input, "the bytes have one spelling");
  return value;
}

// What a sample's committee accepts must have been signed by it.
void check_sample_approval(const Approval& approval) {
  const bool zkfmi = approval.kind == QuorumKind::zkfmi;
  static const std::string message = sample("authority/message.bin");
  static const Committee ours = Committee::parse(sample("authority/policy.json")).value();
  static const Committee theirs = Committee::parse(sample("authority/zkfmi-policy.json")).value();
  if (!(zkfmi ? theirs : ours).verify_archived(approval, bytes_of(message))) return;
  require(text_of(approval.encode().value()) ==
              sample(zkfmi ? "authority/zkfmi-approval.bin" : "authority/certificate.bin"),
          "no altered approval is accepted");
}

// A signer is shown what these decode to, so it must be all that the bytes say.
void check_key_messages(std::string_view input) {
  if (const auto enrolment = decode_enrolment(bytes_of(input))) {
    require(text_of(enrolment->message().value()) == input, "an enrolment has one spelling");
  }
  if (const auto terms = decode_rotation(bytes_of(input))) {
    const RotationMessages both = rotation_messages(terms->old_record, terms->new_record).value();
    require(text_of(terms->acknowledges ? both.acknowledge : both.authorize) == input,
            "a rotation has one spelling");
  }
  if (const auto terms = decode_change(bytes_of(input))) {
    for (const KeyRecord& record : terms->records) {
      require(input.contains(binding_of(record)), "a change's records are in its bytes");
    }
  }
}

}  // namespace

void suite_keys(std::string_view input) {
  if (const auto key = SuiteKey::parse(bytes_of(input))) {
    require(SuiteKey::parse(key->encode()) == *key, "a public key reads back");
  }
  if (const auto secret = SuiteSecret::parse(bytes_of(input))) {
    const SuiteSecret again = SuiteSecret::parse(secret->encode().expose()).value();
    require(
        again.suite() == secret->suite() && text_of(again.expose()) == text_of(secret->expose()),
        "a secret key reads back");
  }
}

void instructions(std::string_view input) {
  static_cast<void>(read_back<Deployment>(input));
  static_cast<void>(read_back<SigningInput>(input));
  static_cast<void>(decode_back<SigningInput>(input));
  const Result<Instruction> instruction = read_back<Instruction>(input);
  if (!instruction) return;

  static const Instruction genuine =
      Instruction::parse(sample("authority/instruction.json")).value();
  static const KeyRecord record = KeyRecord::parse(sample("authority/successor.json")).value();
  static const SuiteKey signer = SuiteKey::from_bytes(record.suite, record.public_key).value();
  const SigningInput& fields = instruction->input;
  if (!verify_instruction(*instruction, signer, {fields.scope, fields.kind, 1})) return;
  require(fields == genuine.input && (!instruction->body || instruction->body == genuine.body),
          "no altered instruction is accepted");
}

void key_records(std::string_view input) {
  check_key_messages(input);
  if (const auto stored = decode_record(input)) {
    require(decode_record(encode_record(*stored)) == *stored, "a stored record reads back");
  }
  const std::unique_ptr<Store> store = memory_store().value();
  KeyRegistry registry =
      KeyRegistry::create(*store, "net", Deployment::create("venue", Mode::off).value(), {})
          .value();
  static const Enrolment genuine = Enrolment::parse(sample("authority/enrolment.json")).value();

  if (const auto enrolment = read_back<Enrolment>(input)) {
    require(
        !registry.enrol(*enrolment, kAfterTheSamples, {}) || enrolment->record == genuine.record,
        "no altered record is enrolled");
  } else if (const auto record = read_back<KeyRecord>(input)) {
    require(decode_record(encode_record(*record)) == *record, "a record can be stored");
    registry.enrol(genuine, kAfterTheSamples, {}).value();
    require(!registry.rotate(*record, kAfterTheSamples, {}) ||
                KeyRecord::parse(sample("authority/successor.json")) == *record,
            "no altered successor is taken");
  } else if (registry.import_snapshot(input, kAfterTheSamples, {})) {
    require(registry.import_snapshot(registry.export_snapshot().value(), kAfterTheSamples, {}) ==
                std::vector<std::string>(),
            "a registry's own snapshot changes nothing");
  } else {
    require(registry.list().value().empty(), "a refused snapshot leaves nothing");
  }
}

void quorums(std::string_view input) {
  static_cast<void>(read_back<Committee>(input));
  static const Committee committee = Committee::parse(sample("authority/policy.json")).value();
  const std::uint16_t node = committee.policy().members.front().node;
  if (const auto message = decode_share(committee, node, bytes_of(input))) {
    require(text_of(committee.prepare_share(node, *message).value()) == input,
            "a share has one spelling");
  }
  for (const auto& approval : {read_back<Approval>(input), decode_back<Approval>(input)}) {
    if (approval) check_sample_approval(*approval);
  }
}

}  // namespace twinseal::fuzz
