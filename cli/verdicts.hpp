// How verdicts are counted and worded.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <twinseal/keys.hpp>
#include <twinseal/result.hpp>

#include "failure.hpp"

namespace twinseal::cli {

inline constexpr std::string_view kSignerNotChecked = "who signed was not checked (--any-signer)";

struct Tally {
  std::uint64_t accepted = 0;
  std::uint64_t refused = 0;
  std::uint64_t unconfirmed = 0;
  // Those of the accepted that Ed25519 alone signed.
  std::uint64_t classical = 0;

  [[nodiscard]] std::uint64_t total() const { return accepted + refused + unconfirmed; }

  [[nodiscard]] ExitStatus status() const {
    if (refused > 0) return ExitStatus::refused;
    return unconfirmed > 0 ? ExitStatus::unconfirmed : ExitStatus::success;
  }

  void count(const Rejection& rejection) {
    ++(rejection.verdict == Verdict::unconfirmed ? unconfirmed : refused);
  }

  Tally& operator+=(const Tally& other) {
    accepted += other.accepted;
    refused += other.refused;
    unconfirmed += other.unconfirmed;
    classical += other.classical;
    return *this;
  }
};

// "PLACE: refused: bad_signature: SENTENCE".
[[nodiscard]] std::string rejection_text(std::string_view place, const Rejection& rejection);

// Any text as a JSON string that is safe to show. Bytes that are not UTF-8 read as \xNN.
[[nodiscard]] std::string json_text(std::string_view text);

// The members that --json gives an item, without braces.
[[nodiscard]] std::string rejection_members(const Rejection& rejection);
[[nodiscard]] std::string acceptance_members(const PublicKey& signer, bool signer_checked);

}  // namespace twinseal::cli
