// One function for each command, in the terms of _arguments: see zshcompsys(1).
#include <fmt/format.h>

#include <algorithm>

#include "manual/manual.hpp"

namespace twinseal::cli {
namespace {

// A further word of a command, on a line of its own.
std::string zsh_word(std::string_view text) {
  return fmt::format(" \\\n    '{}'", with_replaced(text, '\'', R"('\'')"));
}

std::string zsh_escaped(std::string text) {
  for (const char special : {'\\', '[', ']', ':'}) {
    text = with_replaced(text, special, std::string{'\\', special});
  }
  return text;
}

std::string zsh_value(const FlagOutline& flag) {
  const std::string message = ':' + zsh_escaped(flag.placeholder) + ':';
  const Offer offer = offer_for(flag);
  if (offer == Offer::choices) return fmt::format("{}({})", message, fmt::join(flag.choices, " "));
  if (offer == Offer::variables) return message + R"(_parameters -g "*export*")";
  if (offer == Offer::files) return message + "_files";
  // Where an operand is expected, a dash begins a flag.
  return message + (flag.names.empty() ? R"(_guard "^-*" )" + flag.placeholder : " ");
}

std::string zsh_flag(const CommandOutline& command, const FlagOutline& flag) {
  std::vector<std::string> ruled_out;
  for (const FlagOutline& other : command.flags) {
    const bool excluded = std::ranges::count(flag.excludes, other.names.back()) > 0;
    if (excluded || (&other == &flag && !flag.repeatable)) {
      ruled_out.insert(ruled_out.end(), other.names.begin(), other.names.end());
    }
  }
  const bool has_value = !flag.placeholder.empty();
  std::string words;
  for (const std::string& name : flag.names) {
    const char* const joint = !has_value ? "" : name.starts_with("--") ? "=" : "+";
    words += zsh_word(fmt::format("({}){}{}{}[{}]{}", fmt::join(ruled_out, " "),
                                  flag.repeatable ? "*" : "", name, joint, zsh_escaped(flag.help),
                                  has_value ? zsh_value(flag) : ""));
  }
  return words;
}

std::string zsh_name(const CommandOutline& command) {
  return '_' + with_replaced(command.words, ' ', "_");
}

std::string zsh_functions(const CommandOutline& command) {
  std::string arguments;
  for (const FlagOutline& flag : command.flags) arguments += zsh_flag(command, flag);
  for (const FlagOutline& operand : command.operands) {
    arguments += zsh_word((operand.repeatable ? "*" : "") + zsh_value(operand));
  }
  if (command.commands.empty()) {
    return fmt::format("{}() {{\n  _arguments -S :{}\n}}\n\n", zsh_name(command), arguments);
  }

  std::string listed;
  std::string inner_functions;
  for (const CommandOutline& inner : command.commands) {
    listed += zsh_word(inner.name + ':' + inner.purpose);
    inner_functions += zsh_functions(inner);
  }
  return fmt::format(R"({0}() {{
  local context state state_descr line
  local -A opt_args
  local -a subcommands=({1})
  _arguments :{2} \
    ':COMMAND:->command' '*::ARGUMENT:->argument' && return
  case $state in
    command) _describe command subcommands ;;
    argument) (( $+functions[{0}_$words[1]] )) && {0}_$words[1] ;;
  esac
}}

{3})",
                     zsh_name(command), listed, arguments, inner_functions);
}

}  // namespace

std::string zsh_completion(const CommandOutline& top) {
  return fmt::format(R"(#compdef twinseal
# Zsh completion for twinseal. Generated when twinseal is built.

{}_twinseal "$@"
)",
                     zsh_functions(top));
}

}  // namespace twinseal::cli
