#include "commands/authority/describe.hpp"

#include <fmt/core.h>

#include <twinseal/json.hpp>
#include <twinseal/settle/signature.hpp>
#include <twinseal/text.hpp>

#include "commands/authority/typed.hpp"
#include "console.hpp"
#include "output.hpp"
#include "verdicts.hpp"

namespace twinseal::cli {
namespace {

using settle::time_text;

Description::Element member_element(const settle::Member& member) {
  const settle::KeyRecord& key = member.key;
  return {
      fmt::format("{} {} ({})", member.node, printable(key.participant_id), printable(key.key_id)),
      fmt::format(R"({{"node":{},"participant":{},"key_id":{}}})", member.node,
                  json_text(key.participant_id), json_text(key.key_id))};
}

// Whoever writes a policy chooses its names, so only a fingerprint says whose key is in it.
Description::Element member_with_fingerprint(const settle::Member& member) {
  Description::Element element = member_element(member);
  const std::string fingerprint =
      must(settle::SuiteKey::from_bytes(member.key.suite, member.key.public_key)).fingerprint();
  if (fingerprint != member.key.key_id) element.text += ' ' + fingerprint;
  element.json.insert(element.json.size() - 1, R"(,"fingerprint":)" + json_text(fingerprint));
  return element;
}

Description describe_bytes(const std::string& name, ByteView bytes) {
  return json_string(text_of(bytes)) ? Description().add_text(name, text_of(bytes))
                                     : Description().add_text(name + "_hex", to_hex(bytes));
}

Description unverified(std::string_view type) {
  return Description().add_text("type", type).add_flag("verified", false);
}

Description describe_approval_file(const settle::Approval& approval) {
  std::string nodes;
  for (const settle::MemberSignature& entry : approval.signatures) {
    nodes += fmt::format("{}{}", nodes.empty() ? "" : ",", entry.node);
  }
  const bool zkfmi = approval.kind == settle::QuorumKind::zkfmi;
  return unverified(zkfmi ? "zkfmi_approval" : "quorum_certificate")
      .add_number("epoch", approval.epoch)
      .add_text("committee", to_hex(approval.committee))
      .add_json("nodes", '[' + nodes + ']');
}

Description describe_registry_file(const std::string& path) {
  if (path == kStandardStream) throw Failure("a registry must be named as a file");
  RegistryFile registry(path);
  Description facts;
  facts.add_text("type", "key_registry").add_text("network", registry->network());
  facts.add_all(describe_deployment(registry->deployment()));
  if (const auto key = must(registry->administrator())) facts.add_text("admin", key->fingerprint());
  return facts.add_number("keys", must(registry->list()).size());
}

std::optional<Description> describe_authority_json(const WholeFile& file) {
  const std::string_view text = trimmed(file.contents);
  const bool lines = looks_like_json_lines(text);
  if (const auto found =
          settle::Instruction::parse(lines ? text.substr(0, text.find('\n')) : text)) {
    return unverified(lines ? "instruction_lines" : "instruction")
        .add_text("key_id", found->signer.id)
        .add_number("key_version", found->signer.version)
        .add_all(describe_input(found->input))
        .add_all(describe_body(found->body));
  }
  if (const auto found = settle::Enrolment::parse(text)) {
    return unverified("enrolment").add_all(describe_enrolment(*found));
  }
  if (const auto found = settle::KeyRecord::parse(text)) {
    return unverified("key_record").add_all(describe_record(*found));
  }
  if (const auto found = settle::Committee::parse(text)) {
    return Description().add_text("type", "quorum_policy").add_all(describe_policy(*found));
  }
  if (const auto found = settle::Deployment::parse(text)) {
    return Description().add_text("type", "deployment_policy").add_all(describe_deployment(*found));
  }
  // It may be longer than `inspect` reads.
  if (text.starts_with(R"({"version":1,"records":[)")) {
    return unverified("registry_snapshot").add_text("note", "judged by its beginning alone");
  }
  return std::nullopt;
}

}  // namespace

Description describe_suite_key(const settle::SuiteKey& key) {
  return Description()
      .add_text("fingerprint", key.fingerprint())
      .add_text("kind", kind_of(key.suite()));
}

Description describe_input(const settle::SigningInput& input) {
  std::vector<Description::Element> ids;
  ids.reserve(input.object_ids.size());
  for (const std::string& id : input.object_ids) ids.push_back({printable(id), json_text(id)});
  return Description()
      .add_text("protocol", input.protocol)
      .add_text("network", input.scope.network)
      .add_text("deployment", input.scope.deployment)
      .add_text("contract", input.scope.contract)
      .add_text("tx_kind", name_of(input.kind))
      .add_list("object_ids", ids)
      .add_number("sequence", input.sequence)
      .add_text("expires_at", time_text(input.expires_at))
      .add_text("suite", name_of(input.suite))
      .add_text("body_hash", to_hex(input.body_hash));
}

Description describe_body(const std::optional<Bytes>& body) {
  return body ? describe_bytes("body", *body) : Description();
}

Description describe_record(const settle::KeyRecord& record) {
  Description facts;
  facts.add_text("key_id", record.key_id).add_number("key_version", record.key_version);
  facts.add_text("participant", record.participant_id).add_text("purpose", name_of(record.purpose));
  facts.add_text("suite", name_of(record.suite));
  if (const auto key = settle::SuiteKey::from_bytes(record.suite, record.public_key)) {
    facts.add_text("fingerprint", key->fingerprint());
  }
  facts.add_text("not_before", time_text(record.not_before));
  facts.add_text("not_after", time_text(record.not_after));
  if (record.revoked_at) facts.add_text("revoked_at", time_text(*record.revoked_at));
  if (record.rotation_proof) facts.add_text("replaces", record.rotation_proof->old_key_id);
  if (record.dekyx_binding) facts.add_text("binding", *record.dekyx_binding);
  return facts;
}

Description describe_enrolment(const settle::Enrolment& enrolment) {
  return Description()
      .add_text("network", enrolment.network)
      .add_text("deployment", enrolment.deployment)
      .add_all(describe_record(enrolment.record))
      .add_text("prover", enrolment.prover);
}

Description describe_committee(const settle::Committee& committee) {
  const settle::QuorumPolicy& policy = committee.policy();
  Description facts;
  facts.add_text("committee", to_hex(committee.hash()));
  facts.add_all(describe_bytes("context", policy.context)).add_number("epoch", policy.epoch);
  facts.add_text("purpose", name_of(policy.purpose))
      .add_text("signs_with", name_of(committee.suite()));
  if (policy.kind == settle::QuorumKind::zkfmi) {
    facts.add_text("classical", to_hex(policy.classical_binding));
  }
  return facts.add_number("threshold", policy.threshold).add_number("of", policy.members.size());
}

Description describe_policy(const settle::Committee& committee) {
  std::vector<Description::Element> members;
  for (const settle::Member& member : committee.policy().members) {
    members.push_back(member_with_fingerprint(member));
  }
  return describe_committee(committee).add_list("members", members);
}

Description describe_message(const InstructionMessage& message) {
  Description facts = describe_input(message.input);
  if (message.had_signature) facts.add_text("signature", "NOT CHECKED");
  return facts;
}

Description describe_signers(const settle::Committee& committee, const settle::Approval& approval) {
  std::vector<Description::Element> signers;
  signers.reserve(approval.signatures.size());
  for (const settle::MemberSignature& entry : approval.signatures) {
    signers.push_back(member_element(*must(committee.member(entry.node))));
  }
  return Description().add_list("signers", signers);
}

Description describe_deployment(const settle::Deployment& deployment) {
  return Description()
      .add_text("deployment", deployment.id())
      .add_text("mode", name_of(deployment.mode()));
}

void print_signing_note(settle::Purpose purpose, settle::Suite suite) {
  print_note(fmt::format("sign it with {}, under the context whose hex is {}", name_of(suite),
                         to_hex(settle::signature_context(purpose, suite))));
}

std::optional<Description> describe_authority_file(std::string_view contents,
                                                   const std::string& path) {
  if (settle::looks_like_store(bytes_of(contents))) return describe_registry_file(path);
  // Anything else may be a secret key, which is not to be copied.
  if (!trimmed(contents).starts_with('{') && !contents.starts_with("ZK") &&
      !contents.starts_with("TWSL")) {
    return std::nullopt;
  }
  const WholeFile file{.contents = std::string(contents)};
  if (const auto approval = parse_approval(file)) return describe_approval_file(*approval);
  if (file.is_json()) {
    if (auto facts = describe_authority_json(file)) return facts;
  }
  const auto message = parse_instruction_message(file);
  if (!message) return std::nullopt;
  return Description().add_text("type", "signing_input").add_all(describe_input(message->input));
}

std::string verdict_text(std::string_view place, const Result<Description>& verdict) {
  return verdict ? fmt::format("{}: accepted\n{}", place, verdict->text())
                 : rejection_text(place, Rejection{verdict.error()}) + '\n';
}

std::string verdict_members(const Result<Description>& verdict) {
  return verdict ? Description().add_text("verdict", "accepted").add_all(*verdict).members()
                 : rejection_members(Rejection{verdict.error()});
}

ExitStatus finish_with_verdict(std::string_view place, const Result<Description>& verdict,
                               bool json, const std::vector<std::string>& sources) {
  if (!verdict && is_trouble(verdict.error().reason)) throw Failure(verdict.error().message);
  Output(kStandardStream, sources)
      .finish(json ? '{' + verdict_members(verdict) + "}\n" : verdict_text(place, verdict));
  return verdict ? ExitStatus::success : ExitStatus::refused;
}

}  // namespace twinseal::cli
