// Delivery versus payment: `wallet offer`, `accept` and `complete`.
#include <fmt/core.h>

#include "commands/authority/typed.hpp"
#include "commands/wallet/describe.hpp"
#include "commands/wallet/sender.hpp"
#include "commands/wallet/typed.hpp"
#include "console.hpp"
#include "verdicts.hpp"

namespace twinseal::cli {
namespace {

struct Deal {
  explicit Deal(const WalletExchangeOptions& options)
      : give(typed_quantity(options.give, "--give")),
        get(typed_quantity(options.get, "--get")),
        to(load_address(options.address)) {}

  [[nodiscard]] std::string text() const {
    return fmt::format("{} to {}, for {}", quantity_text(give), to_hex(to.owner),
                       quantity_text(get));
  }

  notes::Quantity give;
  notes::Quantity get;
  notes::Address to;
};

// What the other side sent.
class Proposal {
 public:
  explicit Proposal(const std::string& path)
      : file_(read_form(path, ledger::kMaxFormSize, ExitStatus::refused)),
        request_(request_in(file_)) {
    if (!std::holds_alternative<ledger::Note>(request_.transaction.body)) {
      throw refusal(Reason::content_mismatch, "this request is not of private notes");
    }
  }

  [[nodiscard]] const WholeFile& file() const { return file_; }
  [[nodiscard]] const ledger::SignedTransaction& request() const { return request_; }
  [[nodiscard]] const notes::Bundle& bundle() const {
    return std::get<ledger::Note>(request_.transaction.body).bundle;
  }

  [[nodiscard]] Failure refusal(Reason reason, std::string message, std::string hint = {}) const {
    return item_failure(file_.name, {reason, std::move(message)}, std::move(hint));
  }

  void expect_open(const ledger::Genesis& genesis) const {
    if (request_.transaction.genesis != genesis.hash()) {
      throw refusal(Reason::wrong_scope, "it is for another ledger");
    }
    if (bundle().not_after < seconds_now()) {
      throw refusal(Reason::expired, "it ended at " + settle::time_text(bundle().not_after));
    }
  }

 private:
  WholeFile file_;
  ledger::SignedTransaction request_;
};

ExitStatus offer_deal(const WalletExchangeOptions& options) {
  const Deal deal(options);
  Sender sender(options.sending, {options.address});
  const notes::Bundle draft =
      granted(sender.wallet()->offer(deal.to, deal.give, deal.get, sender.framing()), "the offer");
  sender.send_unproved(draft);
  print_note(fmt::format("offered {}, until {}", deal.text(), settle::time_text(draft.not_after)));
  return ExitStatus::success;
}

ExitStatus accept_deal(const WalletExchangeOptions& options) {
  const std::vector<std::string> read = inputs({options.address, options.input});
  const settle::Seconds latest = typed_seconds(options.latest_end, "--latest-end");
  const Deal deal(options);
  const Proposal offer(options.input);
  const std::string end = settle::time_text(offer.bundle().not_after);
  if (offer.bundle().not_after > latest) {
    throw offer.refusal(Reason::invalid_time,
                        fmt::format("the other side could wait until {} to decide", end),
                        "ask for a shorter offer, or allow that with --latest-end");
  }
  Sender sender(options.sending, read);
  OpenWallet& wallet = sender.wallet();
  offer.expect_open(wallet.link().genesis());
  sender.warn_of_drafts(sender.start());
  const ExitStatus status =
      sender.send(offer.file().item(wallet->accept(offer.bundle(), deal.to, deal.give, deal.get)));
  print_note("agreed to give " + deal.text());
  if (const std::string& memo = offer.bundle().memo; !memo.empty()) {
    print_note("the transaction has the public memo " + json_text(memo));
  }
  print_note(fmt::format("whoever gets this answer may wait until {} to complete it", end));
  return status;
}

ExitStatus complete_deal(const WalletExchangeOptions& options) {
  const Proposal answer(options.input);
  Sender sender(options.sending, {options.input});
  if (const auto status = sender.report_if_final(answer.request().transaction.id())) return *status;
  OpenWallet& wallet = sender.wallet();
  answer.expect_open(wallet.link().genesis());

  // A false answer leaves the offer open to a true one.
  ledger::SignedTransaction request = sender.proved(answer.bundle(), answer.request().proofs);
  request.signatures = answer.request().signatures;
  answer.file().item(notes::verify(wallet->net(), answer.bundle(), request.proofs));
  const ExitStatus status = sender.deliver(
      request, fmt::format("{} {}", wallet.command("complete"), printable(options.input)));
  if (status == ExitStatus::refused) must(wallet->drop(answer.bundle()));
  return status;
}

}  // namespace

ExitStatus run(const WalletExchangeOptions& options) {
  using enum WalletExchangeOptions::Step;
  if (options.step == complete) return complete_deal(options);
  return options.step == offer ? offer_deal(options) : accept_deal(options);
}

}  // namespace twinseal::cli
