#include "threshold/files.hpp"

#include <array>
#include <utility>

namespace twinseal::settle::threshold {
namespace {

constexpr std::string_view kMagic = "TWINSEAL:THRESHOLD:";
constexpr std::uint8_t kVersion = 1;

constexpr std::array<std::string_view, 10> kKindNames = {
    "member card",     "plan",  "group file",    "dealing",   "proposal", "ceremony message",
    "signing message", "share", "usage counter", "state file"};

bool is_kind(std::uint8_t number) { return number >= 1 && number <= kKindNames.size(); }

}  // namespace

std::optional<FileKind> kind_of(ByteView contents) {
  Reader in(contents);
  if (!in.literal(kMagic)) return std::nullopt;
  const auto number = in.number<std::uint8_t>();
  return is_kind(number) ? std::optional(FileKind{number}) : std::nullopt;
}

std::string_view name_of(FileKind kind) noexcept {
  const std::uint8_t number = std::to_underlying(kind);
  return is_kind(number) ? kKindNames[number - 1] : "unknown";
}

std::string file_header(FileKind kind) {
  std::string header;
  Writer(header)
      .literal(kMagic)
      .number<std::uint8_t>(std::to_underlying(kind))
      .number<std::uint8_t>(kVersion);
  return header;
}

Result<Reader> read_file_header(ByteView contents, FileKind kind) {
  const std::optional<FileKind> found = kind_of(contents);
  if (!found) {
    return fail(Reason::invalid_encoding, "this is no {}, which is binary and begins with \"{}\"",
                name_of(kind), kMagic);
  }
  if (*found != kind) {
    return fail(Reason::invalid_encoding, "this is a {}, and not a {}", name_of(*found),
                name_of(kind));
  }
  if (contents.size() > kMaxFileSize) {
    return fail(Reason::limit_exceeded, "a {} may have at most {} MiB", name_of(kind),
                kMaxFileSize >> 20);
  }
  Reader in(contents);
  in.bytes(kMagic.size() + sizeof kind);
  const auto version = in.number<std::uint8_t>();
  if (!in.ok()) return damaged(kind);
  if (version != kVersion) {
    return fail(Reason::unknown_version, "this {} is of version {}, and this release reads {}",
                name_of(kind), version, kVersion);
  }
  return in;
}

std::unexpected<Error> damaged(FileKind kind) {
  return fail(Reason::invalid_encoding,
              "this {} has the wrong length: it was cut short, added to or copied as text",
              name_of(kind));
}

}  // namespace twinseal::settle::threshold
