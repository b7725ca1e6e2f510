// Random histories among several wallets, against plain sums of what each should hold.
#include <algorithm>
#include <array>

#include "support/random.hpp"
#include "wallet/world.hpp"

namespace twinseal::settle::notes::world {
namespace {

class Histories : public World {
 protected:
  // Each round has every kind of step once, in random order.
  void play(std::uint64_t seed, int rounds) {
    random_ = test::Random(seed);
    venue_ = &user();
    holders_ = {&user(), &user(), venue_};
    std::array steps = {&Histories::deposit,  &Histories::pay,      &Histories::merge,
                        &Histories::withdraw, &Histories::exchange, &Histories::fill,
                        &Histories::release,  &Histories::refund,   &Histories::claim,
                        &Histories::drop};
    for (int round = 0; round < rounds && !HasFailure(); ++round) {
      for (std::size_t left = steps.size(); left > 0; --left) {
        std::swap(steps[random_.below(left)], steps[left - 1]);
        ledger.now += 10;
        (this->*steps[left - 1])();
        expect_sums();
      }
    }
    for (User* const holder : holders_) {
      expect_same_holdings(*holder, recovered(*holder));
      expect_viewed(*holder);
    }
  }

 private:
  struct Sums {
    Amount available = 0;
    Amount reserved = 0;
  };

  struct Placed {
    User* owner;
    Order order;
  };

  static std::string other_than(const std::string& asset) {
    return asset == "EUR" ? "BOND" : "EUR";
  }
  std::string any_asset() { return random_.below(2) == 0 ? "EUR" : "BOND"; }
  Amount up_to(Amount most) { return 1 + random_.below(most); }
  User& anyone() { return *holders_[random_.below(holders_.size())]; }
  Sums& sums(User& holder, const std::string& asset) { return sums_[{&holder, asset}]; }

  Address address_of(User& holder) {
    if (random_.below(3) == 0) static_cast<void>(holder.wallet.new_address());
    return holder.address(static_cast<std::uint32_t>(random_.below(holder.seen().addresses)));
  }

  void deposit_to(User& holder, const Quantity& quantity) {
    User& payer = anyone();
    settle(payer, payer.wallet.deposit(address_of(holder), quantity, "mint", true, framing()));
    sums(holder, quantity.asset).available += quantity.amount;
  }

  // Leaves the holder so many free notes or more, and returns their values, largest first.
  std::vector<Amount> stocked(User& holder, const std::string& asset, std::size_t count) {
    std::vector<Amount> values;
    for (const HeldNote& note : holder.seen().notes) {
      if (!note.spent && !note.limit && note.quantity.asset == asset) {
        values.push_back(note.quantity.amount);
      }
    }
    while (values.size() < count)
      deposit_to(holder, {asset, values.emplace_back(100 + up_to(900))});
    std::ranges::sort(values, std::greater());
    return values;
  }

  // An amount that takes up to so many of the holder's notes.
  Quantity part_of(User& holder, const std::string& asset, std::size_t notes) {
    const std::vector<Amount> values = stocked(holder, asset, notes);
    Amount amount = up_to(values[notes - 1]);
    for (std::size_t i = 0; i + 1 < notes; ++i) amount += values[i];
    sums(holder, asset).available -= amount;
    return {asset, amount};
  }

  void deposit() {
    User& holder = anyone();
    deposit_to(holder, {any_asset(), up_to(1000)});
  }

  void pay() {
    User& payer = anyone();
    User& payee = anyone();
    const std::string asset = any_asset();
    const Quantity quantity = part_of(payer, asset, 2 + up_to(3));
    settle(payer, payer.wallet.pay(address_of(payee), quantity, framing(), "an invoice"));
    sums(payee, asset).available += quantity.amount;
  }

  void merge() {
    User& holder = anyone();
    const std::string asset = any_asset();
    stocked(holder, asset, 2);
    settle(holder, holder.wallet.merge(asset, framing()));
  }

  void withdraw() {
    User& holder = anyone();
    const std::string asset = any_asset();
    settle(holder, holder.wallet.withdraw(part_of(holder, asset, up_to(3)), "bank", framing()));
  }

  void exchange() {
    const std::size_t first = random_.below(holders_.size());
    User& seller = *holders_[first];
    User& buyer = *holders_[(first + 1) % holders_.size()];
    const Quantity bonds = part_of(seller, "BOND", up_to(3));
    const Quantity cash = part_of(buyer, "EUR", up_to(3));
    const Bundle half = must(seller.wallet.offer(address_of(buyer), bonds, cash, framing()));
    must(submit(must(buyer.wallet.accept(half, address_of(seller), cash, bonds)),
                {&seller, &buyer}));
    sums(buyer, "BOND").available += bonds.amount;
    sums(seller, "EUR").available += cash.amount;
  }

  // An open order that gives the asset: often an old one. Each takes half of what it gives.
  Placed order_of(const std::string& asset) {
    for (const Order& order : venue_->seen().orders) {
      if (order.quantity.asset != asset || order.limit.expiry <= framing().not_after) continue;
      for (User* const holder : holders_) {
        const std::vector<HeldNote> notes = holder->seen().notes;
        if (std::ranges::count(notes, order.position, &HeldNote::position) > 0)
          return {holder, order};
      }
    }
    User& owner = anyone();
    const Quantity quantity = part_of(owner, asset, up_to(2));
    const Address at = must(venue_->wallet.venue_address());
    const Limit limit = {other_than(asset), 1, 2, ledger.now + 100 + up_to(400)};
    settle(owner, owner.wallet.reserve(at, quantity, limit, framing()));
    sums(owner, asset).reserved += quantity.amount;
    const std::vector<HeldNote> notes = owner.seen().notes;
    const auto made = std::find_if(notes.rbegin(), notes.rend(),
                                   [](const HeldNote& note) { return note.limit.has_value(); });
    return {&owner, must(venue_->wallet.take_ticket(must(owner.wallet.ticket(made->position, at)),
                                                    ledger.now))};
  }

  void account_for(const Placed& placed, const Take& take, Amount got) {
    const auto& [asset, amount] = placed.order.quantity;
    Sums& own = sums(*placed.owner, asset);
    own.reserved -= take.release ? amount : take.give;
    if (take.release) own.available += amount - take.give;
    sums(*placed.owner, other_than(asset)).available += got;
  }

  void fill() {
    const Placed bonds = order_of("BOND");
    const Placed cash = order_of("EUR");
    const Amount sold = up_to(std::min(bonds.order.quantity.amount, cash.order.quantity.amount));
    const Amount paid = std::min(sold + random_.below(sold + 1), cash.order.quantity.amount);
    const Take first = {bonds.order.position, sold, random_.below(4) == 0};
    const Take second = {cash.order.position, paid, random_.below(4) == 0};
    settle(*venue_, venue_->wallet.fill(first, second, framing()));
    account_for(bonds, first, paid);
    account_for(cash, second, sold);
  }

  void release() {
    const Placed placed = order_of(any_asset());
    const Take take = {placed.order.position, 0, true};
    settle(*venue_, venue_->wallet.fill(take, std::nullopt, framing()));
    account_for(placed, take, 0);
  }

  void refund() {
    const Placed placed = order_of(any_asset());
    ledger.now = placed.order.limit.expiry;
    settle(*placed.owner, placed.owner->wallet.refund(placed.order.position, framing()));
    account_for(placed, {.release = true}, 0);
  }

  // Two notes come in garbage, and one of them is never disclosed.
  void claim() {
    User& holder = anyone();
    const std::string asset = any_asset();
    const auto in_garbage = [&] {
      const Note note = note_for(address_of(holder), asset, 77);
      return issue(note, asset, {ledger.hashes.commitment(note), random_.array<kEnvelopeSize>()});
    };
    lost_[asset] += in_garbage().value;
    const Disclosure told = in_garbage();
    settle(holder, holder.wallet.claim(told, framing()));
    sums(holder, asset).available += told.value;
  }

  // A draft that is not dropped ends before the next step.
  void drop() {
    User& holder = anyone();
    const std::string asset = any_asset();
    const Quantity quantity = {asset, stocked(holder, asset, 1).front()};
    const Bundle bundle = must(holder.wallet.pay(address_of(anyone()), quantity, framing()));
    if (random_.below(2) == 0) must(holder.wallet.drop(bundle));
  }

  void expect_sums() {
    for (const std::string asset : {"BOND", "EUR"}) {
      Amount total = lost_[asset];
      for (User* const holder : holders_) {
        const Balance balance = holder->balance(asset);
        EXPECT_EQ(balance.available, sums(*holder, asset).available) << asset;
        EXPECT_EQ(balance.reserved, sums(*holder, asset).reserved) << asset;
        total += balance.available + balance.reserved;
      }
      EXPECT_EQ(total, ledger.supply[asset]) << asset;
    }
  }

  // To one address's key, what comes from or goes to the wallet's others is a payment.
  void expect_viewed(User& holder) {
    const Overview whole = holder.seen();
    std::vector<HeldNote> notes;
    std::vector<Payment> payments;
    for (std::uint32_t index = 0; index < whole.addresses; ++index) {
      const Overview part = viewer(holder, View::full, index).seen();
      notes.insert(notes.end(), part.notes.begin(), part.notes.end());
      for (HeldNote& note : std::span(notes).last(part.notes.size())) note.address = index;
      std::ranges::copy_if(
          part.payments, std::back_inserter(payments), [&](const Payment& payment) {
            return std::ranges::count(whole.notes, payment.position, &HeldNote::position) == 0;
          });
    }
    std::ranges::sort(notes, {}, &HeldNote::position);
    std::ranges::sort(payments, {}, &Payment::position);
    ASSERT_EQ(notes.size(), whole.notes.size());
    for (std::size_t i = 0; i < notes.size(); ++i) {
      if (notes[i].origin == Origin::payment || notes[i].origin == Origin::exchange) {
        notes[i].origin = whole.notes[i].origin;
      }
    }
    EXPECT_EQ(notes, whole.notes);
    EXPECT_EQ(payments, whole.payments);
  }

  test::Random random_{0};
  User* venue_ = nullptr;
  std::vector<User*> holders_;
  std::map<std::pair<User*, std::string>, Sums> sums_;
  std::map<std::string, Amount> lost_;
};

TEST_F(Histories, ConserveEachAssetAndAreRecovered) { play(1, 2); }

class LongHistories : public Histories, public testing::WithParamInterface<std::uint64_t> {};

TEST_P(LongHistories, ConserveEachAssetAndAreRecovered) { play(GetParam(), 10); }

TEST_P(LongHistories, AreProvedAndVerified) {
  proving = true;
  play(100 + GetParam(), 2);
}

INSTANTIATE_TEST_SUITE_P(Seeds, LongHistories, testing::Values(2, 3, 4));

}  // namespace
}  // namespace twinseal::settle::notes::world
