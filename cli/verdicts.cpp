#include "verdicts.hpp"

#include <fmt/core.h>

#include <twinseal/json.hpp>
#include <twinseal/text.hpp>

#include "settings.hpp"

namespace twinseal::cli {

std::string rejection_text(std::string_view place, const Rejection& rejection) {
  return fmt::format("{}: {}: {}: {}", place, name_of(rejection.verdict), name_of(rejection.reason),
                     rejection.message);
}

std::string json_text(std::string_view text) {
  const auto json = json_string(text);
  return json ? printable(*json) : must(json_string(printable(text)));
}

std::string rejection_members(const Rejection& rejection) {
  return fmt::format(R"("verdict":"{}","reason":"{}","message":{})", name_of(rejection.verdict),
                     name_of(rejection.reason), json_text(rejection.message));
}

std::string acceptance_members(const PublicKey& signer, bool signer_checked) {
  return fmt::format(R"("verdict":"accepted","signer":"{}","kind":"{}","signer_checked":{})",
                     signer.fingerprint(), kind_of(signer), signer_checked);
}

}  // namespace twinseal::cli
