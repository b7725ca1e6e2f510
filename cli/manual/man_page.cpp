#include <fmt/format.h>

#include <sstream>

#include <twinseal/runtime.hpp>

#include "manual/manual.hpp"

namespace twinseal::cli {
namespace {

constexpr std::string_view kDescription = R"(.SH DESCRIPTION
.B twinseal
signs JSON records and files so that they stay verifiable after Ed25519 falls:
every signature is Ed25519 and ML\-DSA\-65 together, and both must hold.
.PP
The input is a file, or standard input if that is absent or
.BR \- .
Results go to standard output, or to the file that
.B \-o
names, and all else to standard error.
A
.I SIZE
is in bytes, or has a unit such as KiB or MB.
.PP
.BR verify ,
.B verify\-file
and
.B audit
must be told whom to trust, by
.BR \-p ,
by
.B \-\-key\-log
with
.BR \-\-pin ,
or by
.BR \-\-origin .
.B \-\-any\-signer
trusts everyone.
)";

// Roff would make typographic marks of these, which a shell does not understand.
std::string roff(std::string_view text) {
  std::string escaped = with_replaced(text, '\\', R"(\e)");
  for (const auto& [from, to] : {std::pair{'-', R"(\-)"},
                                 {'\'', R"(\(aq)"},
                                 {'"', R"(\(dq)"},
                                 {'`', R"(\(ga)"},
                                 {'~', R"(\(ti)"},
                                 {'^', R"(\(ha)"}}) {
    escaped = with_replaced(escaped, from, to);
  }
  return escaped;
}

// A line that begins with a full stop would be a request.
std::string roff_line(std::string_view text) {
  return (text.starts_with('.') ? R"(\&)" : "") + roff(text) + '\n';
}

std::string bold(std::string_view text) { return fmt::format(R"(\fB{}\fR)", roff(text)); }

std::string bold_list(const std::vector<std::string>& names) {
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "" : ", ") + bold(name);
  return list;
}

std::string flag_entry(const FlagOutline& flag) {
  std::string entry = ".TP\n" + bold_list(flag.names);
  if (!flag.placeholder.empty()) {
    entry += fmt::format(R"({}\fI{}\fR)", flag.names.empty() ? "" : " ", roff(flag.placeholder));
  }
  entry += '\n' + roff_line(flag.help + '.');
  if (flag.required) entry += "Required.\n";
  if (!flag.needs.empty()) entry += fmt::format("Needs {}.\n", bold_list(flag.needs));
  if (!flag.excludes.empty()) entry += fmt::format("Excludes {}.\n", bold_list(flag.excludes));
  return entry;
}

std::string example_block(const std::string& examples) {
  std::string commands;
  std::string remark;
  std::istringstream lines(examples);
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty()) (line.starts_with(' ') ? commands : remark) += roff_line(line);
  }
  return ".EX\n" + commands + ".EE\n" + (remark.empty() ? "" : ".PP\n" + remark);
}

std::string usage_line(const CommandOutline& command) {
  return fmt::format("{} {}\n", bold(command.words), roff(command.usage));
}

std::string command_sections(const CommandOutline& parent) {
  std::string text;
  for (const CommandOutline& command : parent.commands) {
    text += fmt::format(".SS {}\n{}.PP\n{}", roff(command.words), roff_line(command.purpose + '.'),
                        usage_line(command));
    for (const FlagOutline& operand : command.operands) text += flag_entry(operand);
    for (const FlagOutline& flag : command.flags) {
      if (flag.names.back() != "--help") text += flag_entry(flag);
    }
    text += ".PP\nExamples:\n" + example_block(command.examples) + command_sections(command);
  }
  return text;
}

std::string definition_list(std::span<const Definition> definitions) {
  std::string text;
  for (const auto& [term, meaning] : definitions) {
    text += fmt::format(".TP\n{}\n{}", bold(term), roff_line(meaning));
  }
  return text;
}

}  // namespace

std::string man_page(const Program& program, const CommandOutline& top) {
  // Neither hyphenated nor justified, so that a flag can be searched for and copied.
  std::string page = fmt::format(".TH TWINSEAL 1 \"\" \"twinseal {}\"\n", version());
  page += ".nr HY 0\n.nh\n.ad l\n";
  page += fmt::format(".SH NAME\ntwinseal \\- {}", roff_line(uncapitalised(top.purpose)));
  page += ".SH SYNOPSIS\n" + usage_line(top);
  page += kDescription;
  page += ".SH OPTIONS\n";
  for (const FlagOutline& flag : top.flags) page += flag_entry(flag);
  page += ".SH COMMANDS\n" + command_sections(top);
  page += ".SH EXIT STATUS\n" + definition_list(program.exit_statuses);
  page += ".SH ENVIRONMENT\n" + definition_list(program.environment);
  page += ".SH EXAMPLES\n" + example_block(top.examples);
  page += ".SH SEE ALSO\nThe full manual is installed in\n.IR share/doc/twinseal .\n";
  return page;
}

}  // namespace twinseal::cli
