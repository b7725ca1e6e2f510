#include <fmt/core.h>

#include <twinseal/claim.hpp>

#include "commands.hpp"
#include "output.hpp"
#include "report.hpp"
#include "settings.hpp"
#include "stream.hpp"

namespace twinseal::cli {
namespace {

using Claims = std::vector<Checked<VerifiedClaim>>;

std::string members_of(const VerifiedClaim& verified) {
  return fmt::format(R"("subject_type":"{}","subject":"{}","link_hash":"{}")",
                     name_of(verified.claim.subject_type), to_hex(verified.claim.subject),
                     to_hex(verified.link_hash));
}

}  // namespace

ExitStatus run_verify_claims(const VerifyOptions& options) {
  if (options.domain != Domain().name()) {
    throw Failure("--domain is for records: claims have a domain of their own");
  }
  const Trust trust = load_trust(options.trust);
  const Policy policy = make_policy(options.policy, options.stream.max_record_size);
  Stream stream(options.stream, "claim");
  Output output(options.output, sources(options.trust, {options.stream.input}));

  const auto report_on = [&](const Batch& batch, const Claims& claims, Results& results) {
    Report report(options, stream, output, results);
    stream.for_each_outcome(
        batch, claims, results,
        [&](const Item& item, const VerifiedClaim& verified) {
          report.accepted(item, verified.signer, verified.content,
                          options.json ? members_of(verified) : "");
        },
        [&](const Item& item, const Rejection& rejection) { report.rejected(item, rejection); });
  };

  ClaimChains chains;
  const Tally tally =
      stream.run_in_order("verifying", output, [&](const Batch& batch, Results& /*results*/) {
        return [&, claims = verify_claims(batch.texts, trust, policy)](const Batch& in_turn,
                                                                       Results& results) mutable {
          if (!options.no_chain) chains.follow(claims);
          report_on(in_turn, claims, results);
        };
      });
  finish_report(options, tally, output);
  return tally.status();
}

}  // namespace twinseal::cli
