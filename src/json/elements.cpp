#include "json/elements.hpp"

#include <algorithm>
#include <cstddef>

namespace twinseal::json {
namespace {

// The place of the quote that closes the string which opens at `open`.
std::size_t end_of_string(std::string_view text, std::size_t open) {
  std::size_t quote = open;
  std::size_t backslashes = 0;
  do {
    quote = text.find('"', quote + 1);
    backslashes = quote - 1 - text.find_last_not_of('\\', quote - 1);
  } while (backslashes % 2 == 1);
  return quote;
}

}  // namespace

std::optional<std::string_view> Elements::next() {
  if (rest_.empty()) return std::nullopt;
  std::size_t end = 0;
  for (std::size_t depth = 0; end < rest_.size() && (depth > 0 || rest_[end] != ','); ++end) {
    const char c = rest_[end];
    if (c == '"') end = end_of_string(rest_, end);
    if (c == '[' || c == '{') ++depth;
    if (c == ']' || c == '}') --depth;
  }
  const std::string_view element = rest_.substr(0, end);
  rest_.remove_prefix(std::min(rest_.size(), end + 1));
  return element;
}

}  // namespace twinseal::json
