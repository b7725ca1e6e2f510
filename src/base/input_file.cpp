#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <limits>
#include <utility>

#include <twinseal/files.hpp>
#include <twinseal/text.hpp>

#include "base/descriptor.hpp"
#include "base/fail.hpp"

namespace twinseal {

struct InputFile::Impl {
  Descriptor owned;  // None for standard input, which stays open.
  std::string name;
};

InputFile::InputFile(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
InputFile::InputFile(InputFile&& other) noexcept = default;
InputFile& InputFile::operator=(InputFile&& other) noexcept = default;
InputFile::~InputFile() = default;

Result<InputFile> InputFile::open(const std::filesystem::path& path) {
  std::string name = printable(path.native());
  Descriptor file = open_at(AT_FDCWD, path.c_str(), O_RDONLY | O_NOCTTY);
  struct stat status = {};
  if (!file || ::fstat(file.get(), &status) != 0) return io_failure("open", name, errno);
  if (S_ISDIR(status.st_mode)) return io_failure("read", name, EISDIR);
  return InputFile(std::make_unique<Impl>(Impl{.owned = std::move(file), .name = std::move(name)}));
}

InputFile InputFile::standard_input() {
  return InputFile(std::make_unique<Impl>(Impl{.name = "standard input"}));
}

// NOLINTNEXTLINE(readability-make-member-function-const): reading moves the position.
Result<std::size_t> InputFile::read(std::span<std::uint8_t> buffer) {
  while (true) {
    const ssize_t count = ::read(descriptor(), buffer.data(), buffer.size());
    if (count >= 0) return static_cast<std::size_t>(count);
    if (!should_retry(descriptor(), POLLIN)) return io_failure("read", name(), errno);
  }
}

Result<SecretBytes> InputFile::read_at_most(std::size_t limit) {
  constexpr std::size_t kLeastGrowth = 4096;
  // The byte past a file's contents is where its end shows.
  SecretBytes contents(std::min<std::uint64_t>(limit, size().value_or(0) + 1));
  std::size_t filled = 0;
  while (filled < limit) {
    if (filled == contents.size()) {
      SecretBytes larger(std::min(limit, (2 * filled) + kLeastGrowth));
      std::ranges::copy(contents.expose(), larger.expose().begin());
      contents = std::move(larger);
    }
    const Result<std::size_t> count = read(contents.expose().subspan(filled));
    if (!count) return pass_on(count);
    if (*count == 0) break;
    filled += *count;
  }
  contents.truncate(filled);
  return contents;
}

Result<SecretBytes> InputFile::read_all(std::size_t limit) {
  if (size().value_or(0) <= limit) {
    auto contents = read_at_most(std::min(limit, std::numeric_limits<std::size_t>::max() - 1) + 1);
    if (!contents || contents->size() <= limit) return contents;
  }
  return fail(Reason::limit_exceeded, "{} is larger than the limit of {} bytes", name(), limit);
}

std::optional<std::uint64_t> InputFile::size() const {
  struct stat status = {};
  if (::fstat(descriptor(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return status.st_size;
}

const std::string& InputFile::name() const noexcept { return impl_->name; }

int InputFile::descriptor() const noexcept {
  return impl_->owned ? impl_->owned.get() : STDIN_FILENO;
}

}  // namespace twinseal
