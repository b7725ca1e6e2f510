// Makes and proves transactions of notes, without a wallet. One key owns them all.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <twinseal/settle/ledger/notes.hpp>

#include "note/actions.hpp"
#include "note/proofs.hpp"
#include "support/random.hpp"
#include "support/results.hpp"

namespace twinseal::settle::ledger::tests {

class Purse {
 public:
  struct Step {
    notes::Action action;
    std::variant<notes::TransferWitness, notes::FillWitness> witness;
  };

  explicit Purse(const Genesis& genesis)
      : genesis_(genesis), hashes_(net_of(genesis)), tree_(hashes_) {}
  Purse(const Purse&) = delete;
  Purse& operator=(const Purse&) = delete;
  Purse(Purse&&) = delete;
  Purse& operator=(Purse&&) = delete;
  ~Purse() = default;

  // Spends the notes at these positions into none or two. Two of one value are the same note.
  Step transfer(const std::string& asset, const std::vector<std::uint64_t>& spent,
                const std::vector<Amount>& values, const notes::Crossing& crossing = {}) {
    notes::TransferWitness witness{.asset = hashes_.asset(asset)};
    for (std::size_t i = 0; i < 2; ++i) {
      witness.inputs.at(i) = {
          .sk = kKey, .nk = kKey, .holding = i < spent.size() ? holding(spent[i]) : dummy()};
    }
    const notes::Word owner = hashes_.owner({hashes_.public_half(kKey), kKey});
    const notes::Word r = random_.array<32>();
    for (std::size_t i = 0; i < values.size(); ++i) witness.outputs.at(i) = {owner, r, values[i]};
    return {notes::transfer_of(hashes_, witness, tree_.root(), crossing, !values.empty()), witness};
  }

  // Between two dummies, which a ledger cannot tell from a trade.
  Step fill() {
    notes::FillWitness witness{};
    for (notes::FillSide& side : witness.sides) {
      side = {.expiry = ~Seconds{0}, .numerator = 1, .denominator = 1, .holding = dummy()};
    }
    return {notes::fill_of(hashes_, witness, tree_.root(), random_.array<32>()), witness};
  }

  [[nodiscard]] SignedTransaction unproved(const std::vector<Step>& steps, Seconds not_before,
                                           Seconds not_after) const {
    notes::Bundle bundle{not_before, not_after};
    for (const Step& step : steps) bundle.actions.push_back(step.action);
    return request_for(genesis_, bundle);
  }

  [[nodiscard]] SignedTransaction prove(const std::vector<Step>& steps, Seconds not_before,
                                        Seconds not_after) const {
    SignedTransaction request = unproved(steps, not_before, not_after);
    const notes::Bundle& bundle = std::get<Note>(request.transaction.body).bundle;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      request.proofs.push_back(test::must(
          std::visit([&](const auto& witness) { return notes::prove(hashes_, bundle, i, witness); },
                     steps[i].witness)));
    }
    return request;
  }

  // Takes these transfers, each with outputs, to be the next that settle.
  void keep(const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      const auto& witness = std::get<notes::TransferWitness>(step.witness);
      for (std::size_t i = 0; i < 2; ++i) {
        kept_.push_back(notes::note_of(witness, i));
        const std::uint64_t position =
            tree_.append(notes::leaf_of(hashes_.commitment(kept_.back())));
        for (std::size_t level = 0; level < notes::kTreeDepth; ++level)
          nodes_[{level, notes::parent_place(position, level)}] = tree_.last_path().at(level);
      }
    }
  }

  [[nodiscard]] const notes::Word& root() const { return tree_.root(); }

 private:
  static constexpr notes::Word kKey = {7};

  notes::Holding dummy() { return {.r = random_.array<32>()}; }

  [[nodiscard]] notes::Holding holding(std::uint64_t position) const {
    notes::Holding held{kept_.at(position).r, kept_.at(position).value, position, {}, true};
    for (std::size_t level = 0; level < notes::kTreeDepth; ++level)
      held.path.at(level) = nodes_.at({level, notes::parent_place(position, level)});
    return held;
  }

  Genesis genesis_;
  notes::Hashes hashes_;
  notes::Tree tree_;
  test::Random random_{1};
  std::vector<notes::Note> kept_;
  std::map<std::pair<std::size_t, std::uint64_t>, notes::Children> nodes_;
};

}  // namespace twinseal::settle::ledger::tests
