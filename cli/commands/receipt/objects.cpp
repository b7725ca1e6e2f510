#include "commands/receipt/objects.hpp"

#include <fmt/core.h>

#include <charconv>
#include <utility>

#include <twinseal/text.hpp>

#include "commands/receipt/shared.hpp"
#include "console.hpp"
#include "input.hpp"
#include "stream.hpp"

namespace twinseal::cli {

LineCursor::LineCursor(const std::string& path, std::size_t max_size)
    : file_(open_input(path)), reader_(file_, max_size) {}

bool LineCursor::needs_input() const {
  return lines_.empty() && !reader_.ended() && !reader_.failed();
}

void LineCursor::read() {
  const auto lines = reader_.next();
  if (!lines) {
    const Error& error = lines.error();
    throw Failure(error.message, error.reason == Reason::limit_exceeded
                                     ? "--max-record-size raises the limit"
                                     : "");
  }
  lines_ = *lines;
}

const LogLine* LineCursor::next() {
  while (lines_.empty() && !reader_.ended()) read();
  if (lines_.empty()) return nullptr;
  const LogLine* line = lines_.data();
  lines_ = lines_.subspan(1);
  return line;
}

ObjectSource::ObjectSource(const ObjectOptions& options) : options_(&options) {
  files_ = options.inputs.empty() ? std::vector<std::string>{kStandardStream} : options.inputs;
  if (options.lines && files_.size() > 1) {
    throw Failure("--lines takes one log", "give each log a run of its own, with the same --state");
  }
  if (!options.lines && files_.size() == 1 && names_json_lines(files_[0])) {
    print_note(printable(files_[0]) + " is taken as one object; --lines makes one of each line");
  }
  if (!options.lines) files_ = files_in(files_);
  expect_one_standard_input(paths());
  if (options.lines) {
    log_.emplace(files_.front(), options.max_record_size);
    const auto status = status_of(files_.front());
    live_ = status && !S_ISREG(status->st_mode);
  }
  if (options.energy_file) energy_.emplace(*options.energy_file, options.max_record_size);
  // A bad origin is reported now, and not when the first line has come.
  must(GroupObjects().add({}, 0, options.origin.value_or("")), "--origin");
}

std::vector<std::string> ObjectSource::paths() const {
  std::vector<std::string> paths = files_;
  if (options_->energy_file) paths.push_back(*options_->energy_file);
  return paths;
}

std::optional<std::uint64_t> ObjectSource::total_bytes() const {
  return log_ ? log_->file().size() : std::nullopt;
}

void ObjectSource::skip_covered(const ChainHead& head) {
  constexpr const char* kHint =
      "--resume is for the input of the chain's last run; leave it out once, to begin another";
  while (taken_ < head.input_objects) {
    const std::optional<Object> object = next(std::nullopt);
    if (!object) {
      throw Failure(fmt::format("the chain has covered {}, but the input has only {}",
                                counted(head.input_objects, "object"), taken_),
                    kHint);
    }
    if (taken_ == head.input_objects && object->content_hash != head.last_object) {
      throw Failure(place_of(*object) + " is not the last object that the chain covered", kHint);
    }
  }
}

bool ObjectSource::repeats(const ChainHead& head) const {
  if (!log_ || is_live() || files_.front() == kStandardStream) return false;
  LineCursor lines(files_.front(), options_->max_record_size);
  const LogLine* line = nullptr;
  for (std::uint64_t count = 0; count < head.input_objects; ++count) {
    line = lines.next();
    if (line == nullptr) return false;
  }
  return line != nullptr && line->content_hash == head.last_object;
}

Gathered ObjectSource::gather(std::size_t most, std::optional<std::chrono::seconds> age) {
  if (postponed_) std::rethrow_exception(postponed_);
  follows_ = age && is_live();
  Gathered group;
  Deadline deadline;
  try {
    for (std::size_t count = 0; count < most; ++count) {
      const std::optional<Object> object = next(deadline);
      if (!object) break;
      const auto added = group.objects.add(object->content_hash, object->joules_micro,
                                           options_->origin ? *options_->origin : object->origin);
      if (!added) {
        throw item_failure(place_of(*object), added.error(),
                           added.error().reason == Reason::malformed
                               ? "rename the file, or give every object one origin with --origin"
                               : "");
      }
      if (count > 0) continue;
      group.start = now();
      if (follows_) deadline = std::chrono::steady_clock::now() + *age;
    }
  } catch (const Failure&) {
    // What was taken from a pipe cannot be read again.
    if (!follows_ || group.objects.size() == 0) throw;
    postponed_ = std::current_exception();
  }
  return group;
}

Gathered ObjectSource::gather_all() {
  // One more than a group can hold is refused as it is added.
  Gathered group = gather(kMaxGroupSize + 1, std::nullopt);
  if (group.objects.size() == 0) throw emptiness();
  return group;
}

Failure ObjectSource::emptiness() const {
  if (stopped_) return Failure("stopped before any line came");
  return Failure((log_ ? log_->file().name() : "the input") + " is empty");
}

std::optional<ObjectSource::Object> ObjectSource::next(Deadline deadline) {
  if (ended_) return std::nullopt;
  std::optional<Object> object = log_ ? next_line(deadline) : next_file();
  if (!object) {
    if (ended_ && !stopped_ && !options_->resume) expect_no_more_figures();
    return std::nullopt;
  }
  ++taken_;
  if (energy_) object->joules_micro = next_energy_figure();
  if (options_->energy_member) {
    const auto figure =
        energy_of_line(object->line->object, *options_->energy_member, options_->max_record_size);
    if (!figure) throw item_failure(place_of(*object), figure.error());
    object->joules_micro = *figure;
  }
  return object;
}

std::optional<ObjectSource::Object> ObjectSource::next_file() {
  ended_ = taken_ == files_.size();
  if (ended_) return std::nullopt;
  const std::string& path = files_[taken_];
  InputFile file = open_input(path);
  file_bytes_ += file.size().value_or(0);
  return Object{.content_hash = must(content_hash(file)),
                .origin = path == kStandardStream ? std::string_view() : path};
}

std::optional<ObjectSource::Object> ObjectSource::next_line(Deadline deadline) {
  while (follows_ && log_->needs_input()) {
    const Awaited awaited = await(log_->file(), deadline);
    if (awaited == Awaited::deadline) return std::nullopt;
    // What the pipe holds already would be lost with it, so that is read once more.
    if (awaited == Awaited::stop && (std::exchange(stopped_, true) || !is_ready(log_->file()))) {
      ended_ = true;
      return std::nullopt;
    }
    log_->read();
  }
  const LogLine* line = log_->next();
  if (line != nullptr && !line->has_line_break && options_->resume) {
    print_note(fmt::format("{}:{} has no line break yet, so it is left for the next run",
                           log_->file().name(), line->number));
    line = nullptr;
  }
  ended_ = line == nullptr;
  if (ended_) return std::nullopt;
  return Object{.content_hash = line->content_hash, .line = line};
}

std::uint64_t ObjectSource::next_energy_figure() {
  const std::string& name = energy_->file().name();
  const LogLine* line = energy_->next();
  if (line == nullptr) {
    throw Failure(fmt::format("{} has {}, and there are more objects", name,
                              counted(taken_ - 1, "energy figure")),
                  "give a line for each object, with 0 for one that was not metered");
  }
  const std::string_view digits = trimmed(line->object);
  std::uint64_t figure = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), figure);
  if (error != std::errc() || end != digits.end()) {
    throw Failure(fmt::format("{}:{}: this is not a whole number of microjoules in plain digits, "
                              "below 2^64",
                              name, line->number),
                  "the file has one number on each line, and no heading, unit or separator");
  }
  return figure;
}

void ObjectSource::expect_no_more_figures() {
  if (!energy_ || energy_->next() == nullptr) return;
  throw Failure(fmt::format("{} has more energy figures than the {}", energy_->file().name(),
                            counted(taken_, "object")));
}

std::string ObjectSource::place_of(const Object& object) const {
  if (object.line == nullptr) return printable(files_[taken_ - 1]);
  return fmt::format("{}:{}", log_->file().name(), object.line->number);
}

}  // namespace twinseal::cli
