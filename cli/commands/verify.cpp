#include "commands.hpp"

namespace twinseal::cli {

ExitStatus run(const VerifyOptions& options) {
  if (options.type == "receipt") return run_verify_receipts(options);
  if (!options.content.empty() || options.content_lines || options.require_complete) {
    throw Failure("--content, --content-lines and --require-complete need --type receipt");
  }
  if (options.type == "claim") return run_verify_claims(options);
  return run_verify_records(options);
}

}  // namespace twinseal::cli
