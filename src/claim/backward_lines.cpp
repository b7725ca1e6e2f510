#include "claim/backward_lines.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "base/descriptor.hpp"
#include "base/fail.hpp"
#include "base/input_buffer.hpp"

namespace twinseal::claim {

Result<std::optional<BackwardLines::Line>> BackwardLines::previous() {
  if (ended_) return std::nullopt;
  while (true) {
    const std::string_view unread(buffer_.data(), unread_);
    const std::size_t feed = unread.rfind('\n');
    const bool found = feed != std::string_view::npos;
    const std::size_t begin = found ? feed + 1 : 0;
    if (unread.size() - begin > with_padding(max_line_size_)) {
      return fail(Reason::limit_exceeded, "{} has a line that passes the size limit of {} bytes",
                  file_.name(), max_line_size_);
    }
    if (found || start_ == 0) {
      unread_ = found ? feed : 0;
      ended_ = !found;
      return Line{.text = unread.substr(begin), .offset = start_ + begin};
    }
    if (const auto read = read_earlier(); !read) return pass_on(read);
  }
}

// A long line doubles the buffer each time, so it is copied and searched twice at most.
Result<void> BackwardLines::read_earlier() {
  constexpr std::size_t kLeastRead = std::size_t{64} << 10;
  const std::size_t wanted = std::min<std::uint64_t>(start_, std::max(kLeastRead, unread_));
  std::string earlier(wanted, '\0');
  for (std::size_t filled = 0; filled < wanted;) {
    const ssize_t count = uninterrupted([&] {
      return ::pread(file_.descriptor(), &earlier[filled], wanted - filled,
                     static_cast<off_t>(start_ - wanted + filled));
    });
    if (count < 0) return io_failure("read", file_.name(), errno);
    if (count == 0) return fail(Reason::io_error, "{} shrank while it was read", file_.name());
    filled += static_cast<std::size_t>(count);
  }
  buffer_ = std::move(earlier.append(buffer_, 0, unread_));
  unread_ = buffer_.size();
  start_ -= wanted;
  return {};
}

}  // namespace twinseal::claim
