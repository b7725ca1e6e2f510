#include "commands/ledger/files.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "batch_reader.hpp"
#include "stream.hpp"
#include "verdicts.hpp"

namespace twinseal::cli {
namespace {

void for_each_line(const std::string& path, const std::function<void(const WholeFile&)>& take) {
  InputFile input = open_input(path);
  BatchReader reader(input, Framing::lines, ledger::kMaxFormSize, 1);
  bool any = false;
  for (Batch batch; reader.next(batch);) {
    for (const Item& item : batch.items) {
      std::string place = fmt::format("{}:{}", input.name(), item.line);
      if (item.too_long) {
        throw item_failure(
            place, {Reason::limit_exceeded, fmt::format("this is longer than the limit of {} bytes",
                                                        ledger::kMaxFormSize)});
      }
      take({std::move(place), std::string(item.text)});
      any = true;
    }
  }
  if (!any) throw Failure(input.name() + " is empty");
}

}  // namespace

std::optional<std::string> flag_or_variable(const std::optional<std::string>& flag,
                                            const char* variable) {
  const char* const value = std::getenv(variable);
  if (flag || value == nullptr || *value == '\0') return flag;
  return value;
}

std::string genesis_path(const std::optional<std::string>& flag) {
  return flag_or_variable(flag, "TWINSEAL_GENESIS").value_or(kGenesisName);
}

ledger::Genesis load_genesis(const std::string& path) {
  const WholeFile file = read_form(path, ledger::kMaxFormSize);
  return file.setting(ledger::Genesis::parse(file.contents));
}

ledger::SignedTransaction request_in(const WholeFile& file) {
  auto request = parse_either<ledger::SignedTransaction>(file.contents);
  if (request) return std::move(*request);
  throw Failure(rejection_text(file.name, Rejection{request.error()}), form_hint(file),
                ExitStatus::refused);
}

std::string form_hint(const WholeFile& file) {
  if (!file.is_json()) return encoding_hint(file.contents);
  return looks_like_json_lines(trimmed(file.contents))
             ? "this looks like JSON Lines, which --lines or a name that ends in .jsonl announces"
             : "";
}

std::vector<std::string> paths_of(const LedgerItemsOptions& options) {
  return options.paths.empty() ? std::vector<std::string>{kStandardStream} : options.paths;
}

void for_each_item(const LedgerItemsOptions& options,
                   const std::function<void(const WholeFile&)>& take) {
  for (const std::string& path : paths_of(options)) {
    if (options.lines.value_or(names_json_lines(path))) {
      for_each_line(path, take);
    } else {
      take(read_form(path, ledger::kMaxFormSize, ExitStatus::refused));
    }
  }
}

}  // namespace twinseal::cli
