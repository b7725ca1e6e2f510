#include <twinseal/settle/store.hpp>

#include <array>

#include "authority/encoding.hpp"
#include "authority/sqlite.hpp"

namespace twinseal::settle {
namespace {

constexpr std::array<std::string_view, 1> kStoreTables = {
    "CREATE TABLE entries (name BLOB PRIMARY KEY NOT NULL, value BLOB NOT NULL)"};
// Its id spells "TWSL".
constexpr sqlite::Schema kStoreSchema = {"a store", 0x5457534c, kVersion, kStoreTables};

class SqliteStore final : public Store {
 public:
  explicit SqliteStore(sqlite::Database database) : database_(std::move(database)) {}

  Result<void> atomically(Access access, const std::function<Result<void>()>& work) override {
    return database_.transact(access == Access::write, work);
  }

  Result<std::optional<std::string>> get(std::string_view name) override {
    return database_.value_of("SELECT value FROM entries WHERE name = ?", {name});
  }

  Result<void> put(std::string_view name, std::string_view value) override {
    return database_.run("REPLACE INTO entries (name, value) VALUES (?, ?)", {name, value});
  }

  Result<void> scan(std::string_view prefix,
                    const std::function<void(std::string_view)>& visit) override {
    // The least name that follows all of those, if there is one.
    std::string end(prefix.substr(0, prefix.find_last_not_of('\xff') + 1));
    if (end.empty()) {
      return database_.run("SELECT value FROM entries WHERE name >= ? ORDER BY name", {prefix},
                           visit);
    }
    end.back() = static_cast<char>(static_cast<std::uint8_t>(end.back()) + 1);
    return database_.run("SELECT value FROM entries WHERE name >= ? AND name < ? ORDER BY name",
                         {prefix, end}, visit);
  }

  [[nodiscard]] const sqlite::Database& database() const { return database_; }

 private:
  sqlite::Database database_;
};

Result<std::unique_ptr<SqliteStore>> empty_store() {
  Result<sqlite::Database> database = sqlite::Database::in_memory(kStoreSchema);
  if (!database) return pass_on(database);
  return std::make_unique<SqliteStore>(std::move(*database));
}

}  // namespace

bool looks_like_store(ByteView beginning_of_file) {
  Reader header(beginning_of_file);
  const bool is_sqlite = header.literal("SQLite format 3");
  header.bytes(68 - header.wanted());
  return is_sqlite && header.number<std::uint32_t>() == kStoreSchema.application_id;
}

Result<std::unique_ptr<Store>> memory_store() { return empty_store(); }

Result<void> create_store(const std::filesystem::path& path,
                          const std::function<Result<void>(Store&)>& fill) {
  Result<AtomicFile> file = AtomicFile::create(path, {.replace = false});
  if (!file) return pass_on(file);
  const Result<std::unique_ptr<SqliteStore>> store = empty_store();
  if (!store) return pass_on(store);
  if (const Result<void> filled = fill(**store); !filled) return filled;
  if (const Result<void> copied = (*store)->database().copy_to(*file); !copied) return copied;
  return file->commit();
}

Result<std::unique_ptr<Store>> open_store(const std::filesystem::path& path) {
  Result<sqlite::Database> database = sqlite::Database::open(path, kStoreSchema);
  if (!database) return pass_on(database);
  // EXTRA also syncs the folder, without which a commit could be undone by a loss of power.
  if (const auto set = database->run("PRAGMA synchronous = EXTRA"); !set) return pass_on(set);
  return std::make_unique<SqliteStore>(std::move(*database));
}

}  // namespace twinseal::settle
