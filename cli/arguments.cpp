#include "arguments.hpp"

#include <fmt/core.h>

#include <array>

#include <twinseal/runtime.hpp>

#include "options.hpp"
#include "output.hpp"

namespace twinseal::cli {
namespace {

constexpr const char* kExamples = R"(
  twinseal keygen -o alice
  twinseal sign -k alice.key -o signed.jsonl log.jsonl
  twinseal verify -p alice.pub signed.jsonl
  twinseal COMMAND --help)";

constexpr auto kExitStatuses = std::to_array<Definition>({
    {"0", "every item was accepted"},
    {"1", "an item was refused"},
    {"2", "usage, I/O, an unreadable key, or no items at all"},
    {"3", "none was refused, but some were unconfirmed"},
});

constexpr auto kEnvironment = std::to_array<Definition>({
    {"TWINSEAL_ISA", "portable, avx2, avx512 or neon (default: the best that this machine has)"},
    {"TWINSEAL_BACKEND", "native or openssl (default: native)"},
    {"TWINSEAL_GENESIS", "a ledger's genesis file (default: genesis.json)"},
    {"TWINSEAL_NODE", "its node, as HOST:PORT (default: 127.0.0.1:7440)"},
    {"XDG_DATA_HOME", "holds the trust store (default: ~/.local/share)"},
});

void add_commands(Commands commands) {
  add_record_commands(commands);
  add_keylog_commands(commands);
  add_trust_commands(commands);
  add_claim_commands(commands);
  add_receipt_commands(commands);
  add_audit_command(commands);
  add_authority_commands(commands);
  add_seal_commands(commands);
  add_tls_commands(commands);
  add_age_commands(commands);
  add_ledger_commands(commands);
  add_threshold_commands(commands);
  add_wallet_commands(commands);
}

ExitStatus print_version() {
  const Runtime in_use = must(runtime());
  Output(kStandardStream, {})
      .finish(fmt::format("twinseal {}\nkernels:   {} (Ed25519: {})\nbackend:   {}{}\nOpenSSL:   "
                          "{}\nlibsodium: {}\n",
                          version(), in_use.kernels, in_use.ed25519_kernels, in_use.backend,
                          in_use.has_openssl_backend
                              ? ""
                              : " (the openssl backend needs a build with OpenSSL 3.5+)",
                          in_use.openssl_version, in_use.libsodium_version));
  return ExitStatus::success;
}

}  // namespace

Program program() {
  return {.purpose = "Sign and verify records and files with Ed25519 and ML-DSA-65 together",
          .examples = kExamples,
          .exit_statuses = kExitStatuses,
          .environment = kEnvironment,
          .add_commands = add_commands,
          .print_version = print_version};
}

ExitStatus run_command_line(std::span<const char* const> arguments) {
  const Commands::Action command = parse_arguments(program(), arguments);
  if (!command) return ExitStatus::success;
  // A kernel or backend that cannot be had is reported before any work starts.
  static_cast<void>(must(runtime()));
  return command();
}

}  // namespace twinseal::cli
