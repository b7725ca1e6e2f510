#include "commands/wallet/sender.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "commands/authority/typed.hpp"
#include "console.hpp"
#include "input.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

// How far this machine's clock may be ahead of the node's.
constexpr settle::Seconds kClockMargin = 20;
// A coarse time says less about whose clock it was.
constexpr settle::Seconds kClockStep = 10;
constexpr settle::Seconds kLifetime = 900;

std::vector<std::string> checked_sources(const SendingOptions& options,
                                         const std::vector<std::string>& inputs) {
  expect_distinct_outputs(options.settling.receipts, {options.sent});
  return sources(options.signer.key, wallet_sources(options.wallet, inputs));
}

std::optional<Output> output_at(const std::optional<std::string>& path,
                                const std::vector<std::string>& sources) {
  return path ? std::optional<Output>(std::in_place, *path, sources) : std::nullopt;
}

}  // namespace

void expect_distinct_outputs(const std::optional<std::string>& receipts,
                             std::initializer_list<std::optional<std::string>> files) {
  std::set<std::filesystem::path> taken = {resolved_path(kStandardStream)};
  if (receipts) taken.insert(resolved_path(*receipts));
  for (const std::optional<std::string>& file : files) {
    if (!file || taken.insert(resolved_path(*file)).second) continue;
    throw Failure(fmt::format("each output needs a file of its own, which {} is not",
                              *file == kStandardStream ? "standard output" : printable(*file)));
  }
}

Sender::Sender(const SendingOptions& options, const std::vector<std::string>& inputs)
    : options_(&options),
      sources_(checked_sources(options, inputs)),
      output_(output_at(options.output, sources_)),
      sent_(output_at(options.sent, sources_)),
      submitter_(options.output
                     ? std::nullopt
                     : std::optional<Submitter>(std::in_place, options.settling, sources_)),
      wallet_(options.wallet) {
  wallet_.sync(options.output ? "--offline works from what the wallet last saw"
                              : "nothing was sent");
}

// The rule is the same for every command, so that the time does not single out a refund. No block
// is earlier than the last one, whatever the clocks say.
settle::Seconds Sender::start() {
  const settle::Seconds now = seconds_now();
  const settle::Seconds by_clock = (now - kClockMargin) / kClockStep * kClockStep;
  if (options_->wallet.offline) return by_clock;
  return std::clamp(answer(wallet_.link().node().status()).time, by_clock, now);
}

void Sender::warn_of_drafts(settle::Seconds first) {
  const auto is_open = [&](const notes::Draft& draft) { return draft.bundle.not_after >= first; };
  if (const auto open = std::ranges::count_if(wallet_.overview().drafts, is_open); open > 0) {
    print_warning(fmt::format(R"({} may settle as well as this one: see "{}")",
                              counted(static_cast<std::uint64_t>(open), "earlier draft"),
                              wallet_.command("drafts")));
  }
}

notes::Framing Sender::framing() {
  const settle::Seconds first = start();
  const settle::Seconds end =
      options_->expires ? typed_seconds(options_->expires, "--expires") : first + kLifetime;
  if (end <= seconds_now()) throw Failure("--expires: that time has passed");
  warn_of_drafts(first);
  return {first, end - 1, options_->memo};
}

ledger::SignedTransaction Sender::proved(const notes::Bundle& bundle, std::vector<Bytes> proofs) {
  Link& link = wallet_.link();
  ledger::SignedTransaction request =
      ledger::request_for(link.genesis(), bundle, std::move(proofs));
  if (!options_->signer.name.empty()) {
    show_and_sign(request, link.genesis(), options_->signer, link.decimals());
  }
  granted(wallet_->prove(bundle, request.proofs), "the transaction");
  return request;
}

ExitStatus Sender::submit(const ledger::SignedTransaction& request, const std::string& retry) {
  const std::string advice = fmt::format(
      R"(it may have settled, or yet settle, so do not pay again: "{}" is safe, and gives its fate)",
      retry);
  is_out_ = true;
  std::expected<ExitStatus, TurnedAway> status;
  try {
    status = submitter_.value().attempt(wallet_.link(), {&request, 1});
  } catch (const Failure& failure) {
    throw Failure(failure.what(), advice);
  }
  is_out_ = status && *status != ExitStatus::refused;
  if (!status) throw node_failure(status.error().error);
  if (*status == ExitStatus::unconfirmed) print_hint(advice);
  return *status;
}

ExitStatus Sender::deliver(const ledger::SignedTransaction& request, const std::string& retry) {
  if (output_) {
    // Part of a stream may have been read, but a file appears whole or not at all.
    is_out_ = !output_->is_file();
    output_->finish_json_line(ledger::json_of(request));
    is_out_ = true;
    return ExitStatus::success;
  }
  if (sent_) sent_->finish(text_of(ledger::encode(request)));
  const ExitStatus status = submit(request, retry);
  if (status != ExitStatus::success) return status;
  try {
    wallet_.sync();
  } catch (const Failure& failure) {
    // Any other status might have someone pay again.
    print_warning(fmt::format("it has settled, but the wallet is behind: {}", failure.what()));
  }
  return status;
}

void Sender::drop_unless_out(const notes::Bundle& draft) {
  if (is_out_) return;
  if (const Result<void> dropped = wallet_->drop(draft); !dropped) {
    print_warning("the draft could not be dropped: " + dropped.error().message);
  }
}

ExitStatus Sender::send(const notes::Bundle& draft) {
  try {
    const ExitStatus status = deliver(proved(draft), fmt::format("{} {}", wallet_.command("resend"),
                                                                 to_hex(wallet_.id_of(draft))));
    drop_unless_out(draft);
    return status;
  } catch (const Failure&) {
    drop_unless_out(draft);
    throw;
  }
}

void Sender::send_unproved(const notes::Bundle& draft) {
  try {
    static_cast<void>(deliver(ledger::request_for(wallet_.link().genesis(), draft), {}));
  } catch (const Failure&) {
    drop_unless_out(draft);
    throw;
  }
}

std::optional<ExitStatus> Sender::report_if_final(const ledger::Hash& id) {
  if (!submitter_) return std::nullopt;
  Link& link = wallet_.link();
  const Result<ledger::Receipt> known = link.node().receipt(id);
  if (!known && known.error().reason == Reason::not_found) return std::nullopt;
  const ledger::Receipt receipt = link.receipt(id, {}, "it may have settled, so do not pay again");
  if (sent_) print_warning("it was submitted before, so --sent gets nothing");
  return submitter_->report_final(receipt);
}

}  // namespace twinseal::cli
