// What a proposal asks a group to sign. Only what can be shown to a signer is taken, and only under
// its own context. Nothing signs the annex, so it is checked against the message:
//   a prepared message    no context, and no annex
//   an instruction        its unsigned JSON
//   a quorum's share      the policy's JSON, and then perhaps a line feed and the body
//   a registry's message  the policy that it would archive, if any
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include <twinseal/settle/instruction.hpp>
#include <twinseal/settle/quorum.hpp>

#include "commands/threshold/shared.hpp"

namespace twinseal::cli {

struct Proposed {
  using Attach = std::function<Result<std::string>(const PublicKey& key, ByteView signature)>;

  // Everything that a signature would approve.
  Description description;
  // Who is to sign, if the message says: this key, or any member of this committee.
  std::optional<settle::SuiteKey> signer;
  std::optional<settle::Committee> committee;
  // An instruction's.
  std::optional<settle::Seconds> expires_at;
  // Verifies a signature, and only then gives the signed item as one line of JSON.
  Attach attach;

  [[nodiscard]] Result<void> check_unexpired() const;
};

[[nodiscard]] inline std::unexpected<Error> unfit(Reason reason, std::string message) {
  return std::unexpected(Error{reason, std::move(message)});
}

[[nodiscard]] Result<Proposed> read_proposed(const threshold::Proposal& proposal,
                                             std::size_t max_record_size);

// The same, if it is this group's to sign.
[[nodiscard]] Result<Proposed> read_proposed(const threshold::Attempt& attempt,
                                             std::size_t max_record_size);

// Whether it begins as what `quorum prepare` writes for a certificate does.
[[nodiscard]] bool looks_like_share(ByteView message);

// Each sets the message, context and annex.
void set_instruction(threshold::Proposal& proposal, const settle::Instruction& prepared);
void set_share(threshold::Proposal& proposal, ByteView prepared, const settle::Committee& committee,
               const std::optional<Bytes>& body);
void set_message(threshold::Proposal& proposal, ByteView message, settle::Purpose purpose,
                 std::string_view annex);

}  // namespace twinseal::cli
