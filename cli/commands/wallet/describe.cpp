#include "commands/wallet/describe.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "console.hpp"
#include "verdicts.hpp"

namespace twinseal::cli {
namespace {

Description wallet_type(std::string_view type) { return Description().add_text("type", type); }

Description describe_holding(std::uint64_t position, const notes::Quantity& quantity) {
  return Description()
      .add_number("position", position)
      .add_text("asset", quantity.asset)
      .add_number("amount", quantity.amount);
}

void add_limit(Row& row, const notes::Limit& limit, const std::string& asset) {
  const std::string until = settle::time_text(limit.expiry);
  row.text += fmt::format("reserved for at least {} {} for each {} {}, until {}", limit.numerator,
                          printable(limit.want), limit.denominator, printable(asset), until);
  row.facts.add_text("want", limit.want)
      .add_number("numerator", limit.numerator)
      .add_number("denominator", limit.denominator)
      .add_text("until", until);
}

void add_memo(Row& row, const std::string& memo) {
  if (memo.empty()) return;
  row.text += ", memo " + json_text(memo);
  row.facts.add_text("memo", memo);
}

Row intent_row(const notes::Intent& intent, const Decimals& decimals) {
  constexpr std::array kKinds = {"payment",     "issue",  "deposit", "withdrawal",
                                 "redemption",  "merge",  "claim",   "exchange",
                                 "reservation", "refund", "fill",    "release"};
  const auto& [kind, quantity, in_return, payee] = intent;
  const char* const name = kKinds.at(std::to_underlying(kind));
  Row row{fmt::format("{} of {}", name, quantity_text(quantity, decimals)),
          Description()
              .add_text("kind", name)
              .add_text("asset", quantity.asset)
              .add_number("amount", quantity.amount)};
  if (payee) {
    row.text += " to " + to_hex(*payee);
    row.facts.add_text("owner", to_hex(*payee));
  }
  if (!in_return.asset.empty()) {
    row.text += ", for " + quantity_text(in_return, decimals);
    row.facts.add_text("for_asset", in_return.asset).add_number("for_amount", in_return.amount);
  }
  return row;
}

// SQLite keeps an application's id at this offset.
bool is_wallet_database(std::string_view contents) {
  constexpr std::size_t kIdOffset = 68;
  return contents.starts_with("SQLite format 3") && contents.size() > kIdOffset &&
         contents.substr(kIdOffset).starts_with("TWSW");
}

Description describe_text(notes::TextKind kind, std::string_view text, std::string_view name) {
  switch (kind) {
    case notes::TextKind::master_secret:
      must(notes::MasterSecret::parse(bytes_of(text)), name);
      return wallet_type("wallet_secret").add_flag("encrypted", false);
    case notes::TextKind::viewing_key: {
      const notes::ViewingKey key = must(notes::ViewingKey::parse(text), name);
      return wallet_type("wallet_viewing_key")
          .add_text("ledger", to_hex(key.net()))
          .add_text("view", key.view() == notes::View::full ? "full" : "incoming");
    }
    case notes::TextKind::address:
      return wallet_type("wallet_address")
          .add_all(describe_address(must(notes::Address::parse(text), name)));
    case notes::TextKind::disclosure:
      return wallet_type("wallet_disclosure")
          .add_flag("verified", false)
          .add_all(describe_disclosure(must(notes::Disclosure::parse(text), name)));
    case notes::TextKind::ticket:
      return wallet_type("wallet_ticket")
          .add_flag("verified", false)
          .add_text("note", R"(it is sealed to a venue, whose "twinseal wallet take" reads it)");
  }
  std::unreachable();
}

}  // namespace

Description describe_address(const notes::Address& address) {
  return Description()
      .add_text("ledger", to_hex(address.net))
      .add_text("owner", to_hex(address.owner))
      .add_flag("venue", address.venue.has_value());
}

Description describe_disclosure(const notes::Disclosure& disclosure) {
  return Description()
      .add_text("ledger", to_hex(disclosure.net))
      .add_text("owner", to_hex(disclosure.owner))
      .add_all(describe_holding(disclosure.position, {disclosure.asset, disclosure.value}))
      .add_number("serial", disclosure.serial);
}

std::string quantity_text(const notes::Quantity& quantity, const Decimals& decimals) {
  return amount_text(quantity.amount, quantity.asset, decimals);
}

Row row_of(const notes::HeldNote& note, bool knows_spends, const Decimals& decimals) {
  constexpr std::array kOrigins = {"payment", "change", "exchange", "fill", "claim"};
  // Without the spends, change and an exchange look like any payment.
  const char* const origin =
      knows_spends ? kOrigins.at(std::to_underlying(note.origin)) : "received";
  const std::string time = settle::time_text(note.time);
  Row row{fmt::format("{}: {} {}, {} at address {}", note.position, time,
                      quantity_text(note.quantity, decimals), origin, note.address),
          wallet_type("note").add_all(describe_holding(note.position, note.quantity))};
  row.facts.add_text("time", time).add_text("origin", origin).add_number("address", note.address);
  if (knows_spends) row.facts.add_flag("spent", note.spent);
  if (note.spent) row.text += ", spent";
  row.facts.add_flag("reserved", note.limit.has_value());
  if (note.limit) {
    row.text += ", ";
    add_limit(row, *note.limit, note.quantity.asset);
  }
  if (!note.message.empty()) {
    // Quoted and last, so that a payer's words cannot pass for the wallet's.
    row.text += ", message " + json_text(note.message);
    row.facts.add_text("message", note.message);
  }
  return row;
}

Row row_of(const notes::Payment& payment, const Decimals& decimals) {
  const std::string time = settle::time_text(payment.time);
  return {fmt::format("{}: {} {}, paid to {}", payment.position, time,
                      quantity_text(payment.quantity, decimals), to_hex(payment.owner)),
          wallet_type("paid")
              .add_all(describe_holding(payment.position, payment.quantity))
              .add_text("time", time)
              .add_text("owner", to_hex(payment.owner))};
}

Row row_of(const notes::Withdrawal& withdrawal, const Decimals& decimals) {
  const auto& [first_position, quantity, party, memo, when] = withdrawal;
  const char* const type = party.empty() ? "redeemed" : "withdrawn";
  const std::string time = settle::time_text(when);
  Row row{fmt::format("-: {} {}, {}", time, quantity_text(quantity, decimals), type),
          wallet_type(type)
              .add_text("asset", quantity.asset)
              .add_number("amount", quantity.amount)
              .add_text("time", time)};
  if (!party.empty()) {
    row.text += " to " + printable(party);
    row.facts.add_text("party", party);
  }
  add_memo(row, memo);
  return row;
}

Row row_of(const notes::Order& order, const Decimals& decimals) {
  Row row{fmt::format("{}: {}, ", order.position, quantity_text(order.quantity, decimals)),
          describe_holding(order.position, order.quantity)};
  add_limit(row, order.limit, order.quantity.asset);
  return row;
}

Row row_of(const notes::Draft& draft, const ledger::Hash& id, settle::Seconds now,
           const Decimals& decimals) {
  const auto& [bundle, intent] = draft;
  Row row = intent_row(intent, decimals);
  if (intent.kind == notes::DraftKind::withdrawal) {
    const auto* const transfer = std::get_if<notes::Transfer>(&bundle.actions.front());
    const std::string party = transfer != nullptr ? transfer->crossing.to : "";
    row.text += " to " + printable(party);
    row.facts.add_text("party", party);
  }
  const std::string end = settle::time_text(bundle.not_after);
  const bool ended = bundle.not_after < now;
  row = {fmt::format("{} {}, {} {}", to_hex(id), row.text, ended ? "ended at" : "until", end),
         Description()
             .add_text("id", to_hex(id))
             .add_all(row.facts)
             .add_number("actions", bundle.actions.size())
             .add_text("until", end)
             .add_flag("ended", ended)};
  add_memo(row, bundle.memo);
  return row;
}

std::optional<Description> describe_wallet_file(std::string_view contents, std::string_view name) {
  if (is_wallet_database(contents)) {
    return wallet_type("wallet_database").add_flag("encrypted", true);
  }
  const std::optional<notes::TextKind> kind = notes::kind_of(contents);
  return kind ? std::optional(describe_text(*kind, contents, name)) : std::nullopt;
}

std::optional<Description> describe_encrypted_wallet_secret(ByteView contents,
                                                            const SecretBytes& passphrase) {
  if (!notes::MasterSecret::parse(contents, [&] { return SecretBytes(passphrase.expose()); })) {
    return std::nullopt;
  }
  return wallet_type("wallet_secret").add_flag("encrypted", true);
}

}  // namespace twinseal::cli
