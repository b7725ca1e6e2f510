// Flags that mean the same in the `ledger` and `wallet` commands.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/ledger/ledger.hpp"
#include "flags.hpp"

namespace twinseal::cli {

void declare_genesis(Flags flags, std::optional<std::string>& path);
// For a second key, where the plain flags are another's: PREFIX-passphrase-file and -env.
void declare_passphrase_of(Flags flags, Flag key, const std::string& prefix,
                           PassphraseOptions& options);
// How to reach a node. Returns --node.
Flag declare_node(Flags flags, LinkOptions& options);
// That and the genesis. Returns --node.
Flag declare_link(Flags flags, LinkOptions& options);
Flag declare_as(Flags flags, std::string& name);
Flag declare_wait(Flags flags, unsigned& seconds, const char* help);
// Returns all of its flags. `names` are those of the receipts' file.
std::vector<Flag> declare_settling(Flags flags, SettlingOptions& options, const char* names);

}  // namespace twinseal::cli
