#include <fmt/core.h>

#include <optional>

#include <twinseal/file_signature.hpp>
#include <twinseal/text.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "description.hpp"
#include "input.hpp"
#include "output.hpp"
#include "settings.hpp"
#include "verdicts.hpp"

namespace twinseal::cli {
namespace {

struct Accepted {
  PublicKey signer;
  // A raw signature states nothing.
  std::optional<FileStatement> statement;
  bool renamed = false;
};

std::string signature_path(const VerifyFileOptions& options) {
  if (options.input != kStandardStream) {
    if (options.signature) return *options.signature;
    std::string path = options.input + ".sig";
    if (options.input.ends_with(".sig") && !status_of(path)) {
      throw Failure("there is no " + printable(path),
                    "name the file that was signed, not its signature");
    }
    return path;
  }
  if (!options.signature || options.signature == kStandardStream) {
    throw Failure("the signed file is standard input, so its signature must be a file",
                  "name it with --sig");
  }
  return *options.signature;
}

Checked<Accepted> check(const VerifyFileOptions& options, InputFile& input, const Trust& trust,
                        std::string_view signature) {
  const Policy policy = make_policy(options.policy, options.max_record_size);
  ProgressLine line("verifying", input.size());
  const Progress progress = [&](std::uint64_t bytes) { line.update(bytes); };
  if (options.raw) {
    const auto signer = verify_raw(
        input, bytes_of(signature), trust, policy,
        {.context = {options.context.begin(), options.context.end()}, .progress = progress});
    if (!signer) return std::unexpected(signer.error());
    return Accepted{.signer = *signer};
  }
  if (is_too_long(signature, options.max_record_size)) {
    return std::unexpected(Rejection{too_long_error(options.max_record_size)});
  }
  const auto file = verify_file(input, trimmed(signature), trust, policy, progress);
  if (!file) return std::unexpected(file.error());
  return Accepted{.signer = file->signer,
                  .statement = file->statement,
                  .renamed = options.input != kStandardStream && file->renamed(options.input)};
}

std::string acceptance(const VerifyFileOptions& options, const std::string& name,
                       const Accepted& accepted) {
  Description facts;
  if (!options.json) facts.add_key("signer", accepted.signer);
  if (accepted.statement) facts.add_statement(*accepted.statement);
  if (options.json) {
    if (accepted.statement) facts.add_flag("renamed", accepted.renamed);
    return fmt::format("{{{}{}{}}}\n",
                       acceptance_members(accepted.signer, !options.trust.any_signer),
                       accepted.statement ? "," : "", facts.members());
  }
  const std::string caveat = options.trust.any_signer ? fmt::format("; {}", kSignerNotChecked) : "";
  return fmt::format("{}: accepted{}\n{}", name, caveat, facts.text());
}

std::string hint_for(const VerifyFileOptions& options, std::string_view signature) {
  if (looks_like_json_object(signature)) {
    return options.raw ? "the signature looks like a record: leave out --raw" : "";
  }
  if (options.raw) return {};
  return signature.size() == kHybridSignatureSize
             ? "the signature has the size of a raw one: add --raw"
             : encoding_hint(signature);
}

}  // namespace

ExitStatus run(const VerifyFileOptions& options) {
  const Trust trust = load_trust(options.trust);
  const std::string path = signature_path(options);
  InputFile input = open_input(options.input);
  InputFile signature_file = open_input(path);
  const std::string signature =
      read_signature(signature_file, options.raw ? kHybridSignatureSize
                                                 : options.max_record_size + kPaddingAllowance);
  Output output(kStandardStream, sources(options.trust, {options.input, path}));

  const Checked<Accepted> outcome = check(options, input, trust, signature);
  if (outcome) {
    output.finish(acceptance(options, input.name(), *outcome));
    if (outcome->statement && outcome->renamed) {
      print_warning(fmt::format("{} was signed under the name \"{}\"", input.name(),
                                printable(outcome->statement->name)));
    }
    return ExitStatus::success;
  }

  const Rejection& rejection = outcome.error();
  if (is_trouble(rejection.reason)) throw Failure(rejection.message);
  output.finish(options.json ? '{' + rejection_members(rejection) + "}\n"
                             : rejection_text(input.name(), rejection) + '\n');
  print_hint(hint_for(options, signature));
  Tally tally;
  tally.count(rejection);
  return tally.status();
}

}  // namespace twinseal::cli
