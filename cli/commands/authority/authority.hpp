// What the commands on suites, instructions, registries, quorums and deployments are told, and
// their entry points.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "failure.hpp"
#include "options.hpp"

namespace twinseal::cli {

inline constexpr const char* kDefaultPurpose = "SettlementInstruction";

struct SuitesOptions {
  bool json = false;
};
ExitStatus run(const SuitesOptions& options);

struct ScopeOptions {
  std::optional<std::string> network;
  std::optional<std::string> deployment;
  std::optional<std::string> contract;
  std::optional<std::string> protocol;
};

struct InstructionFields {
  ScopeOptions scope;
  std::string kind = kDefaultPurpose;
  std::vector<std::string> object_ids;
  std::optional<std::uint64_t> sequence;
  std::optional<std::string> expires;
  std::optional<std::string> body;
  std::optional<std::string> body_hash;
};

struct InstructionCreateOptions {
  InstructionFields fields;
  std::string suite = "Composite";
  bool zkfmi_json = false;
  std::string output = kStandardStream;
};
ExitStatus run(const InstructionCreateOptions& options);

struct SignerOptions {
  std::optional<std::string> key_id;
  std::uint32_t key_version = 1;
  bool unnamed = false;
  bool detach_body = false;
};

struct InstructionSignOptions {
  SecretKeyOptions key;
  // Takes the place of all the fields but the body.
  std::optional<std::string> message;
  InstructionFields fields;
  SignerOptions signer;
  bool deterministic = false;
  std::string output = kStandardStream;
};
ExitStatus run(const InstructionSignOptions& options);

struct InstructionAttachOptions {
  std::string public_key;
  std::string signature;
  std::string message;
  std::optional<std::string> body;
  SignerOptions signer;
  std::string output = kStandardStream;
};
ExitStatus run(const InstructionAttachOptions& options);

struct InstructionExtractOptions {
  std::string part;
  std::string input = kStandardStream;
  std::string output = kStandardStream;
};
ExitStatus run(const InstructionExtractOptions& options);

// What the verifiers of instructions and of approvals both demand.
struct DemandOptions {
  ScopeOptions scope;
  std::optional<std::string> registry;
  std::optional<std::string> at;
  std::optional<std::string> body;
  bool once = false;
  bool json = false;
};

struct InstructionVerifyOptions {
  std::vector<std::string> public_keys;
  DemandOptions demand;
  std::string kind = kDefaultPurpose;
  bool unnamed_signer = false;
  StreamOptions stream;
};
ExitStatus run(const InstructionVerifyOptions& options);

struct RegistryInitOptions {
  std::string registry;
  std::string network;
  std::string deployment;
  std::string mode;
  std::string administrator;
};
ExitStatus run(const RegistryInitOptions& options);

struct ValidityOptions {
  std::optional<std::string> not_before;
  std::optional<std::string> not_after;
};

// One of three: the key, where to write what it would sign, or its signature of that.
struct ProverOptions {
  SecretKeyOptions key;
  std::optional<std::string> prepare;
  std::optional<std::string> signature;
};

struct NewRecordOptions {
  std::string deployment;
  std::string name;
  ValidityOptions validity;
  std::optional<std::string> binding;
  ProverOptions prover;
  // Of a prover that signs elsewhere.
  std::optional<std::string> public_key;
  bool deterministic = false;
  std::string output = kStandardStream;
};

struct RegistryRequestOptions {
  NewRecordOptions record;
  std::string network;
  std::string participant;
  std::optional<std::string> purpose;
  std::optional<std::string> sealing_key;
  std::string voucher;
};
ExitStatus run(const RegistryRequestOptions& options);

struct RegistrySuccessorOptions {
  NewRecordOptions record;
  std::string old_record;
  ProverOptions old;
};
ExitStatus run(const RegistrySuccessorOptions& options);

struct RegistryChangeOptions {
  enum class Change : std::uint8_t { enrol, rotate, revoke, import, archive, hand_over };
  Change change = Change::enrol;
  std::string registry;
  // One of three: the key, where to write what it would sign, or its signature of that.
  SecretKeyOptions administrator;
  std::optional<std::string> prepare;
  std::optional<std::string> signature;
  // A file, or the id of the key to revoke.
  std::string subject = kStandardStream;
  std::optional<std::string> at;
};
ExitStatus run(const RegistryChangeOptions& options);

struct RegistryListOptions {
  std::string registry;
  std::optional<std::string> at;
  std::optional<std::string> participant;
  bool json = false;
};
ExitStatus run(const RegistryListOptions& options);

struct RegistryLookupOptions {
  std::string registry;
  std::string key_id;
  std::optional<std::uint32_t> key_version;
  std::optional<std::string> purpose;
  std::optional<std::string> at;
  std::string format = "text";
  std::string output = kStandardStream;
};
ExitStatus run(const RegistryLookupOptions& options);

struct RegistryExportOptions {
  std::string registry;
  std::string output = kStandardStream;
};
ExitStatus run(const RegistryExportOptions& options);

struct QuorumPolicyOptions {
  std::vector<std::string> members;
  std::optional<std::string> registry;
  std::uint16_t threshold = 0;
  std::uint64_t epoch = 1;
  std::string purpose = kDefaultPurpose;
  std::string context;
  bool zkfmi = false;
  std::optional<std::string> classical_binding;
  ValidityOptions validity;
  std::string output = kStandardStream;
};
ExitStatus run(const QuorumPolicyOptions& options);

// What is being approved, and under which policy.
struct BallotOptions {
  std::optional<std::string> policy;
  std::string message;
  bool any_message = false;
};

struct ApprovalOutputOptions {
  std::string format = "binary";
  std::string path = kStandardStream;
};

// What a member is shown, and what it checks.
struct ReviewOptions {
  ScopeOptions scope;
  std::optional<std::string> body;
  bool unseen_body = false;
};

struct QuorumSignOptions {
  BallotOptions ballot;
  ReviewOptions review;
  SecretKeyOptions key;
  bool yes = false;
  bool deterministic = false;
  ApprovalOutputOptions output;
};
ExitStatus run(const QuorumSignOptions& options);

struct QuorumPrepareOptions {
  BallotOptions ballot;
  ReviewOptions review;
  std::uint16_t node = 0;
  std::string output = kStandardStream;
};
ExitStatus run(const QuorumPrepareOptions& options);

struct QuorumAttachOptions {
  BallotOptions ballot;
  std::uint16_t node = 0;
  std::string signature;
  ApprovalOutputOptions output;
};
ExitStatus run(const QuorumAttachOptions& options);

struct QuorumAssembleOptions {
  BallotOptions ballot;
  std::vector<std::string> shares;
  ApprovalOutputOptions output;
};
ExitStatus run(const QuorumAssembleOptions& options);

struct QuorumVerifyOptions {
  BallotOptions ballot;
  DemandOptions demand;
  bool archived = false;
  std::string input = kStandardStream;
};
ExitStatus run(const QuorumVerifyOptions& options);

struct DeploymentCreateOptions {
  std::string id;
  std::string mode;
  std::string output = kStandardStream;
};
ExitStatus run(const DeploymentCreateOptions& options);

struct DeploymentMessageOptions {
  std::string policy;
  std::string purpose = kDefaultPurpose;
  std::string input = kStandardStream;
};

struct DeploymentSignOptions {
  DeploymentMessageOptions message;
  SecretKeyOptions key;
  bool deterministic = false;
  std::string output = kStandardStream;
};
ExitStatus run(const DeploymentSignOptions& options);

struct DeploymentVerifyOptions {
  DeploymentMessageOptions message;
  std::string public_key;
  std::string signature;
  bool json = false;
};
ExitStatus run(const DeploymentVerifyOptions& options);

struct DeploymentAdmitOptions {
  std::string ours;
  std::string theirs;
  bool json = false;
};
ExitStatus run(const DeploymentAdmitOptions& options);

}  // namespace twinseal::cli
