#include "commands/ledger/ledger_flags.hpp"

#include <chrono>

#include <twinseal/settle/ledger/client.hpp>

namespace twinseal::cli {

void declare_genesis(Flags flags, std::optional<std::string>& path) {
  flags.value("--genesis", "FILE", path,
              "Your own copy of it (default: $TWINSEAL_GENESIS, or genesis.json)");
}

void declare_passphrase_of(Flags flags, Flag key, const std::string& prefix,
                           PassphraseOptions& options) {
  const Flag file = flags.value((prefix + "-passphrase-file").c_str(), "FILE", options.file,
                                "Take its passphrase from this file's first line");
  flags
      .value((prefix + "-passphrase-env").c_str(), "VAR", options.variable,
             "Take it from this variable")
      .excludes(file.needs(key))
      .needs(key);
}

Flag declare_node(Flags flags, LinkOptions& options) {
  const Flag node = flags.value("--node", "HOST:PORT", options.node,
                                "The node (default: $TWINSEAL_NODE, or 127.0.0.1:7440)");
  const Flag key = flags.value("--tls-key", "KEY", options.tls_key.path, "Use TLS, with this key");
  declare_passphrase_of(flags, key, "--tls", options.tls_key.passphrase);
  key.needs(flags.value("--cert", "CRT", options.certificate, "That key's certificate").needs(key));
  key.needs(
      flags.values("--trust", "CRT", options.authorities, "Trust these authorities (repeatable)")
          .needs(key));
  const Flag pin = flags.values("--pin", "HASH", options.pins,
                                "Accept only a node with this fingerprint (repeatable)");
  const Flag name = flags.value("--server-name", "NAME", options.server_name,
                                "What its certificate must list (default: HOST)");
  flags.flag("--any-name", options.any_name, "Check no name, and rely on the pins")
      .needs(pin.needs(key))
      .excludes(name.needs(key));
  return node;
}

Flag declare_link(Flags flags, LinkOptions& options) {
  declare_genesis(flags, options.genesis);
  return declare_node(flags, options);
}

Flag declare_as(Flags flags, std::string& name) {
  return flags.value("--as", "PARTY/KEY", name,
                     "Who signs: a party and its key's name, or a committee and its seat");
}

Flag declare_wait(Flags flags, unsigned& seconds, const char* help) {
  constexpr Range kWaits{
      0, std::chrono::floor<std::chrono::seconds>(settle::ledger::kMaxWait).count()};
  return flags.number("--wait", seconds, kWaits, help);
}

std::vector<Flag> declare_settling(Flags flags, SettlingOptions& options, const char* names) {
  return {flags.value(names, "FILE", options.receipts, "Write the verified receipts, one a line"),
          declare_wait(flags, options.wait_seconds, "Seconds to wait (default: 60)"),
          flags.flag("--json", options.json, "Print each fate as a JSON object")};
}

}  // namespace twinseal::cli
