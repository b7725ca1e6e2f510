// What sign, verify and canon share: an input of JSON items goes through the pipeline to an output.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/files.hpp>
#include <twinseal/result.hpp>

#include "batch_reader.hpp"
#include "options.hpp"
#include "output.hpp"
#include "verdicts.hpp"

namespace twinseal::cli {

// Whether `path` ends in `extension`, such as ".json", in either case.
[[nodiscard]] bool has_extension(const std::string& path, const char* extension);
[[nodiscard]] bool names_json_lines(const std::string& path);

// What one batch comes to.
struct Results {
  std::string output;
  std::string diagnostics;
  Tally tally;
  // The likely slip behind the first item that failed.
  std::string hint;
};

class Stream {
 public:
  // Called from many threads at once.
  using Compute = std::function<void(const Batch&, Results&)>;
  // What is left to do for a batch once every earlier one is done, such as following chains. Never
  // called alongside another, so all that it can do beforehand belongs in `Begin`.
  using Conclude = std::move_only_function<void(const Batch&, Results&)>;
  // Called from many threads at once. What it returns may be empty.
  using Begin = std::function<Conclude(const Batch&, Results&)>;

  // `noun` is what messages call an item.
  explicit Stream(const StreamOptions& options, std::string_view noun = "record");

  [[nodiscard]] Framing framing() const { return framing_; }

  // "FILE", or "FILE:LINE".
  [[nodiscard]] std::string place_of(const Item& item) const;

  // Writes each batch's results to `output` and standard error, and returns their sum. An input
  // without items is a failure. Committing the output is left to the caller.
  [[nodiscard]] Tally run(std::string_view activity, Output& output, const Compute& compute);

  // The same for work that has a parallel step, and then one in input order.
  [[nodiscard]] Tally run_in_order(std::string_view activity, Output& output, const Begin& begin);

  // The same for one of several inputs, which may be empty. Printing the hint is left to the
  // caller.
  struct Totals {
    Tally tally;
    std::string hint;
  };
  [[nodiscard]] Totals run_part(std::string_view activity, Output& output, const Begin& begin);

  // Pairs each item of `batch` with its outcome, which `outcomes` holds for each of `batch.texts`,
  // and counts it. Calls `accepted(item, value)` or `rejected(item, rejection)`.
  template <class Outcomes, class Accepted, class Rejected>
  void for_each_outcome(const Batch& batch, const Outcomes& outcomes, Results& results,
                        const Accepted& accepted, const Rejected& rejected) const {
    const auto reject = [&](const Item& item, const Rejection& rejection) {
      count_rejection(item, rejection, results);
      rejected(item, rejection);
    };
    auto next = outcomes.begin();
    for (const Item& item : batch.items) {
      if (item.too_long) {
        reject(item, too_long_);
      } else if (const auto& outcome = *next++) {
        ++results.tally.accepted;
        accepted(item, *outcome);
      } else {
        reject(item, Rejection{outcome.error()});
      }
    }
  }

  // Runs a command that turns each item into canonical JSON, followed by `terminator`. An output
  // file appears only if every item succeeds.
  using Rewrite =
      std::function<std::vector<Result<std::string>>(std::span<const std::string_view>)>;
  [[nodiscard]] ExitStatus rewrite(std::string_view activity, Output& output,
                                   std::string_view terminator, const Rewrite& rewrite_batch);

 private:
  void count_rejection(const Item& item, const Rejection& rejection, Results& results) const;
  [[nodiscard]] std::string hint_for(const Item& item, const Rejection& rejection) const;

  InputFile input_;
  std::string_view noun_;
  Framing framing_;
  unsigned threads_;
  std::size_t max_record_size_;
  Rejection too_long_;
};

}  // namespace twinseal::cli
