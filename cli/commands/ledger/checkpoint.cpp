// `ledger checkpoint`.
#include <fmt/core.h>

#include <twinseal/json.hpp>
#include <twinseal/settle/ledger/checkpoint.hpp>

#include "commands/authority/describe.hpp"
#include "commands/ledger/link.hpp"
#include "console.hpp"
#include "output.hpp"
#include "verdicts.hpp"

namespace twinseal::cli {
namespace {

std::uint64_t latest_height(Link& link) {
  const std::uint64_t height = answer(link.node().status()).height;
  if (height == 0) throw node_failure({Reason::not_found, "the ledger has no block yet"});
  return height;
}

ledger::Checkpoint checkpoint_at(Link& link, std::uint64_t height) {
  const ledger::Block block = answer(link.node().block(height));
  if (block.header.height != height) {
    throw Failure(
        fmt::format("the node gave block {} in place of {}", block.header.height, height));
  }
  // Asked for after the block, so that they reach its epoch.
  const ledger::Epochs epochs = answer(link.node().epochs());
  const auto checkpoint =
      ledger::Checkpoint::of(link.genesis(), block.header, block.certificate, epochs);
  if (checkpoint) return *checkpoint;
  throw Failure(fmt::format("the node's block {} is false: {}: {}", height,
                            name_of(checkpoint.error().reason),
                            printable(checkpoint.error().message)));
}

Result<Description> compare_checkpoint(Link& link, const WholeFile& file) {
  const auto claimed = ledger::Checkpoint::parse(file.contents);
  if (!claimed) return std::unexpected(claimed.error());
  if (claimed->genesis() != link.genesis().hash()) {
    return std::unexpected(
        Error{Reason::wrong_scope,
              "the checkpoint is of the ledger whose genesis is " + to_hex(claimed->genesis())});
  }
  const ledger::Checkpoint own = checkpoint_at(link, claimed->height());
  if (own != *claimed) {
    return std::unexpected(Error{
        Reason::content_mismatch,
        fmt::format("the ledger's block {} has the time {}, the hash {} and the state root {}",
                    own.height(), own.time(), to_hex(own.header_hash()),
                    to_hex(own.state_root()))});
  }
  return Description()
      .add_number("height", own.height())
      .add_text("time", settle::time_text(own.time()))
      .add_text("header_hash", to_hex(own.header_hash()))
      .add_text("state_root", to_hex(own.state_root()));
}

std::string checkpoint_hint(const WholeFile& file) {
  if (!file.contents.contains(R"("sig")")) return encoding_hint(file.contents);
  return fmt::format(
      R"(a signed one first goes through "twinseal verify -p PUB --domain {} --extract")",
      ledger::kCheckpointDomain);
}

}  // namespace

ExitStatus run(const LedgerCheckpointOptions& options) {
  Link link(options.link);
  const std::vector<std::string> read = link.files(inputs({options.compare}));
  // Without a genesis nothing can be verified, so no node is asked.
  static_cast<void>(link.genesis());
  if (!options.compare) {
    Output output(options.output, read);
    const std::uint64_t height = options.height ? *options.height : latest_height(link);
    output.finish_json_line(checkpoint_at(link, height).json());
    return ExitStatus::success;
  }
  const WholeFile file = read_form(*options.compare, kDefaultMaxRecordSize, ExitStatus::refused);
  const Result<Description> verdict = compare_checkpoint(link, file);
  const ExitStatus status = finish_with_verdict(file.name, verdict, options.json, read);
  if (!verdict) print_hint(checkpoint_hint(file));
  return status;
}

}  // namespace twinseal::cli
