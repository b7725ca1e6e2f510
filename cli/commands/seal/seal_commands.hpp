// What seal, open and the commitment commands are told.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "failure.hpp"
#include "options.hpp"

namespace twinseal::cli {

// One of the two.
struct ContextOptions {
  std::optional<std::string> hex;
  std::optional<std::string> text;
};

struct TermsOptions {
  std::string purpose;
  ContextOptions context;
  std::optional<std::size_t> size;
  bool pad = false;
};

struct SealOptions {
  std::string recipient;
  TermsOptions terms;
  // Without a path, the envelope is not signed.
  SecretKeyOptions sender;
  bool binary = false;
  std::string input = kStandardStream;
  std::string output = kStandardStream;
};
ExitStatus run(const SealOptions& options);

struct OpenEnvelopeOptions {
  SecretKeyOptions key;
  TermsOptions terms;
  std::optional<std::string> sender;
  std::string input = kStandardStream;
  std::string output = kStandardStream;
};
ExitStatus run(const OpenEnvelopeOptions& options);

struct CommitmentScopeOptions {
  std::string deployment;
  ContextOptions context;
};

struct CreateCommitmentOptions {
  CommitmentScopeOptions scope;
  std::string name;
  std::string input = kStandardStream;
};
ExitStatus run(const CreateCommitmentOptions& options);

struct VerifyCommitmentOptions {
  CommitmentScopeOptions scope;
  // One of the two.
  std::optional<std::string> commitment;
  std::optional<std::string> digest;
  std::optional<std::string> output;
  std::string input = kStandardStream;
};
ExitStatus run(const VerifyCommitmentOptions& options);

}  // namespace twinseal::cli
