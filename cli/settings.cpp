#include "settings.hpp"

#include <fmt/core.h>

#include <utility>

#include <twinseal/text.hpp>
#include <twinseal/time.hpp>

#include "failure.hpp"
#include "key_logs.hpp"
#include "passphrase.hpp"

namespace twinseal::cli {

Failure key_failure(const Error& error) {
  if (error.reason == Reason::secret_key_given) {
    return Failure(
        error.message,
        "derive the public key with \"twinseal pubkey -k KEY\", and do not publish this file");
  }
  if (error.reason == Reason::public_key_given) {
    return Failure(error.message, "-k takes the secret key, which keygen wrote to NAME.key");
  }
  return Failure(error.message);
}

PassphraseSource passphrase_source(const SecretKeyOptions& options, std::exception_ptr& failed) {
  return [&]() -> Result<SecretBytes> {
    try {
      return read_passphrase(options.passphrase, printable(options.path));
    } catch (const Failure& failure) {
      failed = std::current_exception();
      return std::unexpected(Error{Reason::passphrase_required, failure.what()});
    }
  };
}

SecretKey load_secret_key(const SecretKeyOptions& options) {
  return load_secret<SecretKey>(options);
}

PublicKey load_public_key(const std::string& path) { return must_be_key(PublicKey::load(path)); }

Trust load_trust(const TrustOptions& options) {
  if (options.any_signer) return Trust::any_signer();
  if (options.origin) return trust_origin(*options.origin);
  if (options.key_log) {
    return trust_key_log(*options.key_log, {.pin = must(parse_typed_hash(options.pin), "--pin"),
                                            .requires_hybrid = options.anchor_requires_hybrid});
  }
  if (options.public_keys.empty()) {
    throw Failure(
        "say whose signatures count, with -p PUB, --key-log LOG --pin HASH, or --origin NAME",
        "--any-signer accepts every signer, so it shows nothing about who signed");
  }
  std::vector<PublicKey> keys;
  keys.reserve(options.public_keys.size());
  for (const std::string& path : options.public_keys) keys.push_back(load_public_key(path));
  return Trust::keys(std::move(keys));
}

std::vector<std::string> sources(const SecretKeyOptions& options, std::vector<std::string> inputs) {
  inputs.push_back(options.path);
  if (options.passphrase.file) inputs.push_back(*options.passphrase.file);
  return inputs;
}

std::vector<std::string> sources(const TrustOptions& options, std::vector<std::string> inputs) {
  inputs.insert(inputs.end(), options.public_keys.begin(), options.public_keys.end());
  if (options.key_log) inputs.push_back(*options.key_log);
  if (options.origin) inputs.push_back(open_trust_store().file_of(*options.origin));
  return inputs;
}

Policy make_policy(const PolicyOptions& options, std::size_t max_record_size) {
  return {.require_hybrid = options.require_hybrid,
          .max_size = max_record_size,
          .verifier = must(Verifier::create({.cache_bytes = options.key_cache_size})),
          .at = options.at ? must(parse_typed_time(*options.at), "--at") : now()};
}

Domain signing_domain(const std::string& name) {
  Domain domain = must(Domain::parse(name), "--domain");
  if (domain.reserved()) {
    throw Failure(fmt::format("--domain: \"{}\" is reserved for twinseal's own records", name),
                  "choose a name other than \"file\" that begins with neither \"key-set\" nor "
                  "\"twinseal.\"");
  }
  return domain;
}

FileOptions file_options(const StatementOptions& options) {
  FileOptions result{.comment = options.comment};
  if (options.issued_at)
    result.issued_at = must(parse_typed_time(*options.issued_at), "--issued-at");
  return result;
}

}  // namespace twinseal::cli
