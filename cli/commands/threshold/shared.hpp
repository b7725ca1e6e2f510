// What several of the `threshold` commands need.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <twinseal/settle/threshold.hpp>
#include <twinseal/text.hpp>

#include "commands/threshold/threshold.hpp"

namespace twinseal::cli {

namespace threshold = settle::threshold;

[[nodiscard]] threshold::Party open_party(const SecretKeyOptions& party);

// What the messages or the party's rules forbid is refused, and `incomplete` is unconfirmed. The
// rest, such as a damaged share, is trouble.
[[nodiscard]] Failure exchange_failure(std::string_view place, const Error& error);

template <class T>
T must_go_on(Result<T> result, std::string_view place) {
  if (!result) throw exchange_failure(place, result.error());
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

// A proposal that does not fit its group is someone else's fault, and so `malformed`.
[[nodiscard]] Result<threshold::Attempt> open_attempt(threshold::Group group,
                                                      threshold::Proposal proposal);

// The error names the file.
[[nodiscard]] Result<SecretBytes> read_threshold_file(const std::filesystem::path& path);

// A member, a plan, a group, a dealing or a proposal.
template <class Form>
[[nodiscard]] Form load_form(const std::string& path) {
  return must(Form::parse(must(read_threshold_file(path)).expose()), printable(path));
}

// Whether `path` is free, or is a plain file that has these very contents.
[[nodiscard]] bool has_room_for(const std::filesystem::path& path, ByteView contents);
// Writes the file if it is absent, and replaces nothing. False if another has its name.
[[nodiscard]] bool keep_file(const std::filesystem::path& path, ByteView contents);

// So many digits of an id are in the names of files, and pick one of a party's own.
inline constexpr std::size_t kShortIdDigits = 8;
// A proposer could search for two proposals whose ids begin alike, show one and swap in the other.
// With so many digits that takes 2^128 tries.
inline constexpr std::size_t kBindingIdDigits = 64;

[[nodiscard]] std::string short_id(const threshold::Id& id);

// The beginning of an id, as someone typed it.
class TypedId {
 public:
  TypedId(std::string_view text, std::size_t least_digits, std::string_view flag);

  [[nodiscard]] bool matches(const threshold::Id& id) const {
    return to_hex(id).starts_with(digits_);
  }

 private:
  std::string digits_;
};

// "ceremony" or "attempt", for a kind of message.
[[nodiscard]] std::string_view exchange_noun(threshold::FileKind kind);

}  // namespace twinseal::cli
