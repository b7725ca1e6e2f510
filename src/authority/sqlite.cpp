#include "authority/sqlite.hpp"

#include <new>

#include <twinseal/text.hpp>

#include "base/descriptor.hpp"
#include "base/fail.hpp"

namespace twinseal::sqlite {

Result<Database> Database::open(const std::filesystem::path& path) {
  // SQLite's own message would not say why. The file is not opened to find out, since closing it
  // would drop the locks that this process holds on it.
  std::string name = printable(path.string());
  std::error_code cause;
  const bool regular = std::filesystem::is_regular_file(path, cause);
  if (cause) return io_failure("open", name, cause.value());
  if (!regular) return fail(Reason::io_error, "{} is not a regular file", name);
  // Names such as ":memory:" and "file:…" mean something else to SQLite.
  return connect(("." / path).c_str(), std::move(name));
}

Result<Database> Database::in_memory() { return connect(":memory:", "the store"); }

Result<Database> Database::connect(const char* location, std::string name) {
  constexpr int kPatienceInMilliseconds = 60'000;
  Database database(std::move(name));
  sqlite3* handle = nullptr;
  const int status = sqlite3_open_v2(location, &handle, SQLITE_OPEN_READWRITE, nullptr);
  database.handle_.reset(handle);
  if (status != SQLITE_OK) return database.failure();
  sqlite3_busy_timeout(handle, kPatienceInMilliseconds);
  // The file may be a stranger's, so nothing in it is run.
  for (const int feature : {SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_TRIGGER,
                            SQLITE_DBCONFIG_ENABLE_VIEW}) {
    if (sqlite3_db_config(handle, feature, 0, nullptr) != SQLITE_OK) return database.failure();
  }
  return database;
}

Result<void> Database::run(std::string_view sql, std::initializer_list<std::string_view> parameters,
                           const std::function<void(std::string_view)>& visit) {
  auto found = statements_.find(sql);
  if (found == statements_.end()) {
    sqlite3_stmt* compiled = nullptr;
    const int status = sqlite3_prepare_v2(handle_.get(), sql.data(), static_cast<int>(sql.size()),
                                          &compiled, nullptr);
    std::unique_ptr<sqlite3_stmt, Release> owned(compiled);
    if (status != SQLITE_OK) return failure();
    found = statements_.emplace(sql, std::move(owned)).first;
  }

  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> running(found->second.get(),
                                                                      sqlite3_reset);
  int index = 0;
  for (const std::string_view blob : parameters) {
    // A null pointer would bind NULL.
    const char* const data = blob.empty() ? "" : blob.data();
    if (sqlite3_bind_blob64(running.get(), ++index, data, blob.size(), SQLITE_STATIC) !=
        SQLITE_OK) {
      return failure();
    }
  }
  int status = sqlite3_step(running.get());
  for (; status == SQLITE_ROW; status = sqlite3_step(running.get())) {
    const auto* const data = static_cast<const char*>(sqlite3_column_blob(running.get(), 0));
    if (data == nullptr && sqlite3_errcode(handle_.get()) == SQLITE_NOMEM) throw std::bad_alloc();
    if (visit) visit({data, static_cast<std::size_t>(sqlite3_column_bytes(running.get(), 0))});
  }
  if (status != SQLITE_DONE) return failure();
  return {};
}

Result<void> Database::copy_to(AtomicFile& file) const {
  sqlite3_int64 size = 0;
  const std::unique_ptr<std::uint8_t, Release> image(
      sqlite3_serialize(handle_.get(), "main", &size, 0));
  if (!image) throw std::bad_alloc();
  return file.write({image.get(), static_cast<std::size_t>(size)});
}

std::unexpected<Error> Database::failure() const {
  return fail(Reason::io_error, "{}: {}", name_, printable(sqlite3_errmsg(handle_.get())));
}

}  // namespace twinseal::sqlite
