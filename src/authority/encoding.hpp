// Fields that several binary formats share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <twinseal/json.hpp>
#include <twinseal/settle/suite.hpp>

#include "base/fail.hpp"
#include "base/wire.hpp"

namespace twinseal::settle {

// Of every format and every suite.
inline constexpr std::uint16_t kVersion = 1;

[[nodiscard]] inline Result<void> check_version(std::uint64_t version, std::string_view what) {
  if (version == kVersion) return {};
  return fail(Reason::unknown_version, "{} is of version {}, and only version {} is known", what,
              version, kVersion);
}

inline Writer& write_suite(Writer& out, Suite suite) {
  return out.number<std::uint16_t>(std::to_underlying(suite)).number<std::uint16_t>(kVersion);
}

[[nodiscard]] inline Result<SuiteInfo> read_suite(Reader& in) {
  const auto suite = static_cast<Suite>(in.number<std::uint16_t>());
  const auto version = in.number<std::uint16_t>();
  if (!in.ok()) return fail(Reason::invalid_encoding, "the input ends before its suite does");
  return find_suite(suite, version);
}

[[nodiscard]] inline Result<void> check_end(const Reader& in, std::string_view what) {
  if (in.at_end()) return {};
  return fail(Reason::invalid_encoding, "{} {}", what,
              in.ok() ? "has bytes after its end" : "is cut short");
}

[[nodiscard]] inline std::unexpected<Error> wrong_suite(std::string_view what, Suite wanted,
                                                        Suite key) {
  return fail(Reason::unsupported_suite, "{} is for the suite {}, and the key is of {}", what,
              name_of(wanted), name_of(key));
}

[[nodiscard]] inline Bytes copy_of(ByteView bytes) { return {bytes.begin(), bytes.end()}; }
[[nodiscard]] inline Bytes copy_of(std::string_view text) { return copy_of(bytes_of(text)); }

// Not for secrets.
[[nodiscard]] inline bool is_zero(ByteView bytes) {
  return std::ranges::all_of(bytes, [](std::uint8_t byte) { return byte == 0; });
}

[[nodiscard]] inline bool is_utf8(std::string_view text) { return json_string(text).has_value(); }

// The same failure, saying whose it is.
[[nodiscard]] inline std::unexpected<Error> about(std::string_view subject, const Error& error) {
  return fail(error.reason, "{}: {}", subject, error.message);
}

}  // namespace twinseal::settle
