// How commands and their flags are declared. It hides CLI11, which is slow to compile.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "failure.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace twinseal::cli {

// A declared flag, to which rules can be added.
class Flag {
 public:
  explicit Flag(CLI::Option* option) : option_(option) {}

  Flag required() const;
  Flag excludes(Flag other) const;
  Flag needs(Flag other) const;
  // The choices take the place of the placeholder.
  Flag one_of(const std::vector<std::string>& choices) const;

 private:
  CLI::Option* option_;
};

struct Range {
  std::uint64_t least = 0;
  std::uint64_t most = std::numeric_limits<std::uint64_t>::max();
};

// One command's flags. A name without a dash is an operand, and takes "" as its placeholder.
class Flags {
 public:
  explicit Flags(CLI::App& command) : command_(&command) {}

  Flag flag(const char* names, bool& target, const char* help) const;
  Flag action(const char* names, std::function<void()> act, const char* help) const;

  // An empty value is refused: it is most often a shell variable that was never set.
  template <class Target>
  Flag value(const char* names, const char* placeholder, Target& target, const char* help) const {
    return on_value(
        names, placeholder, [&target](const std::string& given) { target = given; }, help);
  }
  Flag value_or_empty(const char* names, const char* placeholder, std::string& target,
                      const char* help) const;

  // A flag that can be repeated, or all the remaining operands.
  Flag values(const char* names, const char* placeholder, std::vector<std::string>& target,
              const char* help) const;

  // Decimal digits alone. `range` must fit `target`.
  template <class Number>
  Flag number(const char* names, Number& target, Range range, const char* help) const {
    return on_number(
        names, range, [&target](std::uint64_t given) { target = static_cast<Number>(given); },
        help);
  }
  template <class Number>
  Flag number(const char* names, std::optional<Number>& target, Range range,
              const char* help) const {
    return on_number(
        names, range, [&target](std::uint64_t given) { target = static_cast<Number>(given); },
        help);
  }

  // Bytes, or a number with a unit such as KiB or MB.
  Flag size(const char* names, std::size_t& target, Range range, const char* help) const;

 private:
  Flag on_value(const char* names, const char* placeholder,
                const std::function<void(const std::string&)>& take, const char* help) const;
  Flag on_number(const char* names, Range range, const std::function<void(std::uint64_t)>& take,
                 const char* help) const;

  CLI::App* command_;
};

// The commands of the program, or of a group such as "keylog".
class Commands {
 public:
  using Action = std::function<ExitStatus()>;

  // Declaring flags is a third of a short command's time, so only the commands that are among
  // `words` get theirs. Without words, all do.
  Commands(CLI::App& parent, Action& chosen, std::span<const char* const> words)
      : parent_(&parent), chosen_(&chosen), words_(words) {}

  [[nodiscard]] Commands group(const char* name, const char* purpose, const char* examples) const;

  // The command calls `run(const Options&)`. Each line of `examples` follows a line break.
  template <class Options>
  void add(const char* name, const char* purpose, void (*declare)(Flags, Options&),
           const char* examples) const {
    const auto options = std::make_shared<Options>();
    const Flags flags = add_command(name, purpose, examples, [options] { return run(*options); });
    if (may_be_chosen(name)) declare(flags, *options);
  }

 private:
  Flags add_command(const char* name, const char* purpose, const char* examples,
                    const Action& action) const;
  [[nodiscard]] bool may_be_chosen(std::string_view name) const;

  CLI::App* parent_;
  Action* chosen_;
  std::span<const char* const> words_;
};

// An exit status or an environment variable.
struct Definition {
  const char* term;
  const char* meaning;
};

// What the top of the command line has.
struct Program {
  const char* purpose;
  const char* examples;
  std::span<const Definition> exit_statuses;
  std::span<const Definition> environment;
  void (*add_commands)(Commands);
  Commands::Action print_version;
};

// The command that `arguments` ask for, or none if they asked for help, which is then printed. The
// first is the program's name.
[[nodiscard]] Commands::Action parse_arguments(const Program& program,
                                               std::span<const char* const> arguments);

struct CommandOutline;
[[nodiscard]] CommandOutline outline_of(const Program& program);

}  // namespace twinseal::cli
