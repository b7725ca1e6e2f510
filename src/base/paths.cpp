#include "base/paths.hpp"

#include <fcntl.h>

#include <cerrno>
#include <limits>
#include <string>
#include <system_error>

#include <twinseal/digest.hpp>
#include <twinseal/text.hpp>

#include "base/decimal.hpp"
#include "base/descriptor.hpp"

namespace twinseal {
namespace {

namespace fs = std::filesystem;

bool means_absent(int error) { return error == ENOENT || error == ENOTDIR; }

std::unexpected<Error> cannot_examine(const fs::path& path, int error) {
  return io_failure("examine", printable(path.native()), error);
}

Result<std::optional<FileStatus>> examine(const fs::path& path, int flags) {
  FileStatus status = {};
  if (::fstatat(AT_FDCWD, path.c_str(), &status, flags) == 0) return status;
  if (const int error = errno; !means_absent(error)) return cannot_examine(path, error);
  return std::nullopt;
}

Result<std::optional<int>> descriptor_named_by(const fs::path& path) {
  const auto number = whole_number(path.filename().native());
  if (!number || *number > std::numeric_limits<int>::max()) return std::nullopt;
  const auto folder = status_of(folder_of(path));
  const auto descriptors = status_of("/dev/fd");
  if (!folder || !descriptors) return pass_on(folder ? descriptors : folder);
  const bool same = *folder && *descriptors && (*folder)->st_dev == (*descriptors)->st_dev &&
                    (*folder)->st_ino == (*descriptors)->st_ino;
  return same ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

}  // namespace

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

Result<std::optional<FileStatus>> status_of(const fs::path& path) { return examine(path, 0); }

Result<bool> is_absent(const fs::path& path) {
  const auto status = examine(path, AT_SYMLINK_NOFOLLOW);
  if (!status) return pass_on(status);
  return !status->has_value();
}

Result<LinkTarget> follow_links(const fs::path& path) {
  constexpr int kMostLinks = 40;  // The kernel's own limit.
  fs::path target = path;
  for (int links = 0; links <= kMostLinks; ++links) {
    const auto descriptor = descriptor_named_by(target);
    if (!descriptor) {
      return fail(Reason::io_error, "{}: {}", printable(path.native()), descriptor.error().message);
    }
    if (*descriptor) return LinkTarget{.path = target, .descriptor = *descriptor};
    std::error_code error;
    const fs::path next = fs::read_symlink(target, error);
    if (error.value() == EINVAL || means_absent(error.value())) return LinkTarget{.path = target};
    if (error) return cannot_examine(path, error.value());
    target = folder_of(target) / next;
  }
  return cannot_examine(path, ELOOP);
}

Result<void> make_private_folders(const fs::path& folder) {
  fs::path partial;
  for (const fs::path& name : folder) {
    partial /= name;
    const auto absent = is_absent(partial);
    if (!absent) return pass_on(absent);
    if (*absent && ::mkdir(partial.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
      return io_failure("make the folder", printable(partial.native()), errno);
    }
  }
  return {};
}

std::string draft_prefix(const fs::path& target) {
  // The name itself may be too long to add to.
  const Sha512Digest digest = Sha512::of(bytes_of(target.filename().native()));
  return ".twinseal-" + to_hex(ByteView(digest).first(8)) + '-';
}

}  // namespace twinseal
