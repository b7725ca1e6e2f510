// The C API of twinseal: keys, signed JSON records and raw signatures. C99, and valid C++.
//
// It includes the precompile for chains, whose header has rules of its own. These hold for every
// function declared here, unless it says otherwise.
//
// Results.    One that can fail returns true only if it did all that was asked: for a
//             verification, only if everything was accepted. Zero never means success, in a result,
//             a verdict or a handle. `status` gets the cause, and may be null. There is no global
//             error state, and no exception gets out.
// Arguments.  They are borrowed until the call returns. A null pointer or an unknown constant is
//             TWINSEAL_REASON_INVALID_ARGUMENT. Running out of memory is
//             TWINSEAL_REASON_UNAVAILABLE.
// Outputs.    `*out` is always written: with a handle that the caller owns, or on failure with
//             null. A handle does not depend on those that it was made from.
// Accessors.  They cannot fail. Given null, they return null, zero or no bytes.
// Threads.    Threads may share every handle, without a lock. Free one only after its last use.
//
// Do not cancel a thread inside a call, and make the last call before `main` returns.
#ifndef TWINSEAL_H
#define TWINSEAL_H

// NOLINTBEGIN(modernize-deprecated-headers,performance-enum-size,readability-identifier-naming)
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <twinseal/export.h>
#include <twinseal/precompile.h>

#ifdef __cplusplus
extern "C" {
#endif

/// This release, as "major.minor.patch". The text is static. Any thread.
TWINSEAL_EXPORT const char* twinseal_version(void);

// Statuses.

/// Why something failed: the numbers of `twinseal::Reason`. Later releases add more.
typedef uint32_t twinseal_reason;
enum {
  TWINSEAL_REASON_NONE = 0,

  // Verdicts on an item.
  TWINSEAL_REASON_MALFORMED = 1,
  TWINSEAL_REASON_RECORD_MALFORMED = 2,
  TWINSEAL_REASON_PQ_MALFORMED = 3,
  TWINSEAL_REASON_PQ_SUITE_UNKNOWN = 4,
  TWINSEAL_REASON_BAD_KEY = 5,
  TWINSEAL_REASON_HYBRID_REQUIRED = 6,
  TWINSEAL_REASON_BAD_SIGNATURE = 7,
  TWINSEAL_REASON_PQ_SIGNATURE_INVALID = 8,
  TWINSEAL_REASON_UNKNOWN_KEY = 9,
  TWINSEAL_REASON_HYBRID_DOWNGRADE = 10,
  TWINSEAL_REASON_PQ_KEY_MISMATCH = 11,
  TWINSEAL_REASON_CONTENT_MISMATCH = 12,
  TWINSEAL_REASON_KEY_REVOKED = 13,
  TWINSEAL_REASON_KEY_NOT_YET_VALID = 14,
  TWINSEAL_REASON_KEY_EXPIRED = 15,
  TWINSEAL_REASON_ANCHOR_NOT_FOUND = 16,
  TWINSEAL_REASON_KEY_LOG_FORKED = 17,
  TWINSEAL_REASON_KEY_LOG_MALFORMED = 18,
  TWINSEAL_REASON_KEY_LOG_WRONG_ORIGIN = 19,
  TWINSEAL_REASON_KEY_LOG_SIGNATURE_INVALID = 20,
  TWINSEAL_REASON_KEY_LOG_CHAIN_BROKEN = 21,
  TWINSEAL_REASON_KEY_LOG_ROOT_NOT_COMMITTED = 22,
  TWINSEAL_REASON_KEY_LOG_REWRITES_HISTORY = 23,
  TWINSEAL_REASON_BAD_SIGNER_KEY = 24,
  TWINSEAL_REASON_SIGNATURE_VERIFY_FAILED = 25,
  TWINSEAL_REASON_MISSING_REQUIRED_FIELD = 26,
  TWINSEAL_REASON_UNKNOWN_MEMBER = 27,
  TWINSEAL_REASON_SUBJECT_TYPE_UNKNOWN = 28,
  TWINSEAL_REASON_GROUP_LABEL_INVALID = 29,
  TWINSEAL_REASON_GROUP_NOT_ACCEPTED = 30,
  TWINSEAL_REASON_GROUP_MISMATCH = 31,
  TWINSEAL_REASON_MERKLE_PROOF_INVALID = 32,
  TWINSEAL_REASON_PARENT_UNKNOWN = 33,
  TWINSEAL_REASON_CHAIN_BROKEN = 34,

  // Things that are not signed.
  TWINSEAL_REASON_ALREADY_SIGNED = 100,
  TWINSEAL_REASON_RESERVED_DOMAIN = 101,
  TWINSEAL_REASON_RESERVED_PREFIX = 102,

  // Key files.
  TWINSEAL_REASON_KEY_MALFORMED = 200,
  TWINSEAL_REASON_KEY_UNSUPPORTED = 201,
  TWINSEAL_REASON_SECRET_KEY_GIVEN = 202,
  TWINSEAL_REASON_PUBLIC_KEY_GIVEN = 203,
  TWINSEAL_REASON_PASSPHRASE_REQUIRED = 204,
  TWINSEAL_REASON_PASSPHRASE_INCORRECT = 205,

  // The caller's request, or the machine.
  TWINSEAL_REASON_INVALID_ARGUMENT = 300,
  TWINSEAL_REASON_LIMIT_EXCEEDED = 301,
  TWINSEAL_REASON_IO_ERROR = 302,
  TWINSEAL_REASON_FILE_EXISTS = 303,
  TWINSEAL_REASON_UNAVAILABLE = 304,

  /* Only the C++ library twinseal::settle gives these. */
  TWINSEAL_REASON_UNKNOWN_VERSION = 400,
  TWINSEAL_REASON_UNSUPPORTED_SUITE = 401,
  TWINSEAL_REASON_INVALID_ENCODING = 402,
  TWINSEAL_REASON_INVALID_KEY = 403,
  TWINSEAL_REASON_INVALID_SIGNATURE = 404,
  TWINSEAL_REASON_INVALID_PROOF = 405,
  TWINSEAL_REASON_INVALID_CIPHERTEXT = 406,
  TWINSEAL_REASON_INVALID_PURPOSE = 407,
  TWINSEAL_REASON_INVALID_TIME = 408,
  TWINSEAL_REASON_NOT_FOUND = 409,
  TWINSEAL_REASON_DUPLICATE_KEY = 410,
  TWINSEAL_REASON_REVOKED = 411,
  TWINSEAL_REASON_NOT_YET_VALID = 412,
  TWINSEAL_REASON_EXPIRED = 413,
  TWINSEAL_REASON_INVALID_ROTATION = 414,
  TWINSEAL_REASON_WRONG_SCOPE = 450,
  TWINSEAL_REASON_REPLAYED = 451,
  TWINSEAL_REASON_CONSENT_REQUIRED = 452,
  TWINSEAL_REASON_HANDSHAKE_FAILED = 453,
  TWINSEAL_REASON_TIMED_OUT = 454,
  TWINSEAL_REASON_SEQUENCE_TOO_FAR = 500,
  TWINSEAL_REASON_INSUFFICIENT_FUNDS = 501,
  TWINSEAL_REASON_NOT_AUTHORISED = 502,
  TWINSEAL_REASON_AMOUNT_OVERFLOW = 503,
  TWINSEAL_REASON_LIMIT_CROSSED = 504,
  TWINSEAL_REASON_ALREADY_EXISTS = 505,
  TWINSEAL_REASON_ORDER_MISMATCH = 506,
  TWINSEAL_REASON_INVALID_BLOCK = 507,
  TWINSEAL_REASON_BUSY = 508,
  TWINSEAL_REASON_TRANSACTION_REFUSED = 509,
  TWINSEAL_REASON_MISBEHAVED = 600,
  TWINSEAL_REASON_DIVERGED = 601,
  TWINSEAL_REASON_INCOMPLETE = 602,
  TWINSEAL_REASON_NO_SIGNATURE = 603,
  TWINSEAL_REASON_ABANDONED = 604
};

typedef uint32_t twinseal_verdict;
enum {
  /// The call was no verification, or could not be carried out.
  TWINSEAL_VERDICT_NONE = 0,
  TWINSEAL_VERDICT_ACCEPTED = 1,
  /// Something contradicts the item.
  TWINSEAL_VERDICT_REFUSED = 2,
  /// Nothing contradicts it, but the verifier lacks what it needs.
  TWINSEAL_VERDICT_UNCONFIRMED = 3
};

/// What became of a call, or of one item of a batch. It holds no pointer, and needs no freeing.
typedef struct twinseal_status {
  twinseal_verdict verdict;
  /// Explains a failure. To learn whether there was one, test the result or `verdict`.
  twinseal_reason reason;
  /// A sentence for people, or "" on success: terminated UTF-8 that is safe to print and holds no
  /// secret. One that does not fit ends in "...". Its wording may change between releases.
  char message[504];
} twinseal_status;

/// The reason's code, such as "bad_signature"; or "none", or "unknown". Static. Any thread.
TWINSEAL_EXPORT const char* twinseal_reason_name(twinseal_reason reason);

/// "none", "accepted", "refused", "unconfirmed" or "unknown". Static. Any thread.
TWINSEAL_EXPORT const char* twinseal_verdict_name(twinseal_verdict verdict);

// Bytes.

/// Borrowed bytes. `data` may be null only if `size` is zero.
typedef struct twinseal_bytes {
  const void* data;
  size_t size;
} twinseal_bytes;

/// The bytes of a C string, without its terminator. Null gives no bytes.
static inline twinseal_bytes twinseal_text(const char* text) {
  const twinseal_bytes bytes = {text, text ? strlen(text) : 0};
  return bytes;
}

/// Bytes that the library made.
typedef struct twinseal_buffer twinseal_buffer;

/// Borrowed from `buffer`. A zero byte follows them, so text is also a C string. Any thread.
TWINSEAL_EXPORT twinseal_bytes twinseal_buffer_bytes(const twinseal_buffer* buffer);

/// Writes a new file of mode 0600, whole or not at all, as a secret key needs. An existing file is
/// left alone (FILE_EXISTS). Any thread.
TWINSEAL_CHECKED bool twinseal_buffer_save(const twinseal_buffer* buffer, const char* path,
                                           twinseal_status* status);

/// Wipes and frees a buffer that no thread is using. Null is ignored.
TWINSEAL_EXPORT void twinseal_buffer_free(twinseal_buffer* buffer);

// Keys.

typedef uint32_t twinseal_key_kind;
enum {
  TWINSEAL_KEY_HYBRID = 1,    ///< Ed25519 and ML-DSA-65 together.
  TWINSEAL_KEY_CLASSICAL = 2  ///< Ed25519 alone.
};

typedef uint32_t twinseal_encoding;
enum { TWINSEAL_ENCODING_PEM = 0, TWINSEAL_ENCODING_DER = 1 };

/// Who implements ML-DSA and Ed25519 verification. Both give the same verdicts.
typedef uint32_t twinseal_backend;
enum {
  TWINSEAL_BACKEND_STANDARD = 0,  ///< The one that the variable TWINSEAL_BACKEND names, or ours.
  TWINSEAL_BACKEND_NATIVE = 1,
  TWINSEAL_BACKEND_OPENSSL = 2  ///< UNAVAILABLE in a build with OpenSSL before 3.5.
};

typedef uint32_t twinseal_signing;
enum {
  TWINSEAL_SIGNING_HEDGED = 0,        ///< Fresh randomness, which resists fault attacks.
  TWINSEAL_SIGNING_DETERMINISTIC = 1  ///< The same key and message give the same signature.
};

typedef struct twinseal_public_key twinseal_public_key;

/// Reads a SubjectPublicKeyInfo, PEM or DER. The caller frees `*out`. Any thread.
TWINSEAL_CHECKED bool twinseal_public_key_parse(twinseal_bytes file_contents,
                                                twinseal_public_key** out, twinseal_status* status);

/// The same from a file. The caller frees `*out`. Any thread.
TWINSEAL_CHECKED bool twinseal_public_key_load(const char* path, twinseal_public_key** out,
                                               twinseal_status* status);

/// From raw halves of 32 and 1,952 bytes. With no `ml_dsa` the key is classical. The caller frees
/// `*out`. Any thread.
TWINSEAL_CHECKED bool twinseal_public_key_from_halves(twinseal_bytes ed25519, twinseal_bytes ml_dsa,
                                                      twinseal_public_key** out,
                                                      twinseal_status* status);

/// Keeps a borrowed key beyond its owner's life. The caller frees `*out`. Any thread.
TWINSEAL_CHECKED bool twinseal_public_key_copy(const twinseal_public_key* key,
                                               twinseal_public_key** out, twinseal_status* status);

/// Any thread.
TWINSEAL_EXPORT twinseal_key_kind twinseal_public_key_kind(const twinseal_public_key* key);

/// The raw halves, borrowed from `key`. A classical key has no ML-DSA half. Any thread.
TWINSEAL_EXPORT twinseal_bytes twinseal_public_key_ed25519(const twinseal_public_key* key);
TWINSEAL_EXPORT twinseal_bytes twinseal_public_key_ml_dsa(const twinseal_public_key* key);

/// The contents of a public key file. The caller frees `*out`. Any thread.
TWINSEAL_CHECKED bool twinseal_public_key_encode(const twinseal_public_key* key,
                                                 twinseal_encoding encoding, twinseal_buffer** out,
                                                 twinseal_status* status);

/// "sha256:" and 64 hex digits, which cover both halves. The caller frees `*out`. Any thread.
TWINSEAL_CHECKED bool twinseal_public_key_fingerprint(const twinseal_public_key* key,
                                                      twinseal_buffer** out,
                                                      twinseal_status* status);

/// Frees a key that no thread is using, and never a borrowed one. Null is ignored.
TWINSEAL_EXPORT void twinseal_public_key_free(twinseal_public_key* key);

typedef struct twinseal_secret_key twinseal_secret_key;

/// Makes a new key, which signs with `backend`. The caller frees `*out`. Any thread.
TWINSEAL_CHECKED bool twinseal_secret_key_generate(twinseal_key_kind kind, twinseal_backend backend,
                                                   twinseal_secret_key** out,
                                                   twinseal_status* status);

/// Reads PKCS#8, PEM or DER. An encrypted key is PASSPHRASE_REQUIRED if `passphrase.data` is null.
/// The caller wipes its own copies of both inputs, and frees `*out`. Any thread.
TWINSEAL_CHECKED bool twinseal_secret_key_parse(twinseal_bytes file_contents,
                                                twinseal_bytes passphrase, twinseal_backend backend,
                                                twinseal_secret_key** out, twinseal_status* status);

/// The same from a file. The caller frees `*out`. Any thread.
TWINSEAL_CHECKED bool twinseal_secret_key_load(const char* path, twinseal_bytes passphrase,
                                               twinseal_backend backend, twinseal_secret_key** out,
                                               twinseal_status* status);

/// The public half, borrowed from `key`. Any thread.
TWINSEAL_EXPORT const twinseal_public_key* twinseal_secret_key_public(
    const twinseal_secret_key* key);

/// The contents of a secret key file, in the clear. The caller frees `*out`. Any thread.
TWINSEAL_CHECKED bool twinseal_secret_key_encode(const twinseal_secret_key* key,
                                                 twinseal_encoding encoding, twinseal_buffer** out,
                                                 twinseal_status* status);

/// The same under a passphrase, which may not be empty. The caller frees `*out`. Any thread.
TWINSEAL_CHECKED bool twinseal_secret_key_encrypt(const twinseal_secret_key* key,
                                                  twinseal_bytes passphrase,
                                                  twinseal_encoding encoding, twinseal_buffer** out,
                                                  twinseal_status* status);

/// Wipes and frees a key that no thread is using. Null is ignored.
TWINSEAL_EXPORT void twinseal_secret_key_free(twinseal_secret_key* key);

// Options.
//
// A pointer to options may be null, and a member that is zero has its default. Set `struct_size` to
// the struct's size, and zero every member that you do not set, as an initialiser does:
//
//     twinseal_policy policy = {.struct_size = sizeof policy, .require_hybrid = 1};
//
// Later releases add members at the end. A library that is older than the program refuses options
// that it does not know, unless they are zero.

// Verifiers and prepared keys.

/// Prepares the keys that it keeps meeting, so that they check faster. It never remembers a
/// verdict. Wherever a verifier may be null, the process's own is used, with the defaults.
typedef struct twinseal_verifier twinseal_verifier;

typedef struct twinseal_verifier_options {
  size_t struct_size;
  twinseal_backend backend;
  /// The most memory kept for prepared keys: by default 256 MiB. Zero bytes keep none.
  const size_t* cache_bytes;
} twinseal_verifier_options;

/// The caller frees `*out`. Any thread.
TWINSEAL_CHECKED bool twinseal_verifier_create(const twinseal_verifier_options* options,
                                               twinseal_verifier** out, twinseal_status* status);

/// Prepares `key` fully now, if the cache has room, instead of step by step as it is used. This
/// grants no trust. `verifier` may be null, and keeps its own copy. Any thread.
TWINSEAL_CHECKED bool twinseal_verifier_prepare(const twinseal_verifier* verifier,
                                                const twinseal_public_key* key,
                                                twinseal_status* status);

/// The memory that this verifier's prepared keys take now. Any thread.
TWINSEAL_EXPORT size_t twinseal_verifier_cached_bytes(const twinseal_verifier* verifier);

/// Frees a verifier that no thread is using. Null is ignored.
TWINSEAL_EXPORT void twinseal_verifier_free(twinseal_verifier* verifier);

// Trust.

/// Whose records count. One that only agrees with itself proves nothing.
typedef struct twinseal_trust twinseal_trust;

/// These signers and no others. The keys are copied. The caller frees `*out`. Any thread.
TWINSEAL_CHECKED bool twinseal_trust_keys(const twinseal_public_key* const* keys, size_t count,
                                          twinseal_trust** out, twinseal_status* status);

/// Any valid signature, whoever made it: judging `twinseal_record_signer` is up to the caller, who
/// frees `*out`. Any thread.
TWINSEAL_CHECKED bool twinseal_trust_any_signer(twinseal_trust** out, twinseal_status* status);

/// Follow only revisions with a hybrid root, and leave classical records unconfirmed.
enum { TWINSEAL_ANCHOR_REQUIRES_HYBRID = 1 };

/// The keys that a key log states, followed from the revision whose hash is `pin`, in hex. `flags`
/// is zero or TWINSEAL_ANCHOR_REQUIRES_HYBRID. A log that would confirm nobody is ANCHOR_NOT_FOUND
/// or KEY_LOG_FORKED. The caller frees `*out`. Any thread.
TWINSEAL_CHECKED bool twinseal_trust_key_log(twinseal_bytes key_log, const char* pin,
                                             uint32_t flags, twinseal_trust** out,
                                             twinseal_status* status);

/// Frees a trust that no thread is using. Null is ignored.
TWINSEAL_EXPORT void twinseal_trust_free(twinseal_trust* trust);

// Signing records.

typedef struct twinseal_record_options {
  size_t struct_size;
  /// What the record is for: by default "record". A signature fails in every other domain.
  const char* domain;
  twinseal_signing signing;
  /// The limit on the signed record: by default 16 MiB.
  size_t max_size;
} twinseal_record_options;

/// Signs one JSON object, and gives it in canonical form with its signature members. The caller
/// frees `*out`. Any thread.
TWINSEAL_CHECKED bool twinseal_sign_record(const twinseal_secret_key* key, twinseal_bytes json,
                                           const twinseal_record_options* options,
                                           twinseal_buffer** out, twinseal_status* status);

/// A record that awaits its signature, for a key that is offline or in a device.
typedef struct twinseal_prepared_record twinseal_prepared_record;

/// The first step, which needs only the public key, and not `options->signing`. The caller frees
/// `*out`. Any thread.
TWINSEAL_CHECKED bool twinseal_prepare_record(const twinseal_public_key* signer,
                                              twinseal_bytes json,
                                              const twinseal_record_options* options,
                                              twinseal_prepared_record** out,
                                              twinseal_status* status);

/// Rebuilds a prepared record from its message. A `max_size` of zero is 16 MiB. The caller frees
/// `*out`. Any thread.
TWINSEAL_CHECKED bool twinseal_prepared_record_parse(twinseal_bytes message, size_t max_size,
                                                     twinseal_prepared_record** out,
                                                     twinseal_status* status);

/// The bytes to sign, borrowed from `prepared`. Any thread.
TWINSEAL_EXPORT twinseal_bytes
twinseal_prepared_record_message(const twinseal_prepared_record* prepared);

/// What the signer is approving: the domain, and the canonical record without signature members.
/// Both are terminated, and borrowed from `prepared`. Any thread.
TWINSEAL_EXPORT const char* twinseal_prepared_record_domain(
    const twinseal_prepared_record* prepared);
TWINSEAL_EXPORT twinseal_bytes
twinseal_prepared_record_content(const twinseal_prepared_record* prepared);

/// The second step: the signature, by the key that the record was prepared for. The caller frees
/// `*out`. Any thread.
TWINSEAL_CHECKED bool twinseal_prepared_record_sign(const twinseal_prepared_record* prepared,
                                                    const twinseal_secret_key* key,
                                                    twinseal_signing signing, twinseal_buffer** out,
                                                    twinseal_status* status);

/// The third step: verifies `signature`, and only then gives the signed record. The caller frees
/// `*out`. Any thread.
TWINSEAL_CHECKED bool twinseal_prepared_record_attach(const twinseal_prepared_record* prepared,
                                                      twinseal_bytes signature,
                                                      twinseal_buffer** out,
                                                      twinseal_status* status);

/// Frees a prepared record that no thread is using. Null is ignored.
TWINSEAL_EXPORT void twinseal_prepared_record_free(twinseal_prepared_record* prepared);

// Verifying records.

typedef struct twinseal_policy {
  size_t struct_size;
  /// The domain that records must be signed in: by default "record". In the domain "file", a file
  /// signature is judged without its file: comparing the two is up to the caller.
  const char* domain;
  /// If not zero, a record that is signed with Ed25519 alone is refused.
  uint32_t require_hybrid;
  /// A longer record is refused: by default 16 MiB.
  size_t max_size;
  const twinseal_verifier* verifier;
  /// When a record without a time of its own is taken to have been signed, which matters under a
  /// key log. In seconds since 1970, UTC: by default now.
  const int64_t* at;
} twinseal_policy;

/// An accepted record. There is no other kind.
typedef struct twinseal_record twinseal_record;

/// True only if the record is accepted. The caller frees `*out`; `out` may be null. Any thread.
TWINSEAL_CHECKED bool twinseal_verify_record(const twinseal_trust* trust, twinseal_bytes json,
                                             const twinseal_policy* policy, twinseal_record** out,
                                             twinseal_status* status);

/// The same for `count` records, several times faster. Each gets what it would get alone, in `out`
/// and `statuses`: arrays of `count`, or null. True only if all are accepted, and `count` is not
/// zero. The caller frees every `out[i]`, whatever the result. Any thread.
TWINSEAL_CHECKED bool twinseal_verify_record_batch(const twinseal_trust* trust,
                                                   const twinseal_bytes* jsons, size_t count,
                                                   const twinseal_policy* policy,
                                                   twinseal_record** out,
                                                   twinseal_status* statuses);

/// The canonical form without the signature members. Use this, not the input: it is what was
/// signed. Terminated, and borrowed from `record`. Any thread.
TWINSEAL_EXPORT twinseal_bytes twinseal_record_content(const twinseal_record* record);

/// Borrowed from `record`. Any thread.
TWINSEAL_EXPORT const twinseal_public_key* twinseal_record_signer(const twinseal_record* record);

/// Frees a record that no thread is using. Null is ignored.
TWINSEAL_EXPORT void twinseal_record_free(twinseal_record* record);

// Raw signatures.
//
// A hybrid key makes the composite signature of any bytes, 3,373 long, and a classical key plain
// Ed25519. A context is up to 255 bytes that signer and verifier must both give, and needs a hybrid
// key. Without one, a message that begins with "wai:" or "moq-jwp:" is RESERVED_PREFIX to signer
// and verifier alike, since its signature could also be a record's. So is a context that begins
// with "ZKFMI:SIGNATURE:", as an instruction's does.

/// The caller frees `*out`. Any thread.
TWINSEAL_CHECKED bool twinseal_sign_raw(const twinseal_secret_key* key, twinseal_bytes message,
                                        twinseal_bytes context, twinseal_signing signing,
                                        twinseal_buffer** out, twinseal_status* status);

/// Everything in it is borrowed.
typedef struct twinseal_raw_item {
  const twinseal_public_key* key;
  twinseal_bytes message;
  twinseal_bytes signature;
  twinseal_bytes context;
} twinseal_raw_item;

/// True only if the signature is the key's. `verifier` may be null. Keeps nothing. Any thread.
TWINSEAL_CHECKED bool twinseal_verify_raw(const twinseal_verifier* verifier,
                                          const twinseal_raw_item* item, twinseal_status* status);

/// The same for `count` items, several times faster. Each gets what it would get alone, in
/// `statuses`: an array of `count`, or null. True only if all are accepted, and `count` is not
/// zero. Keeps nothing. Any thread.
TWINSEAL_CHECKED bool twinseal_verify_raw_batch(const twinseal_verifier* verifier,
                                                const twinseal_raw_item* items, size_t count,
                                                twinseal_status* statuses);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-deprecated-headers,performance-enum-size,readability-identifier-naming)

#endif
