#include "key_logs.hpp"

#include <fmt/core.h>

#include <utility>

#include <twinseal/text.hpp>

#include "console.hpp"
#include "input.hpp"
#include "verdicts.hpp"

namespace twinseal::cli {
namespace {

std::string_view kind_of(const ListedKey& key) {
  return key.ml_dsa.empty() ? "classical" : "hybrid";
}

Description::Element describe_entry(const KeyEntry& entry) {
  const std::string fingerprint = fingerprint_of(entry.key);
  const std::string start = must(format_time(entry.not_before));
  const std::string end = entry.not_after ? must(format_time(*entry.not_after)) : "";
  return {.text = fmt::format("{} {}, {}from {}{}", fingerprint, kind_of(entry.key),
                              entry.revoked ? "REVOKED, " : "", start,
                              entry.not_after ? " until " + end : ""),
          .json = fmt::format(
              R"({{"fingerprint":"{}","kind":"{}","not_before":"{}","not_after":{},"revoked":{}}})",
              fingerprint, kind_of(entry.key), start, entry.not_after ? json_text(end) : "null",
              entry.revoked)};
}

}  // namespace

NamedLog load_key_log(const std::string& path) {
  InputFile file = open_input(path);
  auto log = KeyLog::read(file);
  if (!log && log.error().reason == Reason::io_error) throw Failure(log.error().message);
  return {.name = file.name(), .log = must(std::move(log), file.name())};
}

TrustStore open_trust_store() { return TrustStore(must(TrustStore::default_folder())); }

Failure store_failure(const Error& error) {
  if (error.reason == Reason::anchor_not_found) {
    return Failure(error.message,
                   R"("twinseal trust list" shows the origins, and "twinseal trust pin" adds one)");
  }
  if (error.reason == Reason::malformed) {
    return Failure(error.message,
                   "restore the file, or remove the origin and pin it again with its latest log");
  }
  return Failure(error.message);
}

Trust trust_key_log(const std::string& path, const Anchor& anchor) {
  const auto [name, log] = load_key_log(path);
  const KeyLogWalk walk = log.walk(anchor);
  warn_of_ignored(name, walk.ignored);
  if (walk.head) {
    print_note(head_text(**walk.head));
  } else {
    print_warning(fmt::format("{} can confirm no signer: {}", name, walk.head.error().message));
  }
  return walk.trust;
}

Trust trust_origin(const std::string& origin) {
  const auto stored = open_trust_store().load(origin);
  if (!stored) throw store_failure(stored.error());
  if (!stored->fork) print_note(head_text(*stored->head));
  warn_of_disputes(*stored);
  return stored->trust;
}

void warn_of_ignored(std::string_view name, std::span<const IgnoredLine> ignored) {
  for (const IgnoredLine& line : ignored) {
    print_warning(fmt::format("{}:{}: ignored: {}: {}", name, line.line, name_of(line.error.reason),
                              line.error.message));
  }
}

void warn_of_disputes(const StoredOrigin& stored) {
  const std::string origin = printable(stored.head->origin);
  if (stored.fork) {
    print_warning(fmt::format("\"{}\" can confirm no signer: {}", origin, stored.fork->message));
  }
  for (const RevisionHash& rival : stored.rivals) {
    print_warning(fmt::format(
        "\"{}\" has a rival rotation, {}, which is not followed; ask the origin for its pin",
        origin, to_hex(rival)));
  }
}

std::string head_text(const Revision& head) {
  return fmt::format("\"{}\" is at revision {} of {}, with the hash {}", printable(head.origin),
                     head.seq, must(format_time(head.issued_at)), to_hex(head.hash));
}

std::string fingerprint_of(const ListedKey& key) {
  const auto usable = PublicKey::from_halves(key.ed25519, key.ml_dsa);
  return usable ? usable->fingerprint() : "ed25519:" + to_hex(key.ed25519);
}

std::vector<std::string> changes(const Revision& parent, const Revision& child) {
  std::vector<std::string> phrases;
  if (child.root != parent.root) phrases.push_back("makes the root " + fingerprint_of(child.root));
  for (std::size_t i = 0; i < child.keys.size(); ++i) {
    const KeyEntry& entry = child.keys[i];
    const bool listed = i < parent.keys.size() && parent.keys[i].key == entry.key;
    if (!listed && !entry.revoked) phrases.push_back("adds " + fingerprint_of(entry.key));
    if (listed && entry.not_after != parent.keys[i].not_after) {
      phrases.push_back("retires " + fingerprint_of(entry.key));
    }
    if (entry.revoked && !(listed && parent.keys[i].revoked)) {
      phrases.push_back("revokes " + fingerprint_of(entry.key));
    }
  }
  return phrases;
}

Description describe_revision(const Revision& revision) {
  Description description;
  description.add_text("origin", revision.origin).add_number("seq", revision.seq);
  if (revision.hash != RevisionHash{}) description.add_text("hash", to_hex(revision.hash));
  if (revision.parent) description.add_text("parent", to_hex(*revision.parent));
  std::vector<Description::Element> keys;
  keys.reserve(revision.keys.size());
  for (const KeyEntry& entry : revision.keys) keys.push_back(describe_entry(entry));
  return description.add_text("issued_at", must(format_time(revision.issued_at)))
      .add_text("root", fingerprint_of(revision.root))
      .add_text("kind", kind_of(revision.root))
      .add_text("next_root", to_hex(revision.next_root))
      .add_list("keys", keys);
}

}  // namespace twinseal::cli
