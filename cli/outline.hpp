// What the declarations say of each command, for the manual page and the shells' completions.
#pragma once

#include <string>
#include <vector>

namespace twinseal::cli {

// A flag, or an operand.
struct FlagOutline {
  std::vector<std::string> names;  // With their dashes, the long one last. An operand has none.
  std::string placeholder;         // Empty if it takes no value.
  std::vector<std::string> choices;
  std::string help;
  bool required = false;
  bool repeatable = false;
  // Other flags, by their long names.
  std::vector<std::string> needs;
  std::vector<std::string> excludes;
};

struct CommandOutline {
  std::string name;
  std::string words;  // All that leads to it: "twinseal keylog add".
  std::string usage;  // What follows them.
  std::string purpose;
  std::string examples;  // Indented lines, and perhaps a remark that is not indented.
  std::vector<FlagOutline> flags;
  std::vector<FlagOutline> operands;
  std::vector<CommandOutline> commands;
};

}  // namespace twinseal::cli
