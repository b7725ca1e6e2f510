// Committees and their exchanges as facts to show.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands/threshold/shared.hpp"

namespace twinseal::cli {

// Facts as one of a list.
[[nodiscard]] Description::Element element_of(const Description& facts);
[[nodiscard]] Description describe_texts(std::string_view name,
                                         const std::vector<std::string>& texts);

[[nodiscard]] std::vector<std::string> names_of(const threshold::Plan& plan,
                                                const std::vector<threshold::Seat>& seats);
// "ann, bo".
[[nodiscard]] std::string listed(const std::vector<std::string>& names);

[[nodiscard]] Description describe_card(const threshold::Member& member);
// The threshold, and the members with their fingerprints.
[[nodiscard]] Description describe_members(const threshold::Plan& plan);
// With its id.
[[nodiscard]] Description describe_plan(const threshold::Plan& plan);
// Without its members.
[[nodiscard]] Description describe_shared_key(const threshold::Group& group);
// Without what it would sign.
[[nodiscard]] Description describe_attempt(const threshold::Attempt& attempt);

}  // namespace twinseal::cli
