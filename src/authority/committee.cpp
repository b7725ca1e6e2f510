// Signing shares, and verifying approvals.
#include <algorithm>

#include <twinseal/settle/decode.hpp>
#include <twinseal/settle/quorum.hpp>
#include <twinseal/settle/signature.hpp>

#include "authority/encoding.hpp"
#include "authority/instruction_batch.hpp"
#include "authority/key_record_codec.hpp"
#include "authority/scheme.hpp"

namespace twinseal::settle {
namespace {

Result<void> check_quorum_message(ByteView message) {
  if (!message.empty() && message.size() <= kMaxMessageSize) return {};
  return fail(Reason::invalid_encoding, "a committee approves messages of 1 to {} bytes",
              kMaxMessageSize);
}

std::optional<KeyName> key_named_in_share(const Committee& committee, const Member& member) {
  if (committee.policy().kind != QuorumKind::zkfmi) return std::nullopt;
  return KeyName{member.key.key_id, member.key.key_version};
}

// Every share of a certificate signs the same bytes, which are then hashed only once.
std::string share_message(const Committee& committee, const Member& member, ByteView message) {
  const QuorumPolicy& policy = committee.policy();
  std::string bytes;
  Writer out(bytes);
  if (policy.kind == QuorumKind::zkfmi) {
    write_suite(out.literal("ZKFMI:PQ-QUORUM-APPROVAL:v1"), committee.suite());
    out.bytes(committee.hash()).number<std::uint16_t>(member.node);
    out.string(member.key.key_id).number<std::uint32_t>(member.key.key_version);
  } else {
    out.literal("TWINSEAL:QUORUM-SHARE:v1").bytes(committee.hash());
    out.number<std::uint16_t>(policy.threshold).number<std::uint64_t>(policy.epoch);
  }
  out.sized(message);
  return bytes;
}

Result<void> check_addressed_to(const Committee& committee, const Approval& approval) {
  const QuorumPolicy& policy = committee.policy();
  if (approval.kind != policy.kind) {
    return fail(Reason::invalid_signature,
                "this committee signs with {}, and the approval does not",
                name_of(committee.suite()));
  }
  if (approval.epoch != policy.epoch) {
    return fail(Reason::invalid_signature,
                "the approval is of epoch {}, and the policy of epoch {}", approval.epoch,
                policy.epoch);
  }
  if (std::ranges::equal(approval.committee, committee.hash())) return {};
  return fail(Reason::invalid_signature, "the approval was made under another policy");
}

Result<const Member*> signer_of(const Committee& committee, const MemberSignature& entry,
                                std::uint16_t previous_node) {
  if (entry.node <= previous_node) {
    return fail(Reason::duplicate_key, "member {} is listed twice, or out of order", entry.node);
  }
  Result<const Member*> member = committee.member(entry.node);
  if (!member || entry.key == key_named_in_share(committee, **member)) return member;
  return fail(Reason::invalid_key, "member {} has another key than the one named", entry.node);
}

// The signatures go as one batch, but the refusal is that of checking each signer in turn.
Result<void> check_signers(const Committee& committee, const Approval& approval, ByteView message,
                           const Verifier& verifier) {
  const QuorumPolicy& policy = committee.policy();
  std::vector<std::string> signed_bytes;
  signed_bytes.reserve(approval.signatures.size());
  std::vector<SignatureCheck> checks;
  checks.reserve(approval.signatures.size());

  Result<void> listed;
  std::uint16_t previous_node = 0;
  for (const MemberSignature& entry : approval.signatures) {
    const Result<const Member*> member = signer_of(committee, entry, previous_node);
    listed = member ? check_quorum_message(message) : pass_on(member);
    if (!listed) break;
    previous_node = entry.node;
    if (signed_bytes.empty() || policy.kind == QuorumKind::zkfmi) {
      signed_bytes.push_back(share_message(committee, **member, message));
    }
    checks.push_back({committee.suite(), (*member)->key.public_key, policy.purpose,
                      bytes_of(signed_bytes.back()), entry.signature});
  }

  const std::vector<Result<void>> verdicts = verify_signatures(verifier, checks);
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    if (!verdicts[i]) {
      return about(fmt::format("member {}", approval.signatures[i].node), verdicts[i].error());
    }
  }
  return listed;
}

Result<void> check_approval(const Committee& committee, const Approval& approval, ByteView message,
                            std::size_t needed, const std::optional<Verifier>& given) {
  if (const Result<void> ours = check_addressed_to(committee, approval); !ours) return ours;
  const std::size_t count = approval.signatures.size();
  if (count < needed || count > committee.policy().members.size()) {
    return fail(Reason::invalid_signature, "the approval needs {} of the {} members, and lists {}",
                needed, committee.policy().members.size(), count);
  }
  const Result<Verifier> verifier = or_shared(given);
  if (!verifier) return pass_on(verifier);
  return check_signers(committee, approval, message, *verifier);
}

Result<void> check_signers_live(const Committee& committee, const Approval& approval, Seconds now) {
  if (now == 0) return fail(Reason::invalid_argument, "the verifier was given no time");
  for (const MemberSignature& entry : approval.signatures) {
    const Result<const Member*> member = committee.member(entry.node);
    if (!member) return pass_on(member);
    const Result<void> live = (*member)->key.check_live(now);
    if (!live) return about(fmt::format("member {}", entry.node), live.error());
  }
  return {};
}

}  // namespace

void Committee::prepare_keys(const Verifier& verifier) const {
  // An ML-DSA key alone has only one step, which its first use takes.
  if (suite() != Suite::composite) return;
  for (const Member& signer : policy_.members) {
    const auto [ed25519, ml_dsa] = (*scheme_of(suite()))->split(signer.key.public_key);
    if (const auto key = PublicKey::from_halves(ed25519, ml_dsa)) verifier.prepare(*key);
  }
}

Result<Bytes> Committee::prepare_share(std::uint16_t node, ByteView message) const {
  const Result<const Member*> signer = member(node);
  if (!signer) return pass_on(signer);
  if (const Result<void> fits = check_quorum_message(message); !fits) return pass_on(fits);
  return copy_of(share_message(*this, **signer, message));
}

Result<Bytes> decode_share(const Committee& committee, std::uint16_t node, ByteView prepared) {
  const Result<const Member*> signer = committee.member(node);
  if (!signer) return pass_on(signer);
  // All that comes before the message's length.
  std::string front = share_message(committee, **signer, {});
  front.resize(front.size() - sizeof(std::uint32_t));
  Reader in(prepared);
  if (!in.literal(front)) {
    return fail(Reason::content_mismatch, "this is no share under that policy");
  }
  const ByteView message = in.sized();
  for (const Result<void>& valid : {check_end(in, "the share"), check_quorum_message(message)}) {
    if (!valid) return pass_on(valid);
  }
  return copy_of(message);
}

Result<Approval> Committee::attach_share(std::uint16_t node, ByteView signature, ByteView message,
                                         Seconds now) const {
  const Result<const Member*> signer = member(node);
  if (!signer) return pass_on(signer);
  Approval share{policy_.kind, policy_.epoch, hash_};
  share.signatures.push_back({node, key_named_in_share(*this, **signer), copy_of(signature)});
  if (const Result<void> holds = verify_share(share, message, now); !holds) return pass_on(holds);
  return share;
}

Result<Approval> Committee::sign_share(std::uint16_t node, const SigningKey& key, ByteView message,
                                       Seconds now, Signing signing) const {
  const Result<const Member*> signer = member(node);
  if (!signer) return pass_on(signer);
  for (const Result<void>& fit :
       {(*signer)->key.check_live(now), check_holder((*signer)->key, key.public_key())}) {
    if (!fit) return pass_on(fit);
  }
  const Result<Bytes> prepared = prepare_share(node, message);
  if (!prepared) return pass_on(prepared);
  const Result<Bytes> signature = key.sign(policy_.purpose, *prepared, signing);
  if (!signature) return pass_on(signature);
  return attach_share(node, *signature, message, now);
}

Result<void> Committee::verify_share(const Approval& share, ByteView message, Seconds now) const {
  if (const Result<void> ours = check_addressed_to(*this, share); !ours) return ours;
  if (const Result<void> live = check_signers_live(*this, share, now); !live) return live;
  return check_approval(*this, share, message, 1, {});
}

Result<Approval> Committee::assemble(std::span<const Approval> shares, ByteView message,
                                     Seconds now) const {
  Approval whole{policy_.kind, policy_.epoch, hash_};
  for (const Approval& share : shares) {
    if (const Result<void> ours = check_addressed_to(*this, share); !ours) return pass_on(ours);
    whole.signatures.insert(whole.signatures.end(), share.signatures.begin(),
                            share.signatures.end());
  }
  if (const Result<void> holds = verify(whole, message, now); !holds) return pass_on(holds);
  return whole;
}

Result<void> Committee::verify_archived(const Approval& approval, ByteView message,
                                        const std::optional<Verifier>& verifier) const {
  return check_approval(*this, approval, message, policy_.threshold, verifier);
}

Result<void> Committee::verify(const Approval& approval, ByteView message, Seconds now,
                               const std::optional<Verifier>& verifier) const {
  if (const auto holds = verify_archived(approval, message, verifier); !holds) return holds;
  return check_signers_live(*this, approval, now);
}

Result<SigningInput> Committee::read_instruction(ByteView message) const {
  Result<SigningInput> input = SigningInput::decode(message);
  if (!input || input->kind == policy_.purpose) return input;
  return fail(Reason::invalid_purpose,
              "the instruction is of the kind {}, and the committee for {}", name_of(input->kind),
              name_of(policy_.purpose));
}

Result<SigningInput> Committee::verify_instruction(const Approval& approval, ByteView message,
                                                   const Expectation& expected) const {
  Result<SigningInput> input = read_instruction(message);
  if (!input) return input;
  if (const Result<void> fits = expected.admit(*input); !fits) return pass_on(fits);
  const Result<void> holds = verify(approval, message, expected.now, expected.verifier);
  if (!holds) return pass_on(holds);
  return input;
}

}  // namespace twinseal::settle
