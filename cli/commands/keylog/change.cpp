// init, add, retire, revoke and rotate: one revision, signed now or prepared for an offline root.
#include <fmt/core.h>

#include <chrono>
#include <ranges>
#include <set>
#include <thread>
#include <utility>

#include <twinseal/text.hpp>

#include "commands/keylog/publish.hpp"
#include "console.hpp"
#include "input.hpp"
#include "key_logs.hpp"
#include "output.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

using Options = KeylogChangeOptions;

std::optional<Time> typed_time(const std::optional<std::string>& text, std::string_view flag) {
  return text ? std::optional(must(parse_typed_time(*text), flag)) : std::nullopt;
}

// Whoever must revoke a key may no longer have its file.
PublicKey key_named(const std::string& name, const KeyLog& log) {
  if (!name.starts_with("sha256:")) return load_public_key(name);
  // A key stays listed, so only the ends of the log's branches need searching.
  std::set<RevisionHash> parents;
  const std::vector<SharedRevision> revisions = log.revisions();
  for (const SharedRevision& revision : revisions | std::views::reverse) {
    if (revision->parent) parents.insert(*revision->parent);
    if (parents.contains(revision->hash)) continue;
    for (const KeyEntry& entry : revision->keys) {
      auto key = PublicKey::from_halves(entry.key.ed25519, entry.key.ml_dsa);
      if (key && key->fingerprint() == name) return std::move(*key);
    }
  }
  throw Failure(fmt::format("the log lists no key with the fingerprint {}", printable(name)),
                "\"twinseal keylog show\" prints them");
}

Time end_of_retired(const Options& options, const KeyLog& log, const KeyLogChange& change) {
  if (const auto typed = typed_time(options.retire_at, "--not-after")) return *typed;
  if (change.issued_at) return *change.issued_at;
  // An end can never be put back, and one from a slow clock would disown honest items.
  const Time clock = now();
  const std::vector<SharedRevision> revisions = log.revisions();
  if (!revisions.empty() && clock < revisions.back()->issued_at) {
    throw Failure(
        fmt::format("the clock says {}, which is before the last revision's time, {}",
                    must(format_time(clock)), must(format_time(revisions.back()->issued_at))),
        "set the clock, or give the keys' end with --not-after TIME");
  }
  // An end is exclusive, and what was signed earlier in this second must stay valid.
  return clock + std::chrono::seconds(1);
}

KeyLogChange change_of(const Options& options, const KeyLog& log,
                       const std::optional<PublicKey>& root) {
  KeyLogChange change = {.rewind = rewind_of(options.rewind, log),
                         .issued_at = typed_time(options.issued_at, "--issued-at")};
  if (options.next_root) {
    change.rotate = Roots{.root = root.value(), .next_root = load_public_key(*options.next_root)};
  }
  if (options.add.empty() && (options.not_before || options.not_after)) {
    throw Failure("--not-before and --not-after apply to the keys of --add, and there are none");
  }
  const Time present = change.issued_at.value_or(now());
  for (const std::string& path : options.add) {
    change.add.push_back(
        {.key = load_public_key(path),
         .not_before = typed_time(options.not_before, "--not-before").value_or(present),
         .not_after = typed_time(options.not_after, "--not-after")});
  }
  if (!options.retire.empty()) {
    const Time end = end_of_retired(options, log, change);
    for (const std::string& name : options.retire) {
      change.retire.push_back({.key = key_named(name, log), .not_after = end});
    }
  }
  for (const std::string& name : options.revoke) change.revoke.push_back(key_named(name, log));
  return change;
}

PreparedRevision prepare(const Options& options, const KeyLog& log, const KeyLogChange& change) {
  auto prepared = options.origin ? PreparedRevision::first(*options.origin, change.rotate.value(),
                                                           change.add, change.issued_at)
                                 : PreparedRevision::next(log, change);
  if (!prepared) throw change_failure(options.log, prepared.error());
  if (const Time stated = prepared->revision().issued_at; stated > now()) {
    print_warning(fmt::format(
        "the revision's time, {}, is ahead of the clock, and no later one can state an earlier",
        must(format_time(stated))));
  }
  return std::move(*prepared);
}

void expect_state_of_log(const Options& options) {
  if (options.log == kStandardStream) return;
  const auto status = status_of(options.log);
  if (options.origin && status && S_ISREG(status->st_mode) && status->st_size > 0) {
    throw Failure(printable(options.log) + " already exists, and will not be overwritten");
  }
  if (!options.origin && !status) {
    throw Failure(printable(options.log) + " does not exist",
                  "\"twinseal keylog init\" starts a log");
  }
}

void write_message(const Options& options) {
  std::vector<std::string> inputs = {options.log, options.root.value_or(""),
                                     options.next_root.value_or("")};
  Output output(*options.prepare, inputs);
  output.expect_binary("a prepared message");
  const KeyLog log = options.origin ? must(KeyLog::parse("")) : load_key_log(options.log).log;
  const auto root = options.root ? std::optional(load_public_key(*options.root)) : std::nullopt;
  const PreparedRevision prepared = prepare(options, log, change_of(options, log, root));
  output.finish(prepared.message());
  print_note(fmt::format("prepared revision {} for the root {}", prepared.revision().seq,
                         prepared.signer().fingerprint()));
  print_note(R"(go on with "twinseal sign-prepared", "attach" and "keylog append")");
}

// Returns the time until which a key that was retired just now is still valid.
std::optional<Time> sign_and_publish(const Options& options) {
  // The passphrase is asked for first, so that nobody waits for the lock meanwhile.
  const SecretKey key = load_secret_key(options.key);
  KeyLogFile file = open_for_writing(options.log);
  const KeyLogChange change = change_of(options, file.log(), key.public_key());
  const PreparedRevision prepared = prepare(options, file.log(), change);
  if (key.public_key() != prepared.signer()) {
    throw Failure(fmt::format("the root of {} is {}, but {} is {}", printable(options.log),
                              prepared.signer().fingerprint(), printable(options.key.path),
                              key.public_key().fingerprint()),
                  "", ExitStatus::refused);
  }
  const Bytes signature = must(
      key.sign(bytes_of(prepared.message()), {.signing = signing_mode(options.deterministic)}));
  publish(file, options.log, must(prepared.attach(signature)), change.rewind);
  if (change.retire.empty() || options.retire_at || options.issued_at) return std::nullopt;
  return change.retire.front().not_after;
}

}  // namespace

ExitStatus run(const KeylogChangeOptions& options) {
  if (options.key.path.empty() && !options.prepare) {
    throw Failure("give the root's secret key with -k KEY",
                  "if it is offline, --prepare FILE writes the message for it to sign");
  }
  expect_state_of_log(options);
  if (options.prepare) {
    write_message(options);
  } else if (const std::optional<Time> end = sign_and_publish(options)) {
    // Less than a second, after which the key really is retired.
    std::this_thread::sleep_for(*end - std::chrono::system_clock::now());
  }
  return ExitStatus::success;
}

}  // namespace twinseal::cli
