#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <string>
#include <utility>

#include <twinseal/growing_file.hpp>
#include <twinseal/text.hpp>

#include "base/descriptor.hpp"
#include "base/fail.hpp"

namespace twinseal {

struct GrowingFile::Impl {
  std::string name;
  Descriptor file;
  // Where writing began, and where it has got to.
  std::uint64_t start = 0;
  std::uint64_t offset = 0;
  // So many bytes before `offset` were added, and not yet flushed.
  std::uint64_t added = 0;

  // Takes some of `bytes`, by finding or adding them, and returns how many.
  Result<std::size_t> take(ByteView bytes) {
    struct stat status = {};
    if (::fstat(file.get(), &status) != 0) return io_failure("read", name, errno);
    const auto size = static_cast<std::uint64_t>(status.st_size);
    if (size < offset) return fail(Reason::content_mismatch, "{} has been cut short", name);
    if (size > offset)
      return find(bytes.first(std::min<std::uint64_t>(bytes.size(), size - offset)));

    const ssize_t count =
        uninterrupted([&] { return ::write(file.get(), bytes.data(), bytes.size()); });
    if (count < 0) return io_failure("write", name, errno);
    added += static_cast<std::size_t>(count);
    return static_cast<std::size_t>(count);
  }

  [[nodiscard]] Result<std::size_t> find(ByteView bytes) const {
    std::string found(bytes.size(), '\0');
    const ssize_t count = uninterrupted([&] {
      return ::pread(file.get(), found.data(), found.size(), static_cast<off_t>(offset));
    });
    if (count < 0) return io_failure("read", name, errno);
    found.resize(static_cast<std::size_t>(count));
    if (!found.empty() && text_of(bytes).starts_with(found)) return found.size();
    return fail(Reason::content_mismatch,
                "after its first {} bytes, {} has something other than what belongs there", start,
                name);
  }
};

GrowingFile::GrowingFile(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
GrowingFile::GrowingFile(GrowingFile&& other) noexcept = default;
GrowingFile& GrowingFile::operator=(GrowingFile&& other) noexcept = default;
GrowingFile::~GrowingFile() = default;

Result<GrowingFile> GrowingFile::open(const std::filesystem::path& path, std::uint64_t offset) {
  std::string name = printable(path.native());
  Descriptor file = open_at(AT_FDCWD, path.c_str(), O_RDWR | O_APPEND | O_NOCTTY);
  if (!file) return io_failure("write", name, errno);
  return GrowingFile(std::make_unique<Impl>(
      Impl{.name = std::move(name), .file = std::move(file), .start = offset, .offset = offset}));
}

Result<void> GrowingFile::write(ByteView bytes) {
  while (!bytes.empty()) {
    const auto taken = impl_->take(bytes);
    if (!taken) return pass_on(taken);
    bytes = bytes.subspan(*taken);
    impl_->offset += *taken;
  }
  return {};
}

Result<void> GrowingFile::flush() {
  if (!flush_to_disk(impl_->file)) return io_failure("write", impl_->name, errno);
  impl_->added = 0;
  return {};
}

Result<void> GrowingFile::take_back() {
  if (impl_->added == 0) return {};
  const auto size = static_cast<off_t>(impl_->offset - impl_->added);
  if (uninterrupted([&] { return ::ftruncate(impl_->file.get(), size); }) != 0) {
    return io_failure("take back what was written to", impl_->name, errno);
  }
  impl_->offset -= std::exchange(impl_->added, 0);
  return {};
}

}  // namespace twinseal
