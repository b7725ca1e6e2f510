// SQLite's handles, and its failures as ours.
#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <twinseal/files.hpp>
#include <twinseal/result.hpp>

namespace twinseal::sqlite {

// SQLite keeps the id and the version in the file's header.
struct Schema {
  std::string_view what;  // For messages: "a store".
  std::uint32_t application_id;
  std::uint32_t version;
  std::span<const std::string_view> tables;
};

// For one thread at a time.
class Database {
 public:
  // The file must exist, and be of that schema. One that cannot be written can still be read.
  [[nodiscard]] static Result<Database> open(const std::filesystem::path& path,
                                             const Schema& schema);
  // With empty tables.
  [[nodiscard]] static Result<Database> in_memory(const Schema& schema);

  // Safe to show.
  [[nodiscard]] const std::string& name() const { return name_; }

  // Runs one statement, which is compiled only once. Its parameters are blobs. `visit` is given the
  // first column of each row, and may not run the same statement.
  [[nodiscard]] Result<void> run(std::string_view sql,
                                 std::initializer_list<std::string_view> parameters = {},
                                 const std::function<void(std::string_view)>& visit = {});

  // The same for a statement with two columns and no parameters.
  [[nodiscard]] Result<void> for_each_pair(
      std::string_view sql, const std::function<void(std::string_view, std::string_view)>& visit);

  // The first column of a statement's last row.
  [[nodiscard]] Result<std::optional<std::string>> value_of(
      std::string_view sql, std::initializer_list<std::string_view> parameters = {});

  // Runs `work` in a transaction, which is undone if it fails or throws.
  [[nodiscard]] Result<void> transact(bool writes, const std::function<Result<void>()>& work);

  // Writes the whole database, as a file has it.
  [[nodiscard]] Result<void> copy_to(AtomicFile& file) const;

 private:
  struct Release {
    void operator()(sqlite3* handle) const { sqlite3_close(handle); }
    void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
    void operator()(std::uint8_t* memory) const { sqlite3_free(memory); }
  };

  explicit Database(std::string name) : name_(std::move(name)) {}
  static Result<Database> connect(const char* location, std::string name);
  [[nodiscard]] Result<void> step_through(std::string_view sql,
                                          std::initializer_list<std::string_view> parameters,
                                          const std::function<void(sqlite3_stmt*)>& visit);
  [[nodiscard]] std::string_view column(sqlite3_stmt* row, int index) const;
  [[nodiscard]] Result<void> check(const Schema& schema);
  [[nodiscard]] std::unexpected<Error> failure() const;

  std::string name_;
  // Statements end before their connection does.
  std::unique_ptr<sqlite3, Release> handle_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Release>, std::less<>> statements_;
};

}  // namespace twinseal::sqlite
