// What the `keylog` commands are told, and their entry points.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "failure.hpp"
#include "options.hpp"

namespace twinseal::cli {

struct RewindOptions {
  // A revision's number or hash.
  std::optional<std::string> from;
  bool drop_revocations = false;
};

// Each of init, add, retire, revoke and rotate declares the flags that it has a use for.
struct KeylogChangeOptions {
  std::string log;
  // The root signs now, or else its message is written to `prepare`.
  SecretKeyOptions key;
  std::optional<std::string> prepare;
  bool deterministic = false;
  std::optional<std::string> issued_at;

  // For init alone.
  std::optional<std::string> origin;
  // For init and rotate. `root` stands in for `key` when the message is only prepared.
  std::optional<std::string> root;
  std::optional<std::string> next_root;
  RewindOptions rewind;

  std::vector<std::string> add;
  std::optional<std::string> not_before;
  std::optional<std::string> not_after;
  // Public key files, or fingerprints.
  std::vector<std::string> retire;
  std::optional<std::string> retire_at;
  std::vector<std::string> revoke;
};
ExitStatus run(const KeylogChangeOptions& options);

struct KeylogAppendOptions {
  std::string log;
  RewindOptions rewind;
  std::string input = kStandardStream;
};
ExitStatus run(const KeylogAppendOptions& options);

struct KeylogShowOptions {
  std::string log = kStandardStream;
  std::optional<std::string> pin;
  bool anchor_requires_hybrid = false;
  bool json = false;
};
ExitStatus run(const KeylogShowOptions& options);

struct KeylogVerifyOptions {
  std::string log = kStandardStream;
  bool json = false;
};
ExitStatus run(const KeylogVerifyOptions& options);

struct KeylogCommitmentOptions {
  std::string public_key;
};
ExitStatus run(const KeylogCommitmentOptions& options);

}  // namespace twinseal::cli
