#include "node/http/spelling.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "base/fail.hpp"
#include "base/hex.hpp"
#include "json/string.hpp"

namespace twinseal::http {
namespace {

enum class Part : std::uint8_t { path, query };

void append_encoded(std::string& out, std::string_view text, Part part) {
  for (const char letter : text) {
    if (is_unreserved(letter) || (part == Part::path && letter == '/')) {
      out += letter;
    } else {
      out += fmt::format("%{:02X}", static_cast<std::uint8_t>(letter));
    }
  }
}

Result<std::string> decoded(std::string_view text, Part part) {
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '%') {
      out += part == Part::query && text[at] == '+' ? ' ' : text[at];
      continue;
    }
    std::array<std::uint8_t, 1> byte{};
    if (!decode_hex(in_lower_case(text.substr(at + 1, 2)), byte)) {
      return fail(Reason::malformed, "{} has a % without two hex digits", json::excerpt(text));
    }
    out += static_cast<char>(byte[0]);
    at += 2;
  }
  return out;
}

// Removes what stands before the first `mark`, and the mark, and returns the former.
std::string_view take_until(std::string_view& text, char mark) {
  const std::string_view taken = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

}  // namespace

bool is_unreserved(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         (letter >= '0' && letter <= '9') || std::string_view("-._~").contains(letter);
}

bool fits_in_header(std::string_view text) {
  return std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; });
}

std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string target_of(const Request& request) {
  std::string target = request.path.starts_with('/') ? "" : "/";
  append_encoded(target, request.path, Part::path);
  char mark = '?';
  for (const auto& [name, value] : request.query) {
    target += std::exchange(mark, '&');
    append_encoded(target, name, Part::query);
    target += '=';
    append_encoded(target, value, Part::query);
  }
  return target;
}

Result<void> read_target(std::string_view target, Request& request) {
  if (!target.starts_with('/')) {
    return fail(Reason::malformed, "the path {} does not start with /", json::excerpt(target));
  }
  Result<std::string> path = decoded(take_until(target, '?'), Part::path);
  if (!path) return pass_on(path);
  request.path = std::move(*path);

  while (!target.empty()) {
    std::string_view pair = take_until(target, '&');
    if (pair.empty()) continue;
    const Result<std::string> name = decoded(take_until(pair, '='), Part::query);
    if (!name) return pass_on(name);
    Result<std::string> value = decoded(pair, Part::query);
    if (!value) return pass_on(value);
    if (!request.query.emplace(*name, std::move(*value)).second) {
      return fail(Reason::malformed, "the query gives {} twice", json::excerpt(*name));
    }
  }
  return {};
}

}  // namespace twinseal::http
