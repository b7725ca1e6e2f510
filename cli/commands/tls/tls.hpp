// What the `tls` commands are told, and their entry points.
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

struct NewTlsKeyOptions {
  bool encrypt = false;
  PassphraseOptions passphrase;
};

struct TlsCaOptions {
  std::string output;
  // By default, the last part of `output`.
  std::optional<std::string> name;
  unsigned days = 3650;
  NewTlsKeyOptions key;
};

struct TlsIssueOptions {
  // Without ".key" or ".crt".
  std::string authority;
  PassphraseOptions authority_passphrase;
  std::string output;
  std::string name;
  std::vector<std::string> dns_names;
  std::vector<std::string> ip_addresses;
  bool server = false;
  bool client = false;
  unsigned days = 365;
  // Without it, a key is made.
  std::optional<std::string> public_key;
  NewTlsKeyOptions key;
};

struct TlsFingerprintOptions {
  std::string input = kStandardStream;
};

struct TlsEndOptions {
  SecretKeyOptions key;
  std::string certificate;
  std::vector<std::string> authorities;
  std::vector<std::string> pins;
  std::string host = "127.0.0.1";
  std::uint16_t port = 0;
  unsigned timeout_seconds = 30;
};

struct TlsServeOptions {
  TlsEndOptions end;
};

struct TlsConnectOptions {
  TlsEndOptions end;
  // By default, the host.
  std::optional<std::string> server_name;
  bool any_name = false;
};

ExitStatus run(const TlsCaOptions& options);
ExitStatus run(const TlsIssueOptions& options);
ExitStatus run(const TlsFingerprintOptions& options);
ExitStatus run(const TlsServeOptions& options);
ExitStatus run(const TlsConnectOptions& options);

// Nothing unless `contents` are certificates, of which it describes the first. Damaged ones are a
// `Failure`.
[[nodiscard]] std::optional<Description> describe_certificate(std::string_view contents,
                                                              std::string_view name);

}  // namespace twinseal::cli
