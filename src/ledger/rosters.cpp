#include "ledger/rosters.hpp"

#include <limits>

#include <twinseal/settle/ledger/forms.hpp>

#include "authority/encoding.hpp"

namespace twinseal::settle::ledger {
namespace {

// A seat's key lasts as long as its epoch, so any time serves.
constexpr Seconds kAnyTime = 1;

Result<Committee> committee_of(const Roster& roster, std::uint64_t epoch, Bytes context) {
  if (roster.suite != Suite::composite && roster.suite != Suite::ed25519) {
    return fail(Reason::unsupported_suite, "seats have keys of Composite or Ed25519, not of {}",
                name_of(roster.suite));
  }
  QuorumPolicy policy{
      .kind = roster.suite == Suite::composite ? QuorumKind::certificate : QuorumKind::classical,
      .epoch = epoch + 1,
      .purpose = Purpose::attestation,
      .context = std::move(context),
      .threshold = roster.threshold};
  for (const Seat& seat : roster.seats) {
    if (const Result<void> named = check_name(seat.name, "a seat"); !named) return pass_on(named);
    policy.members.push_back({static_cast<std::uint16_t>(policy.members.size() + 1),
                              {.participant_id = seat.name,
                               .key_id = seat.name,
                               .suite = roster.suite,
                               .purpose = policy.purpose,
                               .public_key = seat.key,
                               .not_after = std::numeric_limits<Seconds>::max()}});
  }
  return Committee::create(std::move(policy));
}

}  // namespace

Result<void> check_roster(const Roster& roster, std::string_view what) {
  const Result<Committee> committee = committee_of(roster, 0, copy_of(what));
  return committee ? Result<void>() : about(what, committee.error());
}

Result<void> check_validators(const Roster& roster, Mode mode) {
  if (const Result<void> fit = check_roster(roster, "the validators"); !fit) return fit;
  if (mode == Mode::on && !find_suite(roster.suite)->post_quantum) {
    return fail(Reason::unsupported_suite, "a ledger in the mode on has no {} validators",
                name_of(roster.suite));
  }
  const std::uint16_t quorum = quorum_of(roster.seats.size());
  if (roster.threshold >= quorum) return {};
  return fail(Reason::invalid_encoding, "of {} validators at least {} must sign, not {}",
              roster.seats.size(), quorum, roster.threshold);
}

Result<Validators> Validators::of(const Genesis& genesis, const Profile& profile) {
  std::string context;
  Writer(context).bytes(genesis.hash()).bytes(profile.hash());
  Result<Committee> committee = committee_of(profile.validators, profile.epoch, copy_of(context));
  if (!committee) return pass_on(committee);
  return Validators(std::move(*committee));
}

std::optional<std::uint16_t> Validators::seat_of(const SuiteKey& key) const {
  const Result<const Member*> member = committee_.member(key);
  return member ? std::optional((*member)->node) : std::nullopt;
}

std::optional<std::uint16_t> Validators::seat_named(std::string_view name) const {
  for (const Member& member : committee_.policy().members) {
    if (member.key.key_id == name) return member.node;
  }
  return std::nullopt;
}

Result<Share> Validators::sign(const Header& header, const SigningKey& key) const {
  const Result<const Member*> member = committee_.member(key.public_key());
  if (!member) return pass_on(member);
  Result<Approval> share = committee_.sign_share((*member)->node, key, encode(header), kAnyTime);
  if (!share) return pass_on(share);
  return Share{(*member)->node, std::move(share->signatures.front().signature)};
}

Result<void> Validators::verify(const Header& header, const Share& share) const {
  return committee_.verify_share(approval_of({share}), encode(header), kAnyTime);
}

Result<void> Validators::verify(const Header& header, const Certificate& certificate) const {
  const Result<void> holds = committee_.verify_archived(approval_of(certificate), encode(header));
  if (holds) return {};
  return about(fmt::format("the certificate of block {}", header.height), holds.error());
}

Approval Validators::approval_of(const Certificate& certificate) const {
  const QuorumPolicy& policy = committee_.policy();
  Approval approval{policy.kind, policy.epoch, copy_of(committee_.hash())};
  for (const Share& share : certificate) {
    approval.signatures.push_back({.node = share.seat, .signature = share.signature});
  }
  return approval;
}

}  // namespace twinseal::settle::ledger
