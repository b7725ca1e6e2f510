#include <csignal>
#include <ctime>
#include <filesystem>

#include <twinseal/settle/ledger/node.hpp>

#include "commands/ledger/files.hpp"
#include "console.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

ledger::NodeConfig load_node_config(const std::string& path) {
  // A link that leads nowhere is a configuration that is missing, not one that was never meant.
  if (!status_of(path) && !std::filesystem::is_symlink(path)) return {};
  const WholeFile file = read_form(path, kDefaultMaxRecordSize);
  return file.setting(ledger::NodeConfig::parse(file.contents));
}

// Threads that start later inherit the mask, so only `sigtimedwait` takes these.
sigset_t block_stop_signals() {
  sigset_t signals{};
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

}  // namespace

ExitStatus run(const NodeRunOptions& options) {
  const std::filesystem::path folder = options.folder;
  const ledger::Genesis genesis = load_genesis(folder / kGenesisName);
  ledger::NodeConfig config = load_node_config(folder / "node.json");
  if (options.listen) config.listen = *options.listen;
  SecretKeyOptions key = options.key;
  if (key.path.empty()) key.path = folder / "validator.key";
  auto validator = load_secret<settle::SigningKey>(key);
  if (config.tls) key.path = folder / config.tls->key;

  // A log whose reader has gone must not end the node.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  const sigset_t stop = block_stop_signals();
  std::exception_ptr failed;
  auto started = ledger::Node::start(genesis, std::move(validator),
                                     {.folder = folder,
                                      .config = std::move(config),
                                      .resume_at = options.resume_at,
                                      .passphrase = passphrase_source(key, failed),
                                      .log = print_note});
  if (failed) std::rethrow_exception(failed);
  if (!started && started.error().reason == Reason::consent_required) {
    throw Failure(started.error().message, "if it signed none, give that number with --resume-at");
  }
  const ledger::Node node = must(std::move(started));
  if (const auto address = node.address()) print_note("listening at " + *address);
  if (const auto address = node.tls_address()) print_note("listening for TLS at " + *address);

  const timespec interval{.tv_nsec = 200'000'000};
  for (bool stopping = false; !stopping;) {
    stopping = sigtimedwait(&stop, nullptr, &interval) > 0;
    if (const auto failure = node.failure()) throw Failure(failure->message);
  }
  return ExitStatus::success;
}

}  // namespace twinseal::cli
