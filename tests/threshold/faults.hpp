// Child processes, and faults in the calls by which the library stores a file.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <twinseal/bytes.hpp>

#include "base/descriptor.hpp"

namespace twinseal::settle::threshold {

enum class Fault : std::uint8_t {
  none,
  error,  // One call fails.
  death,  // The process is killed just before one call.
  delay,  // Every flush is slow, so that processes overlap.
};

// While it lives, it notes each write, flush, link and rename, and spoils the one at `index`.
class Disk {
 public:
  explicit Disk(Fault fault = Fault::none, std::size_t index = 0);
  Disk(const Disk&) = delete;
  Disk& operator=(const Disk&) = delete;
  ~Disk();

  [[nodiscard]] const std::vector<std::string>& calls() const { return calls_; }
  [[nodiscard]] bool has_struck() const { return calls_.size() > index_; }

  // Whether the call may go ahead. Sets errno if not.
  bool allows(std::string call);

 private:
  Fault fault_;
  std::size_t index_;
  std::vector<std::string> calls_;
};

// Runs `work` in a new process, at once.
class Child {
 public:
  explicit Child(const std::function<std::vector<Bytes>()>& work);

  // Waits for what `work` gave, or for nothing if it was killed. Throws if `work` did.
  std::optional<std::vector<Bytes>> finish();

 private:
  pid_t id_ = 0;
  Descriptor output_;
};

}  // namespace twinseal::settle::threshold
