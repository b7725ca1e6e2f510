// `wallet backup`, `viewing-key` and `address`.
#include <fmt/core.h>

#include "commands/wallet/describe.hpp"
#include "commands/wallet/open_wallet.hpp"
#include "console.hpp"
#include "new_files.hpp"
#include "output.hpp"

namespace twinseal::cli {
namespace {

AtomicFile new_secret_file(const std::string& path) {
  if (path == kStandardStream) throw Failure("a secret is never printed", "name a file with -o");
  return create_new(path, "keys", true);
}

void finish_secret_file(AtomicFile& file, const SecretBytes& contents) {
  must(file.write(contents.expose()));
  must(file.commit());
}

}  // namespace

ExitStatus run(const WalletBackupOptions& options) {
  expect_wallet(options.wallet.folder);
  AtomicFile file = new_secret_file(options.output);
  const WalletSecret secret =
      WalletSecret::load({WalletPaths(options.wallet.folder).secret, options.wallet.passphrase});
  const SecretBytes text = secret_line(secret.master().text());
  const bool encrypted = secret.encrypted.size() > 0 && !options.plain;
  finish_secret_file(file, encrypted ? secret.encrypted : text);
  print_note(fmt::format("wrote {} ({}), which can spend all of the wallet's notes",
                         printable(options.output), encrypted ? "secret, encrypted" : "secret"));
  return ExitStatus::success;
}

ExitStatus run(const WalletViewingKeyOptions& options) {
  AtomicFile file = new_secret_file(options.output);
  OpenWallet wallet(options.wallet);
  const notes::View view = options.full ? notes::View::full : notes::View::incoming;
  finish_secret_file(
      file, secret_line(granted(wallet->viewing_key(options.index, view), "the key").text()));
  print_note(fmt::format("wrote {} (secret), which shows for good what address {} {}",
                         printable(options.output), options.index,
                         options.full ? "receives, holds and pays" : "receives"));
  if (const std::uint32_t addresses = wallet.overview().addresses; addresses > 1) {
    print_note(fmt::format("the wallet has {} addresses, each with its own key", addresses));
  }
  return ExitStatus::success;
}

ExitStatus run(const WalletAddressOptions& options) {
  Output output(options.output, wallet_sources(options.wallet));
  OpenWallet wallet(options.wallet);
  const char* const subject = "the address";
  const std::uint32_t index =
      options.is_new ? granted(wallet->new_address(), subject) : options.index;
  const notes::Address address =
      granted(options.venue ? wallet->venue_address() : wallet->address(index), subject);
  Description facts;
  facts.add_number("index", index)
      .add_all(describe_address(address))
      .add_text("address", address.text());
  output.finish(options.json ? '{' + facts.members() + "}\n" : address.text() + '\n');
  if (options.is_new) print_note(fmt::format("that is address {}", index));
  return ExitStatus::success;
}

}  // namespace twinseal::cli
