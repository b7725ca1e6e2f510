// The commands that print what a wallet knows.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "commands/authority/typed.hpp"
#include "commands/wallet/describe.hpp"
#include "commands/wallet/open_wallet.hpp"
#include "console.hpp"
#include "output.hpp"

namespace twinseal::cli {
namespace {

using WalletView = WalletReadOptions::View;

Row balance_row(const notes::Balance& balance, bool knows_spends, const Decimals& decimals) {
  const auto places = decimals ? decimals(balance.asset) : std::nullopt;
  const char* const name = knows_spends ? "available" : "received";
  Row row{fmt::format("{}: {} {}", printable(balance.asset), amount_text(balance.available, places),
                      name),
          Description().add_text("asset", balance.asset).add_number(name, balance.available)};
  if (knows_spends) {
    row.text += fmt::format(", {} reserved", amount_text(balance.reserved, places));
    row.facts.add_number("reserved", balance.reserved);
  }
  if (places) row.facts.add_number("decimals", *places);
  return row;
}

std::string balances_text(const notes::Overview& known, bool knows_spends, const Decimals& decimals,
                          bool json) {
  std::string text = fmt::format("after {} of notes\n", counted(known.scanned, "transaction"));
  std::vector<Description::Element> elements;
  for (const notes::Balance& balance : known.balances) {
    const Row row = balance_row(balance, knows_spends, decimals);
    text += "  " + row.line(false);
    elements.push_back({row.text, '{' + row.facts.members() + '}'});
  }
  Description facts;
  facts.add_number("scanned", known.scanned)
      .add_number("drafts", known.drafts.size())
      .add_list("balances", elements);
  return json ? '{' + facts.members() + "}\n" : text;
}

std::string notes_text(const notes::Overview& known, bool knows_spends, const Decimals& decimals,
                       const WalletReadOptions& options) {
  const bool all = options.view == WalletView::history;
  std::multimap<std::uint64_t, std::string> lines;
  for (const notes::Withdrawal& out : known.withdrawals) {
    if (all) lines.emplace(out.first_position, row_of(out, decimals).line(options.json));
  }
  for (const notes::HeldNote& note : known.notes) {
    if (note.spent && !all) continue;
    lines.emplace(note.position, row_of(note, knows_spends, decimals).line(options.json));
  }
  for (const notes::Payment& payment : known.payments) {
    if (all) lines.emplace(payment.position, row_of(payment, decimals).line(options.json));
  }
  std::string text;
  for (const auto& [position, line] : lines) text += line;
  return text;
}

std::string wallet_text(OpenWallet& wallet, const notes::Overview& known,
                        const WalletReadOptions& options) {
  // Asking about an asset tells the node that the wallet has it.
  const Decimals decimals = options.decimals ? wallet.link().decimals() : Decimals();
  const bool knows_spends = !wallet.sees_only_receipts();
  const settle::Seconds now = seconds_now();
  std::string text;
  switch (options.view) {
    case WalletView::sync:
      std::unreachable();
    case WalletView::balance:
      return balances_text(known, knows_spends, decimals, options.json);
    case WalletView::notes:
    case WalletView::history:
      return notes_text(known, knows_spends, decimals, options);
    case WalletView::orders:
      for (const auto& order : known.orders) {
        if (order.limit.expiry > now) text += row_of(order, decimals).line(options.json);
      }
      break;
    case WalletView::drafts:
      for (const auto& draft : known.drafts) {
        text += row_of(draft, wallet.id_of(draft.bundle), now, decimals).line(options.json);
      }
      break;
  }
  return text;
}

void explain_balances(const OpenWallet& wallet, const notes::Overview& known) {
  const settle::Seconds now = seconds_now();
  const auto is_open = [&](const notes::Draft& draft) { return draft.bundle.not_after >= now; };
  if (const auto open = std::ranges::count_if(known.drafts, is_open); open > 0) {
    print_note(fmt::format(R"(that includes what {} may yet spend: see "{}")",
                           counted(static_cast<std::uint64_t>(open), "draft"),
                           wallet.command("drafts")));
  }
  if (std::ranges::any_of(known.notes, [&](const notes::HeldNote& note) {
        return !note.spent && note.limit && note.limit->expiry <= now;
      })) {
    print_note(
        R"(a reservation has expired: its owner takes it back with "twinseal wallet refund")");
  }
}

}  // namespace

ExitStatus run(const WalletReadOptions& options) {
  Output output(kStandardStream, wallet_sources(options.wallet));
  OpenWallet wallet(options.wallet);
  if (options.view == WalletView::sync) {
    wallet.sync("what was scanned is kept");
    const std::uint64_t scanned = must(wallet->bookmark()).scanned;
    output.finish(Row{"scanned " + counted(scanned, "transaction"),
                      Description().add_number("scanned", scanned)}
                      .line(options.json));
    return ExitStatus::success;
  }
  wallet.sync();
  const notes::Overview known = wallet.overview();
  output.finish(wallet_text(wallet, known, options));
  if (options.view == WalletView::balance && !options.json) explain_balances(wallet, known);
  return ExitStatus::success;
}

}  // namespace twinseal::cli
