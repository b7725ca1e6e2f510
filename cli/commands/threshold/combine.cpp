// `threshold combine`: from the signers' messages to the signed item, with no secret.
#include <fmt/core.h>

#include "commands/authority/files.hpp"
#include "commands/threshold/describe.hpp"
#include "commands/threshold/exchange_folder.hpp"
#include "commands/threshold/proposed.hpp"
#include "console.hpp"
#include "output.hpp"

namespace twinseal::cli {

ExitStatus run(const ThresholdCombineOptions& options) {
  const ExchangeFolder folder(options.exchange);
  const WholeFile subject{.name = folder.name()};
  Output output(options.output, folder.paths());
  if (options.signature) output.expect_binary("a signature");
  threshold::Attempt attempt = must_go_on(folder.attempt(folder.proposal()), subject.name);
  const Proposed proposed = subject.item(read_proposed(attempt, options.max_record_size));
  must_go_on(folder.fill(attempt), subject.name);

  // If no slot works, combining has looked for culprits already.
  const Bytes signature = must_go_on(attempt.combine(), subject.name);
  const std::vector<threshold::Seat> culprits = must_go_on(attempt.blame(), subject.name);
  if (!culprits.empty()) {
    print_warning(fmt::format(
        "misbehaved: the signature holds, but no honest signer gives the response of {}",
        listed(names_of(attempt.group().plan(), culprits))));
  }
  if (options.signature) {
    output.finish(text_of(signature));
    return ExitStatus::success;
  }
  const Result<std::string> item = proposed.attach(attempt.group().public_key(), signature);
  if (!item) throw item_failure(subject.name, item.error(), "--signature writes the raw signature");
  output.finish_json_line(*item);
  return ExitStatus::success;
}

}  // namespace twinseal::cli
