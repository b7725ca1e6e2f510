// `ledger audit`, `backup` and `restore`.
#include <fmt/core.h>

#include <twinseal/settle/ledger/audit.hpp>

#include "commands/authority/describe.hpp"
#include "commands/ledger/link.hpp"
#include "new_files.hpp"

namespace twinseal::cli {
namespace {

Description describe_audit(const ledger::Audit& audit) {
  std::vector<Description::Element> assets;
  assets.reserve(audit.assets.size());
  for (const ledger::Asset& asset : audit.assets) {
    const std::string hidden =
        asset.in_notes > 0 ? ", of which notes hold " + amount_text(asset.in_notes, asset.decimals)
                           : "";
    assets.push_back({fmt::format("{}: {}{}", printable(asset.asset),
                                  amount_text(asset.supply, asset.decimals), hidden),
                      printable(ledger::json_of(asset))});
  }
  return Description()
      .add_number("height", audit.height)
      .add_text("tip", to_hex(audit.tip))
      .add_text("state_root", to_hex(audit.state_root))
      .add_number("epoch", audit.epoch)
      .add_number("settled", audit.settled)
      .add_number("refused", audit.refused)
      .add_list("assets", assets);
}

Result<ledger::Audit> replay(const LedgerReplayOptions& options, const ledger::Genesis& genesis,
                             const ledger::BlockSource& blocks) {
  if (options.folder) return ledger::restore(genesis, blocks, *options.folder);
  if (!options.new_backup) return ledger::audit(genesis, blocks);
  if (*options.new_backup == kStandardStream) throw Failure("a backup must be named as a file");
  AtomicFile file = create_new(*options.new_backup, "backups");
  Result<ledger::Audit> audit = ledger::back_up(genesis, blocks, file);
  if (audit) must(file.commit());
  return audit;
}

}  // namespace

ExitStatus run(const LedgerReplayOptions& options) {
  Link link(options.link);
  const std::vector<std::string> read = link.files(inputs({options.backup}));
  const ledger::Genesis& genesis = link.genesis();
  std::optional<InputFile> backup;
  if (options.backup) backup = open_input(*options.backup);
  const ledger::BlockSource blocks =
      backup ? ledger::blocks_in(*backup) : ledger::blocks_of(link.node());

  // A node that gives no block has said nothing about the chain.
  std::optional<Error> silence;
  const Result<ledger::Audit> audit = replay(options, genesis, [&] {
    auto block = blocks();
    if (!block && !backup) silence = block.error();
    return block;
  });
  if (silence) throw node_failure(*silence);
  if (!audit && audit.error().reason == Reason::file_exists) throw Failure(audit.error().message);
  return finish_with_verdict(
      backup ? backup->name() : "the node's chain",
      audit ? Result<Description>(describe_audit(*audit)) : std::unexpected(audit.error()),
      options.json, read);
}

}  // namespace twinseal::cli
