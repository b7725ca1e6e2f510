#include <twinseal/settle/store.hpp>

#include "authority/encoding.hpp"
#include "authority/sqlite.hpp"

namespace twinseal::settle {
namespace {

// "TWSL", which SQLite keeps in the file's header.
constexpr std::uint32_t kApplicationId = 0x5457534c;

class SqliteStore final : public Store {
 public:
  explicit SqliteStore(sqlite::Database database) : database_(std::move(database)) {}

  Result<void> atomically(Access access, const std::function<Result<void>()>& work) override {
    Result<void> outcome = database_.run(access == Access::write ? "BEGIN IMMEDIATE" : "BEGIN");
    if (!outcome) return outcome;
    // It also runs if `work` throws. A transaction that cannot be ended fails every later one.
    const std::unique_ptr<sqlite::Database, void (*)(sqlite::Database*)> undo(
        &database_, [](sqlite::Database* database) {
          if (database->in_transaction()) static_cast<void>(database->run("ROLLBACK"));
        });
    outcome = work();
    return outcome ? database_.run("COMMIT") : outcome;
  }

  Result<std::optional<std::string>> get(std::string_view name) override {
    std::optional<std::string> value;
    const Result<void> read = database_.run("SELECT value FROM entries WHERE name = ?", {name},
                                            [&](std::string_view found) { value = found; });
    if (!read) return pass_on(read);
    return value;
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
  Result<sqlite::Database> database = sqlite::Database::in_memory();
  if (!database) return pass_on(database);
  for (const std::string& sql :
       {fmt::format("PRAGMA application_id = {}", kApplicationId),
        fmt::format("PRAGMA user_version = {}", kVersion),
        std::string(
            "CREATE TABLE entries (name BLOB PRIMARY KEY NOT NULL, value BLOB NOT NULL)")}) {
    if (const Result<void> done = database->run(sql); !done) return pass_on(done);
  }
  return std::make_unique<SqliteStore>(std::move(*database));
}

Result<std::string> read_pragma(sqlite::Database& database, std::string_view sql) {
  std::string value;
  const Result<void> read = database.run(sql, {}, [&](std::string_view found) { value = found; });
  if (!read) return pass_on(read);
  return value;
}

}  // namespace

bool looks_like_store(ByteView beginning_of_file) {
  Reader header(beginning_of_file);
  const bool is_sqlite = header.literal("SQLite format 3");
  header.bytes(68 - header.wanted());
  return is_sqlite && header.number<std::uint32_t>() == kApplicationId;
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
  Result<sqlite::Database> database = sqlite::Database::open(path);
  if (!database) return pass_on(database);
  const Result<std::string> application = read_pragma(*database, "PRAGMA application_id");
  if (!application) return pass_on(application);
  if (*application != std::to_string(kApplicationId)) {
    return fail(Reason::io_error, "{} is not a store of twinseal's", database->name());
  }
  const Result<std::string> version = read_pragma(*database, "PRAGMA user_version");
  if (!version) return pass_on(version);
  if (*version != std::to_string(kVersion)) {
    return fail(Reason::unknown_version, "{} is of version {}, and only version {} is known",
                database->name(), *version, kVersion);
  }
  // EXTRA also syncs the folder, without which a commit could be undone by a loss of power.
  if (const auto set = database->run("PRAGMA synchronous = EXTRA"); !set) return pass_on(set);
  return std::make_unique<SqliteStore>(std::move(*database));
}

}  // namespace twinseal::settle
