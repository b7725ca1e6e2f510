// `wallet reserve`, `ticket` and `refund`, and a venue's `take`, `fill` and `release`.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <thread>

#include "commands/authority/typed.hpp"
#include "commands/wallet/describe.hpp"
#include "commands/wallet/sender.hpp"
#include "commands/wallet/typed.hpp"
#include "console.hpp"

namespace twinseal::cli {
namespace {

notes::Limit typed_limit(const WalletReserveOptions& options, const notes::Quantity& give) {
  const notes::Quantity get = typed_quantity(options.get, "--get");
  const settle::Seconds until = typed_seconds(options.until, "--until");
  if (until <= seconds_now()) throw Failure("--until: that time has passed");
  if (until > typed_seconds(options.latest_end, "--latest-end")) {
    throw Failure(fmt::format("--until: the venue could keep the note locked until {}",
                              settle::time_text(until)),
                  "you cannot cancel it: choose an earlier time, or allow that with --latest-end");
  }
  const std::uint64_t common = std::gcd(get.amount, give.amount);
  return {get.asset, get.amount / common, give.amount / common, until};
}

// Of the reserved note that a settled draft made.
std::uint64_t reserved_position(OpenWallet& wallet, const notes::Bundle& draft) {
  const ledger::Receipt receipt = wallet.link().receipt(wallet.id_of(draft), {});
  const std::uint64_t first = receipt.outcome.placement.value().first_position;
  for (const notes::HeldNote& note : wallet.overview().notes) {
    if (note.limit && note.position >= first && note.position - first < draft.commitments().size())
      return note.position;
  }
  throw Failure("the wallet has not seen the reservation yet");
}

std::string where_it_went(const OpenWallet& wallet, std::string_view list) {
  return fmt::format(R"(a fill gives what is left a new position: see "{}")", wallet.command(list));
}

notes::HeldNote reservation_to_refund(OpenWallet& wallet, std::optional<std::uint64_t> position) {
  std::vector<notes::HeldNote> open = wallet.overview().notes;
  std::erase_if(open, [&](const notes::HeldNote& note) {
    return !note.limit || note.spent || note.position != position.value_or(note.position);
  });
  if (open.empty()) {
    throw Failure(fmt::format("the wallet has no open reservation{}",
                              position ? fmt::format(" at position {}", *position) : ""),
                  where_it_went(wallet, "notes"), ExitStatus::refused);
  }
  return std::ranges::min(open, {},
                          [](const notes::HeldNote& note) { return note.limit.value().expiry; });
}

std::vector<notes::Take> typed_takes(const WalletFillOptions& options) {
  if (options.orders.empty() && options.releases.size() == 1) {
    return {{typed_position(options.releases.front(), "POSITION"), 0, true}};
  }
  if (options.orders.size() != 2) {
    throw Failure(options.orders.empty() ? "release one order at a time"
                                         : "a fill takes --order twice, once for each side");
  }
  std::vector takes = {typed_take(options.orders[0], "--order"),
                       typed_take(options.orders[1], "--order")};
  for (const std::string& typed : options.releases) {
    const auto take =
        std::ranges::find(takes, typed_position(typed, "--release"), &notes::Take::order);
    if (take == takes.end()) throw Failure("--release: " + typed + " is neither of the orders");
    take->release = true;
  }
  return takes;
}

// A fill must end before its orders do.
void end_before_orders(notes::Framing& framing, const std::vector<notes::Order>& orders,
                       const std::vector<notes::Take>& takes) {
  const settle::Seconds now = seconds_now();
  for (const notes::Order& order : orders) {
    if (order.limit.expiry > now &&
        std::ranges::count(takes, order.position, &notes::Take::order) > 0) {
      framing.not_after = std::min(framing.not_after, order.limit.expiry - 1);
    }
  }
}

}  // namespace

ExitStatus run(const WalletReserveOptions& options) {
  const SendingOptions& sending = options.sending;
  if (!options.ticket && !sending.output) {
    throw Failure("--ticket is required: the venue can do nothing without that file");
  }
  expect_distinct_outputs(sending.settling.receipts, {sending.sent, options.ticket});
  const notes::Quantity give = typed_quantity(options.give, "--give");
  const notes::Limit limit = typed_limit(options, give);
  const notes::Address venue = load_address(options.venue);
  std::optional<Output> ticket;
  if (options.ticket)
    ticket.emplace(*options.ticket, wallet_sources(sending.wallet, {options.venue}));

  Sender sender(sending, {options.venue});
  OpenWallet& wallet = sender.wallet();
  const notes::Bundle draft =
      granted(wallet->reserve(venue, give, limit, sender.framing()), "the reservation");
  const ExitStatus status = sender.send(draft);
  const std::string later = fmt::format(R"("{} --venue {} POSITION" writes the ticket)",
                                        wallet.command("ticket"), printable(options.venue));
  if (status != ExitStatus::success || !ticket) {
    if (status != ExitStatus::refused) print_hint("once it has settled, " + later);
    return status;
  }
  try {
    const std::uint64_t position = reserved_position(wallet, draft);
    ticket->finish(must(wallet->ticket(position, venue)) + '\n');
    print_note(fmt::format("reserved at position {}, until {}: send the venue {}", position,
                           settle::time_text(limit.expiry),
                           printable(options.ticket.value_or(""))));
  } catch (const Failure& failure) {
    throw Failure(failure.what(), "it has settled, so do not reserve again: " + later);
  }
  return status;
}

ExitStatus run(const WalletTicketOptions& options) {
  const notes::Address venue = load_address(options.venue);
  Output output(options.output, wallet_sources(options.wallet, {options.venue}));
  OpenWallet wallet(options.wallet);
  wallet.sync();
  output.finish(granted(wallet->ticket(options.position, venue), "the ticket") + '\n');
  return ExitStatus::success;
}

ExitStatus run(const WalletRefundOptions& options) {
  Sender sender(options.sending, {});
  const notes::HeldNote note = reservation_to_refund(sender.wallet(), options.position);
  // A transaction starts a little in the past, and one that did otherwise would stand out.
  const settle::Seconds expiry = note.limit.value().expiry;
  for (bool said = false; expiry <= seconds_now() && sender.start() < expiry; said = true) {
    if (!said) print_note("it has only just expired: waiting for up to 30 seconds");
    std::this_thread::sleep_for(std::chrono::seconds(1));
  }
  return sender.send(
      granted(sender.wallet()->refund(note.position, sender.framing()), "the refund"));
}

ExitStatus run(const WalletTakeOptions& options) {
  const WholeFile file = read_wallet_text(options.input);
  Output output(kStandardStream, wallet_sources(options.wallet, {options.input}));
  OpenWallet wallet(options.wallet);
  wallet.sync();
  const notes::Order order = file.item(wallet->take_ticket(file.contents, seconds_now()));
  output.finish(row_of(order, {}).line(options.json));
  return ExitStatus::success;
}

ExitStatus run(const WalletFillOptions& options) {
  const std::vector<notes::Take> takes = typed_takes(options);
  Sender sender(options.sending, {});
  OpenWallet& wallet = sender.wallet();
  notes::Framing framing = sender.framing();
  if (!options.sending.expires) end_before_orders(framing, wallet.overview().orders, takes);
  const auto second = takes.size() > 1 ? std::optional(takes.back()) : std::nullopt;
  const Result<notes::Bundle> draft = wallet->fill(takes.front(), second, framing);
  if (draft) return sender.send(*draft);
  throw item_failure(
      second ? "the fill" : "the release", draft.error(),
      draft.error().reason == Reason::not_found ? where_it_went(wallet, "orders") : "");
}

}  // namespace twinseal::cli
