// verify --type receipt.
#include <functional>

#include <twinseal/receipt.hpp>

#include "commands.hpp"
#include "commands/receipt/content.hpp"
#include "commands/receipt/receipt_report.hpp"
#include "commands/receipt/shared.hpp"
#include "console.hpp"
#include "input.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

void refuse_other_types_flags(const VerifyOptions& options) {
  if (options.domain != Domain().name()) {
    throw Failure("--domain is for records: receipts have a domain of their own");
  }
  if (options.extract) {
    throw Failure("--extract is for records and claims: a receipt does not hold its object",
                  "\"twinseal receipt extract\" gives one object's proof");
  }
  if (options.stream.lines == false) {
    throw Failure("--no-lines is for records and claims: receipts are always lines, or binary");
  }
}

// Receipts are often kept in the folder that they cover.
std::vector<std::string> content_files(const VerifyOptions& options) {
  std::vector<std::string> files = files_in(options.content);
  const auto receipts = status_of(options.stream.input);
  const auto is_the_receipts = [&](const std::string& path) {
    return path != kStandardStream && is_same_file(status_of(path), receipts);
  };
  if (std::erase_if(files, is_the_receipts) > 0 && files.empty()) {
    throw Failure("--content names only the receipts themselves");
  }
  return files;
}

void report_on(const ReceiptItem& item, const Checked<VerifiedReceipt>& verdict, Content* content,
               ReceiptReport& report) {
  const auto* object = std::get_if<ObjectReceipt>(&item.receipt);
  const Checked<bool> checked =
      object != nullptr && content != nullptr ? content->check(*object) : false;
  if (verdict && checked) {
    report.accepted(item, *verdict, *checked);
  } else {
    report.rejected(item, verdict ? checked.error() : verdict.error());
  }
}

}  // namespace

ExitStatus run_verify_receipts(const VerifyOptions& options) {
  refuse_other_types_flags(options);
  const std::size_t max_size = options.stream.max_record_size;
  ReceiptVerifier verifier(load_trust(options.trust), make_policy(options.policy, max_size),
                           options.no_chain ? ChainCheck::skip : ChainCheck::follow);
  const std::vector<std::string> files = content_files(options);
  std::vector<std::string> inputs = files;
  inputs.push_back(options.stream.input);
  if (options.content_lines) inputs.push_back(*options.content_lines);
  expect_one_standard_input(inputs);
  InputFile input = open_input(options.stream.input);
  Output output(options.output, sources(options.trust, inputs));

  ReceiptReader reader(input, max_size);
  ReceiptReport report(options, input, reader);
  const Uncovered uncovered = std::bind_front(&ReceiptReport::uncovered, &report);
  std::unique_ptr<Content> content;
  if (options.content_lines) content = log_content(*options.content_lines, max_size, uncovered);
  if (!files.empty()) content = file_content(files, uncovered);

  ProgressLine progress("verifying", input.size());
  for (auto items = must(reader.next()); !items.empty(); items = must(reader.next())) {
    const auto verdicts = verifier.verify(items);
    for (std::size_t i = 0; i < items.size(); ++i) {
      report_on(items[i], verdicts[i], content.get(), report);
    }
    const std::string text = report.take_text();
    if (!text.empty() && output.is_terminal()) progress.erase();
    output.write(text);
    progress.update(reader.bytes_read(), report.items());
  }
  progress.erase();
  if (report.items() == 0) throw Failure(input.name() + " is empty");
  if (content) content->finish();
  return report.finish(verifier.completeness(), output);
}

}  // namespace twinseal::cli
