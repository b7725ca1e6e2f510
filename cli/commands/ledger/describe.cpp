#include "commands/ledger/describe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <variant>

#include <twinseal/settle/ledger/checkpoint.hpp>

#include "commands/authority/describe.hpp"
#include "verdicts.hpp"

namespace twinseal::cli {
namespace {

using Elements = std::vector<Description::Element>;

Description::Element text_element(std::string_view text) {
  return {printable(text), json_text(text)};
}

std::string price_text(const ledger::Price& price) {
  return price.denominator == 1 ? std::to_string(price.numerator)
                                : fmt::format("{}/{}", price.numerator, price.denominator);
}

Description describe_amount(std::string_view name, ledger::Amount amount, const std::string& asset,
                            const Decimals& decimals) {
  return decimals ? Description().add_text(name, amount_text(amount, decimals(asset)))
                  : Description().add_number(name, amount);
}

Description describe_roster(const std::string& name, const ledger::Roster& roster) {
  Elements seats;
  seats.reserve(roster.seats.size());
  for (const ledger::Seat& seat : roster.seats) {
    const auto key = settle::SuiteKey::from_bytes(roster.suite, seat.key);
    const std::string fingerprint = key ? key->fingerprint() : "no valid key";
    seats.push_back(
        {fmt::format("{} {} {}", printable(seat.name), name_of(roster.suite), fingerprint),
         fmt::format(R"({{"name":{},"suite":"{}","fingerprint":"{}"}})", json_text(seat.name),
                     name_of(roster.suite), fingerprint)});
  }
  return Description().add_list(name, seats).add_number(name + "_threshold", roster.threshold);
}

Description describe_profile(const ledger::Profile& profile) {
  Elements suites;
  suites.reserve(profile.suites.size());
  for (const settle::Suite suite : profile.suites) suites.push_back(text_element(name_of(suite)));
  Elements systems;
  systems.reserve(profile.proof_systems.size());
  for (const auto& system : profile.proof_systems) systems.push_back(text_element(to_hex(system)));
  return Description()
      .add_number("epoch", profile.epoch)
      .add_list("suites", suites)
      .add_list("proof_systems", systems)
      .add_number("block_transactions", profile.limits.block_transactions)
      .add_number("block_bytes", profile.limits.block_bytes)
      .add_number("open_reservations", profile.limits.open_reservations)
      .add_all(describe_roster("validators", profile.validators))
      .add_all(describe_roster("governance", profile.governance));
}

Description::Element movement_element(const ledger::Movement& movement, const Decimals& decimals) {
  return {fmt::format("{} {} {}", amount_text(movement.amount, movement.asset, decimals),
                      movement.from.empty() ? "issued" : "from " + printable(movement.from),
                      movement.to.empty() ? "redeemed" : "to " + printable(movement.to)),
          fmt::format(R"({{"asset":{},"amount":{},"from":{},"to":{}}})", json_text(movement.asset),
                      movement.amount, json_text(movement.from), json_text(movement.to))};
}

// What enters and leaves the notes in public, as the movements that it asks for.
Elements crossings_of(const settle::notes::Bundle& bundle, const Decimals& decimals) {
  const std::string pool(ledger::kNotesAccount);
  Elements crossings;
  for (const settle::notes::Action& action : bundle.actions) {
    const auto* const transfer = std::get_if<settle::notes::Transfer>(&action);
    if (transfer == nullptr) continue;
    const auto& [asset, in, from, issued, out, to] = transfer->crossing;
    if (in > 0)
      crossings.push_back(movement_element({asset, in, issued ? "" : from, pool}, decimals));
    if (out > 0) crossings.push_back(movement_element({asset, out, pool, to}, decimals));
  }
  return crossings;
}

// Adds a body's fields to `facts`.
struct BodyFacts {
  Description* facts;
  const Decimals* decimals;

  void add_amount(const std::string& asset, ledger::Amount amount) const {
    facts->add_text("asset", asset).add_all(describe_amount("amount", amount, asset, *decimals));
  }

  void operator()(const ledger::Enrol& body) const {
    const settle::Enrolment& request = body.request;
    facts->add_text("network", request.network).add_text("deployment", request.deployment);
    facts->add_all(describe_record(request.record)).add_text("prover", request.prover);
  }
  void operator()(const ledger::Rotate& body) const {
    facts->add_all(describe_record(body.successor));
  }
  void operator()(const ledger::Revoke& body) const {
    facts->add_text("key", body.key);
    facts->add_text("at", body.at == 0 ? "at once" : settle::time_text(body.at));
  }
  void operator()(const ledger::RegisterAsset& body) const {
    facts->add_text("asset", body.asset).add_number("decimals", body.decimals);
  }
  void operator()(const ledger::AddIssuer& body) const {
    facts->add_text("asset", body.asset).add_text("issuer", body.issuer);
  }
  void operator()(const ledger::RemoveIssuer& body) const {
    facts->add_text("asset", body.asset).add_text("issuer", body.issuer);
  }
  void operator()(const ledger::RegisterVenue& body) const {
    facts->add_text("venue", body.venue).add_all(describe_roster("committee", body.committee));
  }
  void operator()(const ledger::NewEpoch& body) const {
    facts->add_all(describe_profile(body.profile));
  }
  void operator()(const ledger::Issue& body) const {
    facts->add_text("issuer", body.issuer).add_text("to", body.to);
    add_amount(body.asset, body.amount);
  }
  void operator()(const ledger::Redeem& body) const {
    facts->add_text("issuer", body.issuer);
    add_amount(body.asset, body.amount);
  }
  void operator()(const ledger::Transfer& body) const {
    facts->add_text("from", body.from).add_text("to", body.to);
    add_amount(body.asset, body.amount);
  }
  void operator()(const ledger::Dvp& body) const {
    facts->add_text("seller", body.seller).add_text("buyer", body.buyer);
    facts->add_text("asset", body.asset)
        .add_all(describe_amount("quantity", body.quantity, body.asset, *decimals));
    facts->add_text("cash", body.cash)
        .add_all(describe_amount("payment", body.payment, body.cash, *decimals));
  }
  void operator()(const ledger::Reserve& body) const {
    facts->add_all(describe_reserve(body, *decimals));
  }
  void operator()(const ledger::Fill& body) const {
    facts->add_text("venue", body.venue);
    facts->add_text("sell", to_hex(body.sell)).add_text("buy", to_hex(body.buy));
    facts->add_number("quantity", body.quantity).add_text("price", price_text(body.price));
  }
  void operator()(const ledger::Cancel& body) const {
    facts->add_text("owner", body.owner).add_text("reservation", to_hex(body.reservation));
  }
  void operator()(const ledger::Refund& body) const {
    facts->add_text("reservation", to_hex(body.reservation));
  }
  void operator()(const ledger::Note& body) const {
    const settle::notes::Bundle& bundle = body.bundle;
    Elements actions;
    actions.reserve(bundle.actions.size());
    for (const settle::notes::Action& action : bundle.actions) {
      actions.push_back(
          text_element(std::holds_alternative<settle::notes::Fill>(action) ? "fill" : "transfer"));
    }
    Elements signers;
    const ledger::Body whole = body;
    for (const std::string_view party : ledger::signers_of(whole))
      signers.push_back(text_element(party));
    facts->add_list("actions", actions).add_number("new_notes", bundle.commitments().size());
    facts->add_list("crossings", crossings_of(bundle, *decimals)).add_list("signers", signers);
    if (!bundle.memo.empty()) facts->add_text("memo", bundle.memo);
    facts->add_text("not_before", settle::time_text(bundle.not_before));
  }
};

Description describe_genesis(const ledger::Charter& charter) {
  return Description()
      .add_text("genesis", to_hex(must(ledger::Genesis::create(charter)).hash()))
      .add_text("network", charter.network)
      .add_text("deployment", charter.deployment)
      .add_text("mode", name_of(charter.mode))
      .add_text("time", settle::time_text(charter.time))
      .add_all(describe_profile(charter.profile));
}

Description describe_request(const ledger::SignedTransaction& request) {
  Elements signers;
  signers.reserve(request.signatures.size());
  for (const ledger::Signature& signature : request.signatures) {
    signers.push_back(text_element(signature.signer.party + '/' + signature.signer.key));
  }
  Description facts = describe_transaction(request.transaction).add_list("signatures", signers);
  if (!std::holds_alternative<ledger::Note>(request.transaction.body)) return facts;
  return facts.add_number("proofs", std::ranges::count_if(request.proofs, [](const Bytes& proof) {
                            return !proof.empty();
                          }));
}

Description unverified_form(std::string_view type) {
  return Description().add_text("type", type).add_flag("verified", false);
}

std::optional<Description> describe_checkpoint(std::string_view text) {
  // Anything else may be a secret key, of which the JSON parser would keep a copy.
  if (!text.starts_with('{')) return std::nullopt;
  const auto checkpoint = ledger::Checkpoint::parse(text);
  if (!checkpoint) return std::nullopt;
  return unverified_form("ledger_checkpoint")
      .add_text("genesis", to_hex(checkpoint->genesis()))
      .add_number("height", checkpoint->height())
      .add_text("time", settle::time_text(checkpoint->time()))
      .add_text("header_hash", to_hex(checkpoint->header_hash()))
      .add_text("state_root", to_hex(checkpoint->state_root()));
}

bool is_ledger_database(std::string_view beginning_of_file) {
  constexpr std::size_t kApplicationIdOffset = 68;
  return beginning_of_file.starts_with("SQLite format 3") &&
         beginning_of_file.size() > kApplicationIdOffset &&
         beginning_of_file.substr(kApplicationIdOffset).starts_with("TWLG");
}

}  // namespace

std::string amount_text(ledger::Amount amount, std::optional<std::uint8_t> decimals) {
  if (decimals.value_or(0) == 0) return std::to_string(amount);
  std::string digits = fmt::format("{:0{}}", amount, *decimals + 1);
  return fmt::format("{} ({})", amount, digits.insert(digits.size() - *decimals, "."));
}

std::string amount_text(ledger::Amount amount, const std::string& asset, const Decimals& decimals) {
  return amount_text(amount, decimals ? decimals(asset) : std::nullopt) + ' ' + printable(asset);
}

Description describe_reserve(const ledger::Reserve& terms, const Decimals& decimals) {
  return Description()
      .add_text("owner", terms.owner)
      .add_text("venue", terms.venue)
      .add_text("side", terms.side == ledger::Side::sell ? "sell" : "buy")
      .add_text("asset", terms.asset)
      .add_all(describe_amount("quantity", terms.quantity, terms.asset, decimals))
      .add_text("cash", terms.cash)
      .add_text("limit", price_text(terms.limit))
      .add_text("until", settle::time_text(terms.until));
}

Description describe_transaction(const ledger::Transaction& transaction, const Decimals& decimals) {
  Description facts;
  facts.add_text("id", to_hex(transaction.id()));
  facts.add_text("kind", ledger::kind_of(transaction.body));
  std::visit(BodyFacts{&facts, &decimals}, transaction.body);
  if (!transaction.reference.empty()) facts.add_text("reference", transaction.reference);
  std::string sequences;
  for (const std::uint64_t sequence : transaction.sequences) {
    sequences += fmt::format("{}{}", sequences.empty() ? "" : ",", sequence);
  }
  return facts.add_json("sequences", '[' + sequences + ']')
      .add_text("expires_at", settle::time_text(transaction.expires_at))
      .add_text("genesis", to_hex(transaction.genesis));
}

Description describe_header(const ledger::Header& header) {
  return Description()
      .add_number("height", header.height)
      .add_text("time", settle::time_text(header.time))
      .add_text("hash", to_hex(header.hash()))
      .add_text("previous", to_hex(header.previous))
      .add_text("state_root", to_hex(header.state_root))
      .add_number("count", header.count);
}

Description describe_ledger_receipt(const ledger::Receipt& receipt) {
  Description facts = describe_transaction(receipt.transaction);
  facts.add_number("height", receipt.header.height);
  facts.add_text("time", settle::time_text(receipt.header.time));
  if (receipt.outcome.refusal) return facts.add_text("refusal", name_of(*receipt.outcome.refusal));
  if (const std::optional<ledger::Placement>& placement = receipt.outcome.placement) {
    facts.add_number("serial", placement->serial)
        .add_number("first_position", placement->first_position);
  }
  Elements movements;
  movements.reserve(receipt.outcome.movements.size());
  for (const ledger::Movement& movement : receipt.outcome.movements) {
    movements.push_back(movement_element(movement, {}));
  }
  return facts.add_list("movements", movements);
}

Description describe_asset(const ledger::Asset& asset) {
  Elements issuers;
  issuers.reserve(asset.issuers.size());
  for (const std::string& issuer : asset.issuers) issuers.push_back(text_element(issuer));
  Description facts;
  facts.add_text("asset", asset.asset)
      .add_number("decimals", asset.decimals)
      .add_text("supply", amount_text(asset.supply, asset.decimals));
  if (asset.in_notes > 0) facts.add_text("in_notes", amount_text(asset.in_notes, asset.decimals));
  return facts.add_list("issuers", issuers);
}

std::string summary_of(const ledger::Transaction& transaction, const ledger::Outcome& outcome,
                       const Decimals& decimals) {
  std::string text = fmt::format(
      "{} {} {}{}\n", to_hex(transaction.id()), ledger::kind_of(transaction.body),
      outcome.refusal ? "refused: " : "settled", outcome.refusal ? name_of(*outcome.refusal) : "");
  if (!transaction.reference.empty()) {
    text += "  reference: " + printable(transaction.reference) + '\n';
  }
  for (const ledger::Movement& movement : outcome.movements) {
    text += "  " + movement_element(movement, decimals).text + '\n';
  }
  return text;
}

std::optional<Description> describe_ledger_file(std::string_view contents) {
  if (is_ledger_database(contents)) return unverified_form("ledger_database");
  if (contents.starts_with("TWSLCHAN")) {
    return unverified_form("ledger_backup")
        .add_text("note", R"("twinseal ledger audit" checks it)");
  }
  const std::string_view text = trimmed(contents);
  const bool lines = text.starts_with('{') && looks_like_json_lines(text);
  const std::string_view first = lines ? text.substr(0, text.find('\n')) : contents;
  const auto is = [&](std::string_view magic, std::string_view kind) {
    return first.starts_with(magic) ||
           (text.starts_with('{') && first.contains(fmt::format(R"("twinseal.ledger-{}")", kind)));
  };
  // A form may quote another's name, so one that does not parse is not yet a failure.
  std::optional<Error> fault;
  const auto holds = [&](const auto& parsed) {
    if (!parsed) fault = parsed.error();
    return parsed.has_value();
  };
  const std::string plural = lines ? "_lines" : "";
  if (is("TWSLRCPT", "receipt")) {
    if (const auto found = parse_either<ledger::Receipt>(first); holds(found)) {
      return unverified_form("ledger_receipt" + plural).add_all(describe_ledger_receipt(*found));
    }
  }
  if (is("TWSLTXNS", "request")) {
    if (const auto found = parse_either<ledger::SignedTransaction>(first); holds(found)) {
      return unverified_form("ledger_request" + plural).add_all(describe_request(*found));
    }
  }
  if (is("TWSLBLCK", "block")) {
    if (const auto found = parse_either<ledger::Block>(first); holds(found)) {
      return unverified_form("ledger_block" + plural).add_all(describe_header(found->header));
    }
  }
  if (is("TWSLGNSS", "genesis")) {
    if (const auto found = parse_either<ledger::Charter>(first); holds(found)) {
      return Description().add_text("type", "ledger_genesis").add_all(describe_genesis(*found));
    }
  }
  if (fault) throw Failure("this is a ledger's file, but cannot be read: " + fault->message);
  return describe_checkpoint(text);
}

}  // namespace twinseal::cli
