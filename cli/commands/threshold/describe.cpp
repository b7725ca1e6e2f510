#include "commands/threshold/describe.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "commands/threshold/proposed.hpp"
#include "verdicts.hpp"

namespace twinseal::cli {
namespace {

Description::Element card_element(const threshold::Member& member) {
  return {fmt::format("{} {}", member.name, member.fingerprint()),
          '{' + describe_card(member).members() + '}'};
}

Description describe_whole_group(const threshold::Group& group) {
  return describe_shared_key(group).add_all(describe_members(group.plan()));
}

// An attempt's id and its signers' names need the group file.
Description describe_proposal(const threshold::Proposal& proposal, std::size_t max_record_size) {
  Description facts;
  facts.add_text("group", to_hex(proposal.group))
      .add_json("seats", fmt::format("[{}]", fmt::join(proposal.signers, ",")))
      .add_number("slots", proposal.slots);
  const Result<Proposed> proposed = read_proposed(proposal, max_record_size);
  return proposed ? facts.add_all(proposed->description)
                  : facts.add_text("note", "it would be refused: " + proposed.error().message);
}

Description describe_heading(const threshold::Heading& heading) {
  return Description()
      .add_flag("verified", false)
      .add_text(exchange_noun(heading.kind), to_hex(heading.exchange))
      .add_number("round", heading.round)
      .add_number("seat", heading.sender);
}

}  // namespace

Description::Element element_of(const Description& facts) {
  return {std::string(trimmed(facts.text())), '{' + facts.members() + '}'};
}

Description describe_texts(std::string_view name, const std::vector<std::string>& texts) {
  std::vector<Description::Element> elements;
  elements.reserve(texts.size());
  for (const std::string& text : texts) elements.push_back({printable(text), json_text(text)});
  return Description().add_list(name, elements);
}

std::vector<std::string> names_of(const threshold::Plan& plan,
                                  const std::vector<threshold::Seat>& seats) {
  std::vector<std::string> names;
  names.reserve(seats.size());
  for (const threshold::Seat seat : seats) names.push_back(plan.members().at(seat).name);
  return names;
}

std::string listed(const std::vector<std::string>& names) {
  return fmt::format("{}", fmt::join(names, ", "));
}

Description describe_card(const threshold::Member& member) {
  return Description().add_text("name", member.name).add_text("fingerprint", member.fingerprint());
}

Description describe_members(const threshold::Plan& plan) {
  std::vector<Description::Element> members(plan.members().size());
  std::ranges::transform(plan.members(), members.begin(), card_element);
  return Description().add_number("threshold", plan.size().threshold).add_list("members", members);
}

Description describe_plan(const threshold::Plan& plan) {
  return Description().add_text("ceremony", to_hex(plan.id())).add_all(describe_members(plan));
}

Description describe_shared_key(const threshold::Group& group) {
  return Description()
      .add_text("group", to_hex(group.id()))
      .add_text("key", group.public_key().fingerprint())
      .add_flag("dealt", group.dealt());
}

Description describe_attempt(const threshold::Attempt& attempt) {
  const threshold::Proposal& proposal = attempt.proposal();
  return Description()
      .add_text("attempt", to_hex(attempt.id()))
      .add_all(describe_shared_key(attempt.group()))
      .add_all(describe_texts("signers", names_of(attempt.group().plan(), proposal.signers)))
      .add_number("slots", proposal.slots);
}

std::optional<Description> describe_threshold_file(std::string_view contents, std::string_view name,
                                                   std::size_t max_record_size) {
  using enum threshold::FileKind;
  const ByteView bytes = bytes_of(contents);
  const std::optional<threshold::FileKind> kind = threshold::kind_of(bytes);
  if (!kind) return std::nullopt;
  const auto typed = [](std::string_view type, const Description& facts) {
    return Description().add_text("type", fmt::format("threshold_{}", type)).add_all(facts);
  };
  const auto sealed = [&](std::string_view type, std::string_view note) {
    return typed(type, Description().add_flag("encrypted", true).add_text("note", note));
  };
  switch (*kind) {
    case member:
      return typed("card", describe_card(must(threshold::Member::parse(bytes), name)));
    case plan:
      return typed("plan", describe_plan(must(threshold::Plan::parse(bytes), name)));
    case group:
      return typed("group", describe_whole_group(must(threshold::Group::parse(bytes), name)));
    case dealing:
      return typed("dealing",
                   describe_whole_group(must(threshold::Dealing::parse(bytes), name).group));
    case proposal:
      return typed("proposal", describe_proposal(must(threshold::Proposal::parse(bytes), name),
                                                 max_record_size));
    case ceremony_message:
    case signing_message:
      return typed("message", describe_heading(must(threshold::Heading::peek(bytes), name)));
    case share:
      return sealed("share", "back it up with its party's identity.key");
    case usage:
      return sealed("usage", "\"twinseal threshold status --party\" gives the count");
    case state:
      return sealed("state", "never copy, back up or restore it");
  }
  return std::nullopt;
}

}  // namespace twinseal::cli
