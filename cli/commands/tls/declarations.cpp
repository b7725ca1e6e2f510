// The flags and help of the `tls` commands.
#include "arguments.hpp"
#include "commands/tls/tls.hpp"
#include "shared_flags.hpp"

namespace twinseal::cli {
namespace {

constexpr Range kDays{1, 36525};

Flag declare_encrypt(Flags flags, NewTlsKeyOptions& options) {
  return flags.flag("--encrypt", options.encrypt,
                    "Ask for a passphrase, and encrypt the new key under it");
}

void declare(Flags flags, TlsCaOptions& options) {
  flags.value("-o,--output", "NAME", options.output, "Write NAME.key and NAME.crt").required();
  flags.value("--name", "TEXT", options.name, "The authority's name (default: NAME)");
  flags.number("--days", options.days, kDays, "How long it is valid (default: 3650)");
  declare_encrypt(flags, options.key);
  declare_passphrase(flags, options.key.passphrase);
}

void declare(Flags flags, TlsIssueOptions& options) {
  flags.value("--ca", "NAME", options.authority, "Sign with NAME.key, as NAME.crt").required();
  const Flag file = flags.value("--ca-passphrase-file", "FILE", options.authority_passphrase.file,
                                "Take the authority's passphrase from this file's first line");
  flags
      .value("--ca-passphrase-env", "VAR", options.authority_passphrase.variable,
             "Take it from this environment variable")
      .excludes(file);
  flags.value("-o,--output", "NAME", options.output, "Write NAME.crt and, without -p, NAME.key")
      .required();
  flags.value("--name", "TEXT", options.name, "The holder's name").required();
  flags.flag("--server", options.server, "The holder may be a server");
  flags.flag("--client", options.client, "The holder may be a client");
  flags.values("--dns", "NAME", options.dns_names, "A DNS name of the server (repeatable)");
  flags.values("--ip", "ADDRESS", options.ip_addresses, "An IP address of the server (repeatable)");
  flags.number("--days", options.days, kDays, "How long it is valid (default: 365)");
  const Flag given = flags.value("-p,--public-key", "PUB", options.public_key,
                                 "Certify this ML-DSA-65 key, rather than make one");
  declare_encrypt(flags, options.key).excludes(given);
  declare_passphrase(flags, options.key.passphrase);
}

void declare(Flags flags, TlsFingerprintOptions& options) {
  flags.value("FILE", "", options.input, "A certificate or a chain (default: standard input)");
}

// Returns --pin.
Flag declare_end(Flags flags, TlsEndOptions& options) {
  declare_secret_key(flags, options.key);
  flags.value("--cert", "CRT", options.certificate, "Its certificate, then any intermediate ones")
      .required();
  flags.values("--trust", "CRT", options.authorities, "Trust these authorities (repeatable)")
      .required();
  flags.number("--timeout", options.timeout_seconds, {1, 86400},
               "Seconds that the handshake may take (default: 30)");
  return flags.values("--pin", "HASH", options.pins,
                      "Accept only a peer with this fingerprint (repeatable)");
}

void declare(Flags flags, TlsServeOptions& options) {
  flags.value("--host", "HOST", options.end.host, "Listen at this address (default: 127.0.0.1)");
  flags.number("--port", options.end.port, {0, 65535}, "Listen on this port (default: any free)");
  declare_end(flags, options.end);
}

void declare(Flags flags, TlsConnectOptions& options) {
  flags.value("--host", "HOST", options.end.host, "The server (default: 127.0.0.1)");
  flags.number("--port", options.end.port, {1, 65535}, "Its port").required();
  const Flag pin = declare_end(flags, options.end);
  const Flag name = flags.value("--server-name", "NAME", options.server_name,
                                "What its certificate must list (default: HOST)");
  flags.flag("--any-name", options.any_name, "Check no name, and rely on the pins")
      .needs(pin)
      .excludes(name);
}

}  // namespace

void add_tls_commands(Commands commands) {
  const Commands tls = commands.group("tls", "Make certificates for hybrid TLS, and try them", R"(
  twinseal tls ca -o venue
  twinseal tls issue --ca venue --name node-1 --server --ip 127.0.0.1 -o node-1
  twinseal tls serve -k node-1.key --cert node-1.crt --trust venue.crt --port 8443)");
  tls.add<TlsCaOptions>("ca", "Make a certificate authority", declare, R"(
  twinseal tls ca -o venue
  twinseal tls ca --name "Example Venue" --days 1825 --encrypt -o venue)");
  tls.add<TlsIssueOptions>("issue", "Certify a server or a client", declare, R"(
  twinseal tls issue --ca venue --name node-1 --server --client --dns node-1.example -o node-1
  twinseal tls issue --ca venue --name bank-a --client -p bank-a.pub -o bank-a)");
  tls.add<TlsFingerprintOptions>("fingerprint", "Print what --pin takes", declare, R"(
  twinseal tls fingerprint node-1.crt)");
  tls.add<TlsServeOptions>("serve", "Accept one client, and pass standard input and output",
                           declare, R"(
  twinseal tls serve -k node-1.key --cert node-1.crt --trust venue.crt --port 8443)");
  tls.add<TlsConnectOptions>("connect", "Connect to a server, and pass standard input and output",
                             declare, R"(
  twinseal tls connect -k bank-a.key --cert bank-a.crt --trust venue.crt --port 8443)");
}

}  // namespace twinseal::cli
