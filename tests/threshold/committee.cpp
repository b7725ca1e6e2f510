#include "threshold/committee.hpp"

#include <algorithm>
#include <fstream>

#include <twinseal/runtime.hpp>
#include <twinseal/verifier.hpp>

#include "support/vectors.hpp"

namespace twinseal::settle::threshold {

void NeedsMlKem::SetUp() {
  if (!must(runtime()).has_openssl_backend) GTEST_SKIP() << "needs OpenSSL 3.5";
}

Bytes file_at(const fs::path& path) { return copy_of(test::read_file(path)); }

void put_file(const fs::path& path, ByteView contents) {
  fs::create_directories(path.parent_path());
  if (!(std::ofstream(path, std::ios::binary) << text_of(contents)).flush()) {
    throw std::runtime_error("cannot write " + path.native());
  }
}

Bytes payload_of(ByteView message) { return copy_of(must(Message::parse(message)).payload); }

Messages operator+(Messages first, const Messages& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

void put_at(Bytes& bytes, std::size_t offset, ByteView part) {
  if (offset + part.size() > bytes.size()) throw std::out_of_range("that is past the end");
  std::ranges::copy(part, &bytes[offset]);
}

bool verifies(const Group& group, ByteView signature, std::string_view text) {
  return must(Verifier::shared()).verify(group.public_key(), bytes_of(text), signature) ==
         SignatureStatus::valid;
}

std::unique_ptr<Share> share_in(const Vault& vault, const Id& group) {
  return must(Share::decode(must(vault.read(FileKind::share, group)).value().expose()));
}

// With the most slots, a try fails about once in 100.
bool eventually_signs(const Group& group, const std::function<Result<Bytes>()>& try_once) {
  for (int tries = 0; tries < 8; ++tries) {
    Result<Bytes> signature = try_once();
    if (!fails_with(signature, Reason::no_signature)) {
      return verifies(group, must(std::move(signature)));
    }
  }
  return false;
}

Committee::Committee(std::size_t threshold, std::size_t parties) {
  std::vector<Member> members;
  members.reserve(parties);
  for (Seat seat = 0; seat < parties; ++seat) {
    members.push_back(
        parties_.emplace_back(must(Party::create(path(seat), kNames.at(seat)))).member());
  }
  plan_ = must(Plan::create(threshold, members));
}

fs::path Committee::clone(Seat seat) {
  fs::path copy = folder_ / std::to_string(++clones_);
  fs::copy(path(seat), copy, fs::copy_options::recursive);
  return copy;
}

Messages Committee::make_key() {
  Ceremony ceremony(plan());
  Messages messages;
  for (Party& party : parties_) must(party.approve(ceremony));
  for (std::size_t round = 1; round <= Ceremony::kRounds; ++round) {
    for (Party& party : parties_) messages.push_back(next_of(party, ceremony));
  }
  for (Party& party : parties_) EXPECT_FALSE(must(party.advance(ceremony)));
  group_ = must(ceremony.group());
  return messages;
}

Proposal Committee::propose(Seats signers, std::uint32_t slots) const {
  Proposal proposal = must(Proposal::create(group(), std::move(signers), bytes_of(kText)));
  if (slots != 0) proposal.slots = slots;
  return proposal;
}

Attempt Committee::open(const Proposal& proposal, const Messages& messages) const {
  return having(must(Attempt::open(group(), proposal)), messages);
}

Messages Committee::answer(const Proposal& proposal) {
  Attempt attempt = open(proposal);
  Messages messages;
  for (const Seat seat : proposal.signers) must(parties_[seat].approve(attempt));
  for (std::size_t round = 1; round <= Attempt::kRounds; ++round) {
    for (const Seat seat : proposal.signers) messages.push_back(next_of(parties_[seat], attempt));
  }
  return messages;
}

Bytes Committee::signed_by(Seat seat, const Heading& heading, const Id& view,
                           ByteView payload) const {
  return must(sign_message(heading, view, payload, vault(seat).identity()));
}

Bytes Committee::altered(ByteView message, const Edit& edit) const {
  const Message parsed = must(Message::parse(message));
  Bytes payload = copy_of(parsed.payload);
  edit(payload);
  return signed_by(parsed.frame.heading.sender, parsed.frame.heading, parsed.frame.view, payload);
}

void WithKey::SetUp() {
  NeedsMlKem::SetUp();
  if (IsSkipped()) return;
  committee_.emplace(2, 3).make_key();
  other_bob_ = must(Party::open(committee().clone(kBob)));
}

Messages WithKey::replies(Party& party, const Proposal& proposal, const Messages& messages) {
  Attempt attempt = open(proposal, messages);
  must(party.approve(attempt));
  return all_from(party, attempt);
}

}  // namespace twinseal::settle::threshold
