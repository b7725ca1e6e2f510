// `threshold deal` and `accept`: a key that one machine made.
#include <fmt/core.h>

#include "commands/threshold/describe.hpp"
#include "commands/threshold/exchange_folder.hpp"
#include "console.hpp"
#include "new_files.hpp"

namespace twinseal::cli {
namespace {

void show_dealt(const threshold::Group& group) {
  write_diagnostics(describe_shared_key(group).add_all(describe_members(group.plan())).text());
  print_warning("the dealer's machine held the whole key, and can sign alone if it kept a copy");
}

}  // namespace

ExitStatus run(const ThresholdDealOptions& options) {
  if (options.output == kStandardStream) throw Failure("-o takes the name of a new file");
  AtomicFile file = create_new(options.output, "dealings");
  const auto dealing =
      must(threshold::Dealing::deal_knowing_the_key(ExchangeFolder(options.plan).plan()));
  must(file.write(dealing.encode()));
  must(file.commit());
  print_note(fmt::format(R"(send {} to every member, for "twinseal threshold accept")",
                         printable(options.output)));
  show_dealt(dealing.group);
  return ExitStatus::success;
}

ExitStatus run(const ThresholdAcceptOptions& options) {
  const auto dealing = load_form<threshold::Dealing>(options.dealing);
  threshold::Party party = open_party(options.party);
  if (const Result<void> stored = party.trust_dealer(dealing); !stored) {
    throw item_failure(printable(options.dealing), stored.error());
  }
  print_note(fmt::format("{} now holds a share. Compare this group with the other members",
                         party.member().name));
  show_dealt(dealing.group);
  return ExitStatus::success;
}

}  // namespace twinseal::cli
