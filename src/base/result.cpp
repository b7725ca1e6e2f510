#include <twinseal/result.hpp>

namespace twinseal {

std::string_view name_of(Reason reason) noexcept {
  switch (reason) {
    case Reason::malformed:
      return "malformed";
    case Reason::record_malformed:
      return "record_malformed";
    case Reason::pq_malformed:
      return "pq_malformed";
    case Reason::pq_suite_unknown:
      return "pq_suite_unknown";
    case Reason::bad_key:
      return "bad_key";
    case Reason::hybrid_required:
      return "hybrid_required";
    case Reason::bad_signature:
      return "bad_signature";
    case Reason::pq_signature_invalid:
      return "pq_signature_invalid";
    case Reason::unknown_key:
      return "unknown_key";
    case Reason::hybrid_downgrade:
      return "hybrid_downgrade";
    case Reason::pq_key_mismatch:
      return "pq_key_mismatch";
    case Reason::content_mismatch:
      return "content_mismatch";
    case Reason::key_revoked:
      return "key_revoked";
    case Reason::key_not_yet_valid:
      return "key_not_yet_valid";
    case Reason::key_expired:
      return "key_expired";
    case Reason::anchor_not_found:
      return "anchor_not_found";
    case Reason::key_log_forked:
      return "key_log_forked";
    case Reason::key_log_malformed:
      return "key_log_malformed";
    case Reason::key_log_wrong_origin:
      return "key_log_wrong_origin";
    case Reason::key_log_signature_invalid:
      return "key_log_signature_invalid";
    case Reason::key_log_chain_broken:
      return "key_log_chain_broken";
    case Reason::key_log_root_not_committed:
      return "key_log_root_not_committed";
    case Reason::key_log_rewrites_history:
      return "key_log_rewrites_history";
    case Reason::bad_signer_key:
      return "bad_signer_key";
    case Reason::signature_verify_failed:
      return "signature_verify_failed";
    case Reason::missing_required_field:
      return "missing_required_field";
    case Reason::unknown_member:
      return "unknown_member";
    case Reason::subject_type_unknown:
      return "subject_type_unknown";
    case Reason::group_label_invalid:
      return "group_label_invalid";
    case Reason::group_not_accepted:
      return "group_not_accepted";
    case Reason::group_mismatch:
      return "group_mismatch";
    case Reason::merkle_proof_invalid:
      return "merkle_proof_invalid";
    case Reason::parent_unknown:
      return "parent_unknown";
    case Reason::chain_broken:
      return "chain_broken";
    case Reason::already_signed:
      return "already_signed";
    case Reason::reserved_domain:
      return "reserved_domain";
    case Reason::reserved_prefix:
      return "reserved_prefix";
    case Reason::key_malformed:
      return "key_malformed";
    case Reason::key_unsupported:
      return "key_unsupported";
    case Reason::secret_key_given:
      return "secret_key_given";
    case Reason::public_key_given:
      return "public_key_given";
    case Reason::passphrase_required:
      return "passphrase_required";
    case Reason::passphrase_incorrect:
      return "passphrase_incorrect";
    case Reason::invalid_argument:
      return "invalid_argument";
    case Reason::limit_exceeded:
      return "limit_exceeded";
    case Reason::io_error:
      return "io_error";
    case Reason::file_exists:
      return "file_exists";
    case Reason::unavailable:
      return "unavailable";
  }
  return "unknown";
}

std::string_view name_of(Verdict verdict) noexcept {
  switch (verdict) {
    case Verdict::accepted:
      return "accepted";
    case Verdict::refused:
      return "refused";
    case Verdict::unconfirmed:
      return "unconfirmed";
  }
  return "unknown";
}

}  // namespace twinseal
