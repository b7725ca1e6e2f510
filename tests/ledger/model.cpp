#include "ledger/model.hpp"

#include <algorithm>
#include <limits>

namespace twinseal::settle::ledger::model {
namespace {

using enum Reason;
using Wide = unsigned __int128;

constexpr std::uint64_t kTop = std::numeric_limits<std::uint64_t>::max();

// Ends a transaction, whose copy of the state is then dropped.
struct Refused : std::exception {
  explicit Refused(Reason why) : reason(why) {}
  Reason reason;
};

void need(bool holds, Reason otherwise) {
  if (!holds) throw Refused(otherwise);
}

bool at_most(const Price& a, const Price& b) {
  return Wide{a.numerator} * b.denominator <= Wide{b.numerator} * a.denominator;
}

bool admits(const Profile& profile, Suite suite) {
  return std::ranges::count(profile.suites, suite) > 0;
}

std::string name_in(const std::string& key_id) { return key_id.substr(key_id.find('/') + 1); }

struct Execution {
  const State& before;
  State state;
  Seconds time;
  Hash id;
  std::vector<Movement> movements{};

  bool is(const std::string& name, Kind kind) const {
    return state.parties.contains(name) && state.parties.at(name).kind == kind;
  }

  void move(const std::string& asset, Amount amount, const std::string& from,
            const std::string& to) {
    if (amount == 0) return;
    need(state.assets.contains(asset), not_found);
    need(to.empty() || is(to.substr(0, to.find('/')), Kind::participant), not_found);
    need(from.empty() || state.held(from, asset) >= amount, insufficient_funds);
    if (from.empty()) state.assets[asset].supply += amount;
    if (to.empty()) state.assets[asset].supply -= amount;
    if (!from.empty()) state.holdings[{from, asset}] -= amount;
    if (!to.empty()) state.holdings[{to, asset}] += amount;
    movements.push_back({asset, amount, from, to});
  }

  void close(const Hash& reservation) {
    const Reservation open = state.reservations.extract(reservation).mapped();
    const Reserve& terms = open.terms;
    move(terms.side == Side::sell ? terms.asset : terms.cash, open.locked,
         terms.owner + "/reserved", terms.owner);
  }

  Token& issued_by(const std::string& issuer, const std::string& asset) {
    need(state.assets.contains(asset), not_found);
    need(state.assets[asset].issuers.contains(issuer), not_authorised);
    return state.assets[asset];
  }

  Reservation& order(const Hash& reservation, const std::string& venue) {
    need(state.reservations.contains(reservation), not_found);
    Reservation& open = state.reservations[reservation];
    need(open.terms.venue == venue, not_authorised);
    need(time < open.terms.until, expired);
    return open;
  }

  void operator()(const Enrol& body) {
    const KeyRecord& record = body.request.record;
    need(!is(record.participant_id, Kind::venue), already_exists);
    need(admits(before.profile, record.suite), unsupported_suite);
    need(!state.keys.contains(name_in(record.key_id)), duplicate_key);
    state.keys[name_in(record.key_id)] = {record, kTop};
    state.parties.try_emplace(record.participant_id);
  }

  void operator()(const Rotate& body) {
    const std::string name = name_in(body.successor.key_id);
    const std::string old = name_in(body.successor.rotation_proof->old_key_id);
    need(admits(before.profile, body.successor.suite), unsupported_suite);
    need(!state.keys.contains(name), duplicate_key);
    need(state.keys.contains(old), not_found);
    need(time < state.keys[old].ends, revoked);
    state.keys[name] = {body.successor, std::exchange(state.keys[old].ends, time)};
    state.keys[old].successor = name;
  }

  void operator()(const Revoke& body) {
    need(state.keys.contains(body.key), not_found);
    for (std::string name = body.key; !name.empty(); name = state.keys[name].successor) {
      state.keys[name].ends = std::min(state.keys[name].ends, std::max(body.at, time));
    }
  }

  void operator()(const RegisterAsset& body) {
    need(state.assets.try_emplace(body.asset, body.decimals).second, already_exists);
  }

  void operator()(const AddIssuer& body) {
    need(state.assets.contains(body.asset) && is(body.issuer, Kind::participant), not_found);
    need(state.assets[body.asset].issuers.insert(body.issuer).second, already_exists);
  }

  void operator()(const RemoveIssuer& body) {
    need(state.assets.contains(body.asset), not_found);
    need(state.assets[body.asset].issuers.erase(body.issuer) == 1, not_found);
  }

  void operator()(const RegisterVenue& body) {
    need(!is(body.venue, Kind::participant), already_exists);
    need(admits(before.profile, body.committee.suite), unsupported_suite);
    state.parties[body.venue].kind = Kind::venue;
    state.venues[body.venue] = body.committee;
  }

  void operator()(const NewEpoch& body) {
    need(body.profile.epoch == before.profile.epoch + 1 && state.profile == before.profile,
         invalid_argument);
    need(state.mode == Mode::off || !admits(body.profile, Suite::ed25519), unsupported_suite);
    state.profile = body.profile;
  }

  void operator()(const Issue& body) {
    need(Wide{issued_by(body.issuer, body.asset).supply} + body.amount <= kTop, amount_overflow);
    move(body.asset, body.amount, "", body.to);
  }

  void operator()(const Redeem& body) {
    issued_by(body.issuer, body.asset);
    move(body.asset, body.amount, body.issuer, "");
  }

  void operator()(const Transfer& body) { move(body.asset, body.amount, body.from, body.to); }

  void operator()(const Dvp& body) {
    move(body.asset, body.quantity, body.seller, body.buyer);
    move(body.cash, body.payment, body.buyer, body.seller);
  }

  void operator()(const Reserve& body) {
    need(is(body.venue, Kind::venue) && state.assets.contains(body.asset) &&
             state.assets.contains(body.cash),
         not_found);
    need(time < body.until, expired);
    need(state.open_for(body.owner) < before.profile.limits.open_reservations, limit_exceeded);
    const bool sells = body.side == Side::sell;
    const Wide locked =
        sells ? body.quantity : Wide{body.quantity} * body.limit.numerator / body.limit.denominator;
    need(locked <= kTop, amount_overflow);
    need(locked > 0, limit_crossed);
    move(sells ? body.asset : body.cash, static_cast<Amount>(locked), body.owner,
         body.owner + "/reserved");
    state.reservations[id] = {id, body, body.quantity, static_cast<Amount>(locked)};
  }

  void operator()(const Fill& body) {
    Reservation& sale = order(body.sell, body.venue);
    Reservation& purchase = order(body.buy, body.venue);
    const Reserve& seller = sale.terms;
    const Reserve& buyer = purchase.terms;
    need(seller.side == Side::sell && buyer.side == Side::buy && seller.asset == buyer.asset &&
             seller.cash == buyer.cash && seller.owner != buyer.owner &&
             body.quantity <= std::min(sale.remaining, purchase.remaining),
         order_mismatch);
    need(at_most(seller.limit, body.price) && at_most(body.price, buyer.limit), limit_crossed);
    // It fits, since the buyer's cash did.
    auto payment =
        static_cast<Amount>(Wide{body.quantity} * body.price.numerator / body.price.denominator);
    if (!at_most(seller.limit, {payment, body.quantity})) {
      need(payment < kTop, limit_crossed);
      ++payment;
    }
    need(at_most({payment, body.quantity}, buyer.limit), limit_crossed);

    move(seller.asset, body.quantity, seller.owner + "/reserved", buyer.owner);
    move(seller.cash, payment, buyer.owner + "/reserved", seller.owner);
    sale.remaining = sale.locked -= body.quantity;
    purchase.remaining -= body.quantity;
    purchase.locked -= payment;
    if (purchase.remaining == 0) purchase.terms.until = time;
    if (sale.remaining == 0) state.reservations.erase(body.sell);
    if (purchase.remaining == 0 && purchase.locked == 0) state.reservations.erase(body.buy);
  }

  void operator()(const Cancel& body) {
    need(state.reservations.contains(body.reservation), not_found);
    need(state.reservations[body.reservation].terms.owner == body.owner, not_authorised);
    close(body.reservation);
  }

  void operator()(const Refund& body) { close(body.reservation); }
  void operator()(const Note& /*body*/) const { throw std::logic_error("no note is admitted"); }
};

bool authorised(const State& before, Seconds time, const std::string& party,
                const std::vector<Signature>& signatures) {
  if (!before.parties.contains(party)) return false;
  const Kind kind = before.parties.at(party).kind;
  std::vector<std::string> names;
  for (const Signature& each : signatures) {
    if (each.signer.party == party) names.push_back(each.signer.key);
  }
  if (kind == Kind::participant) {
    if (names.size() != 1 || !before.keys.contains(names[0])) return false;
    const Key& key = before.keys.at(names[0]);
    return key.record.participant_id == party && time < key.ends &&
           admits(before.profile, key.record.suite);
  }
  const Roster& roster = kind == Kind::venue ? before.venues.at(party) : before.profile.governance;
  const std::size_t seated = std::ranges::count_if(
      roster.seats, [&](const Seat& seat) { return std::ranges::count(names, seat.name) == 1; });
  return seated == names.size() && seated >= roster.threshold;
}

bool fresh(const Party& party, std::uint64_t sequence) {
  const std::uint64_t highest = party.highest();
  return !party.used.contains(sequence) &&
         std::max(sequence, highest) - std::min(sequence, highest) < 256;
}

bool admitted(const State& before, const State& state, Seconds time,
              const SignedTransaction& request) {
  const Transaction& transaction = request.transaction;
  const std::vector<std::string_view> signers = signers_of(transaction.body);
  if (signers.empty() || time >= transaction.expires_at) return false;
  for (std::size_t i = 0; i < signers.size(); ++i) {
    const std::string party(signers[i]);
    if (!authorised(before, time, party, request.signatures)) return false;
    if (!fresh(state.parties.at(party), transaction.sequences[i])) return false;
  }
  return true;
}

Entry execute(const State& before, State& state, Seconds time, const SignedTransaction& request) {
  const Transaction& transaction = request.transaction;
  const std::vector<std::string_view> signers = signers_of(transaction.body);
  for (std::size_t i = 0; i < signers.size(); ++i) {
    state.parties.at(std::string(signers[i])).used.insert(transaction.sequences[i]);
  }
  Execution execution{before, state, time, page::id(transaction)};
  try {
    std::visit(execution, transaction.body);
  } catch (const Refused& refused) {
    return {request, {.refusal = refused.reason}};
  }
  state = std::move(execution.state);
  return {request, {.movements = std::move(execution.movements)}};
}

std::string party_row(const Party& party, std::size_t open) {
  std::array<std::uint8_t, 32> window{};
  for (const std::uint64_t number : party.used) {
    if (party.highest() - number >= 256) continue;
    window[number % 256 / 8] |= static_cast<std::uint8_t>(1U << (number % 8));
  }
  return page::u8(std::to_underlying(party.kind)) + page::u64(party.highest()) + page::raw(window) +
         page::u32(open);
}

}  // namespace

State::State(const Charter& charter)
    : genesis(page::hash("GENESIS", page::form(charter))),
      mode(charter.mode),
      profile(charter.profile),
      parties{{"@governance", {Kind::governance}}} {}

std::vector<Entry> State::advance(Seconds time, const std::vector<SignedTransaction>& candidates) {
  const State before = *this;
  std::vector<Entry> entries;
  const auto room = [&] { return entries.size() < before.profile.limits.block_transactions; };

  std::set<std::pair<Seconds, Hash>> due;
  for (const auto& [id, open] : reservations) {
    if (open.terms.until <= time) due.emplace(open.terms.until, id);
  }
  for (const auto& [until, id] : due) {
    if (!room()) break;
    entries.push_back(execute(before, *this, time, {{genesis, kTop, "", {}, Refund{id}}}));
  }
  for (const bool governance : {false, true}) {
    for (const SignedTransaction& request : candidates) {
      if ((request.transaction.body.index() < 8) != governance) continue;
      if (!room() || !admitted(before, *this, time, request)) continue;
      entries.push_back(execute(before, *this, time, request));
    }
  }
  return entries;
}

Amount State::held(const std::string& account, const std::string& asset) const {
  const auto found = holdings.find({account, asset});
  return found == holdings.end() ? 0 : found->second;
}

std::size_t State::open_for(const std::string& owner) const {
  return std::ranges::count_if(reservations,
                               [&](const auto& open) { return open.second.terms.owner == owner; });
}

page::Rows State::rows() const {
  using page::lp, page::raw, page::u32, page::u64, page::u8;
  page::Rows all = {{"profile", page::fields(profile)}};
  for (const auto& [name, party] : parties) all["party/" + name] = party_row(party, open_for(name));
  for (const auto& [name, roster] : venues) all["venue/" + name] = page::fields(roster);
  for (const auto& [name, asset] : assets) {
    const std::string opening = lp(name) + u8(asset.decimals);
    std::string& row = all["asset/" + name];
    row = opening + u64(asset.supply) + u32(asset.issuers.size());
    for (const std::string& issuer : asset.issuers) row += lp(issuer);
    for (const auto& party : parties) {
      const Amount available = held(party.first, name);
      const Amount reserved = held(party.first + "/reserved", name);
      if (available == 0 && reserved == 0) continue;
      all["balance/" + party.first + '/' + name] = opening + u64(available) + u64(reserved);
    }
  }
  for (const auto& [id, open] : reservations) {
    const Reserve& terms = open.terms;
    all["reservation/" + raw(id)] =
        raw(id) + page::fields(terms) + u64(open.remaining) + u64(open.locked);
    all["open/" + terms.owner + '/' + raw(id)] = raw(id);
    all["open/" + terms.venue + '/' + raw(id)] = raw(id);
    all["due/" + u64(terms.until) + raw(id)] = u64(terms.until) + raw(id);
  }
  return all;
}

}  // namespace twinseal::settle::ledger::model
