#include "base/input_buffer.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"

namespace twinseal {

Result<void> InputBuffer::fill() {
  // What one read brings is still in the core's own cache when it is parsed.
  constexpr std::size_t kReadSize = std::size_t{256} << 10;
  if (ended_) return {};
  const std::size_t kept = unread_.size();
  if (unread_.data() != storage_.data()) std::ranges::copy(unread_, storage_.begin());
  if (storage_.size() < kept + kReadSize) storage_.resize(kept + kReadSize);
  const auto count = file_->read(std::span(storage_).subspan(kept, kReadSize));
  unread_ = ByteView(storage_).first(kept + count.value_or(0));
  if (!count) return pass_on(count);
  ended_ = *count == 0;
  return {};
}

Result<void> InputBuffer::fill_to(std::size_t size) {
  while (unread_.size() < size && !ended_) {
    if (auto filled = fill(); !filled) return filled;
  }
  return {};
}

std::optional<InputLine> LineSplitter::next(InputBuffer& input) {
  while (!input.unread().empty()) {
    const std::string_view unread = text_of(input.unread());
    const std::string_view text = unread.substr(0, unread.find('\n', scanned_));
    const bool has_break = text.size() < unread.size();
    const bool too_long = text.size() > max_size_;
    if (!has_break && !input.ended() && !too_long && !dropping_) {
      scanned_ = text.size();
      break;
    }
    scanned_ = 0;
    input.consume(text.size() + (has_break ? 1 : 0));
    if (std::exchange(dropping_, !has_break)) continue;
    return InputLine{++number_, too_long ? std::string_view() : text, too_long, has_break};
  }
  return std::nullopt;
}

}  // namespace twinseal
