// `tls ca`, `tls issue` and `tls fingerprint`.
#include <fmt/core.h>

#include <chrono>
#include <filesystem>

#include <twinseal/settle/tls_certificate.hpp>
#include <twinseal/text.hpp>

#include "commands/tls/tls.hpp"
#include "console.hpp"
#include "input.hpp"
#include "new_files.hpp"
#include "output.hpp"
#include "passphrase.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

using settle::SuiteSecret;
using settle::TlsCertificate;

// The holder's certificate, and then any intermediate ones.
using TlsChain = std::vector<TlsCertificate>;

// So that a peer whose clock is a little behind accepts a new certificate.
constexpr std::chrono::minutes kBackdating(5);

bool is_encrypted(const NewTlsKeyOptions& options) {
  return options.encrypt || options.passphrase.given();
}

std::string pem_of(const TlsChain& chain) {
  std::string text;
  for (const TlsCertificate& certificate : chain) text += certificate.pem();
  return text;
}

void commit_with_key(NewKeyFiles& files, const TlsChain& chain, const SuiteSecret& key,
                     const NewTlsKeyOptions& options) {
  const SecretBytes secret =
      is_encrypted(options)
          ? must(key.encrypt(read_new_passphrase(options.passphrase, files.secret_name())))
          : key.encode();
  files.commit(secret, bytes_of(pem_of(chain)), is_encrypted(options));
}

void announce(const TlsCertificate& certificate) {
  print_note(fmt::format("valid until {}, with fingerprint {}",
                         must(format_time(certificate.terms().not_after)),
                         to_hex(certificate.fingerprint())));
}

void check_flags(const TlsIssueOptions& options) {
  if (!options.server && !options.client) {
    throw Failure("say what the certificate is for, with --server, --client or both");
  }
  if (options.authority.ends_with(".key") || options.authority.ends_with(".crt")) {
    throw Failure("--ca takes a name, to which the command adds .key and .crt");
  }
  if (!options.public_key) return;
  if (options.key.passphrase.given()) {
    throw Failure("with -p there is no new key to put under a passphrase",
                  "the authority's is given with --ca-passphrase-file or --ca-passphrase-env");
  }
  if (options.output == kStandardStream || options.output.ends_with('/') ||
      options.output.ends_with(".crt")) {
    throw Failure("-o takes a name, to which the command adds .crt");
  }
}

// The usual hint would name the flags for the new key's passphrase.
SuiteSecret load_authority_key(const TlsIssueOptions& options) try {
  return load_secret<SuiteSecret>(
      {.path = options.authority + ".key", .passphrase = options.authority_passphrase});
} catch (const Failure& failure) {
  if (!failure.hint().contains("--passphrase-file")) throw;
  throw Failure(failure.what(),
                "give it with --ca-passphrase-file FILE or --ca-passphrase-env VARIABLE");
}

TlsChain certify(const TlsIssueOptions& options, const settle::SuiteKey& holder) {
  TlsChain chain = must(TlsCertificate::load(options.authority + ".crt"));
  const SuiteSecret key = load_authority_key(options);
  const settle::TlsTerms terms = {.name = options.name,
                                  .dns_names = options.dns_names,
                                  .ip_addresses = options.ip_addresses,
                                  .server = options.server,
                                  .client = options.client,
                                  .not_before = now() - kBackdating,
                                  .not_after = now() + std::chrono::days(options.days)};
  const TlsCertificate certificate = must(chain.front().issue(key, holder, terms));
  if (certificate.terms().not_after < terms.not_after) {
    print_warning(
        fmt::format("it ends with its authority, in under {}", counted(options.days, "day")));
  }
  if (terms.server && terms.dns_names.empty() && terms.ip_addresses.empty()) {
    print_warning("without --dns or --ip, clients can know this server only by a pin");
  }
  // A peer has the root, but may lack the links to it.
  std::erase_if(chain, [](const TlsCertificate& link) { return link.is_self_signed(); });
  chain.insert(chain.begin(), certificate);
  return chain;
}

settle::SuiteKey load_holder_key(const std::string& path) {
  auto key = settle::SuiteKey::load(path);
  if (!key && key.error().reason == Reason::key_unsupported) {
    throw Failure(key.error().message,
                  R"(-p takes an ML-DSA-65 public key, as "twinseal pubkey -k KEY" gives it)");
  }
  return must_be_key(std::move(key));
}

TlsCertificate issue_for_given_key(const TlsIssueOptions& options, const std::string& public_key) {
  const std::string path = options.output + ".crt";
  AtomicFile file = create_new(path, "certificates");
  const TlsChain chain = certify(options, load_holder_key(public_key));
  must(file.write(bytes_of(pem_of(chain))));
  must(file.commit());
  print_note("wrote " + printable(path));
  return chain.front();
}

TlsCertificate issue_for_new_key(const TlsIssueOptions& options) {
  NewKeyFiles files(options.output, ".crt");
  const SuiteSecret key = must(SuiteSecret::generate(settle::Suite::ml_dsa_65));
  const TlsChain chain = certify(options, must(public_key_of(key)));
  commit_with_key(files, chain, key, options.key);
  return chain.front();
}

}  // namespace

ExitStatus run(const TlsCaOptions& options) {
  NewKeyFiles files(options.output, ".crt");
  const SuiteSecret key = must(SuiteSecret::generate(settle::Suite::ml_dsa_65));
  const TlsCertificate certificate = must(TlsCertificate::make_authority(
      key, options.name.value_or(std::filesystem::path(options.output).filename()),
      now() - kBackdating, now() + std::chrono::days(options.days)));
  commit_with_key(files, {certificate}, key, options.key);
  announce(certificate);
  return ExitStatus::success;
}

ExitStatus run(const TlsIssueOptions& options) {
  check_flags(options);
  announce(options.public_key ? issue_for_given_key(options, *options.public_key)
                              : issue_for_new_key(options));
  return ExitStatus::success;
}

ExitStatus run(const TlsFingerprintOptions& options) {
  InputFile input = open_input(options.input);
  Output output(kStandardStream, {options.input});
  const SecretBytes contents = must(input.read_all(settle::kMaxTlsCertificateFileSize));
  const auto chain = must(TlsCertificate::parse(contents.expose()), input.name());
  output.finish(to_hex(chain.front().fingerprint()) + '\n');
  return ExitStatus::success;
}

}  // namespace twinseal::cli
