// zkFMI's vectors for signing. Those for sealing are in tests/seal.
#include <simdjson.h>

#include "authority/ed25519_message.hpp"
#include "authority/fixture.hpp"

namespace twinseal::settle {
namespace {

using simdjson::dom::element;

std::string text_at(element object, const char* name) {
  return std::string(std::string_view(object[name]));
}
Bytes bytes_at(element object, const char* name) { return test::unhex(text_at(object, name)); }
std::uint64_t u64_at(element object, const char* name) {
  return std::stoull(text_at(object, name));
}
Suite suite_at(element object) { return must(find_suite(text_at(object, "suite"))).suite; }

template <class T>
T small_at(element object, const char* name) {
  return static_cast<T>(std::uint64_t(object[name]));
}

Sha256Digest digest_at(element object, const char* name) {
  return Reader(bytes_at(object, name)).array<32>();
}

void expect_bytes(element object, const char* name, ByteView actual) {
  EXPECT_EQ(to_hex(actual), text_at(object, name)) << name;
}

SigningKey signer_at(element object) {
  return key_from(suite_at(object), bytes_at(object, "private_key"));
}

KeyRecord record_at(element object) {
  KeyRecord record{.participant_id = text_at(object, "participant_id"),
                   .key_id = text_at(object, "key_id"),
                   .suite = suite_at(object),
                   .key_version = small_at<std::uint32_t>(object, "key_version"),
                   .purpose = must(find_purpose(text_at(object, "purpose"))),
                   .public_key = copy_of(signer_at(object).public_key().bytes()),
                   .not_before = u64_at(object, "not_before"),
                   .not_after = u64_at(object, "not_after")};
  if (object["dekyx_binding"].is_string()) record.dekyx_binding = text_at(object, "dekyx_binding");
  return record;
}

void check_canonical(element in, element expected) {
  SigningInput input{.protocol = text_at(in, "protocol"),
                     .scope = {text_at(in, "network_id"), text_at(in, "deployment_id"),
                               text_at(in, "contract_id")},
                     .kind = must(find_purpose(text_at(in, "tx_kind"))),
                     .sequence = u64_at(in, "sequence_or_nonce"),
                     .expires_at = u64_at(in, "expires_at"),
                     .suite = suite_at(in),
                     .body_hash = digest_at(in, "body_hash")};
  for (const element id : in["object_ids"]) input.object_ids.emplace_back(std::string_view(id));
  expect_bytes(expected, "preimage", must(input.encode()));
  EXPECT_EQ(must(SigningInput::decode(bytes_at(expected, "preimage"))), input);
  EXPECT_EQ(must(SigningInput::parse(must(input.json()))), input);
}

void check_bare_ed25519(element in, element expected) {
  const SuiteSecret secret =
      must(SuiteSecret::from_bytes(Suite::ed25519, bytes_at(in, "private_key")));
  const SecretKey core = must(SecretKey::parse(secret.encode().expose()));
  expect_bytes(expected, "public_key", core.public_key().ed25519());
  expect_bytes(expected, "signature", must(core.sign(bytes_at(in, "message"))));
}

// The vectors' ML-DSA signatures are hedged, so only the Ed25519 half can be made again.
void check_signature(element in, element expected) {
  const Suite suite = suite_at(in);
  const Purpose purpose = must(find_purpose(text_at(in, "purpose")));
  const std::string second = suite == Suite::ed25519 ? "" : text_at(in, "ml_private_key");
  const SigningKey signer = key_from(suite, test::unhex(text_at(in, "ed_private_key") + second));
  const Bytes message = bytes_at(in, "message");
  const Bytes signature = bytes_at(expected, "signature");
  const SignatureContext context = signature_context(purpose, suite);

  expect_bytes(expected, "ctx", context);
  expect_bytes(expected, "ed_message", bytes_of(ed25519_message(context, message)));
  expect_bytes(expected, "public_key", signer.public_key().bytes());
  EXPECT_TRUE(verify_signature(signer.public_key(), purpose, message, signature));
  EXPECT_EQ(to_hex(must(signer.sign(purpose, message))).substr(0, 128),
            to_hex(signature).substr(0, 128));
}

void check_rotation(element in, element expected) {
  const KeyRecord old = record_at(in["old"]);
  expect_bytes(in["old"], "public_key", old.public_key);
  const KeyRecord next =
      must(sign_rotation(old, signer_at(in["old"]), record_at(in["new"]), signer_at(in["new"])));
  const RotationMessages messages = must(rotation_messages(old, next));
  expect_bytes(expected, "authorize", messages.authorize);
  expect_bytes(expected, "acknowledge", messages.acknowledge);
  expect_bytes(expected, "old_to_new", next.rotation_proof.value().old_to_new);
  expect_bytes(expected, "new_to_old", next.rotation_proof.value().new_to_old);
}

void check_quorum(element in, element expected) {
  const element given = in["policy"];
  QuorumPolicy policy{.kind = QuorumKind::zkfmi,
                      .epoch = u64_at(given, "epoch"),
                      .purpose = must(find_purpose(text_at(given, "purpose"))),
                      .context = bytes_at(given, "context"),
                      .classical_binding = digest_at(given, "classical_binding"),
                      .threshold = small_at<std::uint16_t>(given, "threshold")};
  for (const element member : given["members"]) {
    policy.members.push_back({small_at<std::uint16_t>(member, "node"), record_at(member)});
  }
  const Committee committee = must(Committee::create(policy));
  expect_bytes(expected, "committee", committee.hash());

  const Bytes message = bytes_at(in, "message");
  const Approval approval = must(Approval::decode(bytes_at(expected, "approval")));
  ASSERT_EQ(approval.signatures.size(), simdjson::dom::array(in["signers"]).size());
  for (std::size_t i = 0; i < approval.signatures.size(); ++i) {
    const std::uint16_t node = approval.signatures[i].node;
    EXPECT_EQ(node, std::uint64_t(in["signers"].at(i)));
    EXPECT_EQ(to_hex(must(committee.prepare_share(node, message))),
              std::string_view(expected["to_sign"].at(i)));
  }
  EXPECT_TRUE(committee.verify(approval, message, u64_at(in, "now")));
  expect_bytes(expected, "approval", must(approval.encode()));
}

void check_mode(element in, element expected) {
  const Deployment deployment =
      must(Deployment::create(text_at(in, "deployment_id"), must(find_mode(text_at(in, "mode")))));
  expect_bytes(expected, "policy", deployment.encode());

  Bytes secret = bytes_at(in, "ed_private_key");
  secret.resize(must(scheme_of(deployment.signing_suite()))->secret_size, 13);
  const SigningKey signer = key_from(deployment.signing_suite(), secret);
  const Purpose purpose = must(find_purpose(text_at(in, "purpose")));
  const Bytes signature = must(deployment.sign(signer, purpose, bytes_at(in, "message")));
  expect_bytes(expected, "ed_signature", ByteView(signature).first(64));
  EXPECT_TRUE(verify_signature(signer.public_key(), purpose, bytes_at(expected, "signed_message"),
                               signature));
}

TEST(ZkfmiVectors, EveryOneForSigning) {
  TWINSEAL_NEEDS_VECTORS();
  const std::map<std::string, void (*)(element, element)> checks = {
      {"canonical", check_canonical}, {"ed25519_raw", check_bare_ed25519},
      {"signature", check_signature}, {"rotation", check_rotation},
      {"quorum", check_quorum},       {"mode", check_mode}};
  simdjson::dom::parser parser;
  const element file = parser.parse(test::read_vector_file("zkfmi/golden.json"));
  std::size_t checked = 0;
  std::size_t others = 0;
  for (const char* origin : {"upstream", "derived"}) {
    for (const element vector : file[origin]) {
      SCOPED_TRACE(text_at(vector, "name"));
      const auto check = checks.find(text_at(vector, "kind"));
      if (check != checks.end()) check->second(vector["input"], vector["expected"]);
      ++(check != checks.end() ? checked : others);
    }
  }
  EXPECT_EQ(checked, 10U);
  EXPECT_EQ(others, 5U);
}

}  // namespace
}  // namespace twinseal::settle
