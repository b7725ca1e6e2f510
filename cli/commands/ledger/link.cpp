#include "commands/ledger/link.hpp"

#include <fmt/core.h>

#include "commands/tls/credentials.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

std::string host_in(const std::string& address) {
  const std::string host = address.substr(0, address.rfind(':'));
  return host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
}

settle::TlsContext tls_towards(const std::string& address, const LinkOptions& options) {
  const settle::TlsOptions tls =
      load_tls_options(options.certificate, options.authorities, options.pins);
  const auto key = load_secret<settle::SuiteSecret>(options.tls_key);
  return must(options.any_name ? settle::TlsContext::pinned_client(key, tls)
                               : settle::TlsContext::client(
                                     key, tls, options.server_name.value_or(host_in(address))));
}

}  // namespace

Failure node_failure(const Error& error, std::string hint) {
  const bool denied = error.reason == Reason::not_found || error.reason == Reason::not_authorised;
  return Failure(fmt::format("{}: {}", name_of(error.reason), printable(error.message)),
                 std::move(hint), denied ? ExitStatus::refused : ExitStatus::trouble);
}

std::vector<std::string> Link::files(std::vector<std::string> more) const {
  more = inputs({genesis_path(options_->genesis)}, std::move(more));
  if (options_->tls_key.path.empty()) return more;
  more.push_back(options_->certificate);
  more.insert(more.end(), options_->authorities.begin(), options_->authorities.end());
  return sources(options_->tls_key, std::move(more));
}

const ledger::Genesis& Link::genesis() {
  if (!genesis_) genesis_ = load_genesis(genesis_path(options_->genesis));
  return *genesis_;
}

ledger::Client& Link::node() {
  if (node_) return *node_;
  ledger::ClientOptions client;
  client.address = flag_or_variable(options_->node, "TWINSEAL_NODE").value_or(client.address);
  if (flag_or_variable(options_->genesis, "TWINSEAL_GENESIS") || status_of(kGenesisName)) {
    client.genesis = genesis().hash();
  }
  if (!options_->tls_key.path.empty()) client.tls = tls_towards(client.address, *options_);
  return node_.emplace(must(ledger::Client::create(client), "--node"));
}

Decimals Link::decimals() {
  if (!node_) return {};
  return [this](const std::string& asset) {
    const auto [known, is_new] = decimals_.try_emplace(asset);
    if (is_new) {
      if (const auto found = node_->asset(asset)) known->second = found->decimals;
    }
    return known->second;
  };
}

ledger::Receipt Link::receipt(const ledger::Hash& id, std::chrono::seconds wait,
                              const std::string& hint) {
  if (!verifier_) verifier_.emplace(genesis());
  // The client takes no receipt with another id.
  ledger::Receipt given = answer(node().receipt(id, wait), hint);
  if (const auto verdict = verifier_->verify(given); !is_final(verdict)) {
    throw Failure(fmt::format("the node's receipt for {} is false: {}: {}", to_hex(id),
                              name_of(verdict.error().reason), printable(verdict.error().message)),
                  hint);
  }
  return given;
}

}  // namespace twinseal::cli
