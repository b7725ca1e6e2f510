// The names of suites and purposes, as people type them.
#pragma once

#include <algorithm>
#include <cctype>
#include <ranges>
#include <string_view>

namespace twinseal::cli {

// Case, '-' and '_' do not count, so "ml-dsa-65" is "MlDsa65".
[[nodiscard]] inline bool same_name(std::string_view typed, std::string_view name) {
  const auto letters = std::views::filter([](char c) { return c != '-' && c != '_'; }) |
                       std::views::transform([](unsigned char c) { return std::tolower(c); });
  return std::ranges::equal(typed | letters, name | letters);
}

}  // namespace twinseal::cli
