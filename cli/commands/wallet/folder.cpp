#include "commands/wallet/folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "commands/ledger/link.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

constexpr const char* kSecretName = "wallet.key";
constexpr const char* kDatabaseName = "wallet.db";

bool is_secret_text(std::string_view text) {
  const auto kind = notes::kind_of(text);
  return kind == notes::TextKind::master_secret || kind == notes::TextKind::viewing_key;
}

}  // namespace

WalletPaths::WalletPaths(const std::string& folder)
    : secret(std::filesystem::path(folder) / kSecretName),
      database(std::filesystem::path(folder) / kDatabaseName),
      genesis(std::filesystem::path(folder) / kGenesisName) {}

LinkOptions link_of(const WalletOptions& options) {
  LinkOptions link = options.link;
  link.genesis = WalletPaths(options.folder).genesis;
  return link;
}

std::vector<std::string> wallet_sources(const WalletOptions& options,
                                        std::vector<std::string> more) {
  const WalletPaths paths(options.folder);
  const LinkOptions link = link_of(options);
  more.push_back(paths.database);
  return sources(SecretKeyOptions{paths.secret, options.passphrase},
                 Link(link).files(std::move(more)));
}

void expect_wallet(const std::string& folder) {
  if (is_folder(folder) && status_of(WalletPaths(folder).secret)) return;
  throw Failure(fmt::format("{} is no wallet: it has no {}", printable(folder), kSecretName),
                R"("twinseal wallet create", "recover" and "watch" each make one)");
}

WalletSecret WalletSecret::load(const SecretKeyOptions& options) {
  InputFile file = open_input(options.path);
  SecretBytes contents = must(file.read_all(notes::kMaxTextSize));
  const std::string_view text = text_of(contents.expose());
  const auto kind = notes::kind_of(text);
  if (kind == notes::TextKind::viewing_key) {
    return {must(notes::ViewingKey::parse(text), file.name()), {}, file.name()};
  }
  std::exception_ptr failed;
  auto secret = notes::MasterSecret::parse(contents.expose(), passphrase_source(options, failed));
  if (failed) std::rethrow_exception(failed);
  return {must(std::move(secret), file.name()), kind ? SecretBytes() : std::move(contents),
          file.name()};
}

const notes::MasterSecret& WalletSecret::master() const {
  if (const auto* const secret = std::get_if<notes::MasterSecret>(&key)) return *secret;
  throw Failure(name + " is a viewing key, and no master secret",
                R"("twinseal wallet watch" makes a wallet of a viewing key)");
}

SecretBytes secret_line(const SecretBytes& text) {
  SecretBytes line(text.size() + 1);
  std::ranges::copy(text.expose(), line.expose().begin());
  line.expose().back() = '\n';
  return line;
}

bool is_wallet_file(const std::string& path, std::string_view start) {
  if (is_secret_text(start)) return true;
  std::error_code error;
  const std::filesystem::path real = std::filesystem::canonical(path, error);
  const std::string name = real.filename();
  // The database has a journal beside it.
  return (name == kSecretName || name == kGenesisName || name.starts_with(kDatabaseName)) &&
         std::filesystem::exists(real.parent_path() / kSecretName, error);
}

bool holds_wallet_secret(std::string_view argument) {
  // A folder may be called twinseal-wallet-1, but no name goes on as a secret does.
  constexpr std::size_t kStart = 17;
  constexpr std::size_t kRun = 24;
  const auto is_symbol = [](unsigned char c) { return std::isalnum(c) != 0; };
  for (; argument.size() >= kStart + kRun; argument.remove_prefix(1)) {
    if (std::ranges::all_of(argument.substr(kStart, kRun), is_symbol) &&
        is_secret_text(argument.substr(0, kStart))) {
      return true;
    }
  }
  return false;
}

}  // namespace twinseal::cli
