// Other programs, and a folder for their files.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace twinseal::bench {

class TemporaryFolder {
 public:
  explicit TemporaryFolder(
      const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] std::string path(std::string_view name) const { return folder_ / name; }

 private:
  std::filesystem::path folder_;
};

// Is killed when it is destroyed, unless it has ended.
class Process {
 public:
  // The first argument is the program. Both of its streams go to `log`.
  explicit Process(std::vector<std::string> arguments, const std::string& log = "/dev/null");
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Waits for its end, and says whether it succeeded.
  [[nodiscard]] bool finish();
  [[nodiscard]] bool running();
  [[nodiscard]] double resident_megabytes() const;

 private:
  // Zero once it has been waited for.
  pid_t id_ = 0;
};

}  // namespace twinseal::bench
