#include "commands/keylog/publish.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>
#include <vector>

#include <twinseal/text.hpp>

#include "console.hpp"
#include "input.hpp"
#include "key_logs.hpp"
#include "output.hpp"

namespace twinseal::cli {
namespace {

using Revisions = std::map<RevisionHash, SharedRevision>;

Revisions by_hash(const KeyLog& log) {
  Revisions revisions;
  for (const SharedRevision& revision : log.revisions()) revisions[revision->hash] = revision;
  return revisions;
}

RevisionHash revision_named(const std::string& name, const KeyLog& log) {
  if (const auto hash = parse_typed_hash(name)) return *hash;
  std::vector<RevisionHash> found;
  for (const SharedRevision& revision : log.revisions()) {
    if (std::to_string(revision->seq) == name) found.push_back(revision->hash);
  }
  if (found.size() == 1) return found.front();
  throw Failure(fmt::format("--from: the log has {} revision \"{}\"",
                            found.empty() ? "no" : "more than one", printable(name)),
                "\"twinseal keylog show\" lists each one's number and hash, and either will do");
}

// Some of them may have been the publisher's own, and need doing again.
void report_abandoned(const KeyLog& before, const KeyLog& after) {
  const Revisions all = by_hash(before);
  const Revisions kept = by_hash(after);
  for (const SharedRevision& revision : before.revisions()) {
    if (kept.contains(revision->hash)) continue;
    const std::vector<std::string> done = changes(*all.at(revision->parent.value()), *revision);
    print_note(fmt::format("abandoned revision {}{}{}", revision->seq,
                           done.empty() ? "" : ", which ", fmt::join(done, ", ")));
  }
}

void advise_on_root(const Revision& head, const Revision* parent) {
  print_note("hand the pin to verifiers by a channel that they trust, and not beside the log");
  print_note(
      "keep the next root's secret key offline: it alone can recover the log from a stolen root, "
      "and whoever has it can take the log over");
  if (parent != nullptr) {
    print_note(
        fmt::format("destroy the old root's secret key, {}: its thief could still mislead a "
                    "verifier who has an older pin",
                    fingerprint_of(parent->root)));
  }
  if (head.root.ml_dsa.empty()) {
    print_warning(
        "the root is classical, so the log is no stronger than Ed25519 until it rotates "
        "to a hybrid one");
  }
}

}  // namespace

KeyLogFile open_for_writing(const std::string& path) {
  if (path == kStandardStream) throw Failure("the log must be a file, since it is replaced");
  auto file = KeyLogFile::open(path);
  if (!file) throw change_failure(path, file.error());
  return std::move(*file);
}

std::optional<Rewind> rewind_of(const RewindOptions& options, const KeyLog& log) {
  if (!options.from) return std::nullopt;
  return Rewind{.from = revision_named(*options.from, log),
                .carry_revocations = !options.drop_revocations};
}

Failure change_failure(const std::string& path, const Error& error) {
  const std::string name = printable(path);
  switch (error.reason) {
    case Reason::io_error:
      return Failure(error.message);
    case Reason::invalid_argument:
    case Reason::file_exists:
      return Failure(fmt::format("{}: {}", name, error.message));
    case Reason::key_log_forked:
      return item_failure(name, error,
                          "\"twinseal keylog show\" lists the revisions, and only \"keylog rotate "
                          "--from\" can abandon some");
    default:
      return item_failure(name, error);
  }
}

void publish(KeyLogFile& file, const std::string& path, std::string_view line,
             const std::optional<Rewind>& rewind) {
  Output output(kStandardStream, {path});
  const KeyLog before = file.log();
  const auto status = status_of(path);
  const auto appended = file.append(line, rewind);
  if (!appended) throw change_failure(path, appended.error());
  if (status && status->st_nlink > 1) {
    print_warning(
        printable(path) +
        " had other hard links, which still hold the old log: do not publish those or add "
        "to them, and use symbolic links instead");
  }

  const Revision& head = *appended->head;
  const Revisions known = by_hash(before);
  if (appended->saved) {
    report_abandoned(before, file.log());
    print_note("saved the log as it stood in " + printable(appended->saved->native()) +
               ", which is not for publishing");
  }
  if (known.contains(head.hash)) {
    print_note(printable(path) + " has that revision already");
    return;
  }
  print_note(fmt::format("wrote {}: {}", printable(path), head_text(head)));
  const Revision* parent = head.parent ? known.at(*head.parent).get() : nullptr;
  if (parent != nullptr && parent->root == head.root) return;
  advise_on_root(head, parent);
  output.finish(to_hex(head.hash) + '\n');
}

ExitStatus run(const KeylogAppendOptions& options) {
  InputFile input = open_input(options.input);
  const std::string text = read_only_item(input, kDefaultMaxRecordSize);
  const auto line = canonical_json(text);
  if (!line) {
    throw item_failure(input.name(), line.error(),
                       looks_like_json_lines(text) ? "append takes one revision"
                       : text.starts_with(kRevisionPrefix)
                           ? "this message still needs its signature: \"twinseal attach\" adds it"
                           : encoding_hint(text));
  }
  KeyLogFile file = open_for_writing(options.log);
  publish(file, options.log, *line, rewind_of(options.rewind, file.log()));
  return ExitStatus::success;
}

}  // namespace twinseal::cli
