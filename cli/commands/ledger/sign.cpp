// `ledger sign`, `prepare` and `attach`.
#include <fmt/core.h>

#include <twinseal/settle/signature.hpp>

#include "commands/authority/typed.hpp"
#include "commands/ledger/requests.hpp"
#include "commands/ledger/typed.hpp"
#include "console.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

using Step = LedgerSignOptions::Step;

settle::SigningInput shown_instruction(const ledger::Transaction& transaction,
                                       const ledger::Genesis& genesis, const ledger::Signer& signer,
                                       settle::Suite suite, const Decimals& decimals = {}) {
  const WholeFile subject{.name = "the transaction"};
  subject.item(transaction.check());
  auto input = subject.item(ledger::instruction_for(genesis, transaction, signer, suite));
  print_note(fmt::format("signing this as {}/{}, on {} of {}", printable(signer.party), signer.key,
                         printable(genesis.charter().deployment),
                         printable(genesis.charter().network)));
  write_diagnostics(describe_transaction(transaction, decimals).text());
  return input;
}

void write_message(const ledger::Transaction& transaction, const ledger::Genesis& genesis,
                   const LedgerSignOptions& options, Output& output) {
  output.expect_binary("the message");
  const settle::Suite suite = load_suite_key(options.public_key).suite();
  const settle::SigningInput input =
      shown_instruction(transaction, genesis, typed_signer(options.signer.name), suite);
  output.finish(text_of(must(input.encode())));
  print_note(fmt::format("sign it with {}, under the context whose hex is {}", name_of(suite),
                         to_hex(settle::signature_context(input.kind, suite))));
}

}  // namespace

void show_and_sign(ledger::SignedTransaction& request, const ledger::Genesis& genesis,
                   const LedgerSignerOptions& options, const Decimals& decimals) {
  const ledger::Signer signer = typed_signer(options.name);
  // The key's suite is not known yet, and has no bearing on whose transaction this is.
  shown_instruction(request.transaction, genesis, signer, settle::Suite::composite, decimals);
  must(request.sign(genesis, signer, load_secret<settle::SigningKey>(options.key),
                    signing_mode(options.deterministic)));
}

ExitStatus run(const LedgerSignOptions& options) {
  const bool preparing = options.step == Step::prepare;
  const std::string target = options.output.value_or(preparing ? kStandardStream : options.input);
  const bool in_place = !preparing && target == options.input && target != kStandardStream;
  const std::string genesis_file = genesis_path(options.genesis);
  std::vector<std::string> read =
      inputs({genesis_file, options.public_key, options.signature, options.input});
  if (in_place) read.pop_back();
  // Two who add to one file at once must not lose a signature.
  std::optional<FileLock> lock;
  if (in_place) lock = must(FileLock::acquire(target));
  Output output(target, sources(options.signer.key, read));

  const ledger::Genesis genesis = load_genesis(genesis_file);
  ledger::SignedTransaction request =
      request_in(read_form(options.input, ledger::kMaxFormSize, ExitStatus::refused));
  if (preparing) {
    write_message(request.transaction, genesis, options, output);
    return ExitStatus::success;
  }
  if (options.step == Step::attach) {
    const WholeFile file =
        read_whole(options.signature, kMaxSuiteSignatureSize, ExitStatus::refused);
    file.item(request.attach(genesis, typed_signer(options.signer.name),
                             load_suite_key(options.public_key), bytes_of(file.contents)));
  } else {
    show_and_sign(request, genesis, options.signer);
  }
  output.finish_json_line(ledger::json_of(request));
  if (request.transaction.expires_at <= seconds_now()) print_warning("the transaction has expired");
  return ExitStatus::success;
}

}  // namespace twinseal::cli
