// The command of each kind of transaction.
#include <fmt/core.h>

#include <algorithm>

#include "commands/authority/typed.hpp"
#include "commands/ledger/requests.hpp"
#include "commands/ledger/typed.hpp"
#include "console.hpp"
#include "input.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

using Kind = LedgerDraftOptions::Kind;

template <class Form>
Form key_request_in(const std::string& path) {
  const WholeFile file = read_form(path, settle::kMaxKeyRecordSize, ExitStatus::refused);
  return file.item(Form::parse(file.contents));
}

ledger::Revoke revocation(const TypedFields& fields, const ledger::Genesis& genesis) {
  const std::string prefix = genesis.charter().deployment + '/';
  return {fields.subject.substr(fields.subject.starts_with(prefix) ? prefix.size() : 0),
          fields.time ? typed_seconds(fields.time, "--at") : 0};
}

ledger::NewEpoch next_epoch(const ProfileOptions& options, Link& link) {
  // All that is not amended will be signed too, so the node's word for it is not enough.
  const ledger::Epochs epochs = answer(link.node().epochs());
  ledger::Profile profile = amended(
      must(ledger::ReceiptVerifier(link.genesis()).learn(epochs), "the node's epochs"), options);
  ++profile.epoch;
  must(profile.check(link.genesis().charter().mode));
  return {std::move(profile)};
}

ledger::Body body_of(Kind kind, const TypedFields& fields, Link& link) {
  const auto quantity = [&](const char* flag) { return typed_amount(fields.quantity, flag); };
  switch (kind) {
    case Kind::enrol:
      return ledger::Enrol{key_request_in<settle::Enrolment>(fields.subject)};
    case Kind::rotate:
      return ledger::Rotate{key_request_in<settle::KeyRecord>(fields.subject)};
    case Kind::revoke:
      return revocation(fields, link.genesis());
    case Kind::register_asset:
      return ledger::RegisterAsset{fields.asset, fields.decimals};
    case Kind::add_issuer:
      return ledger::AddIssuer{fields.asset, fields.party};
    case Kind::remove_issuer:
      return ledger::RemoveIssuer{fields.asset, fields.party};
    case Kind::register_venue:
      return ledger::RegisterVenue{fields.venue, typed_committee(fields.committee)};
    case Kind::new_epoch:
      return next_epoch(fields.profile, link);
    case Kind::issue:
      return ledger::Issue{fields.party, fields.counterparty, fields.asset, quantity("--amount")};
    case Kind::redeem:
      return ledger::Redeem{fields.party, fields.asset, quantity("--amount")};
    case Kind::transfer:
      return ledger::Transfer{fields.party, fields.counterparty, fields.asset,
                              quantity("--amount")};
    case Kind::dvp:
      return ledger::Dvp{.seller = fields.party,
                         .buyer = fields.counterparty,
                         .asset = fields.asset,
                         .quantity = quantity("--quantity"),
                         .cash = fields.cash,
                         .payment = typed_amount(fields.payment, "--payment")};
    case Kind::reserve:
      return ledger::Reserve{.owner = fields.party,
                             .venue = fields.venue,
                             .side = fields.side == "buy" ? ledger::Side::buy : ledger::Side::sell,
                             .asset = fields.asset,
                             .quantity = quantity("--quantity"),
                             .cash = fields.cash,
                             .limit = typed_price(fields.price, "--limit"),
                             .until = typed_seconds(fields.time, "--until")};
    case Kind::fill:
      return ledger::Fill{.venue = fields.venue,
                          .sell = must(ledger::parse_hash(fields.subject), "--sell"),
                          .buy = must(ledger::parse_hash(fields.purchase), "--buy"),
                          .quantity = quantity("--quantity"),
                          .price = typed_price(fields.price, "--price")};
    case Kind::cancel:
      return ledger::Cancel{fields.party,
                            must(ledger::parse_hash(fields.subject), "--reservation")};
  }
  std::unreachable();
}

// Zero where none was typed.
std::vector<std::uint64_t> typed_sequences(const std::vector<std::string>& typed,
                                           const std::vector<std::string_view>& parties) {
  std::vector<std::uint64_t> sequences(parties.size());
  for (const std::string_view text : typed) {
    const std::size_t mark = text.find('=');
    const bool named = mark != std::string_view::npos;
    const auto place = static_cast<std::size_t>(
        named ? std::ranges::find(parties, text.substr(0, mark)) - parties.begin()
              : std::ranges::find(sequences, 0U) - sequences.begin());
    if (place == parties.size() || sequences[place] != 0) {
      throw Failure(fmt::format("--sequence: \"{}\" is for no signer that still needs a number",
                                printable(text)));
    }
    sequences[place] = typed_count(named ? text.substr(mark + 1) : text, "--sequence");
  }
  return sequences;
}

ledger::Transaction drafted(const LedgerDraftOptions& options, Link& link) {
  ledger::Transaction transaction{.genesis = link.genesis().hash(),
                                  .expires_at = typed_seconds(options.expires, "--expires"),
                                  .reference = options.reference,
                                  .body = body_of(options.kind, options.fields, link)};
  const std::vector<std::string_view> parties = ledger::signers_of(transaction.body);
  // A slip in the fields is named before the node is asked about them.
  transaction.sequences.assign(parties.size(), 1);
  must(transaction.check());
  transaction.sequences = typed_sequences(options.sequences, parties);
  for (std::size_t i = 0; i < parties.size(); ++i) {
    if (transaction.sequences[i] != 0) continue;
    const std::string hint = fmt::format(
        "the node was asked for the next number of {0}, which --sequence {0}=N gives too",
        printable(parties[i]));
    transaction.sequences[i] = answer(link.node().account(parties[i]), hint).next_sequence;
  }
  must(transaction.check());
  if (transaction.expires_at <= seconds_now()) print_warning("the transaction has expired");
  return transaction;
}

}  // namespace

ExitStatus run(const LedgerDraftOptions& options) {
  Link link(options.link);
  const bool has_file = options.kind == Kind::enrol || options.kind == Kind::rotate;
  const std::vector<std::string> read = sources(
      options.signer.key, link.files(has_file ? std::vector{options.fields.subject} : inputs({})));
  if (options.submit && options.output &&
      (*options.output == kStandardStream ||
       resolved_path(*options.output) ==
           resolved_path(options.settling.receipts.value_or(kStandardStream)))) {
    throw Failure("with --submit, -o needs a file of its own for the request");
  }
  std::optional<Output> output;
  if (options.output || !options.submit) {
    output.emplace(options.output.value_or(kStandardStream), read);
  }
  std::optional<Submitter> submitter;
  if (options.submit) submitter.emplace(options.settling, read);

  ledger::SignedTransaction request{.transaction = drafted(options, link)};
  if (!options.signer.name.empty()) {
    show_and_sign(request, link.genesis(), options.signer, link.decimals());
  }
  if (output) output->finish_json_line(ledger::json_of(request));
  return submitter ? submitter->submit(link, {&request, 1}) : ExitStatus::success;
}

}  // namespace twinseal::cli
