// Reading node.json.
#include <twinseal/settle/ledger/node.hpp>

#include "authority/form.hpp"
#include "base/fail.hpp"

namespace twinseal::settle::ledger {
namespace {

constexpr FormKind kConfigForm = {"the node's configuration", "twinseal.node",
                                  std::size_t{16} << 20U};

TlsFingerprint read_fingerprint(Form& form) {
  return form.take("fingerprint", parse_tls_fingerprint(form.text("fingerprint")))
      .value_or(TlsFingerprint());
}

KnownClient read_client(Form& form) {
  KnownClient client{read_fingerprint(form)};
  const std::string role = form.text("role");
  if (role == "participant") {
    client.role = Role::participant;
    client.party = form.text("party");
  } else if (role == "validator") {
    client.role = Role::validator;
  } else if (role != "auditor") {
    form.refuse("role", "must be participant, auditor or validator");
  }
  return client;
}

NodeLimits read_limits(Form& form) {
  NodeLimits limits;
  for (const auto& [name, limit] : {std::pair("request_bytes", &limits.request_bytes),
                                    {"connections", &limits.connections},
                                    {"queued_transactions", &limits.queued_transactions},
                                    {"queued_bytes", &limits.queued_bytes},
                                    {"key_cache_bytes", &limits.key_cache_bytes},
                                    {"quota_seconds", &limits.quota_seconds},
                                    {"quota_leaves", &limits.quota_leaves},
                                    {"quota_proofs", &limits.quota_proofs}}) {
    if (form.has(name)) *limit = form.number<std::size_t>(name);
  }
  return limits;
}

}  // namespace

Result<NodeConfig> NodeConfig::parse(std::string_view json) {
  Form form(json, kConfigForm);
  NodeConfig config;
  if (form.has("listen")) config.listen = form.text("listen");
  if (form.has("tls")) {
    config.tls = form.object("tls", [](Form& tls) {
      return NodeTls{tls.text("listen"), tls.text("key"), tls.text("certificate"),
                     tls.text("authority")};
    });
  }
  if (form.has("clients")) config.clients = form.objects("clients", read_client);
  if (form.has("peers")) {
    config.peers = form.objects("peers", [](Form& peer) {
      return Peer{peer.text("name"), peer.text("address"), read_fingerprint(peer)};
    });
  }
  if (form.has("etcd")) config.etcd = form.texts("etcd");
  if (form.has("limits")) config.limits = form.object("limits", read_limits);
  if (const Result<void> whole = form.finish(); !whole) return pass_on(whole);
  return config;
}

}  // namespace twinseal::settle::ledger
