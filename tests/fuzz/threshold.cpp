// Threshold signing: its public files, its messages, and what a party keeps in its folder.
#include <algorithm>
#include <array>

#include <twinseal/runtime.hpp>
#include <twinseal/settle/threshold.hpp>

#include "fuzz/fuzz.hpp"
#include "threshold/contributor.hpp"
#include "threshold/dealing.hpp"
#include "threshold/files.hpp"
#include "threshold/holdings.hpp"
#include "threshold/state.hpp"

namespace twinseal::fuzz {
namespace {

namespace threshold = settle::threshold;
using threshold::FileKind;
using threshold::Seat;

constexpr std::array<std::string_view, 3> kSampleParties = {"alice", "bob", "carol"};

std::string threshold_sample(std::string_view name) {
  return sample("threshold/" + std::string(name));
}

// The sample's parties, in a copy of their folders, and their ceremony and attempt.
struct SampleCommittee {
  SampleCommittee()
      : group(threshold::Group::parse(bytes_of(threshold_sample("committee.group"))).value()),
        proposal(threshold::Proposal::parse(bytes_of(threshold_sample("pay.proposal"))).value()) {
    const std::filesystem::path folder = fresh_folder();
    for (const std::string_view name : kSampleParties) {
      std::filesystem::copy(
          std::filesystem::path(TWINSEAL_SOURCE_DIR) / "tests/samples/threshold" / name,
          folder / name, std::filesystem::copy_options::recursive);
      vaults.push_back(threshold::Vault::open(folder / name, {}).value());
    }
  }

  [[nodiscard]] threshold::Attempt attempt() const {
    return threshold::Attempt::open(group, proposal).value();
  }

  threshold::Group group;
  threshold::Proposal proposal;
  std::vector<threshold::Vault> vaults;
};

// Null in a build without ML-KEM.
const SampleCommittee* sample_committee() {
  if (!runtime().value().has_openssl_backend) return nullptr;
  static const SampleCommittee committee;
  return &committee;
}

std::string sample_message(FileKind kind, std::size_t round, Seat seat) {
  return threshold_sample(fmt::format("{}/{}-{}.msg",
                                      kind == FileKind::ceremony_message ? "ceremony" : "attempt",
                                      round, kSampleParties.at(seat)));
}

void check_dealing(const threshold::Dealing& dealing, const SampleCommittee& committee) {
  static const auto inbox = committee.vaults[1].inbox().value();
  static const auto real =
      threshold::Dealing::parse(bytes_of(threshold_sample("other.dealing"))).value();
  if (!threshold::open_dealt_share(dealing, 1, inbox)) return;
  require(
      dealing.group.id() == real.group.id() && dealing.sealed_shares[1] == real.sealed_shares[1],
      "no altered share opens");
}

void check_message(threshold::Exchange& exchange, std::string_view input) {
  const Result<void> added = exchange.add(bytes_of(input));
  if (!added) {
    require(added.error().reason != Reason::misbehaved, "a forgery accuses nobody");
    return;
  }
  const threshold::Heading heading = threshold::Heading::peek(bytes_of(input)).value();
  require(input == sample_message(heading.kind, heading.round, heading.sender),
          "nothing altered is accepted");
}

// One message that a member signs in place of its own.
struct Substitute {
  std::size_t round;
  Seat sender;
  ByteView payload;
};

// Adds the sample's messages, with the substitute. Gives false if that is refused as malformed.
bool replay_with(threshold::Exchange& exchange, const Substitute& substitute,
                 const SampleCommittee& committee) {
  threshold::Exchange::Impl& log = exchange.impl();
  for (std::size_t round = 1; round <= log.rounds(); ++round) {
    for (const Seat seat : log.senders()) {
      if (round != substitute.round || seat != substitute.sender) {
        const std::string contents = sample_message(log.kind(), round, seat);
        const auto message = threshold::Message::parse(bytes_of(contents)).value();
        log.add_own(message.frame, settle::copy_of(message.payload));
        continue;
      }
      const Result<void> added = exchange.add(
          threshold::sign_message({log.kind(), log.id(), round, seat}, log.view(round),
                                  substitute.payload, committee.vaults[seat].identity())
              .value());
      if (added) continue;
      require(added.error().reason == Reason::misbehaved, "a signed fault is its sender's");
      return false;
    }
  }
  return true;
}

void check_refusal(const Error& error, Seat liar) {
  if (error.reason != Reason::misbehaved) return;
  for (Seat seat = 0; seat < kSampleParties.size(); ++seat) {
    require(seat == liar || !error.message.contains(kSampleParties[seat]),
            "no honest member is accused");
  }
}

void check_ceremony(const Substitute& substitute, const SampleCommittee& committee) {
  threshold::Ceremony ceremony(committee.group.plan());
  if (!replay_with(ceremony, substitute, committee)) return;
  const Result<threshold::Group> group = ceremony.group();
  if (group) {
    require(group->id() == committee.group.id(), "no other group is confirmed");
    return;
  }
  check_refusal(group.error(), substitute.sender);
  if (substitute.round != 1 || substitute.sender == 2) return;

  // Only a member can open the packets of a deal.
  static const auto inbox = committee.vaults[2].inbox().value();
  static const auto state = threshold::State::load(committee.vaults[2], ceremony.id()).value();
  const Result<Bytes> answer = threshold::Contributor(threshold::CeremonyLog::of(ceremony), 2,
                                                      state->secrets.expose().seed, inbox)
                                   .answer(threshold::CeremonyRound::commit_values);
  if (!answer) check_refusal(answer.error(), substitute.sender);
}

void check_attempt(const Substitute& substitute, const SampleCommittee& committee) {
  threshold::Attempt attempt = committee.attempt();
  if (!replay_with(attempt, substitute, committee)) return;
  const Result<std::vector<Seat>> culprits = attempt.blame();
  require(!culprits || culprits->empty() || *culprits == std::vector{substitute.sender},
          "no honest signer is blamed");
  const Result<Bytes> signature = attempt.combine();
  if (!signature) check_refusal(signature.error(), substitute.sender);
  require(!signature || text_of(*signature) == threshold_sample("pay.sig"),
          "no other signature is given");
}

// Reads a party's file, and writes back what was understood of it.
bool read_back(const threshold::Vault& vault, FileKind kind, const threshold::Id& id) {
  if (kind == FileKind::usage) return threshold::Holdings(vault).slots_answered(id).has_value();
  if (kind == FileKind::state) {
    const auto state = threshold::State::load(vault, id);
    return state && (*state)->store(vault, id) && threshold::State::load(vault, id).value();
  }
  threshold::Holdings holdings(vault);
  const auto share = holdings.share(id);
  require(!share || std::ranges::equal((*share)->encode().expose(),
                                       vault.read(kind, id).value()->expose()),
          "a share has one spelling");
  return share.has_value();
}

}  // namespace

void threshold_files(std::string_view input) {
  const SampleCommittee* const committee = sample_committee();
  if (committee == nullptr) return;
  const ByteView bytes = bytes_of(input);
  const auto check = [&](FileKind kind, const Bytes& encoded) {
    require(threshold::kind_of(bytes) == kind, "a file is of the kind that it says");
    require(text_of(encoded) == input, "a file has one spelling");
  };
  if (const auto member = threshold::Member::parse(bytes))
    check(FileKind::member, member->encode());
  if (const auto plan = threshold::Plan::parse(bytes)) check(FileKind::plan, plan->encode());
  if (const auto group = threshold::Group::parse(bytes)) check(FileKind::group, group->encode());
  if (const auto dealing = threshold::Dealing::parse(bytes)) {
    check(FileKind::dealing, dealing->encode());
    check_dealing(*dealing, *committee);
  }
  if (const auto proposal = threshold::Proposal::parse(bytes)) {
    check(FileKind::proposal, proposal->encode().value());
    const auto attempt = threshold::Attempt::open(committee->group, *proposal);
    require(!attempt || attempt->progress().awaited.size() == 2, "an attempt awaits its signers");
  }
}

void threshold_messages(std::string_view input) {
  const SampleCommittee* const committee = sample_committee();
  if (committee == nullptr) return;
  threshold::Ceremony ceremony(committee->group.plan());
  threshold::Attempt attempt = committee->attempt();
  check_message(ceremony, input);
  check_message(attempt, input);
}

// A message's kind, round and sender, and then its payload.
void threshold_payloads(std::string_view input) {
  const SampleCommittee* const committee = sample_committee();
  Reader in(bytes_of(input));
  const auto [kind, round, sender] = in.array<3>();
  if (committee == nullptr || !in.ok()) return;
  const Substitute substitute = {round, sender % kSampleParties.size(),
                                 bytes_of(input.substr(in.wanted()))};
  if (FileKind{kind} == FileKind::ceremony_message) {
    check_ceremony(substitute, *committee);
  } else {
    check_attempt(substitute, *committee);
  }
}

// First as the whole of one of Alice's files. Then as a change to what is encrypted in it: which
// file, an offset, how many bytes to drop there, and the bytes to put in their place.
void threshold_folder(std::string_view input) {
  const SampleCommittee* const committee = sample_committee();
  if (committee == nullptr) return;
  const threshold::Vault& vault = committee->vaults[0];
  static const std::array<std::pair<FileKind, threshold::Id>, 4> files = {
      {{FileKind::share, committee->group.id()},
       {FileKind::usage, committee->group.id()},
       {FileKind::state, committee->attempt().id()},
       {FileKind::state, committee->group.plan().id()}}};
  Reader in(bytes_of(input));
  const auto& [kind, id] = files[in.number<std::uint8_t>() % files.size()];
  const std::size_t offset = in.number<std::uint16_t>();
  const std::size_t dropped = in.number<std::uint8_t>();

  const auto original = [&](const std::filesystem::path& path) {
    return threshold_sample(("alice" / path.parent_path().filename() / path.filename()).native());
  };
  for (const auto& [its_kind, its_id] : files) {
    const std::filesystem::path path = written(vault.path(its_kind, its_id), input);
    require(!vault.read(its_kind, its_id) || input == original(path), "nothing altered opens");
    written(path, original(path));
  }
  if (!in.ok()) return;

  const SecretBytes plain = vault.read(kind, id).value().value();
  std::string changed(text_of(plain.expose()));
  changed.replace(offset % (changed.size() + 1), dropped, input.substr(in.wanted()));
  vault.write(kind, id, bytes_of(changed)).value();
  require(read_back(vault, kind, id) || changed != text_of(plain.expose()), "the sample reads");
}

}  // namespace twinseal::fuzz
