// From options that several commands share to the library's values.
#pragma once

#include <cstddef>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/file_signature.hpp>
#include <twinseal/keys.hpp>
#include <twinseal/record.hpp>
#include <twinseal/trust.hpp>

#include "commands.hpp"

namespace twinseal::cli {

// Why a key file could not be read, with a hint if it is the other half of the pair.
[[nodiscard]] Failure key_failure(const Error& error);

template <class Key>
Key must_be_key(Result<Key> key) {
  if (!key) throw key_failure(key.error());
  return std::move(*key);
}

// A `Failure` must not cross the library, so it waits in `failed`. Both must outlive the result.
[[nodiscard]] PassphraseSource passphrase_source(const SecretKeyOptions& options,
                                                 std::exception_ptr& failed);

// A secret key of any class that has `load(path, passphrase)`.
template <class Key>
[[nodiscard]] Key load_secret(const SecretKeyOptions& options) {
  std::exception_ptr failed;
  auto key = Key::load(options.path, passphrase_source(options, failed));
  if (failed) std::rethrow_exception(failed);
  return must_be_key(std::move(key));
}

[[nodiscard]] SecretKey load_secret_key(const SecretKeyOptions& options);
[[nodiscard]] PublicKey load_public_key(const std::string& path);
[[nodiscard]] Trust load_trust(const TrustOptions& options);

// `inputs` and the files that `options` names, none of which an output may replace.
[[nodiscard]] std::vector<std::string> sources(const SecretKeyOptions& options,
                                               std::vector<std::string> inputs = {});
[[nodiscard]] std::vector<std::string> sources(const TrustOptions& options,
                                               std::vector<std::string> inputs);

[[nodiscard]] Policy make_policy(const PolicyOptions& options, std::size_t max_record_size);

// A domain in which the user's own JSON may be signed.
[[nodiscard]] Domain signing_domain(const std::string& name);

[[nodiscard]] FileOptions file_options(const StatementOptions& options);

[[nodiscard]] inline Signing signing_mode(bool deterministic) {
  return deterministic ? Signing::deterministic : Signing::hedged;
}

[[nodiscard]] inline KeyEncoding key_encoding(bool der) {
  return der ? KeyEncoding::der : KeyEncoding::pem;
}

[[nodiscard]] inline std::string_view kind_of(const PublicKey& key) {
  return key.kind() == KeyKind::hybrid ? "hybrid" : "classical";
}

}  // namespace twinseal::cli
