#include "threshold/attempt.hpp"

#include <algorithm>

#include <twinseal/verifier.hpp>

#include "mldsa/message.hpp"
#include "threshold/files.hpp"
#include "threshold/hashing.hpp"
#include "threshold/proposal.hpp"
#include "threshold/responses.hpp"

namespace twinseal::settle::threshold {
namespace {

struct Commitments {
  Id reveal;
  frost::Commitment nonces;
};

std::optional<Commitments> parse_commitments(ByteView payload, Seat seat) {
  Reader in(payload);
  const Commitments commitments = {
      in.array<sizeof(Id)>(),
      {seat, in.array<sizeof(frost::Element)>(), in.array<sizeof(frost::Element)>()}};
  return in.at_end() ? std::optional(commitments) : std::nullopt;
}

struct Answer {
  frost::Scalar ed25519;
  Response ml_dsa;
};

std::optional<Answer> parse_answer(ByteView payload, std::size_t slots) {
  Reader in(payload);
  const auto scalar = in.array<sizeof(frost::Scalar)>();
  if (!in.ok() || !frost::is_scalar(scalar)) return std::nullopt;
  std::optional<Response> response = Response::parse(payload.subspan(in.wanted()), slots);
  if (!response) return std::nullopt;
  return Answer{scalar, std::move(*response)};
}

Id attempt_id(const Proposal& proposal, const mldsa::Hash& mu) {
  return hash_of("attempt",
                 {proposal.group, proposal.nonce, little_endian(set_of(proposal.signers)),
                  little_endian(proposal.slots), mu});
}

// t_j: the image of the part that a signer uses.
RowVector image_of_part(const Group& group, Set signers, Seat signer) {
  std::vector<ByteView> values;
  for (const Set set : sets_used(group.plan().size(), signers, signer)) {
    values.emplace_back(group.impl().values.at(set));
  }
  RowVector t;
  sum_rows(values, 0, t);
  return t;
}

}  // namespace

AttemptLog::AttemptLog(Group group, Proposal proposal, Subject subject)
    : Impl(FileKind::signing_message, attempt_id(proposal, subject.mu), proposal.signers),
      group_(std::move(group)),
      proposal_(std::move(proposal)),
      subject_(std::move(subject)) {}

bool AttemptLog::is_well_formed(std::size_t round, Seat sender, ByteView payload) const {
  if (round == AttemptRound::reveal) return are_packed_rows(payload, proposal_.slots);
  if (round == AttemptRound::respond) return parse_answer(payload, proposal_.slots).has_value();
  const std::optional<Commitments> commitments = parse_commitments(payload, sender);
  return commitments && frost::is_element(commitments->nonces.hiding) &&
         frost::is_element(commitments->nonces.binding);
}

Result<void> AttemptLog::check_openings() const {
  for (const Seat seat : senders()) {
    if (frame(AttemptRound::reveal, seat).digest !=
        parse_commitments(payload(AttemptRound::commit, seat), seat)->reveal) {
      return misbehaved(seat, "revealed other values than it had committed to");
    }
  }
  return {};
}

Result<const Questions*> AttemptLog::questions() {
  if (const auto complete = check_complete(AttemptRound::reveal); !complete)
    return pass_on(complete);
  if (questions_) return &*questions_;
  if (const Result<void> opened = check_openings(); !opened) return pass_on(opened);
  std::vector<frost::Commitment> nonces;
  for (const Seat seat : senders()) {
    nonces.push_back(parse_commitments(payload(AttemptRound::commit, seat), seat)->nonces);
  }
  auto signing = frost::Signing::create(group_.impl().ed25519, subject_.message, nonces);
  if (!signing) return fail(Reason::no_signature, "the nonces cancel out: start again");
  questions_ = {challenges_of(subject_.mu, payloads(AttemptRound::reveal)), std::move(*signing)};
  return &*questions_;
}

Result<const Questions*> AttemptLog::answered_questions() {
  Result<const Questions*> asked = questions();
  if (!asked) return asked;
  if (const Result<void> complete = check_complete(rounds()); !complete) return pass_on(complete);
  return asked;
}

Result<std::vector<Seat>> AttemptLog::blame() {
  const Result<const Questions*> asked = answered_questions();
  if (!asked) return pass_on(asked);
  const Group::Impl& known = group_.impl();
  std::vector<Seat> culprits;
  for (const Seat seat : senders()) {
    const Answer answer = *parse_answer(payload(AttemptRound::respond, seat), proposal_.slots);
    const ResponseAuditor auditor(known.ml_dsa, image_of_part(group_, set_of(senders()), seat));
    if (!(*asked)->frost.is_honest(seat, answer.ed25519, known.seat_keys[seat]) ||
        !auditor.is_honest(answer.ml_dsa, payload(AttemptRound::reveal, seat), (*asked)->challenges,
                           radii_of(plan().size()))) {
      culprits.push_back(seat);
    }
  }
  return culprits;
}

Result<Bytes> AttemptLog::combine() {
  const Result<const Questions*> asked = answered_questions();
  if (!asked) return pass_on(asked);
  const Result<Verifier> verifier = Verifier::shared();
  if (!verifier) return pass_on(verifier);
  std::vector<frost::Scalar> scalars;
  std::vector<Response> responses;
  for (const ByteView bytes : payloads(AttemptRound::respond)) {
    Answer answer = *parse_answer(bytes, proposal_.slots);
    scalars.push_back(answer.ed25519);
    responses.push_back(std::move(answer.ml_dsa));
  }

  const auto ed25519 = (*asked)->frost.aggregate(scalars);
  const std::vector<ByteView> reveals = payloads(AttemptRound::reveal);
  for (std::size_t slot = 0; slot < proposal_.slots; ++slot) {
    const auto accepted = [&](const Response& response) { return response.accepted(slot); };
    if (!std::ranges::all_of(responses, accepted)) continue;
    std::optional<Bytes> signature =
        combine_slot(group_.impl().ml_dsa, reveals, responses, slot, (*asked)->challenges[slot]);
    if (!signature) continue;
    signature->insert(signature->end(), ed25519.begin(), ed25519.end());
    if (verifier->verify_digest(group_.public_key(), subject_.digest, *signature,
                                proposal_.context) == SignatureStatus::valid) {
      return std::move(*signature);
    }
  }

  if (const std::vector<Seat> culprits = *blame(); !culprits.empty()) {
    return fail(Reason::misbehaved, "the response of {} is not one that an honest signer gives",
                names_of(culprits));
  }
  return fail(Reason::no_signature,
              "none of the {} slots gave a signature, as happens by chance: start a new attempt",
              proposal_.slots);
}

Result<Attempt> Attempt::open(Group group, Proposal proposal) {
  if (const Result<void> fit = check_proposal(proposal, group); !fit) return pass_on(fit);
  const Sha512Digest digest = Sha512::of(proposal.message);
  Result<Bytes> message = composite_message(digest, proposal.context);
  if (!message) return pass_on(message);
  const mldsa::Hash mu =
      mldsa::Message::pure(*message, bytes_of(kCompositeLabel)).mu(group.impl().ml_dsa.tr());
  return Attempt(std::make_unique<AttemptLog>(std::move(group), std::move(proposal),
                                              Subject{digest, std::move(*message), mu}));
}

const Group& Attempt::group() const noexcept { return AttemptLog::of(*this).group(); }
const Proposal& Attempt::proposal() const noexcept { return AttemptLog::of(*this).proposal(); }
Result<Bytes> Attempt::combine() const { return AttemptLog::of(*this).combine(); }
Result<std::vector<Seat>> Attempt::blame() const { return AttemptLog::of(*this).blame(); }

}  // namespace twinseal::settle::threshold
