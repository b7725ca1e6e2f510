#include "commands/threshold/exchange_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <system_error>

#include <twinseal/digest.hpp>
#include <twinseal/files.hpp>

#include "console.hpp"
#include "input.hpp"

namespace twinseal::cli {
namespace {

using threshold::FileKind;

constexpr std::size_t kHeadingSize = 128;

// The cause names the file.
void pass_over(std::string_view cause) { print_warning(fmt::format("ignored: {}", cause)); }

void pass_over(const std::string& path, const Error& error) {
  pass_over(fmt::format("{}: {}: {}", printable(path), name_of(error.reason), error.message));
}

Failure folder_failure(std::string_view action, const std::filesystem::path& folder,
                       const std::error_code& error) {
  return Failure(fmt::format("cannot {} {}: {}", action, printable(folder.native()),
                             uncapitalised(error.message())));
}

// Pipes and devices are left out, since opening one may wait for ever.
std::set<std::string> plain_files_in(const std::filesystem::path& folder) {
  std::set<std::string> paths;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error); !error && entry != end(entry);
       entry.increment(error)) {
    std::error_code vanished;
    const bool half_written = entry->path().filename().native().starts_with(".twinseal-");
    if (!half_written && entry->is_regular_file(vanished)) paths.insert(entry->path());
  }
  if (error) throw folder_failure("list", folder, error);
  return paths;
}

}  // namespace

std::string put_in_folder(const std::filesystem::path& folder, std::string_view stem,
                          std::string_view extension, ByteView contents) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw folder_failure("make the folder", folder, error);
  std::filesystem::path path = folder / fmt::format("{}.{}", stem, extension);
  for (std::size_t copy = 2; !keep_file(path, contents); ++copy) {
    path = folder / fmt::format("{}.{}.{}", stem, copy, extension);
  }
  return path;
}

std::string exchange_stem(FileKind kind, const threshold::Id& id) {
  return fmt::format("{}-{}", exchange_noun(kind), short_id(id));
}

ExchangeFolder::ExchangeFolder(const std::string& path) : name_(printable(path)), folder_(path) {
  if (path == kStandardStream || !status_of(path)) {
    throw Failure(fmt::format("there is no folder or file called {}", name_));
  }
  if (!is_folder(path)) {
    chosen_ = path;
    folder_ = folder_.has_parent_path() ? folder_.parent_path() : ".";
  }
  for (const std::string& each : plain_files_in(folder_)) examine(each);
}

void ExchangeFolder::examine(const std::string& path) {
  Result<InputFile> file = InputFile::open(path);
  const auto start = file ? file->read_at_most(kHeadingSize) : std::unexpected(file.error());
  if (!start) {
    pass_over(start.error().message);
    return;
  }
  const std::optional<FileKind> kind = threshold::kind_of(start->expose());
  if (!kind) return;
  if (kind != FileKind::ceremony_message && kind != FileKind::signing_message) {
    entries_.push_back({path, *kind});
  } else if (const auto heading = threshold::Heading::peek(start->expose())) {
    entries_.push_back({path, *kind, *heading});
  } else {
    pass_over(path, heading.error());
  }
}

std::vector<std::string> ExchangeFolder::paths() const {
  std::vector<std::string> all(entries_.size());
  std::ranges::transform(entries_, all.begin(), &Entry::path);
  return all;
}

template <class Form>
void ExchangeFolder::for_each(FileKind kind, const Visitor<Form>& visit) const {
  const bool narrowed = chosen_ && kind != FileKind::group;
  std::set<Sha256Digest> seen;
  for (const Entry& entry : entries_) {
    if (entry.kind != kind) continue;
    if (narrowed && !is_same_file(status_of(entry.path), status_of(*chosen_))) continue;
    const Result<SecretBytes> contents = read_threshold_file(entry.path);
    if (!contents) {
      pass_over(contents.error().message);
    } else if (Result<Form> form = Form::parse(contents->expose()); !form) {
      pass_over(entry.path, form.error());
    } else if (seen.insert(sha256(contents->expose())).second) {
      visit(entry.path, std::move(*form));
    }
  }
}

template <class Form>
Form ExchangeFolder::only(FileKind kind) const {
  if (chosen_) return load_form<Form>(*chosen_);
  std::optional<Form> found;
  std::vector<std::string> names;
  for_each<Form>(kind, [&](const std::string& path, Form form) {
    names.push_back(printable(path));
    found = std::move(form);
  });
  if (!found) throw Failure(fmt::format("{} holds no {}", name_, name_of(kind)));
  if (names.size() > 1) {
    throw Failure(fmt::format("{} holds {}: {}", name_, counted(names.size(), name_of(kind)),
                              fmt::join(names, ", ")),
                  "name one of them in place of the folder");
  }
  return std::move(*found);
}

void ExchangeFolder::for_each_plan(const Visitor<threshold::Plan>& visit) const {
  for_each(FileKind::plan, visit);
}

void ExchangeFolder::for_each_proposal(const Visitor<threshold::Proposal>& visit) const {
  for_each(FileKind::proposal, visit);
}

threshold::Plan ExchangeFolder::plan() const { return only<threshold::Plan>(FileKind::plan); }

threshold::Proposal ExchangeFolder::proposal() const {
  return only<threshold::Proposal>(FileKind::proposal);
}

Result<threshold::Attempt> ExchangeFolder::attempt(threshold::Proposal proposal) const {
  std::optional<threshold::Group> found;
  for_each<threshold::Group>(FileKind::group,
                             [&](const std::string& /*path*/, threshold::Group group) {
                               if (group.id() == proposal.group) found = std::move(group);
                             });
  if (found) return open_attempt(std::move(*found), std::move(proposal));
  return std::unexpected(
      Error{Reason::incomplete,
            fmt::format("the folder lacks the group file of {}", to_hex(proposal.group))});
}

Result<ExchangeFolder::Messages> ExchangeFolder::fill(threshold::Exchange& exchange) const {
  Messages messages;
  for (const auto& [path, kind, heading] : entries_) {
    if (!heading || heading->exchange != exchange.id()) continue;
    const Result<SecretBytes> contents = read_threshold_file(path);
    if (!contents) {
      pass_over(contents.error().message);
      continue;
    }
    const std::pair place(heading->round, heading->sender);
    Result<void> added = exchange.add(contents->expose());
    if (added) {
      messages.emplace(place, path);
    } else if (added.error().reason == Reason::misbehaved) {
      const auto rival = messages.find(place);
      added.error().message +=
          fmt::format(": see {}{}", printable(path),
                      rival == messages.end() ? "" : " and " + printable(rival->second));
      return std::unexpected(added.error());
    } else {
      pass_over(path, added.error());
    }
  }
  return messages;
}

}  // namespace twinseal::cli
