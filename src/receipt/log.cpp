// The lines of a log as objects.
#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include <twinseal/receipt_log.hpp>
#include <twinseal/text.hpp>

#include "base/decimal.hpp"
#include "base/fail.hpp"
#include "base/input_buffer.hpp"
#include "json/object.hpp"
#include "json/string.hpp"

namespace twinseal {
namespace {

// The most that a line has besides its object and its LF.
constexpr std::size_t kLineExtras = kByteOrderMark.size() + 1;

}  // namespace

std::string_view object_of_line(std::string_view line) noexcept {
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  if (line.ends_with('\n')) line.remove_suffix(1);
  if (line.ends_with('\r')) line.remove_suffix(1);
  const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\r'; };
  return std::ranges::all_of(line, is_blank) ? std::string_view() : line;
}

Result<std::uint64_t> energy_of_line(std::string_view json, std::string_view member,
                                     std::size_t max_size) {
  const auto object =
      json::Object::parse(json, max_size, Reason::malformed, json::Numbers::as_written);
  if (!object) return pass_on(object);
  std::string name;
  json::append_string(name, member);
  const json::Member* found = object->find(std::string_view(name).substr(1, name.size() - 2));
  if (found == nullptr) {
    return fail(Reason::missing_required_field, "the member {} is missing", json::excerpt(member));
  }
  if (const auto figure = whole_number(found->value)) return *figure;
  return fail(Reason::malformed,
              "the member {} is not a whole number of microjoules in plain digits",
              json::excerpt(member));
}

class LogReader::Impl {
 public:
  Impl(InputFile& input, std::size_t max_size)
      : name_(input.name()),
        input_(input),
        max_size_(std::min(max_size, std::numeric_limits<std::size_t>::max() - kLineExtras)),
        splitter_(max_size_ + kLineExtras) {}

  Result<std::span<const LogLine>> next() {
    if (state_) state_ = input_.fill();
    lines_.clear();
    objects_.clear();
    while (state_) {
      const std::optional<InputLine> line = splitter_.next(input_);
      if (!line) break;
      state_ = take(*line);
    }
    if (!state_ && lines_.empty()) return pass_on(state_);

    const std::vector<ReceiptHash> hashes = content_hashes(objects_);
    for (std::size_t i = 0; i < lines_.size(); ++i) lines_[i].content_hash = hashes[i];
    return lines_;
  }

  [[nodiscard]] bool ended() const { return input_.ended() && state_; }
  [[nodiscard]] bool failed() const { return !state_; }
  [[nodiscard]] std::uint64_t bytes_read() const { return input_.consumed(); }

 private:
  Result<void> take(const InputLine& line) {
    const std::string_view object = object_of_line(line.text);
    if (line.too_long || object.size() > max_size_) {
      return fail(Reason::limit_exceeded, "{}:{}: the line passes the size limit of {} bytes",
                  name_, line.number, max_size_);
    }
    // Such a file would be cut in the wrong places, or not at all.
    if (line.number == 1) {
      if (const auto text = skip_byte_order_mark(line.text); !text) {
        return fail(Reason::malformed, "{}: {}", name_, text.error().message);
      }
      if (!line.has_break && object.contains('\r')) {
        return fail(Reason::malformed, "{}: lines must end in LF or CRLF, not in CR alone", name_);
      }
    }
    if (object.empty()) return {};
    lines_.push_back({.number = line.number, .object = object, .has_line_break = line.has_break});
    objects_.push_back(bytes_of(object));
    return {};
  }

  std::string name_;
  InputBuffer input_;
  std::size_t max_size_;
  LineSplitter splitter_;
  Result<void> state_;
  std::vector<LogLine> lines_;
  std::vector<ByteView> objects_;
};

LogReader::LogReader(InputFile& input, std::size_t max_size)
    : impl_(std::make_unique<Impl>(input, max_size)) {}
LogReader::LogReader(LogReader&& other) noexcept = default;
LogReader& LogReader::operator=(LogReader&& other) noexcept = default;
LogReader::~LogReader() = default;

Result<std::span<const LogLine>> LogReader::next() { return impl_->next(); }
bool LogReader::ended() const noexcept { return impl_->ended(); }
bool LogReader::failed() const noexcept { return impl_->failed(); }
std::uint64_t LogReader::bytes_read() const noexcept { return impl_->bytes_read(); }

}  // namespace twinseal
