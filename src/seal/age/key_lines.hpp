// What identity files and recipients files share: a key a line, among blank lines and comments.
// Errors give a line's number and never its text, which may be a secret.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>

#include <twinseal/files.hpp>
#include <twinseal/result.hpp>

#include "base/fail.hpp"

namespace twinseal::settle::age {

inline constexpr std::string_view kRecipientPrefix = "age1pq1";
inline constexpr std::string_view kIdentityPrefix = "AGE-SECRET-KEY-PQ-1";

// Judged by its start alone.
enum class LineKind : std::uint8_t {
  recipient,
  other_recipient,  // X25519, SSH, or for hardware or a plugin.
  identity,
  other_identity,
  pem,
  unknown,
};

[[nodiscard]] LineKind kind_of_line(std::string_view line);

// Why a line of the last two kinds is not the `wanted` thing, whose text has this prefix.
[[nodiscard]] std::unexpected<Error> not_an_age_key(LineKind kind, std::string_view wanted,
                                                    std::string_view prefix);

// Gives `take` each line that is neither blank nor a comment, trimmed, until it fails.
[[nodiscard]] Result<void> for_each_key_line(
    ByteView contents, const std::function<Result<void>(std::string_view)>& take);

// What `parse` makes of a file, of which it is given one byte more than `max_size` at most.
template <class Parse>
[[nodiscard]] auto load_keys(const std::filesystem::path& path, std::size_t max_size,
                             const Parse& parse) -> decltype(parse(ByteView())) {
  auto file = InputFile::open(path);
  if (!file) return pass_on(file);
  const auto contents = file->read_at_most(max_size + 1);
  if (!contents) return pass_on(contents);
  auto keys = parse(contents->expose());
  if (!keys) return fail(keys.error().reason, "{}: {}", file->name(), keys.error().message);
  return keys;
}

}  // namespace twinseal::settle::age
