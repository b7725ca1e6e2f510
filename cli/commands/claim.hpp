// What the `claim` commands are told, and their entry points.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include <twinseal/claim.hpp>

#include "failure.hpp"
#include "options.hpp"

namespace twinseal::cli {

// Exactly one of the three files, or else a hash and its type.
struct SubjectOptions {
  std::optional<std::string> object;
  std::optional<std::string> group;
  std::optional<std::string> claim;
  std::optional<std::string> hash;
  std::string type = "object";
};

// All of a claim but its statement.
struct ClaimFacts {
  SubjectOptions subject;
  std::optional<std::string> signer_id;
  std::optional<std::string> issued_at;
  // At most one of these two.
  std::optional<std::string> parent;
  std::optional<std::string> chain;
};

struct ClaimIssueOptions {
  SecretKeyOptions key;
  ClaimFacts facts;
  bool deterministic = false;
  StreamOptions stream{.threads = 1};
  std::string output = kStandardStream;
};
ExitStatus run(const ClaimIssueOptions& options);

struct ClaimPrepareOptions {
  std::string public_key;
  ClaimFacts facts;
  std::size_t max_record_size = kDefaultMaxRecordSize;
  std::string input = kStandardStream;
  std::string output = kStandardStream;
};
ExitStatus run(const ClaimPrepareOptions& options);

struct ClaimAppendOptions {
  std::string chain;
  std::size_t max_record_size = kDefaultMaxRecordSize;
  std::string input = kStandardStream;
};
ExitStatus run(const ClaimAppendOptions& options);

struct ClaimSubject {
  SubjectType type;
  ClaimHash hash;
};

// Reads the file that `options` names, if any. `statements` is the command's other input.
[[nodiscard]] ClaimSubject find_subject(const SubjectOptions& options,
                                        const std::string& statements, std::size_t max_record_size);

}  // namespace twinseal::cli
