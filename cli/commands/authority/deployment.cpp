#include <twinseal/text.hpp>

#include "commands/authority/describe.hpp"
#include "commands/authority/typed.hpp"
#include "output.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

// From a policy, or from the registry that has it. A peer's bad policy is a refusal.
settle::Deployment load_deployment(const std::string& path, bool peers = false) {
  InputFile input = open_input(path);
  const SecretBytes start = must(input.read_at_most(kMaxKeyFileSize + 1));
  if (settle::looks_like_store(start.expose())) return RegistryFile(path)->deployment();
  const WholeFile file{input.name(), std::string(text_of(start.expose()))};
  Result<settle::Deployment> deployment = file.contents.size() > kMaxKeyFileSize
                                              ? std::unexpected(too_long_error(kMaxKeyFileSize))
                                              : settle::Deployment::parse(file.contents);
  return peers ? file.item(std::move(deployment)) : file.setting(std::move(deployment));
}

}  // namespace

ExitStatus run(const DeploymentCreateOptions& options) {
  const auto deployment =
      settle::Deployment::create(options.id, must(settle::find_mode(options.mode)));
  write_new_form(options.output, "policies", must(deployment, "--id").json());
  return ExitStatus::success;
}

ExitStatus run(const DeploymentSignOptions& options) {
  const DeploymentMessageOptions& message = options.message;
  Output output(options.output, sources(options.key, inputs({message.policy, message.input})));
  output.expect_binary("a signature");
  const settle::Deployment deployment = load_deployment(message.policy);
  const settle::Purpose purpose = typed_purpose(message.purpose, "--purpose");
  const WholeFile file = read_whole(message.input, kDefaultMaxRecordSize, ExitStatus::refused);
  const auto key = load_secret<settle::SigningKey>(options.key);
  output.finish(text_of(file.item(deployment.sign(key, purpose, bytes_of(file.contents),
                                                  signing_mode(options.deterministic)))));
  return ExitStatus::success;
}

ExitStatus run(const DeploymentVerifyOptions& options) {
  const DeploymentMessageOptions& message = options.message;
  const std::vector<std::string> sources =
      inputs({message.policy, message.input, options.signature, options.public_key});
  const settle::Deployment deployment = load_deployment(message.policy);
  const settle::Purpose purpose = typed_purpose(message.purpose, "--purpose");
  const settle::SuiteKey key = load_suite_key(options.public_key);
  const WholeFile file = read_whole(message.input, kDefaultMaxRecordSize, ExitStatus::refused);
  InputFile signature_file = open_input(options.signature);
  const std::string signature = read_signature(signature_file, kHybridSignatureSize);

  const Result<void> holds =
      deployment.verify(key, purpose, bytes_of(file.contents), bytes_of(signature));
  Description facts = describe_deployment(deployment);
  facts.add_text("signer", key.fingerprint()).add_text("purpose", name_of(purpose));
  return finish_with_verdict(file.name,
                             holds ? Result<Description>(facts) : std::unexpected(holds.error()),
                             options.json, sources);
}

ExitStatus run(const DeploymentAdmitOptions& options) {
  const std::vector<std::string> sources = inputs({options.ours, options.theirs});
  const settle::Deployment ours = load_deployment(options.ours);
  const Result<void> same = ours.admit(load_deployment(options.theirs, /*peers=*/true));
  return finish_with_verdict(
      printable(options.theirs),
      same ? Result<Description>(describe_deployment(ours)) : std::unexpected(same.error()),
      options.json, sources);
}

}  // namespace twinseal::cli
