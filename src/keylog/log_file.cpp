// A publisher's log on disk.
#include <algorithm>
#include <set>
#include <utility>

#include <twinseal/text.hpp>

#include "base/fail.hpp"
#include "base/paths.hpp"
#include "keylog/log.hpp"
#include "keylog/revision.hpp"

namespace twinseal {
namespace {

namespace fs = std::filesystem;

Result<KeyLog> read_or_empty(const fs::path& path, const KeyLogOptions& options) {
  const auto status = status_of(path);
  if (!status) return pass_on(status);
  if (!*status) return KeyLog::Impl::of({}, options);
  auto file = InputFile::open(path);
  if (!file) return pass_on(file);
  return KeyLog::read(*file, options);
}

bool leaves_out_some(const KeyLog& before, const KeyLog& after) {
  std::set<RevisionHash> kept;
  for (const SharedRevision& revision : after.revisions()) kept.insert(revision->hash);
  return !std::ranges::all_of(
      before.revisions(), [&](const SharedRevision& each) { return kept.contains(each->hash); });
}

}  // namespace

Result<KeyLogFile> KeyLogFile::open(const fs::path& path, const KeyLogOptions& options) {
  const auto status = status_of(path);
  if (!status) return pass_on(status);
  const auto target = follow_links(path);
  if (!target) return pass_on(target);
  if ((*status && !S_ISREG((*status)->st_mode)) || target->descriptor) {
    return fail(Reason::io_error, "{} is not a regular file, so it cannot be replaced whole",
                printable(path.native()));
  }
  auto lock = FileLock::acquire(path);
  if (!lock) return pass_on(lock);
  auto log = read_or_empty(path, options);
  if (!log) return pass_on(log);
  return KeyLogFile(path, std::move(*lock), std::move(*log));
}

Result<Appended> KeyLogFile::append(std::string_view line, const std::optional<Rewind>& rewind) {
  auto longer = log_.append(line, rewind);
  if (!longer) return pass_on(longer);
  Appended appended = {.head = longer->revisions().back()};
  // The abandoned revisions are the evidence of what happened, so they are saved first.
  if (leaves_out_some(log_, *longer)) {
    appended.saved =
        fmt::format("{}.before-{}", path_.native(), key_log::label(appended.head->hash));
    if (auto saved = key_log::write_log(*appended.saved, log_); !saved) {
      return pass_on(saved);
    }
  }
  if (auto written = key_log::write_log(path_, *longer); !written) {
    // The new log may be in place all the same, if only the flush of its folder failed.
    auto actual = read_or_empty(path_, log_.impl().options);
    log_ = std::move(actual ? *actual : *longer);
    return pass_on(written);
  }
  log_ = std::move(*longer);
  return appended;
}

}  // namespace twinseal
