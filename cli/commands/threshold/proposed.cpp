#include "commands/threshold/proposed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include <twinseal/settle/decode.hpp>
#include <twinseal/settle/signature.hpp>

#include "commands/authority/describe.hpp"
#include "commands/authority/typed.hpp"
#include "commands/ledger/describe.hpp"
#include "commands/threshold/describe.hpp"
#include "commands/threshold/proposed_registry.hpp"
#include "prepared.hpp"

namespace twinseal::cli {
namespace {

settle::SignatureContext context_of(settle::Purpose purpose) {
  return settle::signature_context(purpose, settle::Suite::composite);
}

bool is_under(const threshold::Proposal& proposal, settle::Purpose purpose) {
  return std::ranges::equal(proposal.context, context_of(purpose));
}

std::unexpected<Error> not_under(settle::Purpose purpose) {
  return unfit(Reason::invalid_purpose,
               fmt::format("the context is not the composite's, for {}", name_of(purpose)));
}

Result<Proposed> proposed_message(const threshold::Proposal& proposal, std::size_t max_size) {
  Result<Prepared> prepared = parse_prepared(text_of(proposal.message), max_size);
  if (!prepared) return std::unexpected(prepared.error());
  if (prepared->message != text_of(proposal.message) || !proposal.context.empty() ||
      !proposal.annex.empty()) {
    return unfit(Reason::malformed,
                 "a prepared message is signed with no padding, no context and no annex");
  }
  return Proposed{
      .description = std::move(prepared->description),
      .signer = settle::SuiteKey::from(prepared->signer),
      .attach = [attach = std::move(prepared->attach)](
                    const PublicKey& /*key*/, ByteView signature) { return attach(signature); }};
}

Description describe_any_body(const std::optional<Bytes>& body) {
  if (!body) return Description().add_text("warning", "THE BODY IS NOT SEEN: only its hash is");
  const auto transaction = ledger::decode<ledger::Transaction>(*body);
  if (!transaction) return describe_body(body);
  return Description().add_list("transactions",
                                std::array{element_of(describe_transaction(*transaction))});
}

Result<Proposed> proposed_instruction(const threshold::Proposal& proposal,
                                      const settle::SigningInput& input) {
  if (input.suite != settle::Suite::composite || !is_under(proposal, input.kind)) {
    return unfit(Reason::invalid_purpose,
                 "the instruction's suite or context is not the composite's, for its kind");
  }
  const auto prepared = settle::Instruction::parse(text_of(proposal.annex));
  if (!prepared || prepared->input != input || !prepared->signature.empty()) {
    return unfit(Reason::content_mismatch, "the annex is not the instruction that would be signed");
  }
  if (prepared->body) {
    const Result<void> same = input.check_body(*prepared->body);
    if (!same) return std::unexpected(same.error());
  }
  return Proposed{.description = Description()
                                     .add_text("family", "instruction")
                                     .add_text("key_id", prepared->signer.id)
                                     .add_number("key_version", prepared->signer.version)
                                     .add_all(describe_input(input))
                                     .add_all(describe_any_body(prepared->body)),
                  .expires_at = input.expires_at,
                  .attach = [prepared = *prepared](const PublicKey& key, ByteView signature) {
                    const auto whole =
                        settle::attach_signature(prepared, settle::SuiteKey::from(key), signature);
                    return whole ? whole->json() : std::unexpected(whole.error());
                  }};
}

Proposed share_to_show(const settle::Committee& committee, const Bytes& message,
                       const settle::SigningInput& input, const std::optional<Bytes>& body) {
  return {
      .description = Description()
                         .add_text("family", "quorum_share")
                         .add_text("effect", "the signer approves this, as one of these members")
                         .add_all(describe_policy(committee))
                         .add_all(describe_input(input))
                         .add_all(describe_any_body(body)),
      .committee = committee,
      .expires_at = input.expires_at,
      .attach = [committee, message](const PublicKey& key, ByteView signature) {
        const std::uint16_t node = must(committee.member(settle::SuiteKey::from(key)))->node;
        const auto share = committee.attach_share(node, signature, message, seconds_now());
        return share ? share->json() : std::unexpected(share.error());
      }};
}

Result<Proposed> proposed_share(const threshold::Proposal& proposal) {
  const auto line_end = std::ranges::find(proposal.annex, '\n');
  const auto committee =
      settle::Committee::parse(text_of(ByteView(proposal.annex.begin(), line_end)));
  if (!committee) return unfit(Reason::content_mismatch, "the annex has no policy for the share");
  const settle::QuorumPolicy& policy = committee->policy();
  // Every member of a certificate signs the same bytes.
  const auto message =
      settle::decode_share(*committee, policy.members.front().node, proposal.message);
  if (!message) return std::unexpected(message.error());
  if (!is_under(proposal, policy.purpose)) return not_under(policy.purpose);
  const Result<settle::SigningInput> input = committee->read_instruction(*message);
  if (!input) {
    return unfit(input.error().reason,
                 "a group approves only an instruction: " + input.error().message);
  }
  std::optional<Bytes> body;
  if (line_end != proposal.annex.end()) {
    const Result<void> same = input->check_body(body.emplace(line_end + 1, proposal.annex.end()));
    if (!same) return std::unexpected(same.error());
  }
  return share_to_show(*committee, *message, *input, body);
}

}  // namespace

Result<void> Proposed::check_unexpired() const {
  if (!expires_at || seconds_now() < *expires_at) return {};
  return unfit(Reason::expired, "the instruction expired at " + settle::time_text(*expires_at));
}

Result<Proposed> read_proposed(const threshold::Proposal& proposal, std::size_t max_record_size) {
  if (proposal.message.size() > max_record_size) {
    return std::unexpected(too_long_error(max_record_size));
  }
  if (looks_prepared(text_of(proposal.message))) return proposed_message(proposal, max_record_size);
  if (looks_like_share(proposal.message)) return proposed_share(proposal);
  if (const std::optional<settle::Purpose> purpose = registry_purpose_of(proposal.message)) {
    if (!is_under(proposal, *purpose)) return not_under(*purpose);
    return read_registry_message(proposal.message, proposal.annex);
  }
  if (const auto input = settle::SigningInput::decode(proposal.message)) {
    return proposed_instruction(proposal, *input);
  }
  return unfit(Reason::malformed,
               "what is proposed is neither a prepared message nor an instruction");
}

Result<Proposed> read_proposed(const threshold::Attempt& attempt, std::size_t max_record_size) {
  Result<Proposed> proposed = read_proposed(attempt.proposal(), max_record_size);
  if (!proposed) return proposed;
  const settle::SuiteKey key = settle::SuiteKey::from(attempt.group().public_key());
  if (proposed->signer && *proposed->signer != key) {
    return unfit(Reason::unknown_key,
                 fmt::format("the message was prepared for the key {}, but the group's is {}",
                             proposed->signer->fingerprint(), key.fingerprint()));
  }
  if (proposed->committee) {
    const auto member = proposed->committee->member(key);
    if (!member) return std::unexpected(member.error());
  }
  return proposed;
}

bool looks_like_share(ByteView message) {
  return text_of(message).starts_with("TWINSEAL:QUORUM-SHARE:");
}

void set_instruction(threshold::Proposal& proposal, const settle::Instruction& prepared) {
  set_message(proposal, must(prepared.input.encode()), prepared.input.kind, must(prepared.json()));
}

void set_share(threshold::Proposal& proposal, ByteView prepared, const settle::Committee& committee,
               const std::optional<Bytes>& body) {
  std::string annex = must(committee.json());
  if (body) (annex += '\n') += text_of(*body);
  set_message(proposal, prepared, committee.policy().purpose, annex);
}

void set_message(threshold::Proposal& proposal, ByteView message, settle::Purpose purpose,
                 std::string_view annex) {
  const settle::SignatureContext context = context_of(purpose);
  proposal.message.assign(message.begin(), message.end());
  proposal.context.assign(context.begin(), context.end());
  proposal.annex.assign(annex.begin(), annex.end());
}

}  // namespace twinseal::cli
