#include "c_api/boundary.hpp"

#include <algorithm>
#include <new>

#include <twinseal/runtime.hpp>

namespace twinseal::c_api {
namespace {

bool continues_a_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

void report_error(twinseal_status& status, twinseal_verdict verdict, const Error& error) noexcept {
  report(status, verdict, std::to_underlying(error.reason), error.message);
}

}  // namespace

void report(twinseal_status& status, twinseal_verdict verdict, twinseal_reason reason,
            std::string_view message) noexcept {
  std::string_view ending;
  if (message.size() >= sizeof status.message) {
    ending = "...";
    std::size_t kept = sizeof status.message - 1 - ending.size();
    while (kept > 0 && continues_a_character(message[kept])) --kept;
    message = message.substr(0, kept);
  }
  status.verdict = verdict;
  status.reason = reason;
  char* end = std::ranges::copy(message, std::begin(status.message)).out;
  *std::ranges::copy(ending, end).out = '\0';
}

void report_exception(std::span<twinseal_status> statuses) noexcept {
  twinseal_status status{};
  try {
    throw;
  } catch (const Failure& failure) {
    report_error(status, TWINSEAL_VERDICT_NONE, failure.error);
  } catch (const std::bad_alloc&) {
    report(status, TWINSEAL_VERDICT_NONE, TWINSEAL_REASON_UNAVAILABLE, "out of memory");
  } catch (...) {
    report(status, TWINSEAL_VERDICT_NONE, TWINSEAL_REASON_UNAVAILABLE,
           "the library failed in a way that it does not expect");
  }
  std::ranges::fill(statuses, status);
}

void Verdicts::accept(std::size_t item) noexcept {
  ++accepted_;
  if (statuses_.empty()) return;
  report(statuses_[item], TWINSEAL_VERDICT_ACCEPTED, TWINSEAL_REASON_NONE, "");
}

void Verdicts::reject(std::size_t item, const Rejection& rejection) noexcept {
  if (statuses_.empty()) return;
  const bool unconfirmed = rejection.verdict == Verdict::unconfirmed;
  report_error(statuses_[item],
               unconfirmed ? TWINSEAL_VERDICT_UNCONFIRMED : TWINSEAL_VERDICT_REFUSED, rejection);
}

void Verdicts::skip(std::size_t item, const Error& error) noexcept {
  if (!statuses_.empty()) report_error(statuses_[item], TWINSEAL_VERDICT_NONE, error);
}

}  // namespace twinseal::c_api

using namespace twinseal;

// These names are all string literals, and so terminated.
// NOLINTBEGIN(bugprone-suspicious-stringview-data-usage)
const char* twinseal_version() { return version().data(); }

const char* twinseal_reason_name(twinseal_reason reason) {
  if (reason == TWINSEAL_REASON_NONE) return "none";
  if (!std::in_range<std::underlying_type_t<Reason>>(reason)) return "unknown";
  return name_of(static_cast<Reason>(reason)).data();
}

const char* twinseal_verdict_name(twinseal_verdict verdict) {
  switch (verdict) {
    case TWINSEAL_VERDICT_NONE:
      return "none";
    case TWINSEAL_VERDICT_ACCEPTED:
      return name_of(Verdict::accepted).data();
    case TWINSEAL_VERDICT_REFUSED:
      return name_of(Verdict::refused).data();
    case TWINSEAL_VERDICT_UNCONFIRMED:
      return name_of(Verdict::unconfirmed).data();
    default:
      return "unknown";
  }
}
// NOLINTEND(bugprone-suspicious-stringview-data-usage)
