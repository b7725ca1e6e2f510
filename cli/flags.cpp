#include "flags.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cstring>
#include <set>
#include <sstream>
#include <string_view>
#include <utility>

#include <twinseal/text.hpp>

#include "options.hpp"
#include "outline.hpp"
#include "output.hpp"

namespace twinseal::cli {
namespace {

constexpr std::string_view kExamplesHeading = "Examples:";

std::string refuse_empty(const std::string& given) {
  return given.empty() ? "the value is empty" : "";
}

CLI::App& add_subcommand(CLI::App& parent, const char* name, const char* purpose,
                         const char* examples) {
  return *parent.add_subcommand(name, purpose)
              ->group("Commands")
              ->footer(std::string(kExamplesHeading) + examples);
}

bool has_commands(const CLI::App& app) { return !app.get_subcommands({}).empty(); }

std::string placeholder_of(const CLI::Option& option) {
  return option.get_type_size() == 0 ? "" : option.get_type_name();
}

// Shows each flag by its names and placeholder alone.
class HelpFormatter final : public CLI::Formatter {
 public:
  HelpFormatter() { column_width(28); }

  std::string make_option_opts(const CLI::Option* option) const override {
    const std::string placeholder = placeholder_of(*option);
    return placeholder.empty() ? "" : ' ' + placeholder;
  }

  std::string make_usage(const CLI::App* app, std::string name) const override {
    return fmt::format("\nUsage: {} {}\n", name, usage_of(*app));
  }

  std::string usage_of(const CLI::App& app) const {
    if (has_commands(app)) return "COMMAND [OPTIONS]";
    std::string required;
    std::string positional;
    for (const CLI::Option* option : app.get_options()) {
      if (option->get_positional()) {
        positional += ' ' + make_option_usage(option);
      } else if (option->get_required()) {
        const auto& short_names = option->get_snames();
        required += (short_names.empty() ? option->get_name() : '-' + short_names.front()) +
                    make_option_opts(option) + ' ';
      }
    }
    return required + "[OPTIONS]" + positional;
  }
};

std::string table(std::span<const Definition> definitions) {
  std::size_t width = 0;
  for (const Definition& row : definitions) width = std::max(width, std::strlen(row.term));
  std::string text;
  for (const auto& [term, meaning] : definitions) {
    text += fmt::format("\n  {:{}}  {}", term, width, meaning);
  }
  return text;
}

// Every command of a program, and what parsing finds.
struct Declarations {
  Declarations(const Program& program, std::span<const char* const> words)
      : top(program.purpose, "twinseal") {
    top.formatter(std::make_shared<HelpFormatter>());
    top.require_subcommand(0, 1);
    top.add_flag("--version", version, "Print the version, kernels and backend in use");
    program.add_commands(Commands(top, chosen, words));
    top.footer(fmt::format("{}{}\n\nExit status:{}\n\nEnvironment:{}", kExamplesHeading,
                           program.examples, table(program.exit_statuses),
                           table(program.environment)));
  }

  CLI::App top;
  bool version = false;
  Commands::Action chosen;
};

std::vector<std::string> sorted_names(const std::set<CLI::Option*>& options) {
  std::vector<std::string> names;
  names.reserve(options.size());
  for (const CLI::Option* option : options) names.push_back(option->get_name());
  std::ranges::sort(names);
  return names;
}

FlagOutline outline_flag(const CLI::Option& option) {
  FlagOutline flag{
      .placeholder = option.get_positional() ? option.get_name() : placeholder_of(option),
      .help = option.get_description(),
      .required = option.get_required(),
      .repeatable = option.get_expected_max() > 1,
      .needs = sorted_names(option.get_needs()),
      .excludes = sorted_names(option.get_excludes())};
  for (const std::string& name : option.get_snames()) flag.names.push_back('-' + name);
  for (const std::string& name : option.get_lnames()) flag.names.push_back("--" + name);
  if (flag.placeholder.contains('|')) {
    std::istringstream choices(flag.placeholder);
    for (std::string choice; std::getline(choices, choice, '|');) flag.choices.push_back(choice);
  }
  return flag;
}

CommandOutline outline_command(const CLI::App& app, const std::string& words) {
  CommandOutline command{.name = app.get_name(),
                         .words = words,
                         .usage = HelpFormatter().usage_of(app),
                         .purpose = app.get_description(),
                         .examples = app.get_footer().substr(kExamplesHeading.size())};
  for (const CLI::Option* option : app.get_options()) {
    (option->get_positional() ? command.operands : command.flags).push_back(outline_flag(*option));
  }
  for (const CLI::App* inner : app.get_subcommands({})) {
    command.commands.push_back(outline_command(*inner, words + ' ' + inner->get_name()));
  }
  return command;
}

// Says what is wrong with the innermost command that was recognised, and where its help is.
Failure usage_failure(const CLI::App& top, std::string message) {
  const CLI::App* command = &top;
  std::string words = top.get_name();
  while (!command->get_subcommands().empty()) {
    command = command->get_subcommands().front();
    words += ' ' + command->get_name();
  }
  const std::vector<std::string> rest = command->remaining();
  if (has_commands(*command) && !rest.empty() && !rest.front().starts_with('-')) {
    message = fmt::format(R"(there is no command "{}")", rest.front());
  }
  return Failure(printable(uncapitalised(message)), fmt::format(R"(see "{} --help")", words));
}

}  // namespace

Flag Flag::required() const { return Flag(option_->required()); }

Flag Flag::excludes(Flag other) const { return Flag(option_->excludes(other.option_)); }

Flag Flag::needs(Flag other) const { return Flag(option_->needs(other.option_)); }

Flag Flag::one_of(const std::vector<std::string>& choices) const {
  option_->type_name(fmt::format("{}", fmt::join(choices, "|")));
  return Flag(option_->check(CLI::IsMember(choices).description("")));
}

Flag Flags::flag(const char* names, bool& target, const char* help) const {
  return Flag(command_->add_flag(names, target, std::string(help))->disable_flag_override());
}

Flag Flags::action(const char* names, std::function<void()> act, const char* help) const {
  return Flag(command_->add_flag_callback(names, std::move(act), help));
}

Flag Flags::value_or_empty(const char* names, const char* placeholder, std::string& target,
                           const char* help) const {
  return Flag(command_->add_option(names, target, help)->type_name(placeholder));
}

Flag Flags::values(const char* names, const char* placeholder, std::vector<std::string>& target,
                   const char* help) const {
  CLI::Option* const option = command_->add_option(names, target, help);
  option->type_name(placeholder)->check(refuse_empty)->allow_extra_args(option->get_positional());
  return Flag(option);
}

Flag Flags::size(const char* names, std::size_t& target, Range range, const char* help) const {
  return Flag(command_->add_option(names, target, help)
                  ->type_name("SIZE")
                  ->transform(CLI::AsSizeValue(/*kb_is_1000=*/true).description(""))
                  // Transforms run last to first. CLI11 would read -1 as the largest size.
                  ->transform([](const std::string& given) {
                    if (given.contains('-'))
                      throw CLI::ValidationError("a size cannot be negative");
                    return given;
                  })
                  ->check(CLI::Range(range.least, range.most).description("")));
}

Flag Flags::on_value(const char* names, const char* placeholder,
                     const std::function<void(const std::string&)>& take, const char* help) const {
  return Flag(command_->add_option_function<std::string>(names, take, help)
                  ->type_name(placeholder)
                  ->check(refuse_empty));
}

// CLI11 would read 010 as eight, and let a number past 64 bits saturate.
Flag Flags::on_number(const char* names, Range range,
                      const std::function<void(std::uint64_t)>& take, const char* help) const {
  const auto convert = [=](const std::string& given) {
    std::uint64_t number = 0;
    const char* const end = given.data() + given.size();
    const auto [stop, error] = std::from_chars(given.data(), end, number);
    if (error != std::errc{} || stop != end || number < range.least || number > range.most) {
      throw CLI::ValidationError(names, fmt::format("{} is not a whole number from {} to {}", given,
                                                    range.least, range.most));
    }
    take(number);
  };
  return on_value(names, names[0] == '-' ? "N" : "", convert, help);
}

Commands Commands::group(const char* name, const char* purpose, const char* examples) const {
  return {*add_subcommand(*parent_, name, purpose, examples).require_subcommand(0, 1), *chosen_,
          words_};
}

bool Commands::may_be_chosen(std::string_view name) const {
  return words_.empty() || std::ranges::find(words_, name) != words_.end();
}

Flags Commands::add_command(const char* name, const char* purpose, const char* examples,
                            const Action& action) const {
  CLI::App& command = add_subcommand(*parent_, name, purpose, examples);
  command.callback([chosen = chosen_, action] { *chosen = action; });
  return Flags(command);
}

Commands::Action parse_arguments(const Program& program, std::span<const char* const> arguments) {
  Declarations declared(program, arguments);
  auto& [top, version, chosen] = declared;
  try {
    top.parse(static_cast<int>(arguments.size()), arguments.data());
  } catch (const CLI::CallForHelp&) {
    Output(kStandardStream, {}).finish(top.help());
    return {};
  } catch (const CLI::ParseError& error) {
    throw usage_failure(top, error.what());
  }
  if (version) return program.print_version;
  if (!chosen) throw usage_failure(top, "a command is required");
  return chosen;
}

CommandOutline outline_of(const Program& program) {
  const Declarations declared(program, {});
  CommandOutline top = outline_command(declared.top, declared.top.get_name());
  top.examples = program.examples;  // Its footer holds more.
  return top;
}

}  // namespace twinseal::cli
