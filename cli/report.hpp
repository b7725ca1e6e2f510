// What `verify` prints, whatever the type of its items.
#pragma once

#include <string>
#include <string_view>

#include <twinseal/keys.hpp>
#include <twinseal/result.hpp>

#include "commands.hpp"
#include "output.hpp"
#include "stream.hpp"
#include "verdicts.hpp"

namespace twinseal::cli {

// Words one batch's verdicts in the form that the options ask for.
class Report {
 public:
  Report(const VerifyOptions& options, const Stream& stream, const Output& output, Results& results)
      : options_(&options), stream_(&stream), output_(&output), results_(&results) {}

  // `signer` must outlive this report. `content` is for --extract, and `more_members`, which have
  // no braces, for --json.
  void accepted(const Item& item, const PublicKey& signer, std::string_view content,
                std::string_view more_members = {});
  void rejected(const Item& item, const Rejection& rejection);

 private:
  void add_object(const Item& item, std::string_view members, std::string_view more_members = {});

  const VerifyOptions* options_;
  const Stream* stream_;
  const Output* output_;
  Results* results_;
  const PublicKey* last_signer_ = nullptr;
  std::string last_members_;
};

// "3 accepted, 1 refused, 0 unconfirmed".
[[nodiscard]] std::string counts_of(const Tally& tally);

// Gives the summary, with the checks that the options left out, and commits the output. Where
// standard output does not get it, standard error does if it is noteworthy.
void finish_with_summary(const VerifyOptions& options, std::string summary, bool noteworthy,
                         Output& output);

// The same where the tally says all.
void finish_report(const VerifyOptions& options, const Tally& tally, Output& output);

}  // namespace twinseal::cli
