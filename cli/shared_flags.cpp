#include "shared_flags.hpp"

namespace twinseal::cli {
namespace {

constexpr Range kRecordLimits{1, std::size_t{1} << 30};
constexpr Range kThreadCounts{1, 1024};

}  // namespace

Flag declare_output(Flags flags, std::string& path) {
  return flags.value("-o,--output", "FILE", path, "Write to this file, whole or not at all");
}

Flag declare_domain(Flags flags, std::string& name) {
  return flags.value("--domain", "NAME", name, "What the records are for (default: record)");
}

void declare_deterministic(Flags flags, bool& target) {
  flags.flag("--deterministic", target,
             "Give the same signature each time, rather than a hedged one");
}

void declare_max_record_size(Flags flags, std::size_t& target) {
  flags.size("--max-record-size", target, kRecordLimits, "Refuse longer records (default: 16MiB)");
}

void declare_threads(Flags flags, std::optional<unsigned>& target) {
  flags.number("--threads", target, kThreadCounts,
               "Use this many threads (default: one for each core)");
}

void declare_passphrase(Flags flags, PassphraseOptions& options) {
  const Flag file = flags.value("--passphrase-file", "FILE", options.file,
                                "Take the key's passphrase from this file's first line");
  flags.value("--passphrase-env", "VAR", options.variable, "Take it from this environment variable")
      .excludes(file);
}

void declare_secret_key(Flags flags, SecretKeyOptions& options) {
  flags.value("-k,--key", "KEY", options.path, "The secret key").required();
  declare_passphrase(flags, options.passphrase);
}

Flag declare_pin(Flags flags, std::string& hash, bool& requires_hybrid) {
  const Flag pin =
      flags.value("--pin", "HASH", hash, "The hash of a revision, as the origin itself gave it");
  flags
      .flag("--anchor-requires-hybrid", requires_hybrid,
            "Follow only hybrid roots, and confirm no classical item")
      .needs(pin);
  return pin;
}

Flag declare_trust(Flags flags, TrustOptions& options) {
  const Flag keys =
      flags.values("-p,--public-key", "PUB", options.public_keys, "Trust this key (repeatable)");
  const Flag log =
      flags.value("--key-log", "LOG", options.key_log, "Trust the keys that this log lists")
          .excludes(keys);
  log.needs(declare_pin(flags, options.pin, options.anchor_requires_hybrid).needs(log));
  const Flag origin =
      flags
          .value("--origin", "NAME", options.origin, "Trust this origin, as the trust store has it")
          .excludes(keys)
          .excludes(log);
  return flags.flag("--any-signer", options.any_signer, "Accept a valid signature whoever made it")
      .excludes(keys)
      .excludes(log)
      .excludes(origin);
}

void declare_policy(Flags flags, PolicyOptions& options) {
  flags.flag("--require-hybrid", options.require_hybrid, "Refuse what Ed25519 alone has signed");
  flags.value("--at", "TIME", options.at,
              "The time of items that state none, for a key log to judge (default: now)");
}

void declare_framing(Flags flags, std::optional<bool>& lines) {
  const Flag each_line = flags.action(
      "--lines", [&lines] { lines = true; },
      "Take each line as an item (implied by .jsonl and .ndjson)");
  flags
      .action(
          "--no-lines", [&lines] { lines = false; },
          "Take the input as one document, whatever its name")
      .excludes(each_line);
}

void declare_stream(Flags flags, StreamOptions& options) {
  declare_framing(flags, options.lines);
  declare_threads(flags, options.threads);
  declare_max_record_size(flags, options.max_record_size);
  flags.value("FILE", "", options.input, "JSON or JSON Lines (default: standard input)");
}

}  // namespace twinseal::cli
