// `threshold status` and `abandon`: where a party or an exchange stands.
#include <fmt/core.h>

#include "commands/threshold/describe.hpp"
#include "commands/threshold/exchange_folder.hpp"
#include "commands/threshold/proposed.hpp"
#include "console.hpp"
#include "output.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

Description describe_party(threshold::Party party) {
  std::vector<Description::Element> shares;
  for (const threshold::Holding& holding : must(party.holdings())) {
    shares.push_back(element_of(describe_shared_key(holding.group)
                                    .add_all(describe_members(holding.group.plan()))
                                    .add_number("answered", holding.slots_answered)
                                    .add_number("limit", threshold::kMaxSlotsAnswered)));
  }
  std::vector<Description::Element> open;
  std::size_t finished = 0;
  std::size_t abandoned = 0;
  for (const threshold::Standing& standing : must(party.standings())) {
    if (standing.stage != threshold::Stage::open) {
      ++(standing.stage == threshold::Stage::finished ? finished : abandoned);
      continue;
    }
    open.push_back(element_of(Description()
                                  .add_text(exchange_noun(standing.kind), to_hex(standing.exchange))
                                  .add_number("rounds_sent", standing.rounds)));
  }
  return describe_card(party.member())
      .add_list("shares", shares)
      .add_list("open", open)
      .add_number("finished", finished)
      .add_number("abandoned", abandoned);
}

// The facts of one exchange, and why it has no result, if it has none.
struct ExchangeStatus {
  Description facts;
  std::optional<Error> obstacle;

  // Whether `step` worked.
  template <class T>
  bool passed(const Result<T>& step) {
    if (!step) obstacle = step.error();
    return step.has_value();
  }

  void add_progress(const threshold::Exchange& exchange, const threshold::Plan& plan) {
    const auto [round, awaited] = exchange.progress();
    facts.add_number("round", round).add_all(describe_texts("awaited", names_of(plan, awaited)));
  }
};

ExchangeStatus ceremony_status(const ExchangeFolder& folder, threshold::Plan plan) {
  threshold::Ceremony ceremony(std::move(plan));
  ExchangeStatus status{describe_plan(ceremony.plan())};
  if (!status.passed(folder.fill(ceremony))) return status;
  status.add_progress(ceremony, ceremony.plan());
  const Result<threshold::Group> group = ceremony.group();
  if (status.passed(group)) status.facts.add_all(describe_shared_key(*group));
  return status;
}

ExchangeStatus attempt_status(const ExchangeFolder& folder, threshold::Proposal proposal,
                              std::size_t max_record_size) {
  ExchangeStatus status;
  Result<threshold::Attempt> attempt = folder.attempt(std::move(proposal));
  if (!status.passed(attempt)) return status;
  status.facts = describe_attempt(*attempt);
  const Result<Proposed> proposed = read_proposed(*attempt, max_record_size);
  if (!status.passed(proposed)) return status;
  status.facts.add_all(proposed->description);
  if (!status.passed(folder.fill(*attempt))) return status;
  const threshold::Plan& plan = attempt->group().plan();
  status.add_progress(*attempt, plan);
  const Result<std::vector<threshold::Seat>> culprits = attempt->blame();
  if (!status.passed(culprits)) return status;
  status.facts.add_all(describe_texts("blamed", names_of(plan, *culprits)));
  status.passed(attempt->combine());
  return status;
}

ExitStatus show_exchanges(const std::string& path, const ThresholdStatusOptions& options) {
  const ExchangeFolder folder(path);
  Output output(kStandardStream, folder.paths());
  std::size_t shown = 0;
  bool refused = false;
  const auto show = [&](const std::string& file, const ExchangeStatus& status) {
    const std::optional<Error>& obstacle = status.obstacle;
    Description facts = Description().add_text("file", file).add_all(status.facts);
    facts.add_text("outcome", obstacle ? name_of(obstacle->reason) : "complete");
    if (obstacle) facts.add_text("message", obstacle->message);
    refused = refused || (obstacle && obstacle->reason != Reason::incomplete);
    const std::string gap = shown++ == 0 ? "" : "\n";
    output.write(options.json ? '{' + facts.members() + "}\n" : gap + facts.text());
  };
  folder.for_each_plan([&](const std::string& file, threshold::Plan plan) {
    show(file, ceremony_status(folder, std::move(plan)));
  });
  folder.for_each_proposal([&](const std::string& file, threshold::Proposal proposal) {
    show(file, attempt_status(folder, std::move(proposal), options.max_record_size));
  });
  if (shown == 0) {
    throw Failure(folder.name() + " holds no plan and no proposal",
                  "for a party's folder, use --party");
  }
  output.commit();
  return refused ? ExitStatus::refused : ExitStatus::success;
}

}  // namespace

ExitStatus run(const ThresholdStatusOptions& options) {
  if (options.exchange) return show_exchanges(*options.exchange, options);
  if (options.party.path.empty()) throw Failure("name an exchange, or a party with --party");
  Output output(kStandardStream, sources(options.party));
  const Description facts = describe_party(open_party(options.party));
  output.finish(options.json ? '{' + facts.members() + "}\n" : facts.text());
  return ExitStatus::success;
}

ExitStatus run(const ThresholdAbandonOptions& options) {
  const TypedId wanted(options.id, kShortIdDigits, "abandon");
  threshold::Party party = open_party(options.party);
  const std::string& name = party.member().name;
  std::vector<threshold::Standing> found = must(party.standings());
  std::erase_if(found,
                [&](const threshold::Standing& each) { return !wanted.matches(each.exchange); });
  if (found.size() != 1) {
    throw Failure(fmt::format("{} has taken part in {} with that id", name,
                              counted(found.size(), "exchange")),
                  "\"twinseal threshold status --party\" lists the open ones");
  }
  const threshold::Standing& standing = found.front();
  if (const Result<void> wiped = party.abandon(standing.exchange); !wiped) {
    // The party has confirmed a ceremony, and would forfeit its share.
    const bool refused = wiped.error().reason == Reason::incomplete;
    throw Failure(wiped.error().message, "", refused ? ExitStatus::refused : ExitStatus::trouble);
  }
  print_note(fmt::format("{} has abandoned the {} {}", name, exchange_noun(standing.kind),
                         to_hex(standing.exchange)));
  return ExitStatus::success;
}

}  // namespace twinseal::cli
