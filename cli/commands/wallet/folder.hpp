// A wallet's folder, and the secret in it.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include <twinseal/settle/notes/keys.hpp>

#include "commands/wallet/wallet.hpp"

namespace twinseal::cli {

namespace notes = settle::notes;

struct WalletPaths {
  explicit WalletPaths(const std::string& folder);

  std::string secret;
  std::string database;
  std::string genesis;
};

// The options by which the wallet reaches a node: those given, with its own genesis.
[[nodiscard]] LinkOptions link_of(const WalletOptions& options);

// `more`, and all that a command on this wallet may read.
[[nodiscard]] std::vector<std::string> wallet_sources(const WalletOptions& options,
                                                      std::vector<std::string> more = {});

// Fails unless the folder has a secret.
void expect_wallet(const std::string& folder);

using WalletKey = std::variant<notes::MasterSecret, notes::ViewingKey>;

struct WalletSecret {
  [[nodiscard]] static WalletSecret load(const SecretKeyOptions& options);

  // Fails for a viewing key.
  [[nodiscard]] const notes::MasterSecret& master() const;

  WalletKey key;
  // The file as it was, if it is under a passphrase. Otherwise it is empty.
  SecretBytes encrypted;
  // Safe to show.
  std::string name;
};

// A secret's text, as a file holds it.
[[nodiscard]] SecretBytes secret_line(const SecretBytes& text);

}  // namespace twinseal::cli
