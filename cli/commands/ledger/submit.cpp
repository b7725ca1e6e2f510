#include <fmt/core.h>

#include <array>

#include "commands/ledger/requests.hpp"
#include "console.hpp"
#include "verdicts.hpp"

namespace twinseal::cli {
namespace {

using ledger::Fate;

constexpr const char* kAfterDoubt =
    R"(it may have settled, so make no new request: ask with "twinseal ledger receipt ID", or )"
    R"(give the same one to "twinseal ledger submit", which settles nothing twice)";

// As many as may go together: one party's numbers stay in its window, and the size stays within
// what a node must take of a single transaction.
std::size_t batch_size(std::span<const ledger::SignedTransaction> requests) {
  std::size_t count = 0;
  std::size_t bytes = 0;
  for (; count < requests.size() && count < ledger::kSequenceWindow - 1; ++count) {
    bytes += ledger::encode(requests[count]).size();
    if (count > 0 && bytes > ledger::kMaxTransactionSize) break;
  }
  return count;
}

// What a node says before it queues anything.
bool turns_away(Reason reason) {
  return reason == Reason::busy || reason == Reason::limit_exceeded ||
         reason == Reason::not_authorised || reason == Reason::wrong_scope;
}

std::string fate_line(const ledger::Submission& result, bool json) {
  constexpr std::array kFates = {"pending", "rejected", "refused", "settled"};
  const char* const fate = kFates.at(std::to_underlying(result.fate));
  Description facts;
  facts.add_text("id", to_hex(result.id)).add_text("fate", fate);
  std::string text = fmt::format("{} {}", to_hex(result.id), fate);
  if (result.fate == Fate::settled || result.fate == Fate::refused) {
    facts.add_number("height", result.height);
    text += fmt::format(" at height {}", result.height);
  }
  if (result.reason) {
    facts.add_text("reason", name_of(*result.reason)).add_text("message", result.message);
    text += fmt::format(": {}{}{}", name_of(*result.reason), result.message.empty() ? "" : ": ",
                        printable(result.message));
  }
  return (json ? '{' + facts.members() + '}' : text) + '\n';
}

}  // namespace

Submitter::Submitter(const SettlingOptions& options, const std::vector<std::string>& sources)
    : options_(&options), output_(kStandardStream, sources) {
  if (options.receipts) receipts_.emplace(*options.receipts, sources);
}

void Submitter::prove(const ledger::Receipt& receipt, ledger::Submission& result) {
  if (result.reason != receipt.outcome.refusal) result.message.clear();
  result.reason = receipt.outcome.refusal;
  result.fate = result.reason ? Fate::refused : Fate::settled;
  result.height = receipt.header.height;
  if (!receipts_) return;
  std::string line;
  receipts_->append_json(line, ledger::json_of(receipt));
  receipts_->write(line + '\n');
  has_receipts_ = true;
}

void Submitter::report(const ledger::Submission& result) {
  const std::string line = fate_line(result, options_->json);
  if (receipts_ && !receipts_->is_file()) {
    write_diagnostics("twinseal: " + line);
  } else {
    output_.write(line);
  }
}

void Submitter::commit() {
  if (has_receipts_) receipts_->commit();
  output_.commit();
}

ExitStatus Submitter::report_final(const ledger::Receipt& receipt) {
  ledger::Submission result{.id = receipt.id};
  prove(receipt, result);
  report(result);
  commit();
  return result.reason ? ExitStatus::refused : ExitStatus::success;
}

ExitStatus Submitter::submit(Link& link, std::span<const ledger::SignedTransaction> requests) {
  const auto status = attempt(link, requests);
  if (!status) throw node_failure(status.error().error);
  return *status;
}

std::expected<ExitStatus, TurnedAway> Submitter::attempt(
    Link& link, std::span<const ledger::SignedTransaction> requests) {
  Tally tally;
  while (!requests.empty()) {
    const auto batch = requests.first(batch_size(requests));
    requests = requests.subspan(batch.size());
    auto given = link.node().submit(batch, std::chrono::seconds(options_->wait_seconds));
    if (!given && turns_away(given.error().reason))
      return std::unexpected(TurnedAway{given.error()});
    for (ledger::Submission& result : answer(std::move(given), kAfterDoubt)) {
      if (result.fate == Fate::settled || result.fate == Fate::refused) {
        prove(link.receipt(result.id, {}, kAfterDoubt), result);
      }
      report(result);
      if (result.fate == Fate::pending) ++tally.unconfirmed;
      if (result.fate == Fate::rejected || result.fate == Fate::refused) ++tally.refused;
    }
  }
  commit();
  if (tally.unconfirmed > 0) {
    print_note(R"(what is pending may yet settle: ask with "twinseal ledger receipt ID")");
  }
  return tally.status();
}

ExitStatus run(const LedgerSubmitOptions& options) {
  Link link(options.link);
  Submitter submitter(options.settling, link.files(paths_of(options.requests)));
  // Nothing is sent unless its receipt can be checked, and every file can be read.
  static_cast<void>(link.genesis());
  std::vector<ledger::SignedTransaction> requests;
  for_each_item(options.requests,
                [&](const WholeFile& file) { requests.push_back(request_in(file)); });
  return submitter.submit(link, requests);
}

}  // namespace twinseal::cli
