// Seeded random histories, against the model.
#include <set>
#include <sstream>

#include "ledger/chain.hpp"

namespace twinseal::settle::ledger::tests {
namespace {

// Mostly asks for what could settle.
class Author {
 public:
  Author(Chain& chain, std::uint64_t seed) : chain_(chain), random_(seed) {}

  bool one_in(std::size_t n) { return random_.below(n) == 0; }
  std::uint64_t below(std::size_t bound) { return random_.below(bound); }

  Requests candidates() {
    Requests requests(below(12));
    for (SignedTransaction& request : requests) {
      request = !past_.empty() && one_in(15) ? pick(past_) : fresh();
    }
    past_.insert(past_.end(), requests.begin(), requests.end());
    // A node queues an id once.
    std::set<Hash> ids;
    std::erase_if(requests, [&](const auto& r) { return !ids.insert(r.transaction.id()).second; });
    return requests;
  }

 private:
  template <class T>
  T pick(const std::vector<T>& items) {
    return items[below(items.size())];
  }

  std::string party() {
    return one_in(12) ? pick(Names{"dave", "erin", "pit"})
                      : pick(Names{"alice", "bob", "carol", "mint"});
  }
  std::string other_than(const std::string& first) {
    const std::string second = party();
    return second == first ? other_than(first) : second;
  }
  std::string asset() { return one_in(8) ? "GOLD" : "BOND"; }
  std::string venue() { return one_in(8) ? pick(Names{"ring", "hall"}) : "pit"; }
  Amount amount() { return one_in(12) ? kMost - below(9000) : 1 + below(one_in(6) ? 2000 : 40); }
  Price price(std::uint64_t least) { return {one_in(25) ? kMost : least + below(5), 3 + below(2)}; }

  Hash order(Side side) {
    std::vector<Hash> ids;
    for (const auto& [id, open] : chain_.model.reservations) {
      if (open.terms.side == side || one_in(20)) ids.push_back(id);
    }
    return ids.empty() ? random_.array<48>() : pick(ids);
  }

  // Seldom one that has ended.
  std::string key_of(const std::string& owner) {
    Names names;
    for (const auto& [name, key] : chain_.model.keys) {
      if (key.record.participant_id != owner) continue;
      if (chain_.time < key.ends || one_in(8)) names.push_back(name);
    }
    return names.empty() ? owner + ".1" : pick(names);
  }

  std::string new_key() { return "key" + std::to_string(++keys_); }

  Body governance() {
    const std::string key = key_of(pick(Names{"alice", "bob", "carol"}));
    switch (below(10)) {
      case 0:
        return chain_.rotation(key, new_key());
      case 1:
        return Revoke{key, chain_.time - 5 + below(40)};
      case 2:
        return RegisterAsset{asset(), 4};
      case 3:
        return AddIssuer{asset(), party()};
      case 4:
        return RemoveIssuer{asset(), party()};
      case 5:
        return RegisterVenue{one_in(5) ? "bob" : venue(), roster("seat")};
      case 6:
        return epoch();
      default:
        return chain_.enrolment(chain_.record(party(), new_key()));
    }
  }

  Roster roster(const std::string& prefix) {
    return a_roster(prefix + pick(Names{"a", "b"}), one_in(2) ? 1 : 2, 2, chain_.suite);
  }

  NewEpoch epoch() {
    NewEpoch next = chain_.next_epoch();
    next.profile.epoch += one_in(5);
    next.profile.limits.block_transactions = static_cast<std::uint32_t>(3 + below(12));
    next.profile.limits.open_reservations = static_cast<std::uint32_t>(1 + below(5));
    next.profile.governance = roster("governor");
    return next;
  }

  Fill fill() {
    Fill body{venue(), order(Side::sell), order(Side::buy), 1 + below(8), price(3)};
    const auto& open = chain_.model.reservations;
    if (open.contains(body.sell) && open.contains(body.buy) && one_in(2)) {
      // A purchase that awaits its refund has nothing remaining, and no fill is of 0.
      const Amount most = std::min(open.at(body.sell).remaining, open.at(body.buy).remaining);
      body.quantity = std::max<Amount>(most, 1);
    }
    return body;
  }

  Cancel cancel() {
    const Hash id = order(one_in(2) ? Side::sell : Side::buy);
    const auto& open = chain_.model.reservations;
    return {open.contains(id) && !one_in(4) ? open.at(id).terms.owner : party(), id};
  }

  Body body() {
    const std::string first = party();
    const std::string issuer = one_in(4) ? first : "mint";
    const std::string either = one_in(2) ? "CASH" : asset();
    const Seconds until = chain_.time + below(25);
    const std::uint64_t kind = below(20);
    if (kind < 3) return governance();
    if (kind < 5) return Issue{issuer, first, either, amount()};
    if (kind < 6) return Redeem{issuer, either, amount()};
    if (kind < 8) return Transfer{first, other_than(first), either, amount()};
    if (kind < 10) return Dvp{first, other_than(first), asset(), amount(), "CASH", amount()};
    if (kind < 12)
      return Reserve{first, venue(), Side::sell, asset(), amount(), "CASH", price(1), until};
    if (kind < 14)
      return Reserve{first, venue(), Side::buy, asset(), amount(), "CASH", price(6), until};
    if (kind < 15) return cancel();
    if (one_in(20)) return Note{{.actions = {notes::Fill{.anchor = random_.array<32>()}}}};
    return fill();
  }

  SignedTransaction fresh() {
    Transaction transaction = chain_.draft(body());
    transaction.expires_at = chain_.time + below(30);
    for (std::uint64_t& sequence : transaction.sequences) {
      if (one_in(20)) sequence = 1 + below(sequence + 300);
    }
    SignedTransaction request = chain_.sign(transaction);
    for (Signature& signature : request.signatures) {
      const std::string owner = signature.signer.party;
      if (signature.signer.key != owner + ".1") continue;
      if (const std::string key = key_of(owner); key != signature.signer.key) {
        signature = chain_.signature(transaction, {owner, key});
      }
    }
    return request;
  }

  Chain& chain_;
  test::Random random_;
  Requests past_;
  int keys_ = 0;
};

// From the machine's rows, each of which ends in the amounts.
void expect_conserved(const Chain& chain) {
  const auto number_at = [](std::string_view row, std::size_t from_end) {
    Reader in(bytes_of(row.substr(row.size() - from_end)));
    return in.number<std::uint64_t>();
  };
  for (const auto& [asset, token] : chain.model.assets) {
    unsigned __int128 total = 0;
    for (const auto& [name, row] : chain.rows) {
      if (!name.starts_with("balance/") || !name.ends_with('/' + asset)) continue;
      total += number_at(row, 16);
      total += number_at(row, 8);
    }
    EXPECT_TRUE(total == token.supply) << asset;
  }
}

// Adds to `seen` each kind that settled, and each reason of a refusal.
void play(std::uint64_t seed, Mode mode, int blocks, std::set<std::string>& seen) {
  SCOPED_TRACE("seed " + std::to_string(seed));
  Market chain(a_charter(mode));
  chain.settle_all({Issue{"mint", "carol", "BOND", 500}, Issue{"mint", "carol", "CASH", 500}});
  Author author(chain, seed);
  for (int i = 0; i < blocks && !testing::Test::HasFailure(); ++i) {
    chain.time += author.below(3);
    if (author.one_in(6)) {
      // A proposal that lost may have been for a later time than the one that wins.
      chain.time += 20;
      if (const std::optional<Block> lost = chain.rehearse(author.candidates())) {
        EXPECT_TRUE(chain.judge(*lost));
      }
      chain.time -= 20;
    }
    if (author.one_in(30)) must(chain.restore());

    const Requests candidates = author.candidates();
    const std::vector<Entry> expected = model::State(chain.model).advance(chain.time, candidates);
    const std::size_t height = chain.blocks.size();
    const Names fates = chain.submit(candidates);
    ASSERT_EQ(chain.blocks.size(), height + (expected.empty() ? 0 : 1));
    ASSERT_TRUE(expected.empty() || chain.blocks.back().entries == expected)
        << testing::PrintToString(fates);
    expect_conserved(chain);
    for (const auto& [request, outcome] : expected) {
      seen.emplace(outcome.refusal ? name_of(*outcome.refusal) : kind_of(request.transaction.body));
    }
  }
  EXPECT_EQ(chain.blocks.back().header.state_root, page::state_root(chain.rows));
}

void expect_everything(const std::set<std::string>& seen) {
  std::istringstream wanted(
      "enrol rotate revoke register_asset add_issuer remove_issuer register_venue new_epoch issue "
      "redeem transfer dvp reserve fill cancel refund not_found already_exists not_authorised "
      "amount_overflow insufficient_funds expired limit_exceeded limit_crossed order_mismatch");
  for (std::string each; wanted >> each;) {
    EXPECT_TRUE(seen.contains(each)) << each;
  }
}

TEST(Histories, AgreeWithTheModel) {
  std::set<std::string> seen;
  play(1, Mode::on, 60, seen);
  play(2, Mode::off, 60, seen);
  expect_everything(seen);
}

TEST(LongHistories, AgreeWithTheModel) {
  std::set<std::string> seen;
  for (std::uint64_t seed = 3; seed < 23; ++seed) {
    play(seed, seed % 2 == 0 ? Mode::on : Mode::off, 200, seen);
  }
  expect_everything(seen);
}

}  // namespace
}  // namespace twinseal::settle::ledger::tests
