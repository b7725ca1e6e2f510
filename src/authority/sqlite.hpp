// SQLite's handles, and its failures as ours.
#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include <twinseal/files.hpp>
#include <twinseal/result.hpp>

namespace twinseal::sqlite {

// For one thread at a time.
class Database {
 public:
  // The file must exist. One that cannot be written can still be read.
  [[nodiscard]] static Result<Database> open(const std::filesystem::path& path);
  [[nodiscard]] static Result<Database> in_memory();

  // Safe to show.
  [[nodiscard]] const std::string& name() const { return name_; }

  // Runs one statement, which is compiled only once. Its parameters are blobs. `visit` is given the
  // first column of each row, and may not run the same statement.
  [[nodiscard]] Result<void> run(std::string_view sql,
                                 std::initializer_list<std::string_view> parameters = {},
                                 const std::function<void(std::string_view)>& visit = {});

  [[nodiscard]] bool in_transaction() const { return sqlite3_get_autocommit(handle_.get()) == 0; }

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
  [[nodiscard]] std::unexpected<Error> failure() const;

  std::string name_;
  // Statements end before their connection does.
  std::unique_ptr<sqlite3, Release> handle_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Release>, std::less<>> statements_;
};

}  // namespace twinseal::sqlite
