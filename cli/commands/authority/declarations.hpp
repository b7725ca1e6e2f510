// The flags that several of these commands share, and each family's declarations.
#pragma once

#include <vector>

#include "commands/authority/authority.hpp"
#include "shared_flags.hpp"

namespace twinseal::cli {

// Each returns the flags that concern an instruction's fields.
std::vector<Flag> declare_scope(Flags flags, ScopeOptions& options);
struct DemandFlags {
  std::vector<Flag> of_instruction;
  Flag registry;
  Flag at;
};
DemandFlags declare_demand(Flags flags, DemandOptions& options);

std::vector<Flag> declare_lifetime(Flags flags, ValidityOptions& options, const char* start_help);

void add_instruction_commands(Commands commands);
void add_registry_commands(Commands commands);
void add_quorum_commands(Commands commands);

}  // namespace twinseal::cli
