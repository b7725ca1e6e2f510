#include "commands/receipt/shared.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <system_error>

#include <twinseal/text.hpp>

#include "console.hpp"
#include "failure.hpp"
#include "input.hpp"
#include "options.hpp"

namespace twinseal::cli {
namespace {

namespace fs = std::filesystem;

// Unlike `lexically_normal`, this keeps each "..", which a link may give another meaning.
std::string without_dots(const fs::path& path) {
  fs::path plain;
  for (const fs::path& part : path) {
    if (part != ".") plain /= part;
  }
  return plain == kStandardStream ? path : plain;
}

std::vector<std::string> files_below(const std::string& folder) {
  std::vector<std::string> files;
  std::vector<std::string> others;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const auto status = status_of(entry->path());
    if (status && S_ISREG(status->st_mode)) {
      files.push_back(without_dots(entry->path()));
    } else if (!status || !S_ISDIR(status->st_mode) || entry->is_symlink()) {
      others.push_back(without_dots(entry->path()));
    }
  }
  if (error) {
    throw Failure(fmt::format("cannot list all of {}: {}", printable(folder),
                              uncapitalised(error.message())));
  }
  std::ranges::sort(others);
  for (const std::string& other : others) {
    print_warning(printable(other) + " is left out: it is neither a file nor a link to one");
  }
  if (files.empty()) throw Failure(fmt::format("the folder {} holds no file", printable(folder)));
  std::ranges::sort(files);
  return files;
}

}  // namespace

void expect_form(const Output& output, ReceiptForm form) {
  if (form == ReceiptForm::binary) output.expect_binary("the binary form");
}

void write_receipts(Output& output, std::string_view receipts) {
  if (!output.is_terminal()) {
    output.write(receipts);
    return;
  }
  std::string shown;
  for (std::size_t end = 0; (end = receipts.find('\n')) != std::string_view::npos;) {
    output.append_json(shown, receipts.substr(0, end));
    shown += '\n';
    receipts.remove_prefix(end + 1);
  }
  output.write(shown);
}

std::string place_of(const InputFile& input, ReceiptForm form, std::uint64_t place) {
  return fmt::format("{}:{}{}", input.name(), form == ReceiptForm::binary ? " item " : "", place);
}

std::vector<std::string> files_in(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    if (is_folder(path)) {
      std::ranges::move(files_below(path), std::back_inserter(files));
    } else {
      files.push_back(without_dots(path));
    }
  }
  return files;
}

void expect_one_standard_input(const std::vector<std::string>& paths) {
  if (std::ranges::count(paths, kStandardStream) > 1) {
    throw Failure("only one of the inputs can be standard input");
  }
}

Description describe_group(const GroupReceipt& group, const PublicKey& signer) {
  Description description;
  description.add_number("version", group.version)
      .add_key("signer", signer)
      .add_text("signer_id", group.signer_id)
      .add_number("track_alias", group.track_alias)
      .add_number("group_id", group.group_id)
      .add_number("leaf_count", group.leaf_count)
      .add_text("root_hash", to_hex(group.root_hash))
      .add_text("group_start", group.group_start)
      .add_text("group_end", group.group_end)
      .add_number("microjoules", group.joules_total);
  if (group.version > 1) {
    description.add_text("class", group.energy_class).add_text("coverage", group.coverage);
  }
  return group.parent ? description.add_text("parent", to_hex(*group.parent))
                      : description.add_json("parent", "null");
}

}  // namespace twinseal::cli
