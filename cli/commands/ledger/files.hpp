// Reading a ledger's files.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/settle/ledger/forms.hpp>
#include <twinseal/text.hpp>

#include "commands/authority/files.hpp"
#include "commands/ledger/ledger.hpp"

namespace twinseal::cli {

namespace ledger = settle::ledger;

inline constexpr const char* kGenesisName = "genesis.json";

// The flag's value, or else the variable's unless that is empty.
[[nodiscard]] std::optional<std::string> flag_or_variable(const std::optional<std::string>& flag,
                                                          const char* variable);

// The flag's, $TWINSEAL_GENESIS or `kGenesisName`.
[[nodiscard]] std::string genesis_path(const std::optional<std::string>& flag);
[[nodiscard]] ledger::Genesis load_genesis(const std::string& path);

// Binary or JSON.
template <class Form>
[[nodiscard]] Result<Form> parse_either(std::string_view contents) {
  return contents.starts_with("TWSL") ? ledger::decode<Form>(bytes_of(contents))
                                      : ledger::parse<Form>(contents);
}

// Whatever the reason, a file that is no request is refused.
[[nodiscard]] ledger::SignedTransaction request_in(const WholeFile& file);

// The likely slip behind a file that could not be parsed, or nothing.
[[nodiscard]] std::string form_hint(const WholeFile& file);

[[nodiscard]] std::vector<std::string> paths_of(const LedgerItemsOptions& options);

// Gives each file whole, or each of its lines under the name "FILE:LINE". None may be empty.
void for_each_item(const LedgerItemsOptions& options,
                   const std::function<void(const WholeFile&)>& take);

}  // namespace twinseal::cli
