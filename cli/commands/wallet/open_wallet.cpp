#include "commands/wallet/open_wallet.hpp"

#include <fmt/core.h>

#include "console.hpp"

namespace twinseal::cli {
namespace {

// What is missing is named before anyone has typed a passphrase.
WalletKey key_of_whole_wallet(const WalletOptions& options) {
  expect_wallet(options.folder);
  const WalletPaths paths(options.folder);
  if (!status_of(paths.database)) {
    throw Failure(printable(paths.database) + " is missing, but the wallet's secret is there",
                  fmt::format(R"("twinseal wallet recover -w {}" makes it again, from the ledger)",
                              printable(options.folder)));
  }
  return WalletSecret::load({paths.secret, options.passphrase}).key;
}

notes::Wallet open_database(const std::string& folder, const WalletKey& key) {
  const std::string path = WalletPaths(folder).database;
  auto wallet = std::visit([&](const auto& held) { return notes::Wallet::open(path, held); }, key);
  if (wallet) return std::move(*wallet);
  throw Failure(
      wallet.error().message,
      wallet.error().reason == Reason::unavailable
          ? ""
          : fmt::format(R"(if it is damaged, move it away and run "twinseal wallet recover -w {}")",
                        printable(folder)));
}

bool is_incoming(const WalletKey& key) {
  const auto* const viewing = std::get_if<notes::ViewingKey>(&key);
  return viewing != nullptr && viewing->view() == notes::View::incoming;
}

}  // namespace

OpenWallet::OpenWallet(const WalletOptions& options)
    : OpenWallet(options, key_of_whole_wallet(options)) {}

OpenWallet::OpenWallet(const WalletOptions& options, const WalletKey& key)
    : options_(&options),
      link_options_(link_of(options)),
      link_(link_options_),
      wallet_(open_database(options.folder, key)),
      sees_only_receipts_(is_incoming(key)) {
  if (wallet_.net() != ledger::net_of(link_.genesis())) {
    throw Failure(printable(WalletPaths(options.folder).genesis) +
                  " is not the genesis that the wallet was made with");
  }
}

void OpenWallet::sync(const std::string& hint) {
  if (options_->offline) return;
  ledger::Client& node = link_.node();
  ProgressLine line("scanning", std::nullopt);
  const auto show = [&](std::uint64_t done, std::uint64_t total) {
    line.update_count(done, total, "transaction");
  };
  const Result<void> synced = ledger::sync(wallet_, node, link_.genesis(), show);
  if (!synced) throw node_failure(synced.error(), hint);
}

ledger::Hash OpenWallet::id_of(const notes::Bundle& bundle) {
  return ledger::request_for(link_.genesis(), bundle).transaction.id();
}

std::optional<notes::Draft> OpenWallet::draft(const ledger::Hash& id) {
  for (const notes::Draft& each : overview().drafts) {
    if (id_of(each.bundle) == id) return each;
  }
  return std::nullopt;
}

std::string OpenWallet::command(std::string_view name) const {
  return fmt::format("twinseal wallet {} -w {}", name, printable(options_->folder));
}

}  // namespace twinseal::cli
