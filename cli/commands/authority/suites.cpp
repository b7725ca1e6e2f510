#include <fmt/core.h>

#include <array>
#include <utility>

#include <twinseal/settle/suite.hpp>

#include "commands/authority/authority.hpp"
#include "description.hpp"
#include "output.hpp"

namespace twinseal::cli {

ExitStatus run(const SuitesOptions& options) {
  static constexpr std::array kClasses = {"signature",  "kem",   "transport",
                                          "commitment", "proof", "hash"};
  static constexpr std::array kSupport = {"named", "zkfmi", "extension"};
  constexpr std::string_view kRow = "{:<7} {:<25} {:<11} {:<10} {:<4} {:>5} {:>10} {:>11}\n";

  std::string text = options.json ? ""
                                  : fmt::format(kRow, "id", "name", "class", "support", "PQ", "key",
                                                "signature", "ciphertext");
  for (const settle::SuiteInfo& info : settle::suites()) {
    const std::string id = fmt::format("0x{:04x}", std::to_underlying(info.suite));
    const char* const suite_class = kClasses.at(std::to_underlying(info.suite_class));
    const char* const support = kSupport.at(std::to_underlying(info.support));
    Description facts;
    facts.add_text("id", id).add_text("name", info.name).add_text("class", suite_class);
    facts.add_text("support", support).add_flag("post_quantum", info.post_quantum);
    facts.add_number("key_size", info.key_size).add_number("signature_size", info.signature_size);
    facts.add_number("ciphertext_size", info.ciphertext_size);
    text += options.json ? '{' + facts.members() + "}\n"
                         : fmt::format(kRow, id, info.name, suite_class, support,
                                       info.post_quantum ? "yes" : "no", info.key_size,
                                       info.signature_size, info.ciphertext_size);
  }
  Output(kStandardStream, {}).finish(text);
  return ExitStatus::success;
}

}  // namespace twinseal::cli
