// A ledger's node: a validator, its database and its HTTP API.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/keys.hpp>
#include <twinseal/result.hpp>
#include <twinseal/settle/keys.hpp>
#include <twinseal/settle/ledger/client.hpp>
#include <twinseal/settle/ledger/genesis.hpp>
#include <twinseal/settle/tls_certificate.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle::ledger {

enum class Role : std::uint8_t {
  /// Submits what its party signs, and reads that party's accounts and receipts. It also submits
  /// the notes that nobody signs, and reads every note's receipt.
  participant,
  /// Reads all, and submits nothing.
  auditor,
  /// Reads and submits all, and takes part in making blocks.
  validator,
};

struct KnownClient {
  TlsFingerprint fingerprint{};
  Role role = Role::auditor;
  /// For a participant: its name, a venue's, or `kGovernance`.
  std::string party;
};

/// Another validator, which has that role here.
struct Peer {
  /// Of its seat.
  std::string name;
  /// Of its TLS listener.
  std::string address;
  TlsFingerprint fingerprint{};
};

/// PEM files, from the node's folder. The certificate must be for a client too if there are peers.
struct NodeTls {
  std::string listen;
  std::string key;
  std::string certificate;
  std::string authority;
};

struct NodeLimits {
  std::size_t request_bytes = std::size_t{16} << 20U;
  std::size_t connections = 256;
  std::size_t queued_transactions = 16'384;
  std::size_t queued_bytes = std::size_t{128} << 20U;
  std::size_t key_cache_bytes = std::size_t{32} << 20U;
  /// Each client's quota: in that many seconds it may add so many leaves to the tree of notes, and
  /// have so many proofs waiting or rejected.
  std::size_t quota_seconds = 3600;
  std::size_t quota_leaves = 4096;
  std::size_t quota_proofs = 1024;
};

/// What `node.json` holds. The defaults are those of a ledger with one validator.
struct NodeConfig {
  /// Plain HTTP, on loopback alone. Whoever connects may read and submit all. "off" for none.
  std::string listen{kDefaultAddress};
  std::optional<NodeTls> tls;
  std::vector<KnownClient> clients;
  /// One with this node's own certificate is skipped, so every validator may have the same list.
  std::vector<Peer> peers;
  /// The client addresses of etcd's members, as "HOST:PORT". Needed if there are peers.
  std::vector<std::string> etcd;
  NodeLimits limits;

  /// The members have these names, beside "kind":"twinseal.node" and "version":1.
  [[nodiscard]] static Result<NodeConfig> parse(std::string_view json);
};

struct NodeOptions {
  /// Has the database, `ledger.db`, which is made if it is not there.
  std::filesystem::path folder;
  NodeConfig config;
  /// A sole validator whose database was restored or lost fails to start with `consent_required`,
  /// until this has once been its height: the operator's word that it signed no later block.
  std::optional<std::uint64_t> resume_at;
  /// For the TLS key.
  PassphraseSource passphrase;
  /// Is given each line for the operator, safe to show, by one thread at a time.
  std::function<void(std::string_view)> log;
  /// By default, the system's. Many threads call it.
  std::function<Seconds()> clock;
};

/// Runs on threads of its own until it is destroyed. Threads may share one.
class Node {
 public:
  /// Fails with `wrong_scope` if the database is another ledger's, and with `unavailable` if
  /// another node has it open.
  [[nodiscard]] static Result<Node> start(const Genesis& genesis, SigningKey validator,
                                          NodeOptions options);

  Node(Node&& other) noexcept;
  Node& operator=(Node&& other) noexcept;
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  /// What is still queued is dropped, and its clients are told that it is pending.
  ~Node();

  /// As "HOST:PORT", with the port that the system chose if it was 0.
  [[nodiscard]] std::optional<std::string> address() const;
  [[nodiscard]] std::optional<std::string> tls_address() const;

  /// What has stopped it for good, such as a disk that fails. It then only answers reads.
  [[nodiscard]] std::optional<Error> failure() const;

 private:
  class Impl;
  explicit Node(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace settle::ledger
}  // namespace TWINSEAL_EXPORT twinseal
