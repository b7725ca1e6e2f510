// Cutting a stream in either form into receipts.
#include <algorithm>
#include <limits>
#include <utility>

#include <twinseal/receipt.hpp>
#include <twinseal/receipt_log.hpp>

#include "base/fail.hpp"
#include "base/input_buffer.hpp"
#include "receipt/binary_form.hpp"
#include "receipt/group.hpp"
#include "receipt/json_form.hpp"

namespace twinseal {
namespace {

// Enough for neighbouring proofs to share nearly all their hashing.
constexpr std::size_t kBatchItems = 256;
constexpr std::size_t kBatchBytes = std::size_t{1} << 20;
// The memory of a batch is used again, unless one of its items had more bytes than this.
constexpr std::size_t kLargestKept = std::size_t{16} << 10;

ObjectReceipt& as_object(ReceiptItem& item) {
  auto* used = std::get_if<ObjectReceipt>(&item.receipt);
  return used != nullptr ? *used : item.receipt.emplace<ObjectReceipt>();
}

}  // namespace

class ReceiptReader::Impl {
 public:
  Impl(InputBuffer input, std::size_t max_size)
      : input_(std::move(input)),
        max_size_(std::min<std::size_t>(max_size, std::numeric_limits<std::uint32_t>::max())),
        lines_(with_padding(max_size_)) {}

  Result<std::span<const ReceiptItem>> next() {
    if (std::exchange(had_large_item_, false)) items_.clear();
    std::size_t count = 0;
    while ((count = read_what_is_there()) == 0 && !input_.ended() && !stopped_) {
      if (auto filled = input_.fill(); !filled) return pass_on(filled);
    }
    return std::span<const ReceiptItem>(items_).first(count);
  }

  [[nodiscard]] ReceiptForm form() const { return form_.value_or(ReceiptForm::json_lines); }
  [[nodiscard]] std::uint64_t bytes_read() const { return input_.consumed(); }

 private:
  std::size_t read_what_is_there() {
    if (!form_) {
      const std::string_view start = text_of(input_.unread());
      if (start.size() < receipt::kBinaryMagic.size() && !input_.ended()) return 0;
      form_ =
          start.starts_with(receipt::kBinaryMagic) ? ReceiptForm::binary : ReceiptForm::json_lines;
    }
    const std::uint64_t start = input_.consumed();
    std::size_t count = 0;
    while (count < kBatchItems && input_.consumed() - start < kBatchBytes) {
      if (count > 0 && input_.unread().empty()) break;
      if (count == items_.size()) items_.emplace_back();
      const std::uint64_t before = input_.consumed();
      if (!(form_ == ReceiptForm::binary ? read_binary(items_[count]) : read_line(items_[count]))) {
        break;
      }
      had_large_item_ |= input_.consumed() - before > kLargestKept;
      ++count;
    }
    return count;
  }

  // Each of these two returns false if there is no whole item yet.
  bool read_line(ReceiptItem& item) {
    while (const std::optional<InputLine> line = lines_.next(input_)) {
      item.place = line->number;
      if (line->too_long) {
        item.receipt = UnreadableReceipt{
            fail(Reason::limit_exceeded, "the line passes the size limit of {} bytes", max_size_)
                .error()};
        return true;
      }
      const std::string_view text = object_of_line(line->text);
      if (text.empty()) continue;
      if (text.size() > max_size_ || !receipt::read_as_written(text, as_object(item))) {
        // The whole line, or a second byte-order mark would pass for the first.
        item.receipt = receipt::read_json(line->text, max_size_);
      }
      return true;
    }
    return false;
  }

  bool read_binary(ReceiptItem& item) {
    const bool is_group = objects_left_ == 0;
    const ByteView unread = input_.unread();
    if (stopped_ || (is_group && unread.empty())) return false;
    // A long item is not parsed again for each piece of it that arrives.
    if (unread.size() < wanted_ && !input_.ended()) return false;

    Reader reader(unread.first(std::min(unread.size(), max_size_)));
    Result<void> read = is_group ? read_group(reader, item) : read_object(reader, item);
    wanted_ = reader.ok() ? 0 : reader.wanted();
    if (wanted_ > max_size_) {
      read = fail(Reason::malformed, "its lengths pass the size limit of {} bytes", max_size_);
    } else if (!reader.ok()) {
      if (!input_.ended()) return false;
      read = fail(Reason::malformed, "the input is cut short, in {}",
                  is_group ? "a group" : "a group's objects");
    }

    item.place = ++binary_items_;
    if (read) {
      input_.consume(reader.wanted());
    } else {
      // Nothing says where the next item begins.
      stopped_ = true;
      read.error().message +=
          fmt::format("; nothing from byte {} on can be read", input_.consumed());
      item.receipt = UnreadableReceipt{std::move(read.error()), is_group};
    }
    return true;
  }

  Result<void> read_group(Reader& reader, ReceiptItem& item) {
    GroupReceipt& group = item.receipt.emplace<GroupReceipt>();
    const auto object_count = receipt::read_binary(reader, group);
    if (!object_count) return pass_on(object_count);
    if (!reader.ok()) return {};
    objects_left_ = *object_count;
    track_alias_ = group.track_alias;
    group_id_ = group.group_id;
    if (auto checked = receipt::check_members(group); !checked) {
      item.receipt = UnreadableReceipt{std::move(checked.error()), true};
    }
    return {};
  }

  Result<void> read_object(Reader& reader, ReceiptItem& item) {
    ObjectReceipt& object = as_object(item);
    object.track_alias = track_alias_;
    object.group_id = group_id_;
    auto read = receipt::read_binary(reader, object);
    if (reader.ok()) --objects_left_;
    return read;
  }

  InputBuffer input_;
  std::size_t max_size_;
  std::optional<ReceiptForm> form_;
  std::vector<ReceiptItem> items_;
  bool had_large_item_ = false;
  LineSplitter lines_;

  // Where the binary form stands.
  std::uint64_t binary_items_ = 0;
  std::uint32_t objects_left_ = 0;
  std::uint64_t track_alias_ = 0;
  std::uint64_t group_id_ = 0;
  std::size_t wanted_ = 0;
  bool stopped_ = false;
};

ReceiptReader::ReceiptReader(InputFile& input, std::size_t max_size)
    : impl_(std::make_unique<Impl>(InputBuffer(input), max_size)) {}
ReceiptReader::ReceiptReader(ByteView input, std::size_t max_size)
    : impl_(std::make_unique<Impl>(InputBuffer(input), max_size)) {}
ReceiptReader::ReceiptReader(ReceiptReader&& other) noexcept = default;
ReceiptReader& ReceiptReader::operator=(ReceiptReader&& other) noexcept = default;
ReceiptReader::~ReceiptReader() = default;

Result<std::span<const ReceiptItem>> ReceiptReader::next() { return impl_->next(); }
ReceiptForm ReceiptReader::form() const noexcept { return impl_->form(); }
std::uint64_t ReceiptReader::bytes_read() const noexcept { return impl_->bytes_read(); }

}  // namespace twinseal
