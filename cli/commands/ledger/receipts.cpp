// `ledger receipt`, `ledger epochs` and `ledger verify-receipt`.
#include <fmt/core.h>

#include "commands/authority/describe.hpp"
#include "commands/ledger/link.hpp"
#include "console.hpp"
#include "output.hpp"
#include "verdicts.hpp"

namespace twinseal::cli {

ExitStatus run(const LedgerReceiptOptions& options) {
  Link link(options.link);
  Output output(options.output, link.files());
  const bool binary = options.format == "binary";
  if (binary) output.expect_binary("a binary receipt");
  const ledger::Receipt receipt = link.receipt(must(ledger::parse_hash(options.id)),
                                               std::chrono::seconds(options.wait_seconds));
  binary ? output.finish(text_of(ledger::encode(receipt)))
         : output.finish_json_line(ledger::json_of(receipt));
  if (!receipt.outcome.refusal) return ExitStatus::success;
  print_note(fmt::format("the transaction was refused: {}", name_of(*receipt.outcome.refusal)));
  return ExitStatus::refused;
}

ExitStatus run(const LedgerEpochsOptions& options) {
  Link link(options.link);
  Output output(options.output, link.files());
  const ledger::Epochs epochs = answer(link.node().epochs());
  const ledger::Profile profile =
      must(ledger::ReceiptVerifier(link.genesis()).learn(epochs), "the node's epochs");
  output.finish_json_line(ledger::json_of(epochs));
  print_note(fmt::format("they lead to epoch {}", profile.epoch));
  return ExitStatus::success;
}

ExitStatus run(const LedgerVerifyOptions& options) {
  const std::string genesis_file = genesis_path(options.genesis);
  Output output(kStandardStream,
                inputs({genesis_file, options.epochs}, paths_of(options.receipts)));
  ledger::ReceiptVerifier verifier(load_genesis(genesis_file));
  if (options.epochs) {
    const WholeFile file = read_form(*options.epochs, ledger::kMaxFormSize);
    static_cast<void>(
        file.setting(verifier.learn(file.setting(ledger::parse<ledger::Epochs>(file.contents)))));
  }
  Tally tally;
  std::string hint;
  for_each_item(options.receipts, [&](const WholeFile& file) {
    const auto receipt = parse_either<ledger::Receipt>(file.contents);
    const Result<void> holds =
        receipt ? verifier.verify(*receipt) : std::unexpected(receipt.error());
    if (!receipt && hint.empty()) hint = form_hint(file);
    ++(holds ? tally.accepted : tally.refused);

    const Result<Description> verdict =
        holds ? Result<Description>(Description()) : std::unexpected(holds.error());
    // Nothing is shown of a receipt that is false.
    const Description facts =
        receipt && is_final(holds) ? describe_ledger_receipt(*receipt) : Description();
    output.write(options.json ? fmt::format("{{{}{}{}}}\n", verdict_members(verdict),
                                            facts.members().empty() ? "" : ",", facts.members())
                              : verdict_text(file.name, verdict) + facts.text());
  });
  if (tally.total() > 1 && !options.json) {
    output.write(fmt::format("{} accepted, {} refused, {} checked\n", tally.accepted, tally.refused,
                             counted(verifier.certificates_checked(), "certificate")));
  }
  output.commit();
  print_hint(hint);
  return tally.status();
}

}  // namespace twinseal::cli
