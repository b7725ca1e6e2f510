// The command line.
#pragma once

#include <span>

#include "failure.hpp"
#include "flags.hpp"

namespace twinseal::cli {

[[nodiscard]] Program program();

// Runs the command that `arguments` name. The first is the program's name.
[[nodiscard]] ExitStatus run_command_line(std::span<const char* const> arguments);

// Each family declares its commands beside them.
void add_record_commands(Commands commands);
void add_keylog_commands(Commands commands);
void add_trust_commands(Commands commands);
void add_claim_commands(Commands commands);
void add_receipt_commands(Commands commands);
void add_audit_command(Commands commands);
void add_authority_commands(Commands commands);
void add_seal_commands(Commands commands);
void add_tls_commands(Commands commands);
void add_age_commands(Commands commands);
void add_ledger_commands(Commands commands);
void add_threshold_commands(Commands commands);
void add_wallet_commands(Commands commands);

}  // namespace twinseal::cli
