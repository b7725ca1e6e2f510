// The commands that print what a node says.
#include <fmt/core.h>

#include "commands/ledger/link.hpp"
#include "console.hpp"
#include "output.hpp"

namespace twinseal::cli {
namespace {

using View = LedgerReadOptions::View;

std::string view_text(const ledger::Status& status, const Decimals& /*decimals*/) {
  return Description()
      .add_text("genesis", to_hex(status.genesis))
      .add_number("height", status.height)
      .add_text("time", settle::time_text(status.time))
      .add_text("state_root", to_hex(status.state_root))
      .add_number("epoch", status.epoch)
      .add_number("queued", status.queued)
      .text();
}

std::string view_text(const ledger::Account& account, const Decimals& /*decimals*/) {
  std::string text = fmt::format("{} at height {}, next sequence {}\n", printable(account.party),
                                 account.height, account.next_sequence);
  for (const ledger::Balance& balance : account.balances) {
    text += fmt::format("  {}: {} available, {} reserved\n", printable(balance.asset),
                        amount_text(balance.available, balance.decimals),
                        amount_text(balance.reserved, balance.decimals));
  }
  return text;
}

std::string view_text(const ledger::Asset& asset, const Decimals& /*decimals*/) {
  return describe_asset(asset).text();
}

std::string view_text(const ledger::Block& block, const Decimals& decimals) {
  std::string text = describe_header(block.header).text();
  for (const ledger::Entry& entry : block.entries) {
    text += summary_of(entry.request.transaction, entry.outcome, decimals);
  }
  return text;
}

std::string view_text(const ledger::History& page, const Decimals& decimals) {
  std::string text;
  for (const ledger::Event& event : page.events) {
    text += fmt::format("{} height {} {}", settle::time_text(event.time), event.height,
                        summary_of(event.transaction, event.outcome, decimals));
  }
  return text;
}

std::string view_text(const ledger::Reservations& page, const Decimals& decimals) {
  std::string text;
  for (const auto& [id, terms, remaining, locked] : page.reservations) {
    const std::string& held = terms.side == ledger::Side::sell ? terms.asset : terms.cash;
    text += Description()
                .add_text("reservation", to_hex(id))
                .add_all(describe_reserve(terms, decimals))
                .add_text("remaining", amount_text(remaining, terms.asset, decimals))
                .add_text("locked", amount_text(locked, held, decimals))
                .text() +
            '\n';
  }
  return text;
}

class Viewer {
 public:
  explicit Viewer(const LedgerReadOptions& options)
      : options_(&options), link_(options.link), output_(kStandardStream, link_.files()) {}

  ExitStatus view() {
    ledger::Client& node = link_.node();
    std::string trouble;
    switch (options_->view) {
      case View::status:
        trouble = show(node.status()).trouble;
        break;
      case View::balance:
        show(node.account(options_->name));
        break;
      case View::history:
        show_pages(&ledger::Client::history);
        break;
      case View::reservations:
        show_pages(&ledger::Client::reservations);
        break;
      case View::asset:
        show(node.asset(options_->name));
        break;
      case View::block:
        show(node.block(options_->height));
        break;
    }
    output_.commit();
    if (!trouble.empty()) throw Failure("the node cannot settle: " + printable(trouble));
    return ExitStatus::success;
  }

 private:
  template <class Value>
  Value show(Result<Value> given) {
    Value value = answer(std::move(given));
    output_.write(options_->json ? printable(ledger::json_of(value)) + '\n'
                                 : view_text(value, link_.decimals()));
    return value;
  }

  template <class Method>
  void show_pages(Method page) {
    const std::size_t limit = options_->limit.value_or(ledger::kMaxPageSize);
    std::string after = options_->after;
    do {
      std::string next = show((link_.node().*page)(options_->name, after, limit)).next;
      if (!next.empty() && next == after) throw Failure("the node gives the same page again");
      after = std::move(next);
    } while (!after.empty() && !options_->limit);
    if (!after.empty()) print_note("there is more: add --after " + printable(after));
  }

  const LedgerReadOptions* options_;
  Link link_;
  Output output_;
};

}  // namespace

ExitStatus run(const LedgerReadOptions& options) { return Viewer(options).view(); }

}  // namespace twinseal::cli
