// `wallet create`, `recover` and `watch`.
#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>
#include <filesystem>

#include "commands/wallet/open_wallet.hpp"
#include "console.hpp"
#include "passphrase.hpp"

namespace twinseal::cli {
namespace {

using SetupKind = WalletSetupOptions::Kind;

// Removes what it has made, unless that is kept.
class Scaffold {
 public:
  Scaffold() = default;
  Scaffold(const Scaffold&) = delete;
  Scaffold& operator=(const Scaffold&) = delete;
  Scaffold(Scaffold&&) = delete;
  Scaffold& operator=(Scaffold&&) = delete;
  ~Scaffold() {
    std::error_code ignored;
    for (; !made_.empty(); made_.pop_back()) std::filesystem::remove(made_.back(), ignored);
  }

  void add_folder(const std::string& path) {
    if (mkdir(path.c_str(), S_IRWXU) == 0) {
      made_.emplace_back(path);
    } else if (errno != EEXIST) {
      throw system_failure("make " + printable(path));
    }
  }

  void add_file(const std::string& path, ByteView contents, bool secret) {
    AtomicFile file = must(AtomicFile::create(path, {.secret = secret, .replace = false}));
    must(file.write(contents));
    must(file.commit());
    made_.emplace_back(path);
  }

  void keep() { made_.clear(); }

 private:
  std::vector<std::filesystem::path> made_;
};

bool rebuilds(const WalletSetupOptions& options) {
  return options.kind == SetupKind::recover && !options.secret;
}

void expect_room(const WalletSetupOptions& options, const WalletPaths& paths) {
  if (rebuilds(options)) {
    expect_wallet(options.wallet.folder);
    if (!status_of(paths.database)) return;
    throw Failure(printable(paths.database) + " exists, and wallets are never overwritten",
                  "if it is damaged, move it away first: a venue's orders are in it alone");
  }
  for (const std::string& path : {paths.secret, paths.database}) {
    if (!status_of(path)) continue;
    throw Failure(printable(path) + " exists, and wallets are never overwritten",
                  status_of(paths.database)
                      ? "choose another folder"
                      : R"("twinseal wallet recover" without a SECRET makes its database again)");
  }
}

// A folder's own counts, unless another is named.
ledger::Genesis genesis_for(const WalletSetupOptions& options, const WalletPaths& paths) {
  const std::optional<std::string>& named = options.wallet.link.genesis;
  if (!status_of(paths.genesis)) return load_genesis(genesis_path(named));
  ledger::Genesis own = load_genesis(paths.genesis);
  if (named && load_genesis(*named).hash() != own.hash()) {
    throw Failure(printable(paths.genesis) + " is another ledger's", "choose another folder");
  }
  return own;
}

WalletSecret secret_for(const WalletSetupOptions& options, const WalletPaths& paths) {
  if (options.kind == SetupKind::create) return {notes::MasterSecret::generate()};
  if (options.kind == SetupKind::watch) {
    InputFile file = open_input(options.secret.value_or(kStandardStream));
    const SecretBytes text = must(file.read_all(notes::kMaxTextSize));
    return {must(notes::ViewingKey::parse(text_of(text.expose())), file.name()), {}, file.name()};
  }
  return WalletSecret::load({options.secret.value_or(paths.secret), options.wallet.passphrase});
}

SecretBytes stored_form(const WalletSetupOptions& options, const WalletPaths& paths,
                        const WalletSecret& secret) {
  if (options.kind == SetupKind::watch) {
    return secret_line(std::get<notes::ViewingKey>(secret.key).text());
  }
  if (secret.encrypted.size() > 0) return SecretBytes(secret.encrypted.expose());
  const notes::MasterSecret& master = secret.master();
  const PassphraseOptions& passphrase = options.wallet.passphrase;
  if (!options.encrypt && !passphrase.given()) return secret_line(master.text());
  return must(master.encrypt(read_new_passphrase(passphrase, printable(paths.secret))));
}

Result<notes::Wallet> make_database(SetupKind kind, const std::string& path, const WalletKey& key,
                                    const notes::Net& net) {
  if (const auto* const viewing = std::get_if<notes::ViewingKey>(&key)) {
    if (viewing->net() == net) return notes::Wallet::create(path, *viewing);
    return std::unexpected(Error{Reason::wrong_scope, "the viewing key is for another ledger"});
  }
  const auto& master = std::get<notes::MasterSecret>(key);
  return kind == SetupKind::create ? notes::Wallet::create(path, master, net)
                                   : notes::Wallet::recover(path, master, net);
}

}  // namespace

ExitStatus run(const WalletSetupOptions& options) {
  const std::string& folder = options.wallet.folder;
  const WalletPaths paths(folder);
  expect_room(options, paths);
  const ledger::Genesis genesis = genesis_for(options, paths);
  const WalletSecret secret = secret_for(options, paths);

  // The secret comes first: of two commands that race, only one gets past it, and the rest can be
  // made again from it after a kill.
  Scaffold scaffold;
  if (!rebuilds(options)) {
    const SecretBytes stored = stored_form(options, paths, secret);
    scaffold.add_folder(folder);
    scaffold.add_file(paths.secret, stored.expose(), true);
  }
  if (!status_of(paths.genesis)) {
    scaffold.add_file(paths.genesis, bytes_of(ledger::json_of(genesis.charter()) + '\n'), false);
  }
  auto made = make_database(options.kind, paths.database, secret.key, ledger::net_of(genesis));
  // A database that was written, and then failed to open, must not be left without its secret.
  if (made || status_of(paths.database)) scaffold.keep();
  must(std::move(made));

  OpenWallet wallet(options.wallet, secret.key);
  print_note(fmt::format("made the wallet {} (experimental), for {} of {}", printable(folder),
                         printable(genesis.charter().deployment),
                         printable(genesis.charter().network)));
  if (options.kind == SetupKind::create) {
    print_hint(fmt::format(R"(its notes are lost with its secret, so keep a copy: "{} -o FILE")",
                           wallet.command("backup")));
    return ExitStatus::success;
  }
  wallet.sync(fmt::format(R"("{}" goes on from here)", wallet.command("sync")));
  print_note("scanned " + counted(must(wallet->bookmark()).scanned, "transaction"));
  return ExitStatus::success;
}

}  // namespace twinseal::cli
