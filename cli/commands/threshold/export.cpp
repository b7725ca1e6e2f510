// `threshold export`: a group's public files.
#include <fmt/core.h>

#include <array>

#include "commands/threshold/describe.hpp"
#include "commands/threshold/exchange_folder.hpp"
#include "console.hpp"
#include "input.hpp"

namespace twinseal::cli {
namespace {

threshold::Group group_held(const ThresholdExportOptions& options) {
  std::optional<TypedId> wanted;
  if (options.group) wanted.emplace(*options.group, kShortIdDigits, "--group");
  std::vector<threshold::Holding> held = must(open_party(options.party).holdings());
  std::erase_if(held, [&](const threshold::Holding& holding) {
    return wanted && !wanted->matches(holding.group.id());
  });
  if (held.size() == 1) return held.front().group;
  throw Failure(fmt::format("{} holds {}{}", printable(options.party.path),
                            counted(held.size(), "share"), wanted ? " with that id" : ""),
                "\"twinseal threshold status --party\" lists them, and --group picks one");
}

threshold::Group group_from(const std::string& source) {
  if (!is_folder(source)) {
    const SecretBytes contents = must(read_threshold_file(source));
    const std::optional<threshold::FileKind> kind = threshold::kind_of(contents.expose());
    if (kind == threshold::FileKind::dealing) {
      return must(threshold::Dealing::parse(contents.expose()), printable(source)).group;
    }
    if (kind != threshold::FileKind::plan) {
      return must(threshold::Group::parse(contents.expose()), printable(source));
    }
  }
  const ExchangeFolder folder(source);
  threshold::Ceremony ceremony(folder.plan());
  must_go_on(folder.fill(ceremony), folder.name());
  return must_go_on(ceremony.group(), folder.name());
}

Failure name_taken(const std::string& path) {
  return Failure(printable(path) + " exists, and keys are never overwritten",
                 "choose another name with -o");
}

}  // namespace

ExitStatus run(const ThresholdExportOptions& options) {
  if (options.party.path.empty() && !options.source) {
    throw Failure("name a party with --party, or a finished ceremony, a group file or a dealing");
  }
  const std::string& name = options.name;
  if (name == kStandardStream || name.ends_with('/') || name.ends_with(".group") ||
      name.ends_with(".pub")) {
    throw Failure("-o takes a name, to which the command adds .group and .pub");
  }
  const threshold::Group group = options.source ? group_from(*options.source) : group_held(options);
  const std::array files = {std::pair(name + ".group", group.encode()),
                            std::pair(name + ".pub", group.public_key().encode())};
  for (const auto& [path, contents] : files) {
    if (!has_room_for(path, contents)) throw name_taken(path);
  }
  for (const auto& [path, contents] : files) {
    if (!keep_file(path, contents)) throw name_taken(path);
  }
  print_note(
      fmt::format("wrote {0}.group (for proposals) and {0}.pub (for verifiers)", printable(name)));
  write_diagnostics(describe_shared_key(group).add_all(describe_members(group.plan())).text());
  return ExitStatus::success;
}

}  // namespace twinseal::cli
