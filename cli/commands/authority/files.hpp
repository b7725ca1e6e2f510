// Reading and writing settle's files.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/settle/registry.hpp>

#include "commands/authority/authority.hpp"
#include "input.hpp"

namespace twinseal::cli {

// Of the longest suite's.
inline constexpr std::size_t kMaxSuiteSignatureSize = std::size_t{64} * 1024;

// A whole file, or standard input.
struct WholeFile {
  std::string name;  // Safe to show.
  std::string contents;

  [[nodiscard]] bool is_json() const;
  // Whether it looks like our JSON form of that "kind".
  [[nodiscard]] bool is_form(std::string_view kind) const;

  // What was made of the file. If nothing was, then the command's item is refused.
  template <class T>
  T item(Result<T> result) const {
    if (!result) throw item_failure(name, result.error(), encoding_hint(contents));
    if constexpr (!std::is_void_v<T>) return std::move(*result);
  }

  // The same where the file is no item, but something that the command relies on.
  template <class T>
  [[nodiscard]] T setting(Result<T> result) const {
    if (!result) throw Failure(name + ": " + result.error().message, encoding_hint(contents));
    return std::move(*result);
  }
};

// Exactly its bytes. Past `limit`, it fails with `status`.
[[nodiscard]] WholeFile read_whole(const std::string& path, std::size_t limit,
                                   ExitStatus status = ExitStatus::trouble);
// One that has JSON, or may have, and so is allowed padding. It may not be empty.
[[nodiscard]] WholeFile read_form(const std::string& path, std::size_t limit,
                                  ExitStatus status = ExitStatus::trouble);

// Those of the paths that were given. Fails if two are standard input.
[[nodiscard]] std::vector<std::string> inputs(
    std::initializer_list<std::optional<std::string>> paths, std::vector<std::string> more = {});

// A body travels in the clear, so a secret key is refused.
[[nodiscard]] std::optional<Bytes> read_body(const std::optional<std::string>& path);

// A signing input, from its bytes, zkFMI's JSON or a signed instruction, which may bring the body.
struct InstructionMessage {
  settle::SigningInput input;
  std::optional<Bytes> body;
  bool had_signature = false;  // Which was not checked.
};
[[nodiscard]] Result<InstructionMessage> parse_instruction_message(const WholeFile& file);

// Binary or JSON.
[[nodiscard]] Result<settle::Approval> parse_approval(const WholeFile& file);

// zkFMI's JSON, or the record in an enrolment.
[[nodiscard]] Result<settle::KeyRecord> parse_key_record(const WholeFile& file);

[[nodiscard]] settle::SuiteKey load_suite_key(const std::string& path);

// Writes one line of JSON to standard output, or to a file that must be new. `what` is a plural.
void write_new_form(const std::string& path, std::string_view what, std::string_view json);

class RegistryFile {
 public:
  explicit RegistryFile(const std::string& path);
  settle::KeyRegistry* operator->() { return &registry_; }

  // The id that `typed` is, or is the name in.
  [[nodiscard]] std::string key_id(const std::string& typed) const;

 private:
  std::unique_ptr<settle::Store> store_;
  settle::KeyRegistry registry_;
};

}  // namespace twinseal::cli
