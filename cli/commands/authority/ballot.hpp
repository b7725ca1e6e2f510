// A committee, and the message that is before it.
#pragma once

#include <optional>
#include <string>

#include "commands/authority/authority.hpp"
#include "commands/authority/files.hpp"

namespace twinseal::cli {

struct Ballot {
  settle::Committee committee;
  std::string name;  // Of the message's file, and safe to show.
  Bytes message;
  // Absent with --any-message.
  std::optional<InstructionMessage> instruction;

  // The result of an operation on this message, which is otherwise refused.
  template <class T>
  T item(Result<T> result) const {
    return WholeFile{.name = name}.item(std::move(result));
  }
};

[[nodiscard]] settle::Committee load_committee(const BallotOptions& options);

// Fails if the message is no instruction for this committee, unless any will do.
[[nodiscard]] Result<Ballot> read_ballot(const BallotOptions& options, settle::Committee committee,
                                         bool archived = false);
// The same with the policy of --policy, where a failure ends the command.
[[nodiscard]] Ballot load_ballot(const BallotOptions& options);

// Checks the message on a member's behalf, and returns all that its signature would approve, as
// text that is safe to show.
[[nodiscard]] std::string review(const Ballot& ballot, const ReviewOptions& options);

}  // namespace twinseal::cli
