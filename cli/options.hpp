// Options that several commands share.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <twinseal/json.hpp>
#include <twinseal/verifier.hpp>

namespace twinseal::cli {

// As a path, standard input or standard output.
inline constexpr const char* kStandardStream = "-";

// With neither source, the terminal is asked.
struct PassphraseOptions {
  std::optional<std::string> file;
  std::optional<std::string> variable;

  [[nodiscard]] bool given() const { return file || variable; }
};

struct SecretKeyOptions {
  std::string path;
  PassphraseOptions passphrase;
};

struct TrustOptions {
  std::vector<std::string> public_keys;
  std::optional<std::string> key_log;
  std::string pin;
  bool anchor_requires_hybrid = false;
  std::optional<std::string> origin;
  bool any_signer = false;
};

struct PolicyOptions {
  bool require_hybrid = false;
  std::optional<std::string> at;
  std::size_t key_cache_size = VerifierOptions{}.cache_bytes;
};

// An input of JSON items.
struct StreamOptions {
  std::string input = kStandardStream;
  // By default, the file's extension decides.
  std::optional<bool> lines;
  // By default, one for each core.
  std::optional<unsigned> threads;
  std::size_t max_record_size = kDefaultMaxRecordSize;
};

}  // namespace twinseal::cli
