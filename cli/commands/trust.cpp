// The `trust` commands, which keep the trust store.
#include <fmt/core.h>

#include <algorithm>

#include <twinseal/text.hpp>

#include "arguments.hpp"
#include "console.hpp"
#include "key_logs.hpp"
#include "output.hpp"
#include "shared_flags.hpp"
#include "verdicts.hpp"

namespace twinseal::cli {
namespace {

struct PinOptions {
  std::string origin;
  std::string log;
  std::string pin;
  bool anchor_requires_hybrid = false;
};

struct UpdateOptions {
  std::string origin;
  std::string log;
};

struct ListOptions {
  bool json = false;
};

struct RemoveOptions {
  std::string origin;
};

void report(const std::string& log_name, const StoreUpdate& update) {
  const StoredOrigin& stored = update.stored;
  warn_of_ignored(log_name, update.ignored);
  if (!stored.fork) {
    const bool same = update.previous_head && (*update.previous_head)->hash == stored.head->hash;
    print_note(head_text(*stored.head) + (same ? ", as before" : ""));
  }
  if (update.log_is_behind) {
    print_warning(fmt::format("{} lacks revision {}, which the trust store has confirmed and keeps",
                              log_name, stored.head->seq));
  }
  for (const ListedKey& key : update.no_longer_revoked) {
    print_warning("a rotation abandoned the revision that revoked " + fingerprint_of(key));
  }
  warn_of_disputes(stored);
}

ExitStatus run(const PinOptions& options) {
  const Anchor anchor = {.pin = must(parse_typed_hash(options.pin), "--pin"),
                         .requires_hybrid = options.anchor_requires_hybrid};
  const TrustStore store = open_trust_store();
  const auto [name, log] = load_key_log(options.log);
  const auto pinned = store.pin(options.origin, log, anchor);
  if (pinned) {
    report(name, *pinned);
    return ExitStatus::success;
  }
  const Error& error = pinned.error();
  if (is_trouble(error.reason) || error.reason == Reason::malformed) throw store_failure(error);
  if (error.reason != Reason::anchor_not_found && error.reason != Reason::key_log_forked) {
    throw item_failure(name, error);
  }
  warn_of_ignored(name, log.walk(anchor).ignored);
  const bool known = error.reason == Reason::key_log_forked && store.load(options.origin);
  throw Failure(rejection_text(name, {error, Verdict::unconfirmed}),
                known ? "if the origin itself gave you this pin, \"twinseal trust remove\" forgets "
                        "the old line, with its revocations"
                      : "",
                ExitStatus::unconfirmed);
}

ExitStatus run(const UpdateOptions& options) {
  const TrustStore store = open_trust_store();
  const auto [name, log] = load_key_log(options.log);
  const auto update = store.update(options.origin, log);
  if (!update) {
    if (update.error().reason != Reason::key_log_wrong_origin) throw store_failure(update.error());
    throw item_failure(name, update.error());
  }
  report(name, *update);

  const auto ignored = [&](IgnoredLine::Cause cause) {
    return std::ranges::find(update->ignored, cause, &IgnoredLine::cause) != update->ignored.end();
  };
  using enum IgnoredLine::Cause;
  if (ignored(invalid)) return ExitStatus::refused;
  const bool in_doubt = update->stored.fork || ignored(rival) || ignored(unconnected) ||
                        !update->no_longer_revoked.empty();
  return in_doubt ? ExitStatus::unconfirmed : ExitStatus::success;
}

Description describe(const TrustStore& store, const StoredOrigin& stored) {
  std::vector<Description::Element> rivals;
  rivals.reserve(stored.rivals.size());
  for (const RevisionHash& rival : stored.rivals) {
    rivals.push_back({.text = to_hex(rival), .json = json_text(to_hex(rival))});
  }
  return Description()
      .add_text("origin", stored.head->origin)
      .add_text("pin", to_hex(stored.anchor.pin))
      .add_flag("requires_hybrid", stored.anchor.requires_hybrid)
      .add_number("seq", stored.head->seq)
      .add_text("hash", to_hex(stored.head->hash))
      .add_text("issued_at", must(format_time(stored.head->issued_at)))
      .add_flag("forked", stored.fork.has_value())
      .add_list("rivals", rivals)
      .add_number("revisions", stored.revisions_kept)
      .add_text("file", store.file_of(stored.head->origin).native());
}

ExitStatus run(const ListOptions& options) {
  const TrustStore store = open_trust_store();
  const std::vector<Result<StoredOrigin>> origins = must(store.list());
  ExitStatus status = ExitStatus::success;
  std::string text;
  for (const Result<StoredOrigin>& stored : origins) {
    if (!stored) {
      print_error(stored.error().message);
      status = ExitStatus::trouble;
    } else if (options.json) {
      text += '{' + describe(store, *stored).members() + "}\n";
    } else {
      text += (text.empty() ? "" : "\n") + describe(store, *stored).text();
    }
  }
  Output(kStandardStream, {}).finish(text);
  if (origins.empty()) print_note("the trust store is empty");
  return status;
}

// Pinning the origin again, with an older log or a laxer anchor, would lose these without a word.
void warn_of_forgotten(const StoredOrigin& stored) {
  for (const KeyEntry& entry : stored.head->keys) {
    if (!entry.revoked) continue;
    print_warning(fmt::format("forgot that revision {} has {} revoked", stored.head->seq,
                              fingerprint_of(entry.key)));
  }
  if (stored.anchor.requires_hybrid) print_warning("forgot that the anchor requires hybrid");
}

ExitStatus run(const RemoveOptions& options) {
  const TrustStore store = open_trust_store();
  const auto stored = store.load(options.origin);
  if (const auto removed = store.remove(options.origin); !removed) {
    throw store_failure(removed.error());
  }
  print_note(fmt::format("removed \"{}\" from the trust store", printable(options.origin)));
  if (stored) {
    warn_of_forgotten(*stored);
  } else {
    print_warning("what it had revoked is unknown: " + stored.error().message);
  }
  return ExitStatus::success;
}

void declare_origin(Flags flags, std::string& origin) {
  flags.value("ORIGIN", "", origin, "The origin's name, exactly as its log has it").required();
}

void declare_log(Flags flags, std::string& path) {
  flags.value("--key-log", "LOG", path, "Its key log, or - for standard input").required();
}

void declare(Flags flags, PinOptions& options) {
  declare_origin(flags, options.origin);
  declare_log(flags, options.log);
  declare_pin(flags, options.pin, options.anchor_requires_hybrid).required();
}

void declare(Flags flags, UpdateOptions& options) {
  declare_origin(flags, options.origin);
  declare_log(flags, options.log);
}

void declare(Flags flags, ListOptions& options) {
  flags.flag("--json", options.json, "Print a JSON object for each origin");
}

void declare(Flags flags, RemoveOptions& options) { declare_origin(flags, options.origin); }

}  // namespace

void add_trust_commands(Commands commands) {
  const Commands trust = commands.group("trust", "Remember origins and their key logs", R"(
  twinseal trust pin example.org --key-log keys.jsonl --pin "$pin"
  twinseal verify --origin example.org signed.jsonl

The store is in $XDG_DATA_HOME/twinseal/trust, by default under ~/.local/share.)");
  trust.add<PinOptions>("pin", "Start to trust an origin, or move its pin forward", declare, R"(
  twinseal trust pin example.org --key-log keys.jsonl --pin "$pin" --anchor-requires-hybrid)");
  trust.add<UpdateOptions>("update", "Take in an origin's newer revisions", declare, R"(
  twinseal trust update example.org --key-log keys.jsonl)");
  trust.add<ListOptions>("list", "Print each origin's pin and head", declare, R"(
  twinseal trust list --json)");
  trust.add<RemoveOptions>("remove", "Forget an origin, with its revocations", declare, R"(
  twinseal trust remove example.org)");
}

}  // namespace twinseal::cli
