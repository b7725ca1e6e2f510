// Signing shares, and joining them.
#include <fmt/core.h>

#include <map>
#include <utility>

#include <twinseal/text.hpp>

#include "approval.hpp"
#include "commands/authority/ballot.hpp"
#include "commands/authority/describe.hpp"
#include "commands/authority/typed.hpp"
#include "console.hpp"
#include "output.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

class ApprovalOutput {
 public:
  ApprovalOutput(const ApprovalOutputOptions& options, const std::vector<std::string>& sources)
      : output_(options.path, sources), json_(options.format == "json") {
    if (!json_) output_.expect_binary("an approval");
  }

  void finish(const settle::Approval& approval) {
    json_ ? output_.finish_json_line(must(approval.json()))
          : output_.finish(text_of(must(approval.encode())));
  }

 private:
  Output output_;
  bool json_;
};

}  // namespace

ExitStatus run(const QuorumSignOptions& options) {
  ApprovalOutput output(options.output,
                        sources(options.key, inputs({options.ballot.policy, options.ballot.message,
                                                     options.review.body})));
  const Ballot ballot = load_ballot(options.ballot);
  const std::string shown = review(ballot, options.review);
  options.yes ? write_diagnostics(shown) : confirm_on_terminal(shown, "if you do, add --yes");

  const auto key = load_secret<settle::SigningKey>(options.key);
  const settle::Member* const member = ballot.item(ballot.committee.member(key.public_key()));
  output.finish(ballot.item(ballot.committee.sign_share(
      member->node, key, ballot.message, seconds_now(), signing_mode(options.deterministic))));
  print_note(fmt::format("approved as member {}, {}", member->node,
                         printable(member->key.participant_id)));
  return ExitStatus::success;
}

ExitStatus run(const QuorumPrepareOptions& options) {
  Output output(options.output,
                inputs({options.ballot.policy, options.ballot.message, options.review.body}));
  output.expect_binary("the message");
  const Ballot ballot = load_ballot(options.ballot);
  const settle::Committee& committee = ballot.committee;
  write_diagnostics(review(ballot, options.review));
  output.finish(text_of(ballot.item(committee.prepare_share(options.node, ballot.message))));
  print_signing_note(committee.policy().purpose, committee.suite());
  return ExitStatus::success;
}

ExitStatus run(const QuorumAttachOptions& options) {
  ApprovalOutput output(options.output,
                        inputs({options.ballot.policy, options.ballot.message, options.signature}));
  const Ballot ballot = load_ballot(options.ballot);
  const WholeFile file = read_whole(options.signature, kHybridSignatureSize, ExitStatus::refused);
  output.finish(file.item(ballot.committee.attach_share(options.node, bytes_of(file.contents),
                                                        ballot.message, seconds_now())));
  return ExitStatus::success;
}

ExitStatus run(const QuorumAssembleOptions& options) {
  ApprovalOutput output(options.output,
                        inputs({options.ballot.policy, options.ballot.message}, options.shares));
  const Ballot ballot = load_ballot(options.ballot);
  const settle::Seconds now = seconds_now();

  // In order of node, and each member once, however many files have it.
  std::map<std::uint16_t, settle::MemberSignature> by_node;
  settle::Approval whole;
  for (const std::string& path : options.shares) {
    const WholeFile file = read_form(path, settle::kMaxQuorumFormSize, ExitStatus::refused);
    whole = file.item(parse_approval(file));
    file.item(ballot.committee.verify_share(whole, ballot.message, now));
    for (settle::MemberSignature& entry : std::exchange(whole.signatures, {})) {
      const std::uint16_t node = entry.node;
      if (!by_node.try_emplace(node, std::move(entry)).second) {
        print_warning(fmt::format("{}: member {} is counted only once", file.name, node));
      }
    }
  }
  for (auto& [node, entry] : by_node) whole.signatures.push_back(std::move(entry));
  output.finish(ballot.item(ballot.committee.assemble({&whole, 1}, ballot.message, now)));
  return ExitStatus::success;
}

}  // namespace twinseal::cli
