// From what people type, or name the file of, to a wallet's values. Failures name `flag`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <twinseal/settle/notes/wallet.hpp>

#include "commands/ledger/typed.hpp"
#include "commands/wallet/folder.hpp"

namespace twinseal::cli {

// Of an asset or a party.
[[nodiscard]] std::string typed_name(std::string_view text, std::string_view flag);
// ASSET=N.
[[nodiscard]] notes::Quantity typed_quantity(std::string_view text, std::string_view flag);
[[nodiscard]] std::uint64_t typed_position(std::string_view text, std::string_view flag);
// POSITION=N.
[[nodiscard]] notes::Take typed_take(std::string_view text, std::string_view flag);

// The file of a command's only item, which is a disclosure or a ticket.
[[nodiscard]] WholeFile read_wallet_text(const std::string& path);
[[nodiscard]] notes::Address load_address(const std::string& path);

}  // namespace twinseal::cli
