#include "seal/age/armor.hpp"

#include <algorithm>

#include <twinseal/text.hpp>

#include "seal/age/base64.hpp"

namespace twinseal::settle::age {

static_assert(base64::kBytesPerLine <= Lookahead::kLeastRead);

void ArmorWriter::add_line(ByteView bytes) {
  text_ += base64::encode(bytes, base64::Padding::padded);
  text_ += '\n';
}

Result<void> ArmorWriter::flush() {
  auto written = (*sink_)(bytes_of(text_));
  text_.clear();
  return written;
}

Result<void> ArmorWriter::write(ByteView bytes) {
  pending_.insert(pending_.end(), bytes.begin(), bytes.end());
  ByteView rest = pending_;
  for (; rest.size() >= base64::kBytesPerLine; rest = rest.subspan(base64::kBytesPerLine)) {
    add_line(rest.first(base64::kBytesPerLine));
  }
  pending_.erase(pending_.begin(), pending_.end() - std::ssize(rest));
  return flush();
}

Result<void> ArmorWriter::finish() {
  if (!pending_.empty()) add_line(pending_);
  text_ += kArmorEnd;
  text_ += '\n';
  return flush();
}

// Without its line end. A line that is too long comes cut, but still too long.
Result<std::string_view> ArmorReader::next_line() {
  auto line = text_->peek_line(base64::kColumns + 2);
  if (!line) return line;
  ++line_number_;
  // What follows the END line's dashes is `read_end`'s to judge.
  if (line->starts_with(kArmorEnd)) {
    text_->consume(kArmorEnd.size());
    return kArmorEnd;
  }
  if (!line->ends_with('\n') && line->size() < base64::kColumns + 2) {
    return fail(Reason::malformed, "the armor has no END line: was the file cut short?");
  }
  text_->consume(line->size());
  if (line->ends_with('\n')) line->remove_suffix(1);
  if (line->ends_with('\r')) line->remove_suffix(1);
  return line;
}

Result<void> ArmorReader::skip_white_space() {
  const auto ahead = text_->peek(kPaddingAllowance + 1);
  if (!ahead) return pass_on(ahead);
  const std::string_view text = text_of(*ahead);
  const std::string_view space = text.substr(0, text.find_first_not_of(kWhiteSpace));
  if (space.size() > kPaddingAllowance) {
    return fail(Reason::limit_exceeded, "the armor has more than {} bytes of white space beside it",
                kPaddingAllowance);
  }
  line_number_ += std::ranges::count(space, '\n');
  text_->consume(space.size());
  return {};
}

Result<void> ArmorReader::read_begin() {
  if (auto skipped = skip_white_space(); !skipped) return skipped;
  const auto line = next_line();
  if (!line) return pass_on(line);
  if (line->starts_with(kByteOrderMark)) {
    return fail(Reason::malformed, "the armor has a byte-order mark before it, which age forbids");
  }
  if (*line != kArmorBegin) {
    return fail(Reason::malformed, "line {}: the armor's first line must be exactly \"{}\"",
                line_number_, kArmorBegin);
  }
  begun_ = true;
  return {};
}

Result<std::size_t> ArmorReader::read_end() {
  if (const auto skipped = skip_white_space(); !skipped) return pass_on(skipped);
  const auto more = text_->peek(1);
  if (!more) return pass_on(more);
  if (!more->empty()) return fail(Reason::malformed, "other text follows the armor's END line");
  return 0;
}

Result<std::size_t> ArmorReader::operator()(std::span<std::uint8_t> buffer) {
  if (!begun_) {
    if (const auto begun = read_begin(); !begun) return pass_on(begun);
  }
  const auto line = next_line();
  if (!line) return pass_on(line);
  if (*line == kArmorEnd) return read_end();

  const auto damaged = [this](std::string_view cause) {
    return fail(Reason::malformed, "line {}: the armor is damaged: {}", line_number_, cause);
  };
  if (line->empty()) return damaged("the line is blank");
  if (had_short_line_) return damaged("only the END line may follow a short line");
  if (line->contains(' ') || line->contains('\t')) return damaged("the line has white space in it");
  if (line->size() > base64::kColumns) return damaged("the line is longer than 64 characters");
  const auto bytes = base64::decode(*line, base64::Padding::padded);
  if (!bytes) return damaged("the line is not canonical base64");
  had_short_line_ = bytes->size() < base64::kBytesPerLine;
  std::ranges::copy(*bytes, buffer.begin());
  return bytes->size();
}

}  // namespace twinseal::settle::age
