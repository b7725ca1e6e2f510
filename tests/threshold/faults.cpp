#include "threshold/faults.hpp"

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <stdexcept>

#include "base/wire.hpp"
#include "threshold/files.hpp"

namespace twinseal::settle::threshold {
namespace {

Disk* current_disk = nullptr;

bool disk_allows(const char* call) { return current_disk == nullptr || current_disk->allows(call); }

[[noreturn]] void work_and_exit(const std::function<std::vector<Bytes>()>& work, int output) {
  try {
    std::string all;
    for (const Bytes& each : work()) Writer(all).sized(each);
    ::_exit(::write(output, all.data(), all.size()) == std::ssize(all) ? 0 : 1);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "in a child process: %s\n", error.what());
    ::_exit(1);
  }
}

}  // namespace

Disk::Disk(Fault fault, std::size_t index) : fault_(fault), index_(index) { current_disk = this; }
Disk::~Disk() { current_disk = nullptr; }

bool Disk::allows(std::string call) {
  if (fault_ == Fault::delay && call.starts_with("flush")) ::usleep(3000);
  const bool due = calls_.size() == index_;
  calls_.push_back(std::move(call));
  if (due && fault_ == Fault::death) std::raise(SIGKILL);
  if (!due || fault_ != Fault::error) return true;
  errno = EIO;
  return false;
}

Child::Child(const std::function<std::vector<Bytes>()>& work) {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) throw std::runtime_error("cannot make a pipe");
  output_ = Descriptor(ends[0]);
  const Descriptor input(ends[1]);
  id_ = ::fork();
  if (id_ < 0) throw std::runtime_error("cannot fork");
  if (id_ == 0) work_and_exit(work, input.get());
}

std::optional<std::vector<Bytes>> Child::finish() {
  std::string all;
  std::array<char, 4096> piece{};
  for (ssize_t count = 0; (count = ::read(output_.get(), piece.data(), piece.size())) > 0;) {
    all.append(piece.data(), static_cast<std::size_t>(count));
  }
  int status = 0;
  if (::waitpid(id_, &status, 0) != id_) throw std::runtime_error("cannot wait for a child");
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) return std::nullopt;
  if (status != 0) throw std::runtime_error("a child process failed");
  std::vector<Bytes> results;
  for (Reader in(bytes_of(all)); in.ok() && !in.at_end();) results.push_back(copy_of(in.sized()));
  return results;
}

}  // namespace twinseal::settle::threshold

// NOLINTBEGIN(readability-identifier-naming): the linker dictates these names.
extern "C" {

ssize_t __real_write(int descriptor, const void* bytes, size_t size);
int __real_linkat(int from_folder, const char* from, int to_folder, const char* to, int flags);
int __real_renameat2(int from_folder, const char* from, int to_folder, const char* to,
                     unsigned flags);

ssize_t __wrap_write(int descriptor, const void* bytes, size_t size) {
  using twinseal::settle::threshold::disk_allows;
  return disk_allows("write") ? __real_write(descriptor, bytes, size) : -1;
}

// Killing a process loses nothing that it has written, so a real flush would only cost time.
int __wrap_fsync(int descriptor) {
  using twinseal::settle::threshold::disk_allows;
  struct stat status = {};
  ::fstat(descriptor, &status);
  return disk_allows(S_ISDIR(status.st_mode) ? "flush folder" : "flush file") ? 0 : -1;
}

int __wrap_linkat(int from_folder, const char* from, int to_folder, const char* to, int flags) {
  using twinseal::settle::threshold::disk_allows;
  return disk_allows("link") ? __real_linkat(from_folder, from, to_folder, to, flags) : -1;
}

int __wrap_renameat2(int from_folder, const char* from, int to_folder, const char* to,
                     unsigned flags) {
  using twinseal::settle::threshold::disk_allows;
  return disk_allows("rename") ? __real_renameat2(from_folder, from, to_folder, to, flags) : -1;
}
}
// NOLINTEND(readability-identifier-naming)
