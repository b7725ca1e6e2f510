// The flags and help of the `wallet` commands.
#include <limits>

#include "arguments.hpp"
#include "commands/ledger/ledger_flags.hpp"
#include "commands/wallet/wallet.hpp"
#include "shared_flags.hpp"

namespace twinseal::cli {
namespace {

using Setup = WalletSetupOptions::Kind;
using Shown = WalletReadOptions::View;
using Paying = WalletPayOptions::Kind;

constexpr Range kAddressIndices{0, std::numeric_limits<std::uint32_t>::max()};

void declare_folder(Flags flags, WalletOptions& options) {
  flags.value("-w,--wallet", "DIR", options.folder, "The wallet's folder").required();
}

void declare_wallet(Flags flags, WalletOptions& options) {
  declare_folder(flags, options);
  declare_passphrase(flags, options.passphrase);
}

// Returns --offline.
Flag declare_syncing(Flags flags, WalletOptions& options) {
  const Flag offline = flags.flag("--offline", options.offline, "Do not sync with a node first");
  declare_node(flags, options.link);
  return offline;
}

// Returns -o.
Flag declare_sending(Flags flags, SendingOptions& options) {
  const Flag output = flags.value("-o,--output", "FILE", options.output,
                                  "Write the request to this file, and do not submit it");
  for (const Flag flag : declare_settling(flags, options.settling, "--receipt")) {
    flag.excludes(output);
  }
  flags.value("--sent", "FILE", options.sent, "Write the bytes that are submitted")
      .excludes(output);
  declare_syncing(flags, options.wallet).needs(output);
  return output;
}

void declare_expires(Flags flags, SendingOptions& options) {
  flags.value("--expires", "TIME", options.expires, "It must settle before (default: about +15m)");
}

void declare_framed(Flags flags, SendingOptions& options) {
  declare_expires(flags, options);
  flags.value("--memo", "TEXT", options.memo, "Up to 256 bytes, which everyone can read");
}

void declare_party_key(Flags flags, LedgerSignerOptions& options) {
  const Flag key = flags.value("-k,--key", "KEY", options.key.path, "The party's key, to sign it");
  key.needs(declare_as(flags, options.name).needs(key));
  declare_passphrase_of(flags, key, "--key", options.key.passphrase);
}

template <Setup kKind>
void declare_setup(Flags flags, WalletSetupOptions& options) {
  options.kind = kKind;
  declare_folder(flags, options.wallet);
  declare_genesis(flags, options.wallet.link.genesis);
  if (kKind == Setup::watch) {
    flags.value("KEY", "", options.secret, "The viewing key's file").required();
  } else {
    const Flag encrypt = flags.flag("--encrypt", options.encrypt,
                                    "Ask for a passphrase, and encrypt the secret under it");
    declare_passphrase(flags, options.wallet.passphrase);
    if (kKind == Setup::create) return;
    encrypt.needs(flags.value("SECRET", "", options.secret,
                              "A backup (default: the folder's own, whose database is lost)"));
  }
  flags.flag("--offline", options.wallet.offline, "Leave the scan for later");
  declare_node(flags, options.wallet.link);
}

void declare(Flags flags, WalletBackupOptions& options) {
  declare_wallet(flags, options.wallet);
  flags.flag("--plain", options.plain, "Write its text, even if it is under a passphrase");
  flags.value("-o,--output", "FILE", options.output, "The file, which must be new").required();
}

void declare(Flags flags, WalletAddressOptions& options) {
  declare_wallet(flags, options.wallet);
  const Flag index =
      flags.number("--index", options.index, kAddressIndices, "One that it has (default: 0)");
  const Flag is_new = flags.flag("--new", options.is_new, "Another, which nobody can link to them");
  flags.flag("--venue", options.venue, "The one to which orders are reserved")
      .excludes(is_new.excludes(index))
      .excludes(index);
  flags.flag("--json", options.json, "Print a JSON object");
  declare_output(flags, options.output);
}

void declare(Flags flags, WalletViewingKeyOptions& options) {
  declare_wallet(flags, options.wallet);
  flags.number("--index", options.index, kAddressIndices, "Of the address (default: 0)");
  flags.flag("--full", options.full, "Show what is spent and paid too");
  flags.value("-o,--output", "FILE", options.output, "The file, which must be new").required();
}

template <Shown kView>
void declare_shown(Flags flags, WalletReadOptions& options) {
  options.view = kView;
  declare_wallet(flags, options.wallet);
  const bool is_one = kView == Shown::sync || kView == Shown::balance;
  flags.flag("--json", options.json,
             is_one ? "Print a JSON object" : "Print each as a JSON object");
  if (kView == Shown::sync) {
    declare_node(flags, options.wallet.link);
    return;
  }
  const Flag offline = declare_syncing(flags, options.wallet);
  flags.flag("--decimals", options.decimals, "Ask the node for them, which tells it your assets")
      .excludes(offline);
}

void declare_counterparty(Flags flags, WalletPayOptions& options) {
  switch (options.kind) {
    case Paying::pay:
      flags.value("--to", "ADDRESS", options.address, "The file of the payee's address").required();
      flags.value("--message", "TEXT", options.message, "Up to 67 bytes, for the payee alone");
      break;
    case Paying::issue:
    case Paying::deposit:
      flags
          .value(options.kind == Paying::issue ? "--issuer" : "--from", "PARTY", options.party,
                 "The participant, who signs")
          .required();
      flags.value("--to", "ADDRESS", options.address, "An address's file (default: the wallet's)");
      declare_party_key(flags, options.sending.signer);
      break;
    case Paying::withdraw:
      flags.value("--to", "PARTY", options.party, "The participant").required();
      break;
    case Paying::redeem:
      flags.value("--beneficiary", "TEXT", options.sending.memo, "Whom the issuer owes, in public")
          .required();
      break;
    case Paying::merge:
      break;
  }
}

void declare_payment(Flags flags, WalletPayOptions& options) {
  declare_wallet(flags, options.sending.wallet);
  flags.value("--asset", "ASSET", options.asset, "The asset").required();
  if (options.kind != Paying::merge) {
    flags.value("--amount", "N", options.amount, "How much, in its smallest unit").required();
  }
  declare_counterparty(flags, options);
  (options.kind == Paying::redeem ? declare_expires : declare_framed)(flags, options.sending);
  declare_sending(flags, options.sending);
}

template <Paying kKind>
void declare_paying(Flags flags, WalletPayOptions& options) {
  options.kind = kKind;
  declare_payment(flags, options);
}

void declare_side(Flags flags, WalletExchangeOptions& options) {
  declare_wallet(flags, options.sending.wallet);
  flags.value("--give", "ASSET=N", options.give, "What you give, in its smallest unit").required();
  flags.value("--to", "ADDRESS", options.address, "The file of the other's address").required();
  flags.value("--get", "ASSET=N", options.get, "What you must get for it").required();
  options.sending.output = kStandardStream;
  flags.value("-o,--output", "FILE", options.sending.output, "Write to this file, for the other");
  declare_syncing(flags, options.sending.wallet);
}

void declare_offer(Flags flags, WalletExchangeOptions& options) {
  options.step = WalletExchangeOptions::Step::offer;
  declare_side(flags, options);
  declare_framed(flags, options.sending);
}

void declare_accept(Flags flags, WalletExchangeOptions& options) {
  options.step = WalletExchangeOptions::Step::accept;
  declare_side(flags, options);
  flags.value("--latest-end", "TIME", options.latest_end,
              "Refuse an offer that lasts beyond (default: +1h)");
  flags.value("OFFER", "", options.input, "The other's offer (default: standard input)");
}

void declare_complete(Flags flags, WalletExchangeOptions& options) {
  options.step = WalletExchangeOptions::Step::complete;
  declare_wallet(flags, options.sending.wallet);
  declare_sending(flags, options.sending);
  flags.value("ANSWER", "", options.input, "What accept wrote (default: standard input)");
}

void declare(Flags flags, WalletResendOptions& options) {
  declare_wallet(flags, options.sending.wallet);
  declare_party_key(flags, options.sending.signer);
  declare_sending(flags, options.sending);
  flags.value("ID", "", options.id, "The transaction's id").required();
}

void declare(Flags flags, WalletDropOptions& options) {
  declare_wallet(flags, options.wallet);
  declare_syncing(flags, options.wallet);
  flags.value("ID", "", options.id, "The draft's id").required();
}

void declare(Flags flags, WalletReserveOptions& options) {
  declare_wallet(flags, options.sending.wallet);
  flags.value("--venue", "ADDRESS", options.venue, "The file of the venue's address").required();
  flags.value("--give", "ASSET=N", options.give, "The most that it may trade").required();
  flags.value("--get", "ASSET=N", options.get, "The least for all of that, and so for any part")
      .required();
  flags.value("--until", "TIME", options.until, "When you may refund what is left").required();
  flags.value("--latest-end", "TIME", options.latest_end,
              "Refuse an --until beyond (default: +7d)");
  const Flag ticket = flags.value("--ticket", "FILE", options.ticket, "Write this, for the venue");
  declare_framed(flags, options.sending);
  ticket.excludes(declare_sending(flags, options.sending));
}

void declare(Flags flags, WalletTicketOptions& options) {
  declare_wallet(flags, options.wallet);
  flags.value("--venue", "ADDRESS", options.venue, "The file of the venue's address").required();
  declare_output(flags, options.output);
  declare_syncing(flags, options.wallet);
  flags.number("POSITION", options.position, {}, "The reserved note's").required();
}

void declare(Flags flags, WalletRefundOptions& options) {
  declare_wallet(flags, options.sending.wallet);
  declare_framed(flags, options.sending);
  declare_sending(flags, options.sending);
  flags.number("POSITION", options.position, {}, "The reserved note's (default: the first to end)");
}

void declare(Flags flags, WalletTakeOptions& options) {
  declare_wallet(flags, options.wallet);
  flags.flag("--json", options.json, "Print the order as a JSON object");
  declare_syncing(flags, options.wallet);
  flags.value("TICKET", "", options.input, "The owner's ticket (default: standard input)");
}

void declare_fill(Flags flags, WalletFillOptions& options) {
  declare_wallet(flags, options.sending.wallet);
  flags.values("--order", "POSITION=N", options.orders, "An order, and how much it gives (twice)")
      .required();
  flags.values("--release", "POSITION", options.releases, "Return what it has left (repeatable)");
  declare_framed(flags, options.sending);
  declare_sending(flags, options.sending);
}

void declare_release(Flags flags, WalletFillOptions& options) {
  declare_wallet(flags, options.sending.wallet);
  declare_framed(flags, options.sending);
  declare_sending(flags, options.sending);
  flags.values("POSITION", "", options.releases, "The order's").required();
}

void declare(Flags flags, WalletDiscloseOptions& options) {
  declare_wallet(flags, options.wallet);
  declare_output(flags, options.output);
  declare_syncing(flags, options.wallet);
  flags.number("POSITION", options.position, {}, "The note's, as history prints it").required();
}

void declare(Flags flags, WalletCheckOptions& options) {
  flags.value("--address", "ADDRESS", options.address, "Require that this address was paid");
  const Flag receipt = flags.value("--receipt", "FILE", options.receipt,
                                   "The transaction's receipt (default: ask the node)");
  flags.flag("--json", options.json, "Print the verdict as a JSON object");
  declare_link(flags, options.link).excludes(receipt);
  flags.value("DISCLOSURE", "", options.input, "Its file (default: standard input)");
}

void declare(Flags flags, WalletClaimOptions& options) {
  declare_wallet(flags, options.sending.wallet);
  declare_framed(flags, options.sending);
  declare_sending(flags, options.sending);
  flags.value("DISCLOSURE", "", options.input, "Its file (default: standard input)");
}

void add_keeping_commands(Commands group) {
  group.add<WalletSetupOptions>("create", "Make a wallet with a new secret (experimental)",
                                declare_setup<Setup::create>, R"(
  twinseal wallet create -w alice --genesis genesis.json
  twinseal wallet create -w alice --encrypt)");
  group.add<WalletBackupOptions>("backup", "Copy its master secret (experimental)", declare, R"(
  twinseal wallet backup -w alice -o alice.secret)");
  group.add<WalletSetupOptions>("recover", "Make it again, from its secret (experimental)",
                                declare_setup<Setup::recover>, R"(
  twinseal wallet recover -w alice --genesis genesis.json alice.secret
  twinseal wallet recover -w alice    (if only wallet.db is lost))");
  group.add<WalletAddressOptions>("address", "Write where to pay (experimental)", declare, R"(
  twinseal wallet address -w alice -o alice.address
  twinseal wallet address -w alice --new -o for-bob.address)");
  group.add<WalletReadOptions>("sync", "Scan what has settled (experimental)",
                               declare_shown<Shown::sync>, R"(
  twinseal wallet sync -w alice --node 127.0.0.1:7440)");
  group.add<WalletReadOptions>("balance", "Print what it holds (experimental)",
                               declare_shown<Shown::balance>, R"(
  twinseal wallet balance -w alice)");
  group.add<WalletReadOptions>("notes", "List its unspent notes (experimental)",
                               declare_shown<Shown::notes>, R"(
  twinseal wallet notes -w alice --json)");
  group.add<WalletReadOptions>("history", "List all that it got and paid (experimental)",
                               declare_shown<Shown::history>, R"(
  twinseal wallet history -w alice)");
}

void add_paying_commands(Commands group) {
  const auto add = [&](const char* name, const char* purpose,
                       void (*declare_flags)(Flags, WalletPayOptions&), const char* examples) {
    group.add<WalletPayOptions>(name, purpose, declare_flags, examples);
  };
  add("pay", "Pay an address (experimental)", declare_paying<Paying::pay>, R"(
  twinseal wallet pay -w bob --to alice.address --asset EUR --amount 150 --message invoice-17)");
  add("issue", "Issue new units as a note (experimental)", declare_paying<Paying::issue>, R"(
  twinseal wallet issue -w bank --issuer bank --to bob.address --asset EUR --amount 100000 \
      -k bank.key --as bank/bank-1)");
  add("deposit", "Move units from an account (experimental)", declare_paying<Paying::deposit>, R"(
  twinseal wallet deposit -w bob --from bob --asset EUR --amount 500 -k bob.key --as bob/bob-1
  twinseal wallet deposit -w bob --from bob --asset EUR --amount 500 -o unsigned.json)");
  add("withdraw", "Move units to an account (experimental)", declare_paying<Paying::withdraw>, R"(
  twinseal wallet withdraw -w bob --to bob --asset EUR --amount 500)");
  add("redeem", "Take units out of the supply (experimental)", declare_paying<Paying::redeem>, R"(
  twinseal wallet redeem -w bob --asset EUR --amount 500 --beneficiary "account 17" \
      --receipt receipt.json)");
  add("merge", "Join small notes in pairs (experimental)", declare_paying<Paying::merge>, R"(
  twinseal wallet merge -w bob --asset EUR)");
  group.add<WalletExchangeOptions>("offer", "Start a delivery versus payment (experimental)",
                                   declare_offer, R"(
  twinseal wallet offer -w alice --give BOND=7 --to bob.address --get EUR=70350 -o offer.json)");
  group.add<WalletExchangeOptions>("accept", "Check an offer, and add your side (experimental)",
                                   declare_accept, R"(
  twinseal wallet accept -w bob --give EUR=70350 --to alice.address --get BOND=7 \
      -o answer.json offer.json)");
  group.add<WalletExchangeOptions>("complete", "Check the answer, and settle (experimental)",
                                   declare_complete, R"(
  twinseal wallet complete -w alice --receipt receipt.json answer.json)");
  group.add<WalletReadOptions>("drafts", "List what may yet settle (experimental)",
                               declare_shown<Shown::drafts>, R"(
  twinseal wallet drafts -w bob)");
  group.add<WalletResendOptions>("resend", "Submit a draft again, safely (experimental)", declare,
                                 R"(
  twinseal wallet resend -w bob "$id")");
  group.add<WalletDropOptions>("drop", "Free a draft's notes (experimental)", declare, R"(
  twinseal wallet drop -w bob "$id")");
}

void add_order_commands(Commands group) {
  group.add<WalletReserveOptions>("reserve", "Let a venue trade a note (experimental)", declare, R"(
  twinseal wallet reserve -w alice --venue exchange.address --give BOND=10 --get EUR=100500 \
      --until +8h --ticket sale.ticket)");
  group.add<WalletTicketOptions>("ticket", "Write a reservation's ticket (experimental)", declare,
                                 R"(
  twinseal wallet ticket -w alice --venue exchange.address -o sale.ticket 14)");
  group.add<WalletRefundOptions>("refund", "Take back what has expired (experimental)", declare, R"(
  twinseal wallet refund -w alice 14)");
  group.add<WalletTakeOptions>("take", "As a venue, enter a ticket (experimental)", declare, R"(
  twinseal wallet take -w exchange sale.ticket)");
  group.add<WalletReadOptions>("orders", "As a venue, list open orders (experimental)",
                               declare_shown<Shown::orders>, R"(
  twinseal wallet orders -w exchange --json)");
  group.add<WalletFillOptions>("fill", "As a venue, trade two orders (experimental)", declare_fill,
                               R"(
  twinseal wallet fill -w exchange --order 14=4 --order 17=40300 --release 17)");
  group.add<WalletFillOptions>("release", "As a venue, cancel an order (experimental)",
                               declare_release, R"(
  twinseal wallet release -w exchange 14)");
}

void add_showing_commands(Commands group) {
  group.add<WalletViewingKeyOptions>("viewing-key", "Let someone see an address (experimental)",
                                     declare, R"(
  twinseal wallet viewing-key -w alice --full -o alice.view)");
  group.add<WalletSetupOptions>("watch", "Make a wallet of a viewing key (experimental)",
                                declare_setup<Setup::watch>, R"(
  twinseal wallet watch -w audit --genesis genesis.json alice.view)");
  group.add<WalletDiscloseOptions>("disclose", "Open one payment (experimental)", declare, R"(
  twinseal wallet disclose -w bob -o payment.disclosure 5)");
  group.add<WalletCheckOptions>("check", "Verify a disclosure (experimental)", declare, R"(
  twinseal wallet check --address alice.address payment.disclosure
  twinseal wallet check --genesis genesis.json --receipt receipt.json payment.disclosure)");
  group.add<WalletClaimOptions>("claim", "Collect a note from its disclosure (experimental)",
                                declare, R"(
  twinseal wallet claim -w alice payment.disclosure)");
}

}  // namespace

void add_wallet_commands(Commands commands) {
  const Commands group = commands.group("wallet", "Hold and spend private notes (experimental)", R"(
  twinseal wallet create -w alice --genesis genesis.json
  twinseal wallet address -w alice -o alice.address
  twinseal wallet pay -w bob --to alice.address --asset EUR --amount 150
  twinseal wallet balance -w alice)");
  add_keeping_commands(group);
  add_paying_commands(group);
  add_order_commands(group);
  add_showing_commands(group);
}

}  // namespace twinseal::cli
