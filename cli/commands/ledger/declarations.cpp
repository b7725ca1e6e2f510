// The flags and help of `node` and the `ledger` commands.
#include <twinseal/settle/ledger/client.hpp>

#include "arguments.hpp"
#include "commands/ledger/files.hpp"
#include "commands/ledger/ledger_flags.hpp"
#include "shared_flags.hpp"

namespace twinseal::cli {
namespace {

using Kind = LedgerDraftOptions::Kind;
using Step = LedgerSignOptions::Step;
using View = LedgerReadOptions::View;

constexpr Range kSeatCounts{1, 256};

// Returns the flags that give seats.
std::vector<Flag> declare_profile(Flags flags, ProfileOptions& options) {
  const Flag validators = flags.values("--validator", "PUB", options.validators.seats,
                                       "A validator's key, or NAME=PUB (repeatable)");
  flags.number("--validator-threshold", options.validators.threshold, kSeatCounts,
               "How many make a block final (default: just over two thirds)");
  const Flag governors = flags.values("--governor", "PUB", options.governance.seats,
                                      "A governor's key, or NAME=PUB (repeatable)");
  flags.number("--governance-threshold", options.governance.threshold, kSeatCounts,
               "How many of them must sign (default: a majority)");
  flags.values("--suite", "NAME", options.suites, "Admit keys of these suites alone (repeatable)");
  flags.number("--block-transactions", options.block_transactions,
               {1, ledger::kMaxBlockTransactions}, "The most in a block (at first: 2048)");
  flags.size("--block-bytes", options.block_bytes, {ledger::kMinBlockBytes, ledger::kMaxBlockBytes},
             "The most in a block (at first: 16MiB)");
  flags.number("--open-reservations", options.open_reservations,
               {0, std::numeric_limits<std::uint32_t>::max()},
               "The most for each owner (at first: 1024)");
  const Flag notes = flags.flag("--notes", options.notes, "Admit private notes (experimental)");
  flags.flag("--no-notes", options.no_notes, "Admit none, which freezes any that exist")
      .excludes(notes);
  return {validators, governors};
}

void declare_fields(Flags flags, Kind kind, TypedFields& fields) {
  const auto field = [&](const char* name, const char* placeholder, std::string& target,
                         const char* help) {
    return flags.value(name, placeholder, target, help).required();
  };
  const auto amount = [&](const char* name) {
    field("--asset", "ASSET", fields.asset, "The asset");
    field(name, "N", fields.quantity, "How much, in its smallest unit");
  };
  switch (kind) {
    case Kind::enrol:
    case Kind::rotate:
      flags.value("FILE", "", fields.subject, "The participant's file (default: standard input)");
      break;
    case Kind::revoke:
      field("NAME", "", fields.subject, "The key's name, or its id");
      flags.value("--at", "TIME", fields.time, "When it ends (default: at once)");
      break;
    case Kind::register_asset:
      field("--asset", "ASSET", fields.asset, "Its name");
      flags.number("--decimals", fields.decimals, {0, 18}, "With 2, the amount 150 is 1.50")
          .required();
      break;
    case Kind::add_issuer:
    case Kind::remove_issuer:
      field("--asset", "ASSET", fields.asset, "The asset");
      field("--issuer", "PARTY", fields.party, "The participant");
      break;
    case Kind::register_venue:
      field("--venue", "PARTY", fields.venue, "Its name");
      flags
          .values("--member", "PUB", fields.committee.seats,
                  "A key of its committee, or NAME=PUB (repeatable)")
          .required();
      flags.number("--threshold", fields.committee.threshold, kSeatCounts,
                   "How many must sign a fill (default: a majority)");
      break;
    case Kind::new_epoch:
      declare_profile(flags, fields.profile);
      break;
    case Kind::issue:
      field("--issuer", "PARTY", fields.party, "The issuer, who signs");
      field("--to", "PARTY", fields.counterparty, "The receiver");
      amount("--amount");
      break;
    case Kind::redeem:
      field("--issuer", "PARTY", fields.party, "The issuer, who holds it and signs");
      amount("--amount");
      break;
    case Kind::transfer:
      field("--from", "PARTY", fields.party, "The sender, who signs");
      field("--to", "PARTY", fields.counterparty, "The receiver");
      amount("--amount");
      break;
    case Kind::dvp:
      field("--seller", "PARTY", fields.party, "Who delivers, and signs");
      field("--buyer", "PARTY", fields.counterparty, "Who pays, and signs too");
      amount("--quantity");
      field("--cash", "ASSET", fields.cash, "What is paid in");
      field("--payment", "N", fields.payment, "How much in all, in its smallest unit");
      break;
    case Kind::reserve:
      field("--owner", "PARTY", fields.party, "The owner, who signs");
      field("--venue", "PARTY", fields.venue, "The venue that may fill it");
      field("--side", "SIDE", fields.side, "What the owner does").one_of({"sell", "buy"});
      amount("--quantity");
      field("--cash", "ASSET", fields.cash, "What is paid in");
      field("--limit", "PRICE", fields.price, "The worst price, as N or N/D, in smallest units");
      flags.value("--until", "TIME", fields.time, "When the rest is refunded").required();
      break;
    case Kind::fill:
      field("--venue", "PARTY", fields.venue, "The venue, whose committee signs");
      field("--sell", "ID", fields.subject, "The seller's reservation");
      field("--buy", "ID", fields.purchase, "The buyer's");
      field("--quantity", "N", fields.quantity, "How much, in the asset's smallest unit");
      field("--price", "PRICE", fields.price, "N or N/D, in smallest units");
      break;
    case Kind::cancel:
      field("--owner", "PARTY", fields.party, "The owner, who signs");
      field("--reservation", "ID", fields.subject, "The id of the transaction that made it");
      break;
  }
}

void declare_any_kind(Flags flags, LedgerDraftOptions& options) {
  declare_fields(flags, options.kind, options.fields);
  flags.values("--sequence", "N", options.sequences,
               "Each signer's number in turn, or PARTY=N (default: ask the node)");
  flags.value("--expires", "TIME", options.expires, "It must settle before (default: +15m)");
  flags.value("--reference", "TEXT", options.reference, "Your own, such as a trade's number");
  flags.value("-o,--output", "FILE", options.output, "Write the request to this file");
  const Flag key = flags.value("-k,--key", "KEY", options.signer.key.path, "Sign it with this key");
  key.needs(declare_as(flags, options.signer.name).needs(key));
  declare_passphrase(flags, options.signer.key.passphrase);
  declare_deterministic(flags, options.signer.deterministic);
  const Flag submit = flags.flag("--submit", options.submit, "Submit it too").needs(key);
  for (const Flag flag : declare_settling(flags, options.settling, "--receipt")) flag.needs(submit);
  declare_link(flags, options.link);
}

template <Kind kKind>
void declare_kind(Flags flags, LedgerDraftOptions& options) {
  options.kind = kKind;
  declare_any_kind(flags, options);
}

template <Step kStep>
void declare_step(Flags flags, LedgerSignOptions& options) {
  options.step = kStep;
  declare_as(flags, options.signer.name).required();
  if (kStep == Step::sign) {
    declare_secret_key(flags, options.signer.key);
    declare_deterministic(flags, options.signer.deterministic);
  } else {
    flags.value("-p,--public-key", "PUB", options.public_key, "The signer's key").required();
  }
  if (kStep == Step::attach) {
    flags.value("--sig", "SIG", options.signature, "The message's signature").required();
  }
  declare_genesis(flags, options.genesis);
  flags.value("-o,--output", "FILE", options.output,
              kStep == Step::prepare ? "Write the message to this file"
                                     : "Write to this file (default: add to REQUEST)");
  flags.value("REQUEST", "", options.input, "The request (default: standard input)");
}

template <View kView>
void declare_view(Flags flags, LedgerReadOptions& options) {
  options.view = kView;
  if (kView == View::block) {
    flags.number("HEIGHT", options.height, {.least = 1}, "From 1").required();
  } else if (kView != View::status) {
    flags.value(kView == View::asset ? "ASSET" : "PARTY", "", options.name, "Its name").required();
  }
  if (kView == View::history || kView == View::reservations) {
    flags.number("--limit", options.limit, {1, ledger::kMaxPageSize},
                 "Print one page of this many (default: every page)");
    flags.value("--after", "CURSOR", options.after, "Go on where a page ended");
  }
  flags.flag("--json", options.json, "Print the node's JSON, a line for each answer");
  declare_link(flags, options.link);
}

void declare(Flags flags, NodeRunOptions& options) {
  flags.value("DIR", "", options.folder,
              "Has genesis.json, validator.key and perhaps node.json (default: .)");
  flags.value("--listen", "HOST:PORT", options.listen,
              "Plain HTTP, on loopback alone, or off (default: 127.0.0.1:7440)");
  flags.number("--resume-at", options.resume_at, {},
               "After a restore: no later block was ever signed");
  flags.value("-k,--key", "KEY", options.key.path,
              "The validator's secret key (default: DIR/validator.key)");
  declare_passphrase(flags, options.key.passphrase);
}

void declare(Flags flags, LedgerGenesisOptions& options) {
  flags.value("--network", "ID", options.network, "The network").required();
  flags.value("--deployment", "ID", options.deployment, "The deployment").required();
  flags.value("--mode", "MODE", options.mode, "Whether it is post-quantum, for good")
      .one_of({"on", "off"})
      .required();
  for (const Flag seats : declare_profile(flags, options.profile)) seats.required();
  flags.value("--time", "TIME", options.time, "No block is earlier (default: now)");
  flags.value("-o,--output", "FILE", options.output, "Write to this file, which must be new");
}

void declare(Flags flags, LedgerSubmitOptions& options) {
  declare_settling(flags, options.settling, "-o,--receipt");
  declare_framing(flags, options.requests.lines);
  declare_link(flags, options.link);
  flags.values("REQUEST", "", options.requests.paths, "Signed requests (default: standard input)");
}

void declare(Flags flags, LedgerVerifyOptions& options) {
  declare_genesis(flags, options.genesis);
  flags.value("--epochs", "FILE", options.epochs,
              "Refuse what validators certify after their epoch");
  flags.flag("--json", options.json, "Print a JSON object for each receipt");
  declare_framing(flags, options.receipts.lines);
  flags.values("RECEIPT", "", options.receipts.paths,
               "JSON, JSON Lines or binary (default: standard input)");
}

void declare(Flags flags, LedgerReceiptOptions& options) {
  flags.value("ID", "", options.id, "The transaction's id").required();
  declare_wait(flags, options.wait_seconds, "Seconds to wait for it (default: 0)");
  flags.value("--format", "FORMAT", options.format, "Its form (default: json)")
      .one_of({"json", "binary"});
  declare_output(flags, options.output);
  declare_link(flags, options.link);
}

void declare(Flags flags, LedgerEpochsOptions& options) {
  declare_output(flags, options.output);
  declare_link(flags, options.link);
}

void declare(Flags flags, LedgerCheckpointOptions& options) {
  const Flag height =
      flags.number("--height", options.height, {.least = 1}, "Of its block (default: the latest)");
  const Flag output =
      flags.value("-o,--output", "FILE", options.output, "Write to this file, whole or not at all");
  const Flag compare = flags.value("--compare", "FILE", options.compare,
                                   "Instead, say whether the ledger has this checkpoint");
  compare.excludes(height).excludes(output);
  flags.flag("--json", options.json, "Print that verdict as a JSON object").needs(compare);
  declare_link(flags, options.link);
}

void declare_audit(Flags flags, LedgerReplayOptions& options) {
  flags.flag("--json", options.json, "Print a JSON object");
  const Flag node = declare_link(flags, options.link);
  flags.value("BACKUP", "", options.backup, "A backup (default: ask the node)").excludes(node);
}

void declare_backup(Flags flags, LedgerReplayOptions& options) {
  flags.value("-o,--output", "FILE", options.new_backup, "The backup, which must be new")
      .required();
  flags.flag("--json", options.json, "Print a JSON object");
  declare_link(flags, options.link);
}

void declare_restore(Flags flags, LedgerReplayOptions& options) {
  flags.value("BACKUP", "", options.backup, "The backup, or - for standard input").required();
  flags.value("DIR", "", options.folder, "A node's folder that has no ledger.db").required();
  flags.flag("--json", options.json, "Print a JSON object");
  declare_genesis(flags, options.link.genesis);
}

void add_kind_commands(Commands group) {
  const auto add = [&](const char* name, const char* purpose,
                       void (*declare_flags)(Flags, LedgerDraftOptions&), const char* examples) {
    group.add<LedgerDraftOptions>(name, purpose, declare_flags, examples);
  };
  add("enrol", "Request that a participant's key be entered", declare_kind<Kind::enrol>, R"(
  twinseal registry request -k alice.key --network main --deployment venue-a \
      --participant alice --name alice-1 -o alice-1.json
  twinseal ledger enrol alice-1.json -k ann.key --as @governance/ann --submit)");
  add("rotate", "Request that a key give way to its successor", declare_kind<Kind::rotate>, R"(
  twinseal registry successor --old-record alice-1.json --old-key alice.key -k new.key \
      --deployment venue-a --name alice-2 -o alice-2.json
  twinseal ledger rotate alice-2.json -o request.json)");
  add("revoke", "Request the end of a key and its successors", declare_kind<Kind::revoke>, R"(
  twinseal ledger revoke alice-1 -o request.json)");
  add("register-asset", "Request a new asset", declare_kind<Kind::register_asset>, R"(
  twinseal ledger register-asset --asset EUR --decimals 2 -o request.json)");
  add("add-issuer", "Request that a participant may issue", declare_kind<Kind::add_issuer>, R"(
  twinseal ledger add-issuer --asset EUR --issuer bank -o request.json)");
  add("remove-issuer", "Request that it no longer may", declare_kind<Kind::remove_issuer>, R"(
  twinseal ledger remove-issuer --asset EUR --issuer bank -o request.json)");
  add("register-venue", "Request a venue, or a new committee for it",
      declare_kind<Kind::register_venue>, R"(
  twinseal ledger register-venue --venue exchange --member x.pub --member y.pub -o request.json)");
  add("new-epoch", "Request other validators, governors, suites, limits or notes",
      declare_kind<Kind::new_epoch>, R"(
  twinseal ledger new-epoch --validator next.pub -o request.json    (all else stays as it is)
  twinseal ledger new-epoch --notes -o request.json)");
  add("issue", "Request new units of an asset", declare_kind<Kind::issue>, R"(
  twinseal ledger issue --issuer bank --to bob --asset EUR --amount 100000 \
      -k bank.key --as bank/bank-1 --submit)");
  add("redeem", "Request that an issuer's units be destroyed", declare_kind<Kind::redeem>, R"(
  twinseal ledger redeem --issuer bank --asset EUR --amount 500 -o request.json)");
  add("transfer", "Request a transfer", declare_kind<Kind::transfer>, R"(
  twinseal ledger transfer --from bob --to alice --asset EUR --amount 150 \
      -k bob.key --as bob/bob-1 --submit --receipt receipt.json)");
  add("dvp", "Request a delivery versus payment", declare_kind<Kind::dvp>, R"(
  twinseal ledger dvp --seller alice --buyer bob --asset BOND --quantity 7 \
      --cash EUR --payment 70350 -o trade.json)");
  add("reserve", "Request that a venue may trade for you", declare_kind<Kind::reserve>, R"(
  twinseal ledger reserve --owner alice --venue exchange --side sell --asset BOND --quantity 7 \
      --cash EUR --limit 10050 --until +8h -o request.json)");
  add("fill", "Request a trade between two reservations", declare_kind<Kind::fill>, R"(
  twinseal ledger fill --venue exchange --sell "$sale" --buy "$purchase" --quantity 2 \
      --price 20101/2 -o request.json)");
  add("cancel", "Request the end of a reservation", declare_kind<Kind::cancel>, R"(
  twinseal ledger cancel --owner alice --reservation "$sale" -o request.json)");
}

void add_view_commands(Commands group) {
  group.add<LedgerReadOptions>("status", "Print how far a node is", declare_view<View::status>, R"(
  twinseal ledger status --node 127.0.0.1:7440)");
  group.add<LedgerReadOptions>("balance", "Print what a party holds", declare_view<View::balance>,
                               R"(
  twinseal ledger balance alice
  twinseal ledger balance alice --node node-1.example:7441 \
      --tls-key alice-tls.key --cert alice-tls.crt --trust venue.crt)");
  group.add<LedgerReadOptions>("history", "Print a party's transactions, oldest first",
                               declare_view<View::history>, R"(
  twinseal ledger history alice --limit 20)");
  group.add<LedgerReadOptions>("reservations", "Print an owner's or a venue's open reservations",
                               declare_view<View::reservations>, R"(
  twinseal ledger reservations exchange --json)");
  group.add<LedgerReadOptions>("asset", "Print an asset's supply and issuers",
                               declare_view<View::asset>, R"(
  twinseal ledger asset EUR)");
  group.add<LedgerReadOptions>("block", "Print a block", declare_view<View::block>, R"(
  twinseal ledger block 1)");
}

}  // namespace

void add_ledger_commands(Commands commands) {
  commands.add<NodeRunOptions>("node", "Run a ledger's validator", declare, R"(
  twinseal node
  twinseal node /var/lib/twinseal --listen 127.0.0.1:7000)");
  const Commands group = commands.group("ledger", "Settle assets, and verify the receipts", R"(
  twinseal ledger dvp --seller alice --buyer bob --asset BOND --quantity 7 \
      --cash EUR --payment 70350 -o trade.json
  twinseal ledger sign -k alice.key --as alice/alice-1 trade.json
  twinseal ledger sign -k bob.key --as bob/bob-1 trade.json
  twinseal ledger submit -o receipt.json trade.json
  twinseal ledger verify-receipt --genesis genesis.json receipt.json)");
  group.add<LedgerGenesisOptions>("genesis", "Found a ledger, from public keys", declare, R"(
  twinseal ledger genesis --network main --deployment venue-a --mode on \
      --validator validator.pub --governor ann.pub --governor ben=keys/2.pub -o genesis.json)");
  add_kind_commands(group);
  group.add<LedgerSignOptions>("sign", "Show a request, and add a signature to it",
                               declare_step<Step::sign>, R"(
  twinseal ledger sign -k alice.key --as alice/alice-1 trade.json
  twinseal ledger sign -k ann.key --as @governance/ann -o signed.json request.json)");
  group.add<LedgerSignOptions>("prepare", "Write what a key in a device must sign",
                               declare_step<Step::prepare>, R"(
  twinseal ledger prepare -p alice.pub --as alice/alice-1 -o trade.msg trade.json)");
  group.add<LedgerSignOptions>("attach", "Verify that signature, and add it to the request",
                               declare_step<Step::attach>, R"(
  twinseal ledger attach -p alice.pub --as alice/alice-1 --sig trade.sig trade.json)");
  group.add<LedgerSubmitOptions>("submit", "Send signed requests, and wait for their fate", declare,
                                 R"(
  twinseal ledger submit -o receipt.json trade.json
  twinseal ledger submit --json -o receipts.jsonl requests.jsonl)");
  group.add<LedgerReceiptOptions>("receipt", "Fetch a receipt, and verify it", declare, R"(
  twinseal ledger receipt "$id" --wait 60 -o receipt.json)");
  group.add<LedgerVerifyOptions>("verify-receipt", "Verify receipts offline", declare, R"(
  twinseal ledger verify-receipt --genesis genesis.json receipt.json
  twinseal ledger verify-receipt --genesis genesis.json --json receipts.jsonl)");
  group.add<LedgerEpochsOptions>("epochs", "Fetch every change of validators, and verify it",
                                 declare, R"(
  twinseal ledger epochs -o epochs.json
  twinseal ledger verify-receipt --epochs epochs.json receipt.json)");
  group.add<LedgerCheckpointOptions>("checkpoint",
                                     "Write a verified height and state root, to sign", declare, R"(
  twinseal ledger checkpoint --height 1200 -o checkpoint.json
  twinseal sign -k auditor.key --domain ledger-checkpoint -o signed.json checkpoint.json
  twinseal verify -p auditor.pub --domain ledger-checkpoint --extract -o content.json signed.json
  twinseal ledger checkpoint --compare content.json)");
  add_view_commands(group);
  group.add<LedgerReplayOptions>("audit", "Replay a chain from its genesis", declare_audit, R"(
  twinseal ledger audit --genesis genesis.json --node 127.0.0.1:7440
  twinseal ledger audit --genesis genesis.json monday.chain)");
  group.add<LedgerReplayOptions>("backup", "Audit a node's chain, and write it", declare_backup, R"(
  twinseal ledger backup -o monday.chain)");
  group.add<LedgerReplayOptions>("restore", "Audit a backup, and make a node's database of it",
                                 declare_restore, R"(
  twinseal ledger restore --genesis node/genesis.json monday.chain node)");
}

}  // namespace twinseal::cli
