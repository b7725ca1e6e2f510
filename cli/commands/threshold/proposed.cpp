#include "commands/threshold/proposed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include <twinseal/settle/signature.hpp>

#include "commands/authority/describe.hpp"
#include "commands/authority/typed.hpp"
#include "commands/ledger/describe.hpp"
#include "commands/threshold/describe.hpp"
#include "prepared.hpp"

namespace twinseal::cli {
namespace {

std::unexpected<Error> unfit(Reason reason, std::string message) {
  return std::unexpected(Error{reason, std::move(message)});
}

settle::SignatureContext context_of(const settle::SigningInput& input) {
  return settle::signature_context(input.kind, settle::Suite::composite);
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
      .signer = std::move(prepared->signer),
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
  if (input.suite != settle::Suite::composite ||
      !std::ranges::equal(proposal.context, context_of(input))) {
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
  if (const auto input = settle::SigningInput::decode(proposal.message)) {
    return proposed_instruction(proposal, *input);
  }
  return unfit(Reason::malformed,
               "what is proposed is neither a prepared message nor an instruction");
}

Result<Proposed> read_proposed(const threshold::Attempt& attempt, std::size_t max_record_size) {
  Result<Proposed> proposed = read_proposed(attempt.proposal(), max_record_size);
  const PublicKey& key = attempt.group().public_key();
  if (!proposed || !proposed->signer || *proposed->signer == key) return proposed;
  return unfit(Reason::unknown_key,
               fmt::format("the message was prepared for the key {}, but the group's is {}",
                           proposed->signer->fingerprint(), key.fingerprint()));
}

void set_instruction(threshold::Proposal& proposal, const settle::Instruction& prepared) {
  const settle::SignatureContext context = context_of(prepared.input);
  const std::string annex = must(prepared.json());
  proposal.message = must(prepared.input.encode());
  proposal.context.assign(context.begin(), context.end());
  proposal.annex.assign(annex.begin(), annex.end());
}

}  // namespace twinseal::cli
