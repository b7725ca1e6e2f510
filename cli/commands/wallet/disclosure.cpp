// `wallet disclose`, `check` and `claim`.
#include <fmt/core.h>

#include "commands/authority/describe.hpp"
#include "commands/wallet/describe.hpp"
#include "commands/wallet/sender.hpp"
#include "commands/wallet/typed.hpp"

namespace twinseal::cli {
namespace {

std::unexpected<Error> denial(Reason reason, std::string message) {
  return std::unexpected(Error{reason, std::move(message)});
}

// Not yet verified.
Result<ledger::Receipt> receipt_for(const notes::Disclosure& disclosure,
                                    const WalletCheckOptions& options, Link& link,
                                    ledger::ReceiptVerifier& verifier) {
  if (options.receipt) {
    const WholeFile file = read_form(*options.receipt, ledger::kMaxFormSize);
    return file.setting(parse_either<ledger::Receipt>(file.contents));
  }
  const char* const hint = "--receipt checks it without a node";
  must(verifier.learn(answer(link.node().epochs(), hint)), "the node's epochs");
  ledger::NotePage page = answer(link.node().notes(disclosure.serial, 1), hint);
  if (!page.receipts.empty()) return std::move(page.receipts.front());
  return denial(Reason::not_found, "the node knows no such transaction");
}

Result<Description> verdict_on(const WholeFile& file, const WalletCheckOptions& options,
                               Link& link) {
  const auto payee = options.address ? std::optional(load_address(*options.address)) : std::nullopt;
  const notes::Net net = ledger::net_of(link.genesis());
  const Result<notes::Disclosure> disclosure = notes::Disclosure::parse(file.contents);
  if (!disclosure) return std::unexpected(disclosure.error());
  if (disclosure->net != net) return denial(Reason::wrong_scope, "it is of another ledger");
  if (payee && (payee->net != net || payee->owner != disclosure->owner)) {
    return denial(Reason::content_mismatch, "the note was paid to another address");
  }

  ledger::ReceiptVerifier verifier(link.genesis());
  const Result<ledger::Receipt> receipt = receipt_for(*disclosure, options, link, verifier);
  if (!receipt) return std::unexpected(receipt.error());
  const Result<notes::Settled> settled = ledger::settled_of(verifier, *receipt);
  if (!settled) return denial(settled.error().reason, "the receipt: " + settled.error().message);
  if (settled->serial != disclosure->serial) {
    return denial(Reason::content_mismatch, "the receipt is another transaction's");
  }
  const Result<void> holds = disclosure->check(settled->bundle, settled->first_position);
  if (!holds) return std::unexpected(holds.error());
  return describe_disclosure(*disclosure)
      .add_flag("address_checked", payee.has_value())
      .add_text("id", to_hex(receipt->id))
      .add_number("height", receipt->header.height)
      .add_text("time", settle::time_text(settled->time));
}

}  // namespace

ExitStatus run(const WalletDiscloseOptions& options) {
  Output output(options.output, wallet_sources(options.wallet));
  OpenWallet wallet(options.wallet);
  wallet.sync();
  output.finish(granted(wallet->disclose(options.position), "the disclosure").text() + '\n');
  return ExitStatus::success;
}

ExitStatus run(const WalletCheckOptions& options) {
  Link link(options.link);
  const std::vector<std::string> read =
      link.files(inputs({options.input, options.receipt, options.address}));
  const WholeFile file = read_wallet_text(options.input);
  return finish_with_verdict(file.name, verdict_on(file, options, link), options.json, read);
}

ExitStatus run(const WalletClaimOptions& options) {
  const WholeFile file = read_wallet_text(options.input);
  const notes::Disclosure disclosure = file.item(notes::Disclosure::parse(file.contents));
  Sender sender(options.sending, {options.input});
  return sender.send(file.item(sender.wallet()->claim(disclosure, sender.framing())));
}

}  // namespace twinseal::cli
