#include "ledger/note_story.hpp"

namespace twinseal::settle::ledger::tests {

Charter a_note_charter() {
  Charter charter = a_charter(Mode::off);
  charter.profile.validators = a_roster("v", 1, 1, Suite::ed25519);
  charter.profile.proof_systems = note_circuits();
  return charter;
}

Amount NoteMarket::in_notes(const std::string& asset) const {
  const auto row = rows.find("pool/" + asset);
  return row == rows.end() ? 0 : Reader(bytes_of(row->second)).number<Amount>();
}

Amount NoteMarket::supply(const std::string& asset) const {
  return Reader(bytes_of(rows.at("asset/" + asset)).subspan(page::lp(asset).size() + 1))
      .number<Amount>();
}

NoteStory::NoteStory() {
  const Chain chain(a_note_charter());
  Purse purse(chain.genesis);
  empty = purse.prove({purse.transfer("CASH", {}, {0, 0})}, kNow + 10, kNow + 20);
  fill = purse.prove({purse.fill()}, 0, kMost - 1);

  const std::vector funds = {purse.transfer("CASH", {}, {50, 50}, {"CASH", 100, "mint", true}),
                             purse.transfer("BOND", {}, {30, 0}, {"BOND", 30, "alice"})};
  funding = purse.prove(funds, 0, kFar);
  funding.signatures = chain.sign(funding.transaction).signatures;
  purse.keep(funds);
  funded_root = purse.root();

  trade = purse.prove({purse.transfer("CASH", {0}, {45, 5}), purse.transfer("BOND", {2}, {7, 23})},
                      0, kFar);
  withdrawal = purse.prove(
      {purse.transfer("CASH", {1}, {}, {.asset = "CASH", .out = 50, .to = "bob"})}, 0, kMost);
  to_dave = purse.prove(
      {purse.transfer("CASH", {0}, {}, {.asset = "CASH", .out = 50, .to = "dave"})}, 0, kFar);
  redemption =
      purse.prove({purse.transfer("BOND", {2}, {}, {.asset = "BOND", .out = 30})}, 0, kFar);
}

const NoteStory& story() {
  static const NoteStory told;
  return told;
}

SignedTransaction a_forgery(Purse& purse, std::size_t actions, std::size_t proof_size) {
  std::vector<Purse::Step> steps;
  while (steps.size() < actions) steps.push_back(purse.fill());
  SignedTransaction request = purse.unproved(steps, 0, kFar);
  request.proofs.assign(actions, Bytes(proof_size, 1));
  return request;
}

}  // namespace twinseal::settle::ledger::tests
