// How failures and verdicts are reported. The library throws nothing but std::bad_alloc.
#pragma once

#include <cstdint>
#include <expected>
#include <string>
#include <string_view>

#include <twinseal/export.h>

namespace TWINSEAL_EXPORT twinseal {

/// Why something failed. Names and numbers are stable; later releases add more.
enum class Reason : std::uint16_t {
  // Verdicts on an item.
  malformed = 1,
  record_malformed = 2,
  pq_malformed = 3,
  pq_suite_unknown = 4,
  bad_key = 5,
  hybrid_required = 6,
  bad_signature = 7,
  pq_signature_invalid = 8,
  unknown_key = 9,
  hybrid_downgrade = 10,
  pq_key_mismatch = 11,
  content_mismatch = 12,
  key_revoked = 13,
  key_not_yet_valid = 14,
  key_expired = 15,
  anchor_not_found = 16,
  key_log_forked = 17,
  key_log_malformed = 18,
  key_log_wrong_origin = 19,
  key_log_signature_invalid = 20,
  key_log_chain_broken = 21,
  key_log_root_not_committed = 22,
  key_log_rewrites_history = 23,
  bad_signer_key = 24,
  signature_verify_failed = 25,
  missing_required_field = 26,
  unknown_member = 27,
  subject_type_unknown = 28,
  group_label_invalid = 29,
  group_not_accepted = 30,
  group_mismatch = 31,
  merkle_proof_invalid = 32,
  parent_unknown = 33,
  chain_broken = 34,

  // Things that are not signed.
  already_signed = 100,
  reserved_domain = 101,
  reserved_prefix = 102,

  // Key files.
  key_malformed = 200,
  key_unsupported = 201,
  secret_key_given = 202,
  public_key_given = 203,
  passphrase_required = 204,
  passphrase_incorrect = 205,

  // The caller's request, or the machine.
  invalid_argument = 300,
  limit_exceeded = 301,
  io_error = 302,
  file_exists = 303,
  unavailable = 304,

  // Settle: zkFMI's refusals.
  unknown_version = 400,
  unsupported_suite = 401,
  invalid_encoding = 402,
  invalid_key = 403,
  invalid_signature = 404,
  invalid_proof = 405,
  invalid_ciphertext = 406,
  invalid_purpose = 407,
  invalid_time = 408,
  not_found = 409,
  duplicate_key = 410,
  revoked = 411,
  not_yet_valid = 412,
  expired = 413,
  invalid_rotation = 414,

  // Settle: our own.
  wrong_scope = 450,
  replayed = 451,
  consent_required = 452,
  handshake_failed = 453,
  timed_out = 454,

  // The ledger.
  sequence_too_far = 500,
  insufficient_funds = 501,
  not_authorised = 502,
  amount_overflow = 503,
  limit_crossed = 504,
  already_exists = 505,
  order_mismatch = 506,
  invalid_block = 507,
  busy = 508,
  transaction_refused = 509,

  // Threshold signing.
  misbehaved = 600,
  diverged = 601,
  incomplete = 602,
  no_signature = 603,
  abandoned = 604,
};

/// The reason's code, as spelt above: "bad_signature".
std::string_view name_of(Reason reason) noexcept;

struct Error {
  Reason reason;
  /// One sentence for people, in lower case and without a final stop. It holds no secret, and any
  /// quoted input has been through `printable`. Its wording may change between releases.
  std::string message;
};

template <class T>
using Result = std::expected<T, Error>;

enum class Verdict : std::uint8_t {
  accepted,
  refused,      ///< Something contradicts the item.
  unconfirmed,  ///< Nothing contradicts it, but the verifier lacks what it needs.
};

std::string_view name_of(Verdict verdict) noexcept;

/// Why an item was not accepted: the first check that it failed.
struct Rejection : Error {
  Verdict verdict = Verdict::refused;  ///< Never `accepted`.
};

/// The outcome of a verification, which holds a value only if the item was accepted.
template <class T>
using Checked = std::expected<T, Rejection>;

}  // namespace TWINSEAL_EXPORT twinseal
