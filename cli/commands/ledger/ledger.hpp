// What `node` and the `ledger` commands are told, and their entry points.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "description.hpp"
#include "failure.hpp"
#include "options.hpp"

namespace twinseal::cli {

struct NodeRunOptions {
  std::string folder = ".";
  std::optional<std::string> listen;
  std::optional<std::uint64_t> resume_at;
  // Without a path, the folder's. The passphrase is that of the TLS key too.
  SecretKeyOptions key;
};
ExitStatus run(const NodeRunOptions& options);

struct LinkOptions {
  std::optional<std::string> genesis;
  std::optional<std::string> node;
  // Without a path, there is no TLS.
  SecretKeyOptions tls_key;
  std::string certificate;
  std::vector<std::string> authorities;
  std::vector<std::string> pins;
  std::optional<std::string> server_name;
  bool any_name = false;
};

struct RosterOptions {
  // Each is PUB or NAME=PUB.
  std::vector<std::string> seats;
  std::optional<std::uint16_t> threshold;
};

// What is absent stays as it was.
struct ProfileOptions {
  RosterOptions validators;
  RosterOptions governance;
  std::vector<std::string> suites;
  std::optional<std::uint32_t> block_transactions;
  // Zero if it is absent.
  std::size_t block_bytes = 0;
  std::optional<std::uint32_t> open_reservations;
  bool notes = false;
  bool no_notes = false;
};

struct LedgerGenesisOptions {
  std::string network;
  std::string deployment;
  std::string mode;
  std::optional<std::string> time;
  ProfileOptions profile;
  std::string output = kStandardStream;
};
ExitStatus run(const LedgerGenesisOptions& options);

struct LedgerSignerOptions {
  SecretKeyOptions key;
  // PARTY/KEY.
  std::string name;
  bool deterministic = false;
};

struct SettlingOptions {
  std::optional<std::string> receipts;
  unsigned wait_seconds = 60;
  bool json = false;
};

// A transaction's fields as they were typed. Each kind has some of them.
struct TypedFields {
  // Who signs first, and the other side.
  std::string party;
  std::string counterparty;
  std::string venue;
  std::string asset;
  std::string quantity;
  std::string cash;
  std::string payment;
  std::string price;
  std::string side;
  // A file, a key's name or a reservation's id, and a second reservation's.
  std::string subject = kStandardStream;
  std::string purchase;
  std::optional<std::string> time;
  std::uint8_t decimals = 0;
  RosterOptions committee;
  ProfileOptions profile;
};

struct LedgerDraftOptions {
  enum class Kind : std::uint8_t {
    enrol,
    rotate,
    revoke,
    register_asset,
    add_issuer,
    remove_issuer,
    register_venue,
    new_epoch,
    issue,
    redeem,
    transfer,
    dvp,
    reserve,
    fill,
    cancel,
  };
  Kind kind{};
  TypedFields fields;
  std::vector<std::string> sequences;
  std::string expires = "+15m";
  std::string reference;
  LinkOptions link;
  LedgerSignerOptions signer;
  bool submit = false;
  SettlingOptions settling;
  std::optional<std::string> output;
};
ExitStatus run(const LedgerDraftOptions& options);

struct LedgerSignOptions {
  enum class Step : std::uint8_t { sign, prepare, attach };
  Step step{};
  std::optional<std::string> genesis;
  LedgerSignerOptions signer;
  std::string public_key;
  std::string signature;
  std::string input = kStandardStream;
  std::optional<std::string> output;
};
ExitStatus run(const LedgerSignOptions& options);

struct LedgerItemsOptions {
  // By default, standard input.
  std::vector<std::string> paths;
  // By default, each file's extension decides.
  std::optional<bool> lines;
};

struct LedgerSubmitOptions {
  LinkOptions link;
  LedgerItemsOptions requests;
  SettlingOptions settling;
};
ExitStatus run(const LedgerSubmitOptions& options);

struct LedgerVerifyOptions {
  std::optional<std::string> genesis;
  std::optional<std::string> epochs;
  LedgerItemsOptions receipts;
  bool json = false;
};
ExitStatus run(const LedgerVerifyOptions& options);

struct LedgerReceiptOptions {
  LinkOptions link;
  std::string id;
  unsigned wait_seconds = 0;
  std::string format = "json";
  std::string output = kStandardStream;
};
ExitStatus run(const LedgerReceiptOptions& options);

struct LedgerEpochsOptions {
  LinkOptions link;
  std::string output = kStandardStream;
};
ExitStatus run(const LedgerEpochsOptions& options);

struct LedgerCheckpointOptions {
  LinkOptions link;
  // By default, the node's latest.
  std::optional<std::uint64_t> height;
  std::string output = kStandardStream;
  std::optional<std::string> compare;
  bool json = false;
};
ExitStatus run(const LedgerCheckpointOptions& options);

struct LedgerReadOptions {
  enum class View : std::uint8_t { status, balance, history, reservations, asset, block };
  View view{};
  LinkOptions link;
  // A party or an asset.
  std::string name;
  std::uint64_t height = 0;
  std::string after;
  // Without it, every page is read.
  std::optional<std::size_t> limit;
  bool json = false;
};
ExitStatus run(const LedgerReadOptions& options);

struct LedgerReplayOptions {
  LinkOptions link;
  // Without it, the blocks are the node's.
  std::optional<std::string> backup;
  // At most one of these is made on the way.
  std::optional<std::string> new_backup;
  std::optional<std::string> folder;
  bool json = false;
};
ExitStatus run(const LedgerReplayOptions& options);

// For `inspect`. Nothing if the file is no ledger's, and a `Failure` if it is a damaged one.
[[nodiscard]] std::optional<Description> describe_ledger_file(std::string_view contents);

}  // namespace twinseal::cli
