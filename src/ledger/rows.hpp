// The names of the state's rows, and the values that only the state has.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ledger/binary.hpp"

namespace twinseal::settle::ledger {

struct Party {
  static constexpr std::uint8_t kParticipant = 0;
  static constexpr std::uint8_t kVenue = 1;
  static constexpr std::uint8_t kGovernor = 2;

  std::uint8_t type = kParticipant;
  std::uint64_t highest = 0;
  // The window that ends at `highest`, as a ring of bits.
  std::array<std::uint8_t, kSequenceWindow / 8> used{};
  std::uint32_t reservations = 0;
};

void fields(auto& visit, Is<Party> auto& v) {
  visit("type", v.type)("highest", v.highest)("used", v.used)("reservations", v.reservations);
}

// What notes hold of it has a row of its own.
struct AssetRow {
  std::string asset;
  std::uint8_t decimals = 0;
  Amount supply = 0;
  std::vector<std::string> issuers;

  [[nodiscard]] Asset view(std::optional<Amount> in_notes) const {
    return {asset, decimals, supply, issuers, in_notes.value_or(0)};
  }
};

void fields(auto& visit, Is<AssetRow> auto& v) {
  visit("asset", v.asset)("decimals", v.decimals)("supply", v.supply)("issuers", v.issuers);
}

struct Due {
  Seconds until = 0;
  Hash reservation{};
};

void fields(auto& visit, Is<Due> auto& v) { visit("until", v.until)("reservation", v.reservation); }

// Without its last part, each is the prefix of its kind.
namespace row {

inline constexpr std::string_view kProfile = "profile";
inline constexpr std::string_view kDue = "due/";
inline constexpr std::string_view kBalance = "balance/";
inline constexpr std::string_view kNoteTree = "notes/tree";
inline constexpr std::string_view kNoteCount = "notes/count";

inline std::string party(std::string_view name) { return std::string("party/").append(name); }
inline std::string venue(std::string_view name) { return std::string("venue/").append(name); }
inline std::string asset(std::string_view name = {}) { return std::string("asset/").append(name); }
inline std::string reservation(ByteView id = {}) {
  return std::string("reservation/").append(text_of(id));
}
inline std::string balance(std::string_view party, std::string_view asset = {}) {
  return std::string(kBalance).append(party).append("/").append(asset);
}
inline std::string open(std::string_view party, ByteView id = {}) {
  return std::string("open/").append(party).append("/").append(text_of(id));
}
inline std::string pool(std::string_view asset) { return std::string("pool/").append(asset); }
inline std::string anchor(ByteView root) { return std::string("anchor/").append(text_of(root)); }
inline std::string nullifier(ByteView spent) {
  return std::string("nullifier/").append(text_of(spent));
}
inline std::string due(const Due& when) { return std::string(kDue).append(packed(when)); }

}  // namespace row

// Whose account it is.
[[nodiscard]] inline std::string_view holder_of(std::string_view account) {
  return account.substr(0, account.find('/'));
}

}  // namespace twinseal::settle::ledger
