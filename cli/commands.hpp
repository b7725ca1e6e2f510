// What each command on keys, records and files is told, and its entry point. A command that cannot
// do its job throws `Failure`.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "failure.hpp"
#include "options.hpp"

namespace twinseal::cli {

// What a file signature states besides the file's size and digest.
struct StatementOptions {
  std::optional<std::string> name;
  std::optional<std::string> comment;
  std::optional<std::string> issued_at;
};

struct KeygenOptions {
  std::string name;
  bool classical = false;
  bool age = false;
  std::optional<std::string> suite;
  bool der = false;
  bool encrypt = false;
  PassphraseOptions passphrase;
};
ExitStatus run(const KeygenOptions& options);

struct PubkeyOptions {
  SecretKeyOptions key;
  bool der = false;
  std::string output = kStandardStream;
};
ExitStatus run(const PubkeyOptions& options);

struct SignRecordsOptions {
  SecretKeyOptions key;
  std::string domain = "record";
  bool deterministic = false;
  StreamOptions stream;
  std::string output = kStandardStream;
};
ExitStatus run(const SignRecordsOptions& options);

struct VerifyOptions {
  TrustOptions trust;
  PolicyOptions policy;
  std::string type = "record";
  std::string domain = "record";
  bool no_chain = false;
  // What receipts are checked against.
  std::vector<std::string> content;
  std::optional<std::string> content_lines;
  bool require_complete = false;
  bool json = false;
  bool extract = false;
  StreamOptions stream;
  std::string output = kStandardStream;
};
// Goes by `type` to one of those that follow.
ExitStatus run(const VerifyOptions& options);
ExitStatus run_verify_records(const VerifyOptions& options);
ExitStatus run_verify_claims(const VerifyOptions& options);
ExitStatus run_verify_receipts(const VerifyOptions& options);

struct SignFileOptions {
  SecretKeyOptions key;
  bool raw = false;
  std::string context;
  bool deterministic = false;
  StatementOptions statement;
  std::string input;
  std::optional<std::string> output;
};
ExitStatus run(const SignFileOptions& options);

struct VerifyFileOptions {
  TrustOptions trust;
  PolicyOptions policy;
  bool raw = false;
  std::string context;
  bool json = false;
  std::size_t max_record_size = kDefaultMaxRecordSize;
  std::optional<std::string> signature;
  std::string input;
};
ExitStatus run(const VerifyFileOptions& options);

struct CanonOptions {
  StreamOptions stream;
  std::string output = kStandardStream;
};
ExitStatus run(const CanonOptions& options);

struct InspectOptions {
  bool json = false;
  PassphraseOptions passphrase;
  std::size_t max_record_size = kDefaultMaxRecordSize;
  std::string input;
};
ExitStatus run(const InspectOptions& options);

struct PrepareOptions {
  std::string public_key;
  std::string domain = "record";
  bool file = false;
  StatementOptions statement;
  std::size_t max_record_size = kDefaultMaxRecordSize;
  std::string input = kStandardStream;
  std::string output = kStandardStream;
};
ExitStatus run(const PrepareOptions& options);

struct SignPreparedOptions {
  SecretKeyOptions key;
  bool deterministic = false;
  std::size_t max_record_size = kDefaultMaxRecordSize;
  std::string input = kStandardStream;
  std::string output = kStandardStream;
};
ExitStatus run(const SignPreparedOptions& options);

struct AttachOptions {
  std::string signature;
  std::size_t max_record_size = kDefaultMaxRecordSize;
  std::string input = kStandardStream;
  std::string output = kStandardStream;
};
ExitStatus run(const AttachOptions& options);

}  // namespace twinseal::cli
