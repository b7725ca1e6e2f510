#include <fmt/core.h>

#include "commands/authority/typed.hpp"
#include "commands/ledger/typed.hpp"
#include "console.hpp"

namespace twinseal::cli {

ExitStatus run(const LedgerGenesisOptions& options) {
  const settle::Mode mode = must(settle::find_mode(options.mode));
  ledger::Profile defaults;
  if (mode == settle::Mode::off)
    defaults.suites = {settle::Suite::ed25519, settle::Suite::composite};
  const ledger::Genesis genesis =
      must(ledger::Genesis::create({.network = options.network,
                                    .deployment = options.deployment,
                                    .mode = mode,
                                    .time = typed_seconds(options.time, "--time"),
                                    .profile = amended(defaults, options.profile)}));
  write_new_form(options.output, "genesis files", ledger::json_of(genesis.charter()));
  const ledger::Profile& profile = genesis.charter().profile;
  print_note(fmt::format("validators {} of {}, governance {} of {}, genesis {}",
                         profile.validators.threshold, profile.validators.seats.size(),
                         profile.governance.threshold, profile.governance.seats.size(),
                         to_hex(genesis.hash())));
  return ExitStatus::success;
}

}  // namespace twinseal::cli
