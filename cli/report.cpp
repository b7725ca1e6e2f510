#include "report.hpp"

#include <fmt/core.h>

#include "console.hpp"

namespace twinseal::cli {

void Report::accepted(const Item& item, const PublicKey& signer, std::string_view content,
                      std::string_view more_members) {
  if (signer.kind() == KeyKind::classical) ++results_->tally.classical;
  if (options_->extract) {
    output_->append_json(results_->output, content);
    results_->output += '\n';
  } else if (options_->json) {
    // A fingerprint is a hash of the whole key: too dear to repeat for a run of one signer.
    if (last_signer_ == nullptr || *last_signer_ != signer) {
      last_signer_ = &signer;
      last_members_ = acceptance_members(signer, !options_->trust.any_signer);
    }
    add_object(item, last_members_, more_members);
  }
}

void Report::rejected(const Item& item, const Rejection& rejection) {
  if (options_->json) {
    add_object(item, rejection_members(rejection));
  } else if (options_->extract) {
    results_->diagnostics += error_line(rejection_text(stream_->place_of(item), rejection));
  } else {
    results_->output += rejection_text(stream_->place_of(item), rejection) + '\n';
  }
}

void Report::add_object(const Item& item, std::string_view members, std::string_view more_members) {
  results_->output += fmt::format("{{\"line\":{},{}{}{}}}\n", item.line, members,
                                  more_members.empty() ? "" : ",", more_members);
}

std::string counts_of(const Tally& tally) {
  std::string text = fmt::format("{} accepted", tally.accepted);
  if (tally.classical > 0) text += fmt::format(" ({} signed with Ed25519 alone)", tally.classical);
  return text + fmt::format(", {} refused, {} unconfirmed", tally.refused, tally.unconfirmed);
}

void finish_with_summary(const VerifyOptions& options, std::string summary, bool noteworthy,
                         Output& output) {
  if (options.trust.any_signer) summary += fmt::format("; {}", kSignerNotChecked);
  if (options.no_chain && options.type != "record") {
    summary += "; chains were not checked (--no-chain)";
  }
  const bool for_people = !options.json && !options.extract;
  output.finish(for_people ? summary + '\n' : "");
  const bool shown = for_people && !output.is_file();
  if (!shown && (noteworthy || options.trust.any_signer)) print_note(summary);
}

void finish_report(const VerifyOptions& options, const Tally& tally, Output& output) {
  finish_with_summary(options, counted(tally.total(), options.type) + ": " + counts_of(tally),
                      tally.status() != ExitStatus::success, output);
}

}  // namespace twinseal::cli
