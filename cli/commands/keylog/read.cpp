// show, verify and commitment: the commands that change nothing.
#include <fmt/format.h>

#include <map>
#include <set>

#include <twinseal/text.hpp>

#include "commands/keylog/keylog.hpp"
#include "console.hpp"
#include "input.hpp"
#include "key_logs.hpp"
#include "output.hpp"
#include "settings.hpp"
#include "verdicts.hpp"

namespace twinseal::cli {
namespace {

Description::Element describe_step(const Revision& revision, const Revision& parent,
                                   bool followed) {
  const std::string time = must(format_time(revision.issued_at));
  Description::Element step = {.text =
                                   fmt::format("{} {} {}{}", revision.seq, to_hex(revision.hash),
                                               time, followed ? "" : " (not followed)")};
  std::vector<std::string> quoted;
  for (const std::string& change : changes(parent, revision)) {
    step.text += "\n  " + change;
    quoted.push_back(json_text(change));
  }
  step.json =
      fmt::format(R"({{"seq":{},"hash":"{}","issued_at":"{}","followed":{},"changes":[{}]}})",
                  revision.seq, to_hex(revision.hash), time, followed, fmt::join(quoted, ","));
  return step;
}

std::vector<Description::Element> history(const KeyLog& log, const KeyLogWalk& walk) {
  std::set<RevisionHash> followed;
  for (const SharedRevision& revision : walk.path) followed.insert(revision->hash);
  const Revision nothing;
  std::map<RevisionHash, SharedRevision> earlier;
  std::vector<Description::Element> steps;
  for (const SharedRevision& revision : log.revisions()) {
    const auto parent = revision->parent ? earlier.find(*revision->parent) : earlier.end();
    steps.push_back(describe_step(*revision, parent != earlier.end() ? *parent->second : nothing,
                                  followed.contains(revision->hash)));
    earlier[revision->hash] = revision;
  }
  return steps;
}

// The revision that installed the present root. A later pin could be abandoned by a rotation.
RevisionHash best_pin(const KeyLogWalk& walk) {
  std::size_t first = walk.path.size() - 1;
  while (first > 0 && walk.path[first - 1]->root == walk.path.back()->root) --first;
  return walk.path[first]->hash;
}

Anchor anchor_for(const KeylogShowOptions& options, const NamedLog& named) {
  if (options.pin) {
    return {.pin = must(parse_typed_hash(*options.pin), "--pin"),
            .requires_hybrid = options.anchor_requires_hybrid};
  }
  const std::vector<SharedRevision> revisions = named.log.revisions();
  if (!revisions.empty()) return {.pin = revisions.front()->hash};
  const std::vector<LineVerdict> verdicts = named.log.check_in_order();
  if (verdicts.empty()) throw Failure(named.name + " is empty");
  throw item_failure(fmt::format("{}:{}", named.name, verdicts.front().line),
                     verdicts.front().revision.error());
}

std::string verdict_json(const LineVerdict& verdict) {
  if (!verdict.revision) {
    return fmt::format("{{\"line\":{},{}}}\n", verdict.line,
                       rejection_members(verdict.revision.error()));
  }
  const Revision& revision = **verdict.revision;
  return fmt::format("{{\"line\":{},\"verdict\":\"accepted\",\"seq\":{},\"hash\":\"{}\"}}\n",
                     verdict.line, revision.seq, to_hex(revision.hash));
}

}  // namespace

ExitStatus run(const KeylogShowOptions& options) {
  Output output(kStandardStream, {options.log});
  const NamedLog named = load_key_log(options.log);
  const KeyLogWalk walk = named.log.walk(anchor_for(options, named));
  warn_of_ignored(named.name, walk.ignored);

  Description description;
  if (walk.head) {
    description.add_all(describe_revision(**walk.head)).add_text("pin", to_hex(best_pin(walk)));
  } else {
    description.add_text("reason", name_of(walk.head.error().reason))
        .add_text("message", walk.head.error().message);
  }
  description.add_flag("pinned", options.pin.has_value())
      .add_list("revisions", history(named.log, walk));
  output.finish(options.json ? '{' + description.members() + "}\n" : description.text());
  return walk.head ? ExitStatus::success : ExitStatus::unconfirmed;
}

ExitStatus run(const KeylogVerifyOptions& options) {
  InputFile input = open_input(options.log);
  Output output(kStandardStream, {options.log});
  const auto log = KeyLog::read(input);
  if (!log) {
    if (options.json && !is_trouble(log.error().reason)) {
      output.finish(fmt::format("{{\"line\":1,{}}}\n", rejection_members(Rejection{log.error()})));
    }
    throw item_failure(input.name(), log.error());
  }

  Tally tally;
  SharedRevision last;
  std::string text;
  for (const LineVerdict& verdict : log->check_in_order()) {
    if (options.json) text += verdict_json(verdict);
    if (verdict.revision) {
      ++tally.accepted;
      last = *verdict.revision;
      continue;
    }
    tally.count(verdict.revision.error());
    if (!options.json) {
      const std::string place = fmt::format("{}:{}", input.name(), verdict.line);
      text += rejection_text(place, verdict.revision.error()) + '\n';
    }
  }
  if (tally.total() == 0) throw Failure(input.name() + " has no revisions");

  const std::string summary =
      fmt::format("{}: {} accepted, {} refused", counted(tally.total(), "revision"), tally.accepted,
                  tally.refused);
  if (!options.json) {
    text += summary + "; whose log it is was not checked\n";
    if (last) text += head_text(*last) + '\n';
  }
  output.finish(text);
  if (options.json && tally.refused > 0) print_note(summary);
  return tally.status();
}

ExitStatus run(const KeylogCommitmentOptions& options) {
  Output(kStandardStream, {options.public_key})
      .finish(to_hex(root_commitment(load_public_key(options.public_key))) + '\n');
  return ExitStatus::success;
}

}  // namespace twinseal::cli
