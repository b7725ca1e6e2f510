// The files that describe the command. They are written from its declarations when it is built.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "flags.hpp"
#include "outline.hpp"

namespace twinseal::cli {

[[nodiscard]] std::string man_page(const Program& program, const CommandOutline& top);
[[nodiscard]] std::string bash_completion(const CommandOutline& top);
[[nodiscard]] std::string zsh_completion(const CommandOutline& top);

// What a shell should offer as a flag's value, or as an operand.
enum class Offer : std::uint8_t { nothing, choices, variables, files };
[[nodiscard]] Offer offer_for(const FlagOutline& flag);

[[nodiscard]] std::string with_replaced(std::string_view text, char from, std::string_view to);

}  // namespace twinseal::cli
