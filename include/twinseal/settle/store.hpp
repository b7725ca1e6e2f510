// Where a registry keeps its state: byte strings under names, changed all together or not at all.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle {

enum class Access : std::uint8_t { read, write };

/// For one thread at a time.
class Store {
 public:
  Store() = default;
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  Store(Store&&) = delete;
  Store& operator=(Store&&) = delete;
  virtual ~Store() = default;

  /// Runs `work` against a state that nobody else changes meanwhile. If it fails, nothing that it
  /// put remains. The other functions are called only from within it, and it is never nested.
  [[nodiscard]] virtual Result<void> atomically(Access access,
                                                const std::function<Result<void>()>& work) = 0;

  [[nodiscard]] virtual Result<std::optional<std::string>> get(std::string_view name) = 0;
  [[nodiscard]] virtual Result<void> put(std::string_view name, std::string_view value) = 0;

  /// Gives `visit` the value of each name that begins with `prefix`, in bytewise order of name.
  [[nodiscard]] virtual Result<void> scan(
      std::string_view prefix, const std::function<void(std::string_view value)>& visit) = 0;
};

/// Makes an SQLite file that holds what `fill` puts there. It appears whole or not at all, and
/// never replaces a file.
[[nodiscard]] Result<void> create_store(const std::filesystem::path& path,
                                        const std::function<Result<void>(Store&)>& fill);

/// Opens such a file. Processes may share one, and a change is on disk before it is reported.
[[nodiscard]] Result<std::unique_ptr<Store>> open_store(const std::filesystem::path& path);

/// Whether a file that begins so is one.
[[nodiscard]] bool looks_like_store(ByteView beginning_of_file);

/// An empty store that lasts as long as the object does.
[[nodiscard]] Result<std::unique_ptr<Store>> memory_store();

}  // namespace settle
}  // namespace TWINSEAL_EXPORT twinseal
