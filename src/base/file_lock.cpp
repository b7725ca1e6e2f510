#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include <twinseal/files.hpp>
#include <twinseal/text.hpp>

#include "base/descriptor.hpp"
#include "base/fail.hpp"
#include "base/paths.hpp"

namespace twinseal {
namespace {

// A holder that was killed may have left a draft, signed and never published. Beside the one that
// the next holder writes, it would be a fork.
void remove_drafts(const std::filesystem::path& target) {
  const std::string prefix = draft_prefix(target);
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder_of(target), error);
       !error && entry != end(entry); entry.increment(error)) {
    if (entry->path().filename().native().starts_with(prefix)) ::unlink(entry->path().c_str());
  }
}

}  // namespace

// The file itself cannot carry the lock, since each write puts another file in its place.
class FileLock::Impl {
 public:
  Impl() = default;
  Impl(const Impl&) = delete;
  Impl(Impl&&) = delete;
  Impl& operator=(const Impl&) = delete;
  Impl& operator=(Impl&&) = delete;
  ~Impl() {
    if (held_) ::unlinkat(folder_.get(), sibling_.c_str(), 0);
  }

  static Result<FileLock> acquire(const std::filesystem::path& path, int operation) {
    auto impl = std::make_unique<Impl>();
    const auto target = follow_links(path);
    if (!target) return pass_on(target);
    const int error = impl->lock(target->path, operation);
    if (error == 0) {
      remove_drafts(target->path);
      return FileLock(std::move(impl));
    }
    const std::string name = printable(path.native());
    if (error != EWOULDBLOCK) return io_failure("lock", name, error);
    return fail(Reason::unavailable, "{} is in use by another process", name);
  }

 private:
  // Zero, or the number of the error.
  int lock(const std::filesystem::path& target, int operation) {
    folder_ = open_at(AT_FDCWD, folder_of(target).c_str(), O_PATH | O_DIRECTORY);
    if (!folder_) return errno;
    sibling_ = fmt::format(".{}.twinseal-lock", target.filename().native());
    while (!held_) {
      Descriptor file =
          open_at(folder_.get(), sibling_.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW, kEveryone);
      if (!file || uninterrupted([&] { return ::flock(file.get(), operation); }) != 0) return errno;
      // A holder removes the sibling as it leaves, and a lock on a removed one excludes nobody.
      struct stat locked = {};
      struct stat named = {};
      if (::fstat(file.get(), &locked) != 0) return errno;
      if (::fstatat(folder_.get(), sibling_.c_str(), &named, AT_SYMLINK_NOFOLLOW) != 0) {
        if (errno == ENOENT) continue;
        return errno;
      }
      if (locked.st_dev == named.st_dev && locked.st_ino == named.st_ino) held_ = std::move(file);
    }
    return 0;
  }

  Descriptor folder_;
  std::string sibling_;
  Descriptor held_;
};

FileLock::FileLock(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
FileLock::FileLock(FileLock&& other) noexcept = default;
FileLock& FileLock::operator=(FileLock&& other) noexcept = default;
FileLock::~FileLock() = default;

Result<FileLock> FileLock::acquire(const std::filesystem::path& path) {
  return Impl::acquire(path, LOCK_EX);
}

Result<FileLock> FileLock::try_acquire(const std::filesystem::path& path) {
  return Impl::acquire(path, LOCK_EX | LOCK_NB);
}

}  // namespace twinseal
