#include "manual/manual.hpp"

#include <algorithm>
#include <array>

namespace twinseal::cli {

Offer offer_for(const FlagOutline& flag) {
  // Any other placeholder stands for a path.
  static constexpr auto kTyped = std::to_array<std::string_view>(
      {"HASH", "ID", "LABEL", "N", "NAME", "NAMES", "ORIGIN", "REVISION", "SIZE", "TEXT", "TIME"});
  if (!flag.choices.empty()) return Offer::choices;
  if (flag.placeholder == "VAR") return Offer::variables;
  return std::ranges::count(kTyped, flag.placeholder) > 0 ? Offer::nothing : Offer::files;
}

std::string with_replaced(std::string_view text, char from, std::string_view to) {
  std::string result;
  for (const char& each : text) result += each == from ? to : std::string_view(&each, 1);
  return result;
}

}  // namespace twinseal::cli
