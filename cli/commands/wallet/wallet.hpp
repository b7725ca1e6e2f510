// What the `wallet` commands are told, and their entry points.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "commands/ledger/ledger.hpp"

namespace twinseal::cli {

struct WalletOptions {
  std::string folder;
  PassphraseOptions passphrase;
  // Only a new wallet is told its genesis.
  LinkOptions link;
  bool offline = false;
};

struct WalletSetupOptions {
  enum class Kind : std::uint8_t { create, recover, watch };
  Kind kind{};
  WalletOptions wallet;
  // Without it, `recover` takes the folder's own.
  std::optional<std::string> secret;
  bool encrypt = false;
};
ExitStatus run(const WalletSetupOptions& options);

struct WalletBackupOptions {
  WalletOptions wallet;
  bool plain = false;
  std::string output;
};
ExitStatus run(const WalletBackupOptions& options);

struct WalletAddressOptions {
  WalletOptions wallet;
  std::uint32_t index = 0;
  bool is_new = false;
  bool venue = false;
  bool json = false;
  std::string output = kStandardStream;
};
ExitStatus run(const WalletAddressOptions& options);

struct WalletViewingKeyOptions {
  WalletOptions wallet;
  std::uint32_t index = 0;
  bool full = false;
  std::string output;
};
ExitStatus run(const WalletViewingKeyOptions& options);

struct WalletReadOptions {
  enum class View : std::uint8_t { sync, balance, notes, history, orders, drafts };
  View view{};
  WalletOptions wallet;
  bool decimals = false;
  bool json = false;
};
ExitStatus run(const WalletReadOptions& options);

// What becomes of a transaction.
struct SendingOptions {
  WalletOptions wallet;
  // With it, nothing is submitted.
  std::optional<std::string> output;
  // Gets the bytes that are submitted.
  std::optional<std::string> sent;
  SettlingOptions settling;
  LedgerSignerOptions signer;
  std::optional<std::string> expires;
  std::string memo;
};

struct WalletPayOptions {
  enum class Kind : std::uint8_t { pay, issue, deposit, withdraw, redeem, merge };
  Kind kind{};
  SendingOptions sending;
  // By default, the wallet's first.
  std::optional<std::string> address;
  std::string party;
  std::string asset;
  std::string amount;
  std::string message;
};
ExitStatus run(const WalletPayOptions& options);

struct WalletExchangeOptions {
  enum class Step : std::uint8_t { offer, accept, complete };
  Step step{};
  SendingOptions sending;
  std::string address;
  // Each is ASSET=N.
  std::string give;
  std::string get;
  std::string latest_end = "+1h";
  std::string input = kStandardStream;
};
ExitStatus run(const WalletExchangeOptions& options);

struct WalletResendOptions {
  SendingOptions sending;
  std::string id;
};
ExitStatus run(const WalletResendOptions& options);

struct WalletDropOptions {
  WalletOptions wallet;
  std::string id;
};
ExitStatus run(const WalletDropOptions& options);

struct WalletReserveOptions {
  SendingOptions sending;
  std::string venue;
  std::string give;
  std::string get;
  std::string until;
  std::string latest_end = "+7d";
  std::optional<std::string> ticket;
};
ExitStatus run(const WalletReserveOptions& options);

struct WalletTicketOptions {
  WalletOptions wallet;
  std::uint64_t position = 0;
  std::string venue;
  std::string output = kStandardStream;
};
ExitStatus run(const WalletTicketOptions& options);

struct WalletRefundOptions {
  SendingOptions sending;
  // By default, that of the reservation that expires first.
  std::optional<std::uint64_t> position;
};
ExitStatus run(const WalletRefundOptions& options);

struct WalletTakeOptions {
  WalletOptions wallet;
  std::string input = kStandardStream;
  bool json = false;
};
ExitStatus run(const WalletTakeOptions& options);

struct WalletFillOptions {
  SendingOptions sending;
  // Each is POSITION=N. `release` has none.
  std::vector<std::string> orders;
  std::vector<std::string> releases;
};
ExitStatus run(const WalletFillOptions& options);

struct WalletDiscloseOptions {
  WalletOptions wallet;
  std::uint64_t position = 0;
  std::string output = kStandardStream;
};
ExitStatus run(const WalletDiscloseOptions& options);

struct WalletCheckOptions {
  LinkOptions link;
  std::string input = kStandardStream;
  std::optional<std::string> receipt;
  std::optional<std::string> address;
  bool json = false;
};
ExitStatus run(const WalletCheckOptions& options);

struct WalletClaimOptions {
  SendingOptions sending;
  std::string input = kStandardStream;
};
ExitStatus run(const WalletClaimOptions& options);

// For `inspect`. Nothing if the file is no wallet's, and a `Failure` if it is a damaged one.
[[nodiscard]] std::optional<Description> describe_wallet_file(std::string_view contents,
                                                              std::string_view name);
[[nodiscard]] std::optional<Description> describe_encrypted_wallet_secret(
    ByteView contents, const SecretBytes& passphrase);

// Whether the file, which opens with `start`, is in a wallet's folder or holds a wallet's secret.
[[nodiscard]] bool is_wallet_file(const std::string& path, std::string_view start);

// Whether a master secret or a viewing key is anywhere in it.
[[nodiscard]] bool holds_wallet_secret(std::string_view argument);

}  // namespace twinseal::cli
