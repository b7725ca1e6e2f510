// `threshold ceremony` and `sign`: a party does all that the messages so far allow.
#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>

#include "approval.hpp"
#include "commands/authority/files.hpp"
#include "commands/threshold/describe.hpp"
#include "commands/threshold/exchange_folder.hpp"
#include "commands/threshold/proposed.hpp"
#include "console.hpp"
#include "input.hpp"
#include "output.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

// Where a party stands once it has done what it can.
struct TurnResult {
  threshold::Standing standing;
  threshold::Progress progress;
  // Its files that another may still lack.
  std::vector<std::string> to_send;
  std::vector<std::string> awaited;
};

class Turn {
 public:
  explicit Turn(const ThresholdTurnOptions& options)
      : options_(&options),
        output_(kStandardStream, sources(options.party)),
        folder_(options.exchange) {
    if (options.approve) approved_.emplace(*options.approve, kBindingIdDigits, "--approve");
    if (is_same_file(status_of(options.party.path), status_of(folder_.folder()))) {
      throw Failure("the exchange is the party's own folder, which must stay private",
                    "keep the plan or proposal in a folder of its own");
    }
  }

  [[nodiscard]] const ExchangeFolder& folder() const { return folder_; }

  // `review` gives all that the party would approve. It is called only if that is still to do.
  template <class Exchange>
  TurnResult take(threshold::Party& party, Exchange& exchange, const threshold::Plan& plan,
                  const std::function<std::string()>& review) const {
    check_approved_id(exchange.id());
    ExchangeFolder::Messages files = must_go_on(folder_.fill(exchange), folder_.name());
    Result<std::optional<Bytes>> next = party.advance(exchange);
    if (!next && next.error().reason == Reason::consent_required) {
      seek_approval(exchange.id(), review());
      must_go_on(party.approve(exchange), folder_.name());
      next = party.advance(exchange);
    }
    std::set<std::string> written;
    while (const std::optional<Bytes> message = must_go_on(std::move(next), folder_.name())) {
      const threshold::Heading heading = must(threshold::Heading::peek(*message));
      const std::string stem = fmt::format("{}-r{}-{}", exchange_stem(heading.kind, exchange.id()),
                                           heading.round, party.member().name);
      const std::string path = put_in_folder(folder_.folder(), stem, "msg", *message);
      files[{heading.round, heading.sender}] = path;
      written.insert(path);
      next = party.advance(exchange);
    }

    TurnResult result{must(party.standing(exchange.id())), exchange.progress()};
    result.awaited = names_of(plan, result.progress.awaited);
    // Whoever has answered a round has all the messages before it.
    const std::size_t least = result.progress.round - (result.awaited.empty() ? 0 : 1);
    for (const auto& [place, path] : files) {
      const auto [round, sender] = place;
      if (plan.members().at(sender) != party.member()) continue;
      if (round >= least || written.contains(path)) result.to_send.push_back(path);
    }
    return result;
  }

  // Says what to send and what is awaited, with `more` for --json.
  void report(const threshold::Party& party, const TurnResult& result, const Description& more) {
    const std::string& name = party.member().name;
    const bool done = result.standing.stage == threshold::Stage::finished;
    for (const std::string& path : result.to_send) {
      print_note(fmt::format("send {} to the others", printable(path)));
    }
    if (!result.awaited.empty()) {
      print_note(fmt::format("round {} awaits {}{}", result.progress.round, listed(result.awaited),
                             done ? "" : ": run this again when their files are here"));
    }
    if (std::ranges::count(result.awaited, name) > 0) {
      print_warning(
          fmt::format("{} has finished, and keeps only its last message: get the others "
                      "from another member, or start again",
                      name));
    }
    if (!options_->json) return;
    const Description facts =
        Description()
            .add_text(exchange_noun(result.standing.kind), to_hex(result.standing.exchange))
            .add_text("party", name)
            .add_flag("done", done)
            .add_all(describe_texts("send", result.to_send))
            .add_number("round", result.progress.round)
            .add_all(describe_texts("awaited", result.awaited))
            .add_all(more);
    output_.finish('{' + facts.members() + "}\n");
  }

 private:
  void check_approved_id(const threshold::Id& id) const {
    if (!approved_ || approved_->matches(id)) return;
    throw item_failure(folder_.name(),
                       {Reason::consent_required, "--approve names something else than this"},
                       "run it without --approve to see what this is");
  }

  void seek_approval(const threshold::Id& id, const std::string& shown) const {
    if (approved_) {
      write_diagnostics(shown);
    } else {
      confirm_on_terminal(shown, "if you do, add --approve " + to_hex(id));
    }
  }

  const ThresholdTurnOptions* options_;
  Output output_;
  ExchangeFolder folder_;
  std::optional<TypedId> approved_;
};

}  // namespace

ExitStatus run(const ThresholdCeremonyOptions& options) {
  Turn turn(options);
  threshold::Ceremony ceremony(turn.folder().plan());
  threshold::Party party = open_party(options.party);
  const std::string& name = party.member().name;
  const TurnResult result = turn.take(party, ceremony, ceremony.plan(), [&] {
    return fmt::format(
        "twinseal: {} would make a key with these members. Check each fingerprint with its "
        "owner\n{}",
        name, describe_plan(ceremony.plan()).text());
  });

  const bool done = result.standing.stage == threshold::Stage::finished;
  const Description key =
      done && result.awaited.empty()
          ? describe_shared_key(must_go_on(ceremony.group(), turn.folder().name()))
          : Description();
  turn.report(party, result, key);
  if (done) {
    print_note(name +
               " is done, and holds a share. Before the key is used, hear from every "
               "member that it is done too, with the same group");
    write_diagnostics(key.text());
  }
  return ExitStatus::success;
}

ExitStatus run(const ThresholdSignOptions& options) {
  Turn turn(options);
  const WholeFile subject{.name = turn.folder().name()};
  threshold::Proposal proposal = turn.folder().proposal();
  threshold::Party party = open_party(options.party);
  const std::string& name = party.member().name;
  // The group is the party's own, and not one from the folder.
  threshold::Group group = must_go_on(party.holding(proposal.group), subject.name).group;
  threshold::Attempt attempt = subject.item(open_attempt(std::move(group), std::move(proposal)));
  const Proposed proposed = subject.item(read_proposed(attempt, options.max_record_size));

  const TurnResult result = turn.take(party, attempt, attempt.group().plan(), [&] {
    subject.item(proposed.check_unexpired());
    return fmt::format("twinseal: {} would help to sign this\n{}{}", name,
                       describe_attempt(attempt).text(), proposed.description.text());
  });
  turn.report(party, result, {});
  if (result.standing.stage == threshold::Stage::finished) {
    print_note(name +
               R"( is done. With all the files, anyone can run "twinseal threshold combine")");
  }
  return ExitStatus::success;
}

}  // namespace twinseal::cli
