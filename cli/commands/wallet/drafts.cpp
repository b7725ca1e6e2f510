// `wallet resend` and `drop`.
#include <fmt/core.h>

#include "commands/wallet/sender.hpp"
#include "console.hpp"

namespace twinseal::cli {

ExitStatus run(const WalletResendOptions& options) {
  const ledger::Hash id = must(ledger::parse_hash(options.id));
  Sender sender(options.sending, {});
  if (const auto status = sender.report_if_final(id)) return *status;
  OpenWallet& wallet = sender.wallet();
  const std::optional<notes::Draft> draft = wallet.draft(id);
  if (!draft) {
    throw Failure(
        options.sending.output ? "the wallet has no such draft"
                               : "the wallet has no such draft, nor the node its receipt",
        fmt::format(R"(it may have settled, and the node be behind: see "{}" before you pay again)",
                    wallet.command("history")),
        ExitStatus::refused);
  }
  if (draft->intent.kind == notes::DraftKind::exchange) {
    throw Failure("that draft is one side of a delivery versus payment, and cannot settle alone",
                  R"(whoever made the offer gives the answer to "twinseal wallet complete")",
                  ExitStatus::refused);
  }
  const ledger::SignedTransaction request =
      ledger::request_for(wallet.link().genesis(), draft->bundle);
  if (const auto signers = ledger::signers_of(request.transaction.body);
      !signers.empty() && options.sending.signer.name.empty() && !options.sending.output) {
    throw Failure(printable(signers.front()) + " must sign: give -k KEY and --as PARTY/KEY");
  }
  // The draft stays even if this copy is rejected, which says nothing about the first.
  return sender.deliver(sender.proved(draft->bundle),
                        fmt::format("{} {}", wallet.command("resend"), to_hex(id)));
}

ExitStatus run(const WalletDropOptions& options) {
  const ledger::Hash id = must(ledger::parse_hash(options.id));
  OpenWallet wallet(options.wallet);
  wallet.sync();
  const std::optional<notes::Draft> draft = wallet.draft(id);
  if (!draft) {
    throw Failure("the wallet has no such draft",
                  fmt::format(R"(it may have settled: see "{}")", wallet.command("history")),
                  ExitStatus::refused);
  }
  must(wallet->drop(draft->bundle));
  print_note(fmt::format(
      "its notes are free. If it was proved, it can still settle until they are spent, or until {}",
      settle::time_text(draft->bundle.not_after)));
  return ExitStatus::success;
}

}  // namespace twinseal::cli
