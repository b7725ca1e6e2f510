#include "commands/receipt/delivery.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <exception>
#include <functional>
#include <utility>

#include <twinseal/growing_file.hpp>
#include <twinseal/text.hpp>

#include "commands/receipt/shared.hpp"
#include "console.hpp"
#include "input.hpp"

namespace twinseal::cli {
namespace {

namespace fs = std::filesystem;

using Sink = std::function<void(std::string_view)>;

// Zero if there is no such file.
std::uint64_t size_of(const fs::path& path) {
  const auto status = status_of(path);
  return status ? static_cast<std::uint64_t>(status->st_size) : 0;
}

// Whether `path` is a regular file, or would be made as one.
bool is_plain_file(const fs::path& path) {
  const auto status = status_of(path);
  return !status || S_ISREG(status->st_mode);
}

Sink into(GrowingFile& file) {
  return [&file](std::string_view piece) {
    const auto written = file.write(bytes_of(piece));
    if (written) return;
    throw Failure(written.error().message,
                  written.error().reason == Reason::content_mismatch
                      ? "move it away or, if it is too long, cut it to that length; then run the "
                        "command again"
                      : "");
  };
}

// Returns the number of bytes.
std::uint64_t write_group(const SignedGroup& group, ReceiptForm form, const Sink& sink) {
  std::uint64_t size = 0;
  std::string piece;
  for (std::optional<std::size_t> next = 0; next; piece.clear()) {
    next = group.append_to(piece, form, *next, kReceiptPieceSize);
    sink(piece);
    size += piece.size();
  }
  return size;
}

std::uint64_t write_undelivered(const ReceiptStateFile& state, ReceiptForm form, const Sink& sink) {
  std::uint64_t size = 0;
  // A `Failure` must not cross the library, so it waits here.
  std::exception_ptr failure;
  auto written = state.for_each_undelivered([&](const SignedGroup& group) -> Result<void> {
    try {
      size += write_group(group, form, sink);
      return {};
    } catch (const Failure& caught) {
      failure = std::current_exception();
      return std::unexpected(Error{Reason::io_error, caught.what()});
    }
  });
  if (failure) std::rethrow_exception(failure);
  must(std::move(written));
  return size;
}

}  // namespace

ReceiptStateFile open_state(const std::string& path, const PublicKey& signer) {
  if (path == kStandardStream || !is_plain_file(path)) {
    throw Failure(fmt::format("--state: {} is not a file", printable(path)));
  }
  return must(ReceiptStateFile::open(path, signer, [&] {
    print_note(fmt::format("waiting for another run to finish with {}", printable(path)));
  }));
}

Delivery::Delivery(const DeliveryOptions& options, const PublicKey& signer, bool live,
                   std::vector<std::string> sources)
    : options_(&options),
      sources_(std::move(sources)),
      mode_(options.output == kStandardStream || !is_plain_file(options.output) ? Mode::stream
            : live || options.append                                            ? Mode::growing
                                                                                : Mode::whole),
      next_{.form = receipt_form(options.binary)} {
  if (options.state) open_state_file(signer);
  output_.emplace(options.output, sources_);
  expect_form(*output_, next_.form);
  if (!state_) return;
  const bool interrupted = state()->undelivered_groups > 0;
  if (interrupted) recover();
  if (mode_ != Mode::stream) find_start(interrupted);
}

void Delivery::open_state_file(const PublicKey& signer) {
  const std::string& path = *options_->state;
  state_ = open_state(path, signer);
  sources_.push_back(path);
  state_folder_ = resolved_path(path).parent_path();
  if (mode_ == Mode::stream) return;
  const fs::path output = resolved_path(options_->output);
  if (output == resolved_path(path))
    throw Failure("the state and the output cannot be the same file");
  next_.path = output.lexically_relative(state_folder_);
}

fs::path Delivery::file_of(const ReceiptDestination& destination) const {
  return (state_folder_ / destination.path).lexically_normal();
}

void Delivery::recover() {
  const std::string groups = counted(state()->undelivered_groups, "group");
  if (!can_finish_in_place(state()->destination)) {
    if (mode_ != Mode::stream) {
      if (size_of(options_->output) > 0) {
        throw Failure(fmt::format("an interrupted run left {} in {}, and its output is not as it "
                                  "left it",
                                  groups, printable(*options_->state)),
                      "name a new file with -o, to take them");
      }
      must(state_->redirect(next_));
    }
    print_warning(
        fmt::format("writing {} of an interrupted run here; drop whatever part of {} "
                    "reached that run's output",
                    groups, state()->undelivered_groups == 1 ? "it" : "them"));
    if (mode_ == Mode::stream) {
      // The stream may be one that ends in half a line.
      if (next_.form == ReceiptForm::json_lines) output_->write("\n");
      write_undelivered(*state_, next_.form,
                        [this](std::string_view piece) { write_receipts(*output_, piece); });
      flush_stream();
      must(state_->mark_delivered(next_));
      return;
    }
  }
  finish_in_place();
  print_note(fmt::format("finished writing {} of an interrupted run to {}", groups,
                         printable(file_of(state()->destination).native())));
}

bool Delivery::can_finish_in_place(const ReceiptDestination& destination) const {
  const fs::path path = file_of(destination);
  return !destination.path.empty() && is_folder(path.parent_path()) && is_plain_file(path) &&
         size_of(path) >= destination.offset;
}

void Delivery::finish_in_place() {
  ReceiptDestination end = state()->destination;
  const fs::path path = file_of(end);
  if (size_of(path) == 0) {
    Output file(path, sources_);
    end.offset +=
        write_undelivered(*state_, end.form, [&](std::string_view piece) { file.write(piece); });
    file.commit();
  } else {
    GrowingFile file = must(GrowingFile::open(path, end.offset));
    end.offset += write_undelivered(*state_, end.form, into(file));
    must(file.flush());
  }
  must(state_->mark_delivered(end));
}

// A file that has receipts of the chain is never replaced, and one that the state does not account
// for is never added to: the state could be an old copy, or another chain's.
void Delivery::find_start(bool recovered) {
  next_.offset = size_of(options_->output);
  const std::string name = printable(options_->output);
  const ReceiptDestination& last = state()->destination;
  if (next_.offset == 0) {
    if (last.path != next_.path) return;
    print_warning(
        fmt::format("{} no longer has the chain's groups up to {}; the next ones verify "
                    "only after those, or with --no-chain",
                    name, state()->head->group_id));
    return;
  }
  if (!options_->append) {
    throw Failure(name + " already exists, and with --state no output is replaced",
                  recovered && last.path == next_.path
                      ? "if this run repeats the interrupted one, its work is now done"
                      : "add to it with --append, or name a new file");
  }
  if (last.path != next_.path || last.offset != next_.offset) {
    throw Failure(
        fmt::format("{} is not as the last run with {} left it", name, printable(*options_->state)),
        "an old copy of a state, or a new one, would fork the chain; if the state is "
        "right, name a new file");
  }
  if (last.form != next_.form) {
    throw Failure(name + " holds receipts in the other form",
                  options_->binary ? "leave out --binary" : "add --binary");
  }
}

void Delivery::add(const SignedGroup& group, std::uint64_t input_objects) {
  if (state_) {
    if (auto added = state_->add(group, input_objects); !added) {
      throw item_failure(printable(*options_->state), added.error());
    }
  }
  // Nobody can see a whole file before `finish`.
  const bool visible = state_ && mode_ != Mode::whole;
  if (visible) must(state_->commit(next_));
  write_out(group);
  if (visible) must(state_->mark_delivered(next_));
}

void Delivery::write_out(const SignedGroup& group) {
  if (mode_ != Mode::growing) {
    const std::uint64_t size = write_group(
        group, next_.form, [this](std::string_view piece) { write_receipts(*output_, piece); });
    if (mode_ == Mode::whole) next_.offset += size;
    if (mode_ == Mode::stream && state_) flush_stream();
    return;
  }
  if (next_.offset == 0) output_->commit();  // An empty file, in place of any other.
  GrowingFile file = must(GrowingFile::open(options_->output, next_.offset));
  next_.offset += write_group(group, next_.form, into(file));
  must(file.flush());
}

// Standard output may be a file.
void Delivery::flush_stream() {
  if (output_->is_file()) return;
  while (fsync(STDOUT_FILENO) != 0 && errno != EINVAL) {
    if (errno != EINTR) throw system_failure("write to standard output");
  }
}

void Delivery::finish() {
  if (mode_ == Mode::stream) output_->commit();
  if (mode_ != Mode::whole) return;
  if (state_) must(state_->commit({.path = next_.path, .offset = 0, .form = next_.form}));
  output_->commit();
  if (state_) must(state_->mark_delivered(next_));
}

}  // namespace twinseal::cli
