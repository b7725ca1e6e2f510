#include <fmt/format.h>

#include "manual/manual.hpp"

namespace twinseal::cli {
namespace {

constexpr std::string_view kBashHead =
    R"(# Bash completion for twinseal. Generated when twinseal is built.

# Sets, for the command $1, its commands, its flags, and what to offer for each value and operand.
_twinseal_describe() {
  commands='' flags='' values=() operands=()
  case $1 in
)";

constexpr std::string_view kBashTail = R"sh(  esac
}

_twinseal() {
  local command=twinseal commands flags operands
  local -A values
  _twinseal_describe "$command"

  # Bash splits words at = and :, so join what the line has no space between.
  local i word words=() rest=$COMP_LINE
  for ((i = 0; i <= COMP_CWORD; i++)); do
    word=${COMP_WORDS[i]}
    if ((i > 0)) && [[ $rest != [[:space:]]* ]]; then words[-1]+=$word; else words+=("$word"); fi
    rest=${rest#*"$word"}
  done

  local offer='' position=0 only_operands=''
  for word in "${words[@]:1:${#words[@]}-2}"; do
    if [[ $offer ]]; then
      offer=''
    elif [[ $word == -?* && ! $only_operands ]]; then
      [[ $word != -- ]] || only_operands=yes
      offer=${values[$word]-}
    elif [[ $commands ]]; then
      command+=" $word"
      _twinseal_describe "$command"
    elif [[ ${operands[position]-} != *... ]]; then
      position=$((position + 1))
    fi
  done

  word=${words[-1]}
  if [[ $offer ]]; then
    :
  elif [[ $word == --*=* && ! $only_operands ]]; then
    offer=${values[${word%%=*}]-}
  elif [[ $word == -* && ! $only_operands ]]; then
    offer="words $flags"
  elif [[ $commands ]]; then
    offer="words $commands"
  else
    offer=${operands[position]-words $flags}
  fi

  COMPREPLY=()
  case $offer in
    words*) mapfile -t COMPREPLY < <(compgen -W "${offer#words}" -- "$2") ;;
    variables) mapfile -t COMPREPLY < <(compgen -e -- "$2") ;;
    files*) compopt -o default ;;
  esac
}

complete -F _twinseal twinseal
)sh";

std::string bash_offer(const FlagOutline& flag) {
  const Offer offer = offer_for(flag);
  if (offer == Offer::choices) return fmt::format("words {}", fmt::join(flag.choices, " "));
  if (offer == Offer::variables) return "variables";
  return offer == Offer::files ? "files" : "nothing";
}

std::string bash_cases(const CommandOutline& command) {
  std::vector<std::string> commands;
  std::vector<std::string> flags;
  std::vector<std::string> values;
  std::vector<std::string> operands;
  std::string inner_cases;
  for (const CommandOutline& inner : command.commands) {
    commands.push_back(inner.name);
    inner_cases += bash_cases(inner);
  }
  for (const FlagOutline& flag : command.flags) {
    for (const std::string& name : flag.names) {
      flags.push_back(name);
      if (flag.placeholder.empty()) continue;
      values.push_back(fmt::format("[{}]='{}'", name, bash_offer(flag)));
    }
  }
  operands.reserve(command.operands.size());
  for (const FlagOutline& operand : command.operands) {
    operands.push_back(fmt::format("'{}{}'", bash_offer(operand), operand.repeatable ? "..." : ""));
  }
  return fmt::format(R"(    '{}')
      commands='{}'
      flags='{}'
      values=({})
      operands=({})
      ;;
{})",
                     command.words, fmt::join(commands, " "), fmt::join(flags, " "),
                     fmt::join(values, " "), fmt::join(operands, " "), inner_cases);
}

}  // namespace

std::string bash_completion(const CommandOutline& top) {
  return fmt::format("{}{}{}", kBashHead, bash_cases(top), kBashTail);
}

}  // namespace twinseal::cli
