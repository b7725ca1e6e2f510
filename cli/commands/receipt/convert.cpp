#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <utility>

#include "commands/receipt/receipt_commands.hpp"
#include "commands/receipt/shared.hpp"
#include "console.hpp"
#include "input.hpp"

namespace twinseal::cli {
namespace {

// Keeps bytes for later, in a temporary file once they are many.
class Spool {
 public:
  void add(std::string_view bytes) {
    held_ += bytes;
    if (held_.size() < kMostHeld) return;
    if (!file_) file_.reset(std::tmpfile());
    if (!file_ || !write_all(fileno(file_.get()), held_)) {
      throw system_failure("write a temporary file");
    }
    held_.clear();
  }

  void drain_into(Output& output) {
    if (file_) {
      std::string piece(kReceiptPieceSize, '\0');
      for (off_t offset = 0;;) {
        const ssize_t count = pread(fileno(file_.get()), piece.data(), piece.size(), offset);
        if (count == 0) break;
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) throw system_failure("read a temporary file");
        output.write({piece.data(), static_cast<std::size_t>(count)});
        offset += count;
      }
      file_.reset();
    }
    output.write(held_);
    held_.clear();
  }

 private:
  static constexpr std::size_t kMostHeld = std::size_t{8} << 20;

  struct Close {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  std::string held_;
  std::unique_ptr<std::FILE, Close> file_;
};

// The binary form counts a group's objects before it gives them, so they wait for the next group.
class Converter {
 public:
  Converter(ReceiptForm form, std::size_t max_size, Output& output)
      : form_(form), max_size_(max_size), output_(&output) {}

  Result<void> operator()(const UnreadableReceipt& unreadable) const {
    return std::unexpected(unreadable.error);
  }

  Result<void> operator()(const GroupReceipt& group) {
    close_group();
    group_ = group;
    has_group_ = true;
    // In the binary form this is a trial, so that a fault is reported at the group's own place.
    auto written = append_receipt(piece_, form_, group, 0, max_size_);
    if (form_ == ReceiptForm::binary) piece_.clear();
    return written;
  }

  Result<void> operator()(const ObjectReceipt& object) {
    if (form_ == ReceiptForm::binary && !has_group_) {
      return std::unexpected(Error{Reason::group_not_accepted,
                                   "the binary form cannot hold an object without its group"});
    }
    ++objects_;
    return append_receipt(piece_, form_, object, group_, max_size_);
  }

  void flush() {
    form_ == ReceiptForm::binary ? spool_.add(piece_) : write_receipts(*output_, piece_);
    piece_.clear();
  }

  void close_group() {
    if (form_ != ReceiptForm::binary || !has_group_) return;
    flush();
    std::string opening;
    must(append_receipt(opening, form_, group_, std::exchange(objects_, 0), max_size_));
    output_->write(opening);
    spool_.drain_into(*output_);
  }

 private:
  ReceiptForm form_;
  std::size_t max_size_;
  Output* output_;
  GroupReceipt group_;
  bool has_group_ = false;
  std::uint64_t objects_ = 0;
  std::string piece_;
  Spool spool_;
};

}  // namespace

ExitStatus run(const ReceiptConvertOptions& options) {
  InputFile input = open_input(options.input);
  Output output(options.output, {options.input});
  ReceiptReader reader(input, options.max_record_size);
  auto items = must(reader.next());
  if (items.empty()) throw Failure(input.name() + " is empty");
  const ReceiptForm form =
      receipt_form(options.to ? *options.to == "binary" : reader.form() != ReceiptForm::binary);
  expect_form(output, form);

  Converter converter(form, options.max_record_size, output);
  for (; !items.empty(); items = must(reader.next())) {
    for (const ReceiptItem& item : items) {
      if (const auto converted = std::visit(converter, item.receipt); !converted) {
        converter.flush();
        throw item_failure(place_of(input, reader.form(), item.place), converted.error());
      }
    }
    converter.flush();
  }
  converter.close_group();
  output.commit();
  return ExitStatus::success;
}

}  // namespace twinseal::cli
