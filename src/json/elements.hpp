// The elements of an array in canonical form, one at a time and without copies.
#pragma once

#include <optional>
#include <string_view>

namespace twinseal::json {

class Elements {
 public:
  // `value` is a member's, so it has been checked. One that is no array has no elements.
  explicit Elements(std::string_view value)
      : rest_(value.starts_with('[') ? value.substr(1, value.size() - 2) : std::string_view()) {}

  [[nodiscard]] std::optional<std::string_view> next();

 private:
  std::string_view rest_;
};

}  // namespace twinseal::json
