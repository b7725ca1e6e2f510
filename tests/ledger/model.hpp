// The ledger's rules as docs/ledger-format.md gives them, kept as plain as they can be. It takes
// every field to be well formed, and every signature to be by the key that it names.
#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <twinseal/settle/ledger/views.hpp>

#include "ledger/page.hpp"

namespace twinseal::settle::ledger::model {

enum class Kind : std::uint8_t { participant, venue, governance };

struct Party {
  Kind kind = Kind::participant;
  std::set<std::uint64_t> used;

  [[nodiscard]] std::uint64_t highest() const { return used.empty() ? 0 : *used.rbegin(); }
};

struct Key {
  KeyRecord record;
  Seconds ends = 0;
  std::string successor;
};

struct Token {
  std::uint8_t decimals = 0;
  Amount supply = 0;
  std::set<std::string> issuers;
};

struct State {
  explicit State(const Charter& charter);

  // The entries of the block that these candidates make at that time.
  std::vector<Entry> advance(Seconds time, const std::vector<SignedTransaction>& candidates);

  // All but the registry's.
  [[nodiscard]] page::Rows rows() const;
  [[nodiscard]] Amount held(const std::string& account, const std::string& asset) const;
  [[nodiscard]] std::size_t open_for(const std::string& owner) const;

  Hash genesis;
  Mode mode;
  Profile profile;
  std::map<std::string, Party> parties;
  // By name.
  std::map<std::string, Key> keys;
  std::map<std::string, Roster> venues;
  std::map<std::string, Token> assets;
  // By account, and then asset.
  std::map<std::pair<std::string, std::string>, Amount> holdings;
  std::map<Hash, Reservation> reservations;
};

}  // namespace twinseal::settle::ledger::model
