#include "stream.hpp"

#include <fmt/core.h>
#include <strings.h>

#include <filesystem>
#include <memory>
#include <utility>

#include <twinseal/json.hpp>
#include <twinseal/text.hpp>

#include "console.hpp"
#include "failure.hpp"
#include "input.hpp"
#include "pipeline.hpp"

namespace twinseal::cli {
namespace {

Framing framing_of(const StreamOptions& options) {
  return options.lines.value_or(names_json_lines(options.input)) ? Framing::lines
                                                                 : Framing::document;
}

// Where the results of all batches meet, in order.
class Collector {
 public:
  Collector(Output& output, ProgressLine& progress) : output_(&output), progress_(&progress) {}

  void add(const Batch& batch, const Results& results) {
    if (!results.diagnostics.empty() || (output_->is_terminal() && !results.output.empty())) {
      progress_->erase();
    }
    output_->write(results.output);
    write_diagnostics(results.diagnostics);
    if (tally_.status() == ExitStatus::success) hint_ = results.hint;
    tally_ += results.tally;
    progress_->update(batch.bytes_read, tally_.total());
  }

  [[nodiscard]] const Tally& tally() const { return tally_; }
  [[nodiscard]] const std::string& hint() const { return hint_; }

 private:
  Output* output_;
  ProgressLine* progress_;
  Tally tally_;
  std::string hint_;
};

class StreamWorker final : public Worker {
 public:
  StreamWorker(const Stream::Begin& begin, Collector& collector)
      : begin_(&begin), collector_(&collector) {}

  void compute(const Batch& batch) override {
    results_.output.clear();
    results_.diagnostics.clear();
    results_.hint.clear();
    results_.tally = {};
    conclude_ = (*begin_)(batch, results_);
  }

  void deliver(const Batch& batch) override {
    if (conclude_) std::exchange(conclude_, nullptr)(batch, results_);
    collector_->add(batch, results_);
  }

 private:
  const Stream::Begin* begin_;
  Stream::Conclude conclude_;
  Collector* collector_;
  Results results_;
};

}  // namespace

bool has_extension(const std::string& path, const char* extension) {
  return strcasecmp(std::filesystem::path(path).extension().c_str(), extension) == 0;
}

bool names_json_lines(const std::string& path) {
  return has_extension(path, ".jsonl") || has_extension(path, ".ndjson");
}

Stream::Stream(const StreamOptions& options, std::string_view noun)
    : input_(open_input(options.input)),
      noun_(noun),
      framing_(framing_of(options)),
      threads_(framing_ == Framing::lines ? options.threads.value_or(available_cores()) : 1),
      max_record_size_(options.max_record_size),
      too_long_{too_long_error(options.max_record_size)} {}

std::string Stream::place_of(const Item& item) const {
  return framing_ == Framing::lines ? fmt::format("{}:{}", input_.name(), item.line)
                                    : input_.name();
}

Tally Stream::run(std::string_view activity, Output& output, const Compute& compute) {
  return run_in_order(activity, output, [&](const Batch& batch, Results& results) {
    compute(batch, results);
    return Conclude();
  });
}

Tally Stream::run_in_order(std::string_view activity, Output& output, const Begin& begin) {
  const Totals totals = run_part(activity, output, begin);
  if (totals.tally.total() == 0) throw Failure(input_.name() + " is empty");
  print_hint(totals.hint);
  return totals.tally;
}

Stream::Totals Stream::run_part(std::string_view activity, Output& output, const Begin& begin) {
  BatchReader reader(input_, framing_, max_record_size_, threads_);
  ProgressLine progress(activity, input_.size());
  Collector collector(output, progress);
  run_pipeline(reader, threads_, [&] { return std::make_unique<StreamWorker>(begin, collector); });
  progress.erase();
  return {.tally = collector.tally(), .hint = collector.hint()};
}

ExitStatus Stream::rewrite(std::string_view activity, Output& output, std::string_view terminator,
                           const Rewrite& rewrite_batch) {
  const Tally tally = run(activity, output, [&](const Batch& batch, Results& results) {
    for_each_outcome(
        batch, rewrite_batch(batch.texts), results,
        [&](const Item& /*item*/, const std::string& json) {
          output.append_json(results.output, json);
          results.output += terminator;
        },
        [&](const Item& item, const Rejection& rejection) {
          results.diagnostics += error_line(rejection_text(place_of(item), rejection));
        });
  });
  if (tally.status() == ExitStatus::success) {
    output.commit();
  } else if (framing_ == Framing::lines) {
    print_error(fmt::format("refused {} of {}{}", tally.refused, counted(tally.total(), noun_),
                            output.is_file() ? ", so no file was written" : ""));
  }
  return tally.status();
}

void Stream::count_rejection(const Item& item, const Rejection& rejection, Results& results) const {
  if (is_trouble(rejection.reason)) throw Failure(rejection.message);
  if (results.tally.status() == ExitStatus::success) results.hint = hint_for(item, rejection);
  results.tally.count(rejection);
}

std::string Stream::hint_for(const Item& item, const Rejection& rejection) const {
  const std::string_view text = trimmed(item.text);
  if (text.starts_with("WJR1") || text.starts_with(R"({"kind":"group","track_alias":)")) {
    return "these are group receipts, which \"twinseal verify --type receipt\" checks";
  }
  if (rejection.reason != Reason::malformed && rejection.reason != Reason::record_malformed &&
      rejection.reason != Reason::invalid_encoding && rejection.reason != Reason::limit_exceeded) {
    return {};
  }
  if (std::string hint = encoding_hint(text); !hint.empty()) return hint;
  if (framing_ == Framing::document && looks_like_json_lines(text)) {
    return fmt::format("this looks like JSON Lines: add --lines to take each line as a {}", noun_);
  }
  if (text.contains("}\r{")) {
    return R"(lines must end in LF or CRLF, not CR alone: convert them with "tr '\r' '\n'")";
  }
  if (text.starts_with('[') && rejection.reason == Reason::record_malformed) {
    return R"(a record is an object: put an array's objects one on each line with "jq -c '.[]'")";
  }
  if (framing_ == Framing::lines &&
      (text.ends_with('{') || text.ends_with('[') || (item.line == 1 && text.ends_with(',')))) {
    return "this looks like a document that spans lines: read it with --no-lines in place of "
           "--lines, or put each record on one line with \"jq -c\"";
  }
  return {};
}

}  // namespace twinseal::cli
