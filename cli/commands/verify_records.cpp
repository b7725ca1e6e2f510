#include <fmt/core.h>

#include <atomic>

#include <twinseal/claim.hpp>
#include <twinseal/record.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "output.hpp"
#include "report.hpp"
#include "settings.hpp"
#include "stream.hpp"

namespace twinseal::cli {

ExitStatus run_verify_records(const VerifyOptions& options) {
  const Trust trust = load_trust(options.trust);
  const Domain domain = must(Domain::parse(options.domain), "--domain");
  const Policy policy = make_policy(options.policy, options.stream.max_record_size);
  Stream stream(options.stream);
  Output output(options.output, sources(options.trust, {options.stream.input}));

  std::atomic<bool> bad_signature = false;
  std::atomic<bool> saw_claim = false;
  const Tally tally = stream.run("verifying", output, [&](const Batch& batch, Results& results) {
    Report report(options, stream, output, results);
    stream.for_each_outcome(
        batch, verify_records(batch.texts, trust, policy, domain), results,
        [&](const Item& item, const VerifiedRecord& record) {
          report.accepted(item, record.signer, record.content);
        },
        [&](const Item& item, const Rejection& rejection) {
          if (rejection.reason == Reason::bad_signature && !bad_signature.exchange(true)) {
            saw_claim = read_unverified_claim(item.text, policy.max_size).has_value();
          }
          report.rejected(item, rejection);
        });
  });

  finish_report(options, tally, output);
  if (domain.name() == "file" && tally.accepted > 0) {
    print_warning("the signed file itself was not checked: \"twinseal verify-file\" does that");
  }
  if (saw_claim) {
    print_hint("a claim is checked with --type claim");
  } else if (bad_signature && tally.refused == tally.total()) {
    print_hint(
        options.stream.input.ends_with(".sig")
            ? "a file's signature is checked with \"twinseal verify-file\""
            : fmt::format(R"(the domain was taken to be "{}": --domain must match the signer's)",
                          domain.name()));
  }
  return tally.status();
}

}  // namespace twinseal::cli
