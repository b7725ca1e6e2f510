#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <utility>

#include <twinseal/files.hpp>
#include <twinseal/text.hpp>

#include "base/descriptor.hpp"
#include "base/fail.hpp"
#include "base/paths.hpp"
#include "base/secret.hpp"

namespace twinseal {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kOwnerOnly = 0600;
constexpr mode_t kPermissionBits = 0777;

std::string fresh_hidden_name(const fs::path& target) {
  std::array<std::uint8_t, 8> random{};
  random_bytes(random);
  return fmt::format("{}{}.tmp", draft_prefix(target), to_hex(random));
}

// A file on its way to a name in a folder. Its functions return false and set errno, as the system
// calls that they are made of do.
class Draft {
 public:
  Draft() = default;
  Draft(const Draft&) = delete;
  Draft(Draft&&) = delete;
  Draft& operator=(const Draft&) = delete;
  Draft& operator=(Draft&&) = delete;
  ~Draft() { drop_hidden_name(); }

  [[nodiscard]] Descriptor open(const fs::path& target, mode_t mode) {
    target_ = target.filename();
    // A folder that may be written but not listed can be used, though not flushed.
    folder_ = open_at(AT_FDCWD, folder_of(target).c_str(), O_PATH | O_DIRECTORY);
    if (!folder_) return {};

    Descriptor unnamed = open_at(folder_.get(), ".", O_TMPFILE | O_WRONLY, mode);
    unnamed_path_ = fmt::format("/proc/self/fd/{}", unnamed.get());
    if (unnamed && ::access(unnamed_path_.c_str(), F_OK) == 0) return unnamed;

    // Not every file system has unnamed files, and only /proc can give one a name.
    std::string name = fresh_hidden_name(target_);
    Descriptor named = open_at(folder_.get(), name.c_str(), O_CREAT | O_EXCL | O_WRONLY, mode);
    if (named) hidden_name_ = std::move(name);
    return named;
  }

  [[nodiscard]] bool publish(bool replace) {
    if (hidden_name_.empty()) {
      if (link_unnamed(target_)) return true;
      if (errno != EEXIST || !replace) return false;
      // Only a rename can replace a file, and only a file with a name can be renamed.
      std::string name = fresh_hidden_name(target_);
      if (!link_unnamed(name)) return false;
      hidden_name_ = std::move(name);
    }

    const int folder = folder_.get();
    if (::renameat2(folder, hidden_name_.c_str(), folder, target_.c_str(),
                    replace ? 0 : RENAME_NOREPLACE) != 0) {
      // NFS lacks that flag, but a link never replaces anything either.
      if (replace || errno != EINVAL) return false;
      if (::linkat(folder, hidden_name_.c_str(), folder, target_.c_str(), 0) != 0) return false;
      drop_hidden_name();
    }
    hidden_name_.clear();
    return true;
  }

  [[nodiscard]] bool flush_folder() const {
    const Descriptor readable = open_at(folder_.get(), ".", O_RDONLY);
    return readable ? flush_to_disk(readable) : errno == EACCES;
  }

  // Undoes a `publish` that replaced nothing.
  void withdraw() const { ::unlinkat(folder_.get(), target_.c_str(), 0); }

 private:
  [[nodiscard]] bool link_unnamed(const std::string& name) const {
    return ::linkat(AT_FDCWD, unnamed_path_.c_str(), folder_.get(), name.c_str(),
                    AT_SYMLINK_FOLLOW) == 0;
  }

  void drop_hidden_name() const {
    if (!hidden_name_.empty()) ::unlinkat(folder_.get(), hidden_name_.c_str(), 0);
  }

  Descriptor folder_;
  std::string target_;
  std::string unnamed_path_;
  std::string hidden_name_;  // Empty while the file has no name, and once it has the target's.
};

// Gives `file` the owner and mode of the one that it replaces, as far as this user may.
bool inherit_access(const Descriptor& file, const struct stat& old, bool secret) {
  const bool same_group = ::fchown(file.get(), old.st_uid, old.st_gid) == 0 ||
                          ::fchown(file.get(), static_cast<uid_t>(-1), old.st_gid) == 0;
  const mode_t kept = same_group ? kPermissionBits : kPermissionBits & ~mode_t{S_IRWXG};
  // File systems without modes, such as FAT, refuse the change.
  return secret || ::fchmod(file.get(), old.st_mode & kept) == 0 || errno == EPERM;
}

std::unexpected<Error> already_exists(std::string_view name) {
  return fail(Reason::file_exists, "{} already exists, and will not be overwritten", name);
}

}  // namespace

struct AtomicFile::Impl {
  std::string name;
  bool replace = true;
  Descriptor file;
  std::optional<Draft> draft;  // None if the target is written in place.
  Result<void> state;          // Why no more can be written, once that is so.
};

AtomicFile::AtomicFile(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
AtomicFile::AtomicFile(AtomicFile&& other) noexcept = default;
AtomicFile& AtomicFile::operator=(AtomicFile&& other) noexcept = default;
AtomicFile::~AtomicFile() = default;

Result<AtomicFile> AtomicFile::create(const fs::path& path, const AtomicFileOptions& options) {
  auto impl = std::make_unique<Impl>();
  impl->name = printable(path.native());
  impl->replace = options.replace;
  const auto failure = [&](int error) { return io_failure("write", impl->name, error); };

  // This only spares the caller wasted work: `commit` is what never replaces a file.
  struct stat old = {};
  if (!options.replace && ::lstat(path.c_str(), &old) == 0) return already_exists(impl->name);
  const bool exists = ::stat(path.c_str(), &old) == 0;
  if (!exists && (errno != ENOENT || !path.has_filename())) return failure(errno);

  const auto target = options.replace ? follow_links(path) : LinkTarget{.path = path};
  if (!target) return pass_on(target);
  if (const std::optional<int> number = target->descriptor) {
    impl->file = Descriptor(::fcntl(*number, F_DUPFD_CLOEXEC, 0));
  } else if (exists && !S_ISREG(old.st_mode)) {
    impl->file = open_at(AT_FDCWD, path.c_str(), O_WRONLY | O_NOCTTY);
  } else {
    // A rename would get around the owner's having made the file read-only.
    if (exists && ::faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) != 0) return failure(errno);
    const mode_t mode = options.secret || exists ? kOwnerOnly : kEveryone;
    impl->file = impl->draft.emplace().open(target->path, mode);
    if (impl->file && exists && !inherit_access(impl->file, old, options.secret)) {
      return failure(errno);
    }
  }
  if (!impl->file) return failure(errno);
  return AtomicFile(std::move(impl));
}

Result<void> AtomicFile::write(ByteView bytes) {
  while (impl_->state && !bytes.empty()) {
    const ssize_t count = ::write(impl_->file.get(), bytes.data(), bytes.size());
    if (count >= 0) {
      bytes = bytes.subspan(static_cast<std::size_t>(count));
    } else if (!should_retry(impl_->file.get(), POLLOUT)) {
      impl_->state = io_failure("write", impl_->name, errno);
    }
  }
  return impl_->state;
}

Result<void> AtomicFile::commit() {
  if (!impl_->state) return impl_->state;
  std::optional<Draft>& draft = impl_->draft;
  if (!flush_to_disk(impl_->file) || (draft && !draft->publish(impl_->replace))) {
    impl_->state =
        errno == EEXIST ? already_exists(impl_->name) : io_failure("write", impl_->name, errno);
  } else if (draft && !draft->flush_folder()) {
    impl_->state = io_failure("flush the folder of", impl_->name, errno);
    // It would stand in the way of a second try.
    if (!impl_->replace) draft->withdraw();
  }
  if (!impl_->state) return impl_->state;

  impl_->file = Descriptor();
  impl_->state = fail(Reason::invalid_argument, "{} has already been committed", impl_->name);
  return {};
}

}  // namespace twinseal
