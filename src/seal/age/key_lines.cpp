#include "seal/age/key_lines.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <twinseal/text.hpp>

#include "base/input_buffer.hpp"
#include "seal/age/file.hpp"

namespace twinseal::settle::age {

LineKind kind_of_line(std::string_view line) {
  // The first match counts.
  constexpr auto kStarts = std::to_array<std::pair<std::string_view, LineKind>>({
      {kRecipientPrefix, LineKind::recipient},
      {"age1", LineKind::other_recipient},
      {"ssh-", LineKind::other_recipient},
      {kIdentityPrefix, LineKind::identity},
      {"AGE-SECRET-KEY-", LineKind::other_identity},
      {"AGE-PLUGIN-", LineKind::other_identity},
      {"-----BEGIN ", LineKind::pem},
  });
  for (const auto& [start, kind] : kStarts) {
    if (line.starts_with(start)) return kind;
  }
  return LineKind::unknown;
}

std::unexpected<Error> not_an_age_key(LineKind kind, std::string_view wanted,
                                      std::string_view prefix) {
  if (kind == LineKind::pem) {
    return fail(Reason::key_unsupported,
                "this is PEM, as keys for signing, sealing and SSH are, and not an age {} ({}...)",
                wanted, prefix);
  }
  return fail(Reason::key_malformed, "this is not an age {}, which starts with {}", wanted, prefix);
}

Result<void> for_each_key_line(ByteView contents,
                               const std::function<Result<void>(std::string_view)>& take) {
  const auto text = skip_byte_order_mark(text_of(contents));
  if (!text) return fail(Reason::key_malformed, "{}", text.error().message);
  InputBuffer input(bytes_of(*text));
  LineSplitter lines(text->size());
  while (const auto line = lines.next(input)) {
    const std::string_view key = trimmed(line->text);
    // Otherwise a comment would swallow the keys after it.
    if (key.contains('\r')) {
      return fail(Reason::key_malformed,
                  "line {}: lines must end in LF or CRLF, and not in CR alone", line->number);
    }
    if (key.empty() || key.starts_with('#')) continue;
    if (const auto taken = take(key); !taken) {
      if (taken.error().reason == Reason::unavailable) return taken;
      return fail(taken.error().reason, "line {}: {}", line->number, taken.error().message);
    }
  }
  return {};
}

FileKind kind_of(ByteView beginning) {
  SecretBytes text(beginning.first(std::min(beginning.size(), kMaxKeyFileSize)));
  if (encoding_of(text_of(text.expose()))) return FileKind::encrypted;
  // Keys that were saved as UTF-16, or with CR alone between lines, are still keys.
  std::ranges::replace(text.expose(), '\r', '\n');
  const auto dropped =
      std::ranges::remove_if(text.expose(), [](std::uint8_t c) { return c == 0 || c >= 0xfe; });
  text.truncate(text.size() - dropped.size());

  bool identities = false;
  bool recipients = false;
  bool first = true;
  static_cast<void>(for_each_key_line(text.expose(), [&](std::string_view line) -> Result<void> {
    const LineKind kind = kind_of_line(line);
    identities |= kind == LineKind::identity || kind == LineKind::other_identity;
    recipients |= std::exchange(first, false) && kind == LineKind::recipient;
    return {};
  }));
  if (identities) return FileKind::identities;
  return recipients ? FileKind::recipients : FileKind::other;
}

}  // namespace twinseal::settle::age
