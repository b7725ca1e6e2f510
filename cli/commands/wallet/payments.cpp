// `wallet pay`, `issue`, `deposit`, `withdraw`, `redeem` and `merge`.
#include "commands/wallet/sender.hpp"
#include "commands/wallet/typed.hpp"

namespace twinseal::cli {
namespace {

using PayKind = WalletPayOptions::Kind;

bool brings_value_in(PayKind kind) { return kind == PayKind::issue || kind == PayKind::deposit; }

std::string party_of(const WalletPayOptions& options) {
  if (options.party.empty()) return {};
  if (options.kind == PayKind::withdraw) return typed_name(options.party, "--to");
  return typed_name(options.party, options.kind == PayKind::issue ? "--issuer" : "--from");
}

}  // namespace

ExitStatus run(const WalletPayOptions& options) {
  const PayKind kind = options.kind;
  if (brings_value_in(kind) && options.sending.signer.name.empty() && !options.sending.output) {
    throw Failure("the party must sign: give -k KEY and --as PARTY/KEY",
                  R"(or write the request with -o, for "twinseal ledger sign" or "prepare")");
  }
  const notes::Quantity quantity{
      typed_name(options.asset, "--asset"),
      kind == PayKind::merge ? 0 : typed_amount(options.amount, "--amount")};
  const std::string party = party_of(options);
  const auto named = options.address ? std::optional(load_address(*options.address)) : std::nullopt;

  Sender sender(options.sending, inputs({options.address}));
  OpenWallet& wallet = sender.wallet();
  const notes::Address to = named ? *named : must(wallet->address());
  const notes::Framing framing = sender.framing();
  const auto drafted = [&] {
    if (kind == PayKind::pay) return wallet->pay(to, quantity, framing, options.message);
    if (kind == PayKind::merge) return wallet->merge(quantity.asset, framing);
    return brings_value_in(kind)
               ? wallet->deposit(to, quantity, party, kind == PayKind::issue, framing)
               : wallet->withdraw(quantity, party, framing);
  };
  return sender.send(granted(drafted(), "the transaction"));
}

}  // namespace twinseal::cli
