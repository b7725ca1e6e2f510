// Putting a node together, and taking it apart.
#include <twinseal/settle/ledger/node.hpp>

#include <set>
#include <thread>

#include "base/paths.hpp"
#include "node/answers.hpp"
#include "node/api.hpp"
#include "node/cluster.hpp"
#include "node/solo.hpp"

namespace twinseal::settle::ledger {
namespace {

// An empty file, by which a lost database is told from a ledger that has not begun.
constexpr std::string_view kFoundedName = "ledger.founded";
constexpr std::size_t kMaxLimit = std::size_t{1} << 40U;

Result<void> check_roles(const NodeConfig& config) {
  std::set<TlsFingerprint> certificates;
  std::set<std::string_view> names;
  for (const Peer& peer : config.peers) {
    if (const Result<void> named = check_name(peer.name, "a peer"); !named) return named;
    if (!names.insert(peer.name).second)
      return fail(Reason::invalid_argument, "two peers are named {}", peer.name);
    certificates.insert(peer.fingerprint);
  }
  for (const KnownClient& client : config.clients) {
    if (client.role == Role::participant && client.party != kGovernance) {
      if (const Result<void> named = check_name(client.party, "a client's party"); !named)
        return named;
    }
    certificates.insert(client.fingerprint);
  }
  if (certificates.size() == config.peers.size() + config.clients.size()) return {};
  return fail(Reason::invalid_argument,
              "a certificate is listed twice among the peers and clients");
}

Result<void> check_config(const NodeConfig& config) {
  const auto refuse = [](std::string_view rule) {
    return fail(Reason::invalid_argument, "{}", rule);
  };
  const NodeLimits& limits = config.limits;
  for (const std::size_t limit :
       {limits.request_bytes, limits.connections, limits.queued_transactions, limits.queued_bytes,
        limits.quota_seconds, limits.quota_leaves, limits.quota_proofs}) {
    if (limit == 0 || limit > kMaxLimit) return refuse("a node's limits are from 1 to 2^40");
  }
  if (!config.tls && config.listen == "off") return refuse("the node would listen nowhere");
  if (!config.tls && !(config.peers.empty() && config.clients.empty()))
    return refuse("a node with peers or clients needs TLS");
  if (config.peers.empty() != config.etcd.empty())
    return refuse("a node with peers needs etcd, and no other does");
  return check_roles(config);
}

struct Credentials {
  SuiteSecret key;
  TlsOptions options;

  static Result<Credentials> load(const NodeOptions& node) {
    const NodeTls& files = node.config.tls.value();
    Result<SuiteSecret> key = SuiteSecret::load(node.folder / files.key, node.passphrase);
    if (!key) return pass_on(key);
    auto chain = TlsCertificate::load(node.folder / files.certificate);
    if (!chain) return pass_on(chain);
    auto authorities = TlsCertificate::load(node.folder / files.authority);
    if (!authorities) return pass_on(authorities);
    return Credentials{std::move(*key), {std::move(*chain), std::move(*authorities)}};
  }

  // A context that accepts these certificates alone.
  [[nodiscard]] TlsOptions pinning(std::vector<TlsFingerprint> pins) const {
    return {options.chain, options.authorities, std::move(pins)};
  }
};

}  // namespace

class Node::Impl {
 public:
  Impl(FileLock lock, SigningKey key, NodeOptions options)
      : lock_(std::move(lock)), key_(std::move(key)), options_(std::move(options)) {}
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;
  Impl(Impl&&) = delete;
  Impl& operator=(Impl&&) = delete;

  // Every wait ends first. The members then go in reverse order, each before what it uses.
  ~Impl() {
    if (desk_) desk_->close();
    if (board_) board_->close();
    if (cluster_) cluster_->stop();
  }

  Result<void> start(const Genesis& genesis) {
    const NodeConfig& config = options_.config;
    if (const Result<void> loaded = load(genesis); !loaded) return loaded;
    const Result<void> sole = check_sole_validator(*machine_, key_);
    // With peers too, since it need not wait for them before it signs.
    if (sole) {
      const Result<void> latest =
          desk_->archive().confirm_latest(machine_->tip().height, options_.resume_at);
      if (!latest) return latest;
    }
    if (config.peers.empty()) {
      if (!sole) return sole;
      if (const Result<void> free = check_no_open_vote(); !free) return free;
    }
    if (config.tls) {
      if (const Result<void> secured = start_tls(); !secured) return secured;
    }
    if (config.listen != "off") {
      const Result<void> open = listen(plain_, config.listen, {});
      if (!open) return open;
    }
    engine_ = std::jthread([this] {
      desk_->guard(
          [this] { return cluster_ ? cluster_->run() : run_alone(*desk_, *machine_, key_); });
    });
    return {};
  }

  [[nodiscard]] std::optional<std::string> address(bool tls) const {
    const auto& server = tls ? secure_ : plain_;
    return server ? std::optional(server->address().text()) : std::nullopt;
  }
  [[nodiscard]] std::optional<Error> failure() const { return desk_->failure(); }

 private:
  Result<void> load(const Genesis& genesis) {
    const std::filesystem::path path = options_.folder / kDatabaseName;
    const Result<Verifier> verifier =
        Verifier::create({.cache_bytes = options_.config.limits.key_cache_bytes});
    if (!verifier) return pass_on(verifier);
    const Result<bool> first_run = is_absent(options_.folder / kFoundedName);
    if (!first_run) return pass_on(first_run);
    Result<std::unique_ptr<Archive>> archive =
        Archive::open(path, genesis, *first_run ? Origin::genesis : Origin::restored);
    if (!archive) return pass_on(archive);
    if (*first_run) {
      Result<AtomicFile> founded = AtomicFile::create(options_.folder / kFoundedName);
      if (const Result<void> noted = founded ? founded->commit() : pass_on(founded); !noted)
        return noted;
    }
    Result<Machine> machine = (*archive)->load(*verifier);
    if (!machine) return pass_on(machine);
    Result<sqlite::Database> reader = sqlite::Database::open(path, kLedgerSchema);
    if (!reader) return pass_on(reader);
    desk_.emplace(machine_.emplace(std::move(*machine)), options_, std::move(*archive),
                  std::move(*reader));
    return {};
  }

  // An only validator's vote is a whole certificate, and its peers may have seen it.
  Result<void> check_no_open_vote() {
    const Result<std::optional<Vote>> vote = desk_->archive().vote();
    if (!vote) return pass_on(vote);
    if (!*vote || (*vote)->header.height <= machine_->tip().height) return {};
    return fail(Reason::invalid_argument,
                "this validator signed block {} among peers, and must be started with them until "
                "it has stored that block",
                (*vote)->header.height);
  }

  Result<void> start_tls() {
    const NodeConfig& config = options_.config;
    const Result<Credentials> credentials = Credentials::load(options_);
    if (!credentials) return pass_on(credentials);
    const Result<TlsContext> server = TlsContext::server(credentials->key, credentials->options);
    if (!server) return pass_on(server);
    if (!config.peers.empty()) {
      if (const Result<void> joined = join_cluster(*credentials); !joined) return joined;
    }
    return listen(secure_, config.tls->listen, *server);
  }

  Result<void> join_cluster(const Credentials& credentials) {
    std::vector<http::Address> etcd;
    for (const std::string& member : options_.config.etcd) {
      const Result<http::Address> address = http::Address::parse(member);
      if (!address) return about("etcd", address.error());
      etcd.push_back(*address);
    }
    std::vector<std::unique_ptr<Link>> links;
    for (const Peer& peer : options_.config.peers) {
      if (peer.fingerprint == credentials.options.chain.front().fingerprint()) continue;
      const Result<http::Address> address = http::Address::parse(peer.address);
      if (!address) return about("the peer " + peer.name, address.error());
      const auto client =
          TlsContext::pinned_client(credentials.key, credentials.pinning({peer.fingerprint}));
      if (!client) return pass_on(client);
      links.push_back(std::make_unique<Link>(*desk_, peer.name, *address, *client));
    }
    desk_->report("it has not heard from its peers yet");
    cluster_.emplace(*desk_, *machine_, key_, board_.emplace(*desk_), std::move(links), etcd);
    return {};
  }

  Result<void> listen(std::unique_ptr<http::Server>& server, std::string_view where,
                      std::optional<TlsContext> tls) {
    const Result<http::Address> address = http::Address::parse(where);
    if (!address) return pass_on(address);
    const NodeLimits& limits = options_.config.limits;
    std::vector<TlsFingerprint> peers;
    peers.reserve(options_.config.peers.size());
    for (const Peer& peer : options_.config.peers) peers.push_back(peer.fingerprint);
    auto made = http::Server::listen(
        {.address = *address,
         .tls = std::move(tls),
         .max_body = limits.request_bytes,
         .max_connections = limits.connections,
         .max_bodies_in_all = limits.queued_bytes + 2 * limits.request_bytes,
         .privileged = std::move(peers),
         .max_privileged_body = kMaxFormSize,
         .refusal = problem_response},
        [this](const http::Request& request) {
          return serve(*desk_, board_ ? &*board_ : nullptr, options_.config, request);
        });
    if (!made) return pass_on(made);
    server = std::move(*made);
    return {};
  }

  FileLock lock_;
  SigningKey key_;
  NodeOptions options_;
  std::optional<Machine> machine_;
  std::optional<Desk> desk_;
  std::optional<Board> board_;
  std::optional<Cluster> cluster_;
  std::jthread engine_;
  std::unique_ptr<http::Server> plain_;
  std::unique_ptr<http::Server> secure_;
};

Result<Node> Node::start(const Genesis& genesis, SigningKey validator, NodeOptions options) {
  if (const Result<void> fit = check_config(options.config); !fit) return pass_on(fit);
  Result<FileLock> lock = FileLock::try_acquire(options.folder / kDatabaseName);
  if (!lock) return pass_on(lock);
  auto impl = std::make_unique<Impl>(std::move(*lock), std::move(validator), std::move(options));
  if (const Result<void> started = impl->start(genesis); !started) return pass_on(started);
  return Node(std::move(impl));
}

Node::Node(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Node::Node(Node&& other) noexcept = default;
Node& Node::operator=(Node&& other) noexcept = default;
Node::~Node() = default;

std::optional<std::string> Node::address() const { return impl_->address(/*tls=*/false); }
std::optional<std::string> Node::tls_address() const { return impl_->address(/*tls=*/true); }
std::optional<Error> Node::failure() const { return impl_->failure(); }

}  // namespace twinseal::settle::ledger
