// A wallet's values as facts to show.
#pragma once

#include <string>

#include <twinseal/settle/notes/wallet.hpp>

#include "commands/ledger/describe.hpp"
#include "commands/wallet/folder.hpp"

namespace twinseal::cli {

[[nodiscard]] Description describe_address(const notes::Address& address);
[[nodiscard]] Description describe_disclosure(const notes::Disclosure& disclosure);

[[nodiscard]] std::string quantity_text(const notes::Quantity& quantity,
                                        const Decimals& decimals = {});

// One of a list: a line for people, or a JSON object.
struct Row {
  std::string text;
  Description facts;

  [[nodiscard]] std::string line(bool json) const {
    return (json ? '{' + facts.members() + '}' : text) + '\n';
  }
};

[[nodiscard]] Row row_of(const notes::HeldNote& note, bool knows_spends, const Decimals& decimals);
[[nodiscard]] Row row_of(const notes::Payment& payment, const Decimals& decimals);
[[nodiscard]] Row row_of(const notes::Withdrawal& withdrawal, const Decimals& decimals);
[[nodiscard]] Row row_of(const notes::Order& order, const Decimals& decimals);
[[nodiscard]] Row row_of(const notes::Draft& draft, const ledger::Hash& id, settle::Seconds now,
                         const Decimals& decimals);

}  // namespace twinseal::cli
