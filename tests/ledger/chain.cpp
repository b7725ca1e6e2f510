#include "ledger/chain.hpp"

namespace twinseal::settle::ledger::tests {
namespace {

std::vector<Admission> propose(Machine& machine, const Requests& candidates, Seconds time) {
  std::vector<const SignedTransaction*> pointers;
  pointers.reserve(candidates.size());
  for (const SignedTransaction& each : candidates) pointers.push_back(&each);
  return machine.propose(pointers, time);
}

std::string fate_of(const Admission& admission, const Draft* draft) {
  if (!admission) return "rejected: " + std::string(name_of(admission.error().reason));
  if (!*admission) return "left";
  const Outcome& outcome = draft->block.entries.at(**admission).outcome;
  return outcome.refusal ? std::string(name_of(*outcome.refusal)) : "settled";
}

}  // namespace

Bytes secret_named(const std::string& name, Suite suite) {
  const Hash hash = page::hash("KEY", name);
  return secret_bytes(Reader(hash).number<std::uint64_t>() + std::to_underlying(suite), suite);
}

const SigningKey& key_named(const std::string& name, Suite suite) {
  static std::map<std::pair<std::string, Suite>, SigningKey> made;
  const auto found = made.find({name, suite});
  if (found != made.end()) return found->second;
  return made.emplace(std::pair(name, suite), key_from(suite, secret_named(name, suite)))
      .first->second;
}

Roster a_roster(const std::string& prefix, std::uint16_t threshold, std::size_t size, Suite suite) {
  Roster roster{suite, threshold, std::vector<Seat>(size)};
  for (std::size_t i = 0; i < size; ++i) {
    const std::string name = prefix + std::to_string(i + 1);
    roster.seats[i] = {name, copy_of(key_named(name, suite).public_key().bytes())};
  }
  return roster;
}

Charter a_charter(Mode mode) {
  const Suite suite = mode == Mode::on ? Suite::composite : Suite::ed25519;
  return {"net",
          "venue",
          mode,
          kNow - 100,
          {.suites = {suite},
           .validators = a_roster("v", 4, 5, suite),
           .governance = a_roster("g", 2, 3, suite)}};
}

Certificate certify(const Hash& genesis, const Profile& profile, const Header& header,
                    std::size_t count) {
  const std::string message = page::share(genesis, profile, header);
  Certificate certificate(count);
  for (std::size_t i = 0; i < count; ++i) {
    const SigningKey& signer =
        key_named(profile.validators.seats.at(i).name, profile.validators.suite);
    certificate[i] = {static_cast<std::uint16_t>(i + 1),
                      must(signer.sign(Purpose::attestation, bytes_of(message)))};
  }
  return certificate;
}

Chain::Chain(const Charter& charter)
    : genesis(must(Genesis::create(charter))),
      suite(charter.profile.validators.suite),
      profiles{charter.profile},
      model(charter),
      proposer_(must(Machine::start(genesis, must(Verifier::shared())))),
      follower_(must(Machine::start(genesis, must(Verifier::shared())))) {}

void Chain::open_market() {
  settle_all({enrolment("alice"), enrolment("bob"), enrolment("carol"), enrolment("mint"),
              RegisterAsset{"BOND", 0}, RegisterAsset{"CASH", 2}, AddIssuer{"BOND", "mint"},
              AddIssuer{"CASH", "mint"}, RegisterVenue{"pit", a_roster("p", 2, 3, suite)},
              RegisterVenue{"ring", a_roster("r", 1, 1, suite)}});
  settle_all({Issue{"mint", "alice", "BOND", 1000}, Issue{"mint", "alice", "CASH", 1000},
              Issue{"mint", "bob", "BOND", 1000}, Issue{"mint", "bob", "CASH", 1000}});
}

KeyRecord Chain::record(const std::string& party, const std::string& key,
                        std::optional<Suite> of) const {
  return {.participant_id = party,
          .key_id = genesis.charter().deployment + '/' + key,
          .suite = of.value_or(suite),
          .public_key = copy_of(key_named(key, of.value_or(suite)).public_key().bytes()),
          .not_after = kFar};
}

Enrol Chain::enrolment(const KeyRecord& record) const {
  const Charter& charter = genesis.charter();
  Enrolment request{charter.network, charter.deployment, record, record.key_id};
  must(request.sign(key_named(record.key_id.substr(charter.deployment.size() + 1), record.suite),
                    Signing::deterministic));
  return {request};
}

Enrol Chain::enrolment(const std::string& party) const {
  return enrolment(record(party, party + ".1"));
}

Rotate Chain::rotation(const std::string& old_key, const std::string& new_key,
                       std::optional<Suite> of) const {
  const KeyRecord& old = model.keys.at(old_key).record;
  KeyRecord successor = record(old.participant_id, new_key, of);
  successor.key_version = old.key_version + 1;
  return {must(sign_rotation(old, key_named(old_key, old.suite), successor,
                             key_named(new_key, successor.suite), Signing::deterministic))};
}

NewEpoch Chain::next_epoch() const {
  return {with(profiles.back(), [](Profile& profile) { ++profile.epoch; })};
}

Transaction Chain::draft(Body body) {
  Transaction transaction{genesis.hash(), kFar, "", {}, std::move(body)};
  for (const std::string_view signer : signers_of(transaction.body)) {
    const std::string party(signer);
    const auto known = model.parties.find(party);
    std::uint64_t& last = drafted_[party];
    last = std::max(last, known == model.parties.end() ? 0 : known->second.highest()) + 1;
    transaction.sequences.push_back(last);
  }
  return transaction;
}

Signature Chain::signature(const Transaction& transaction, const Signer& signer,
                           std::optional<Suite> of) const {
  const std::vector<std::string_view> parties = signers_of(transaction.body);
  const std::size_t place = std::ranges::find(parties, signer.party) - parties.begin();
  const std::uint64_t sequence =
      place < transaction.sequences.size() ? transaction.sequences[place] : 0;
  const std::string message =
      page::instruction(genesis.charter(), transaction, signer, sequence, of.value_or(suite));
  const Purpose purpose = signer.party == kGovernance ? Purpose::governance : kSettlement;
  return {signer, must(key_named(signer.key, of.value_or(suite))
                           .sign(purpose, bytes_of(message), Signing::deterministic))};
}

SignedTransaction Chain::signed_by(const Transaction& transaction,
                                   const std::vector<Signer>& signers) const {
  SignedTransaction request{transaction};
  request.signatures.reserve(signers.size());
  for (const Signer& signer : signers) request.signatures.push_back(signature(transaction, signer));
  return request;
}

SignedTransaction Chain::sign(const Transaction& transaction) const {
  std::vector<Signer> signers;
  for (const std::string_view signer : signers_of(transaction.body)) {
    const std::string party(signer);
    Roster roster{suite, 1, {{party + ".1"}}};
    if (party == kGovernance) roster = profiles.back().governance;
    if (model.venues.contains(party)) roster = model.venues.at(party);
    for (const Seat& seat : std::span(roster.seats).first(roster.threshold)) {
      signers.push_back({party, seat.name});
    }
  }
  return signed_by(transaction, signers);
}

Names Chain::submit(const Requests& candidates) {
  const std::vector<Admission> admissions = propose(proposer_, candidates, time);
  Names fates;
  fates.reserve(admissions.size());
  for (const Admission& each : admissions) fates.push_back(fate_of(each, proposer_.pending()));
  if (proposer_.pending() == nullptr) return fates;

  must(follower_.apply(proposer_.pending()->block));
  const FinalBlock followed = follower_.commit({});
  const FinalBlock made = proposer_.commit({});
  EXPECT_TRUE(followed.block == made.block);
  for (const Change& change : made.changes) {
    rows.erase(change.name);
    if (change.value) rows[change.name] = *change.value;
  }
  profiles.push_back(made.next_profile.value_or(profiles.back()));
  check(made.block);
  blocks.push_back(made.block);
  return fates;
}

void Chain::check(const Block& block) {
  const Header expected{
      .genesis = model.genesis,
      .height = blocks.size() + 1,
      .time = std::max(time, blocks.empty() ? genesis.charter().time : blocks.back().header.time),
      .previous =
          blocks.empty() ? model.genesis : page::hash("HEADER", page::form(blocks.back().header)),
      .profile = page::hash("PROFILE", page::form(profiles[blocks.size()])),
      .next_profile = page::hash("PROFILE", page::form(profiles.back())),
      .count = static_cast<std::uint32_t>(block.entries.size()),
      .root = page::root(block.entries),
      .state_root = block.header.state_root};
  EXPECT_EQ(json_of(block.header), json_of(expected));
  if (!modelled) return;

  Requests requests;
  requests.reserve(block.entries.size());
  for (const Entry& entry : block.entries) requests.push_back(entry.request);
  const Block predicted{block.header, model.advance(block.header.time, requests)};
  if (predicted != block) {
    EXPECT_EQ(json_of(block), json_of(predicted));
  }
  page::Rows ours = rows;
  std::erase_if(ours, [](const auto& row) { return row.first.starts_with("registry/"); });
  EXPECT_EQ(ours, model.rows()) << "after block " << block.header.height;
}

Hash Chain::settle(Body body) {
  settle_all({std::move(body)});
  return page::id(blocks.back().entries.back().request.transaction);
}

void Chain::settle_all(const std::vector<Body>& bodies) {
  Requests requests;
  requests.reserve(bodies.size());
  for (const Body& body : bodies) requests.push_back(request(body));
  for (const std::string& each : submit(requests)) {
    if (each != "settled") throw std::runtime_error("it did not settle: " + each);
  }
}

std::optional<Block> Chain::rehearse(const Requests& candidates) {
  propose(proposer_, candidates, time);
  if (proposer_.pending() == nullptr) return std::nullopt;
  Block block = proposer_.pending()->block;
  proposer_.abandon();
  return block;
}

Result<void> Chain::judge(const Block& block) {
  Result<void> verdict = follower_.apply(block);
  EXPECT_EQ(follower_.pending() != nullptr, verdict.has_value());
  follower_.abandon();
  return verdict;
}

Result<Machine> Chain::resumed() const {
  const RowSource source = [&](const auto& take) {
    for (const auto& [name, value] : rows) take(name, value);
    return Result<void>();
  };
  return Machine::resume(genesis, must(Verifier::shared()), blocks.back().header, source);
}

Result<void> Chain::restore() {
  Result<Machine> machine = resumed();
  if (!machine) return std::unexpected(machine.error());
  proposer_ = std::move(*machine);
  return {};
}

void Chain::rewrite(const std::string& name, const std::string& value) {
  rows[name] = value;
  blocks.back().header.state_root = page::state_root(rows);
  proposer_ = must(resumed());
  follower_ = must(resumed());
}

Block Chain::certified(std::uint64_t height) const {
  Block block = blocks.at(height - 1);
  const Profile& profile = profiles[height - 1];
  block.certificate = certify(genesis.hash(), profile, block.header, profile.validators.threshold);
  return block;
}

Receipt Chain::receipt(std::uint64_t height, std::uint32_t index) const {
  Receipt made = page::receipt(certified(height), index);
  for (std::uint64_t earlier = 1; earlier < height; ++earlier) {
    if (profiles[earlier] == profiles[earlier - 1]) continue;
    const Block last = certified(earlier);
    made.hand_overs.push_back({last.header, last.certificate, profiles[earlier]});
  }
  return made;
}

}  // namespace twinseal::settle::ledger::tests
