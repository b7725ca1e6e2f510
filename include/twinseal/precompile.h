// ML-DSA verification in the shape of a blockchain's precompile: bytes in, a 32-byte word out, and
// a price known beforehand. The word depends only on the input and the chain's state, and the price
// only on the input. Neither depends on the machine, its environment or what the cache holds.
//
// An input is one byte, 44, 65 or 87, which names the parameter set, and then four fields: the key
// (or its SHA-256), the signature, the context and the message. Each field is a 32-bit big-endian
// length and that many bytes. Anything else is an input too, and does not verify.
//
// No function keeps a pointer that it is given, or lets an exception out. This header is C99.
#ifndef TWINSEAL_PRECOMPILE_H
#define TWINSEAL_PRECOMPILE_H

// NOLINTBEGIN(modernize-deprecated-headers, performance-enum-size, readability-identifier-naming)
#include <stddef.h>
#include <stdint.h>

#include <twinseal/export.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The bytes of a result: the big-endian number 1 if the signature holds, and 0 if not.
#define TWINSEAL_PRECOMPILE_WORD_SIZE 32

/// The bytes of a key's hash, which is the SHA-256 of its FIPS 204 encoding.
#define TWINSEAL_PRECOMPILE_HASH_SIZE 32

/// The first table of prices. A table never changes: new prices get a new number.
#define TWINSEAL_PRECOMPILE_GAS_V1 1

/// Whether a call reached an answer. Anything but `OK` is a fault of this node alone, which others
/// will not have met: stop, or try again, and never give the contract a result or a failure for it.
typedef uint32_t twinseal_precompile_status;
enum {
  TWINSEAL_PRECOMPILE_OK = 0,
  /// A pointer is null that may not be. `input` may be null if `input_size` is 0.
  TWINSEAL_PRECOMPILE_NULL_ARGUMENT = 1,
  /// This release has no table of prices with that number.
  TWINSEAL_PRECOMPILE_UNKNOWN_VERSION = 2,
  TWINSEAL_PRECOMPILE_OUT_OF_MEMORY = 3,
  /// The host's lookup failed.
  TWINSEAL_PRECOMPILE_HOST_FAILED = 4
};

/// A verifier and its cache of expanded keys. Threads may share one.
typedef struct twinseal_precompile twinseal_precompile;

/// Makes a verifier that keeps at most `cache_bytes` of keys, which may be 0. The caller owns it.
/// On a fault `*precompile` is null. Any thread may call this.
TWINSEAL_CHECKED twinseal_precompile_status
twinseal_precompile_create(size_t cache_bytes, twinseal_precompile** precompile);

/// Frees a verifier that no thread is using. Null is ignored.
TWINSEAL_EXPORT void twinseal_precompile_free(twinseal_precompile* precompile);

/// The memory that the cache takes now, or 0 for null. Any thread may call this.
TWINSEAL_EXPORT size_t twinseal_precompile_cached_bytes(const twinseal_precompile* precompile);

/// The price of `twinseal_precompile_run` in table `version`, to be charged before that is
/// called. It follows from the input's first byte and its size, and stops at UINT64_MAX. On a fault
/// `*gas` is UINT64_MAX. Any thread may call this.
TWINSEAL_CHECKED twinseal_precompile_status twinseal_precompile_required_gas(uint32_t version,
                                                                             const uint8_t* input,
                                                                             size_t input_size,
                                                                             uint64_t* gas);

/// Verifies an input that holds the key. The verdict is `word`: the status is `OK` for a forgery
/// too. `word` may overlap the input, and on a fault is 0. Threads may call this at once with one
/// verifier.
TWINSEAL_CHECKED twinseal_precompile_status
twinseal_precompile_run(const twinseal_precompile* precompile, const uint8_t* input,
                        size_t input_size, uint8_t word[TWINSEAL_PRECOMPILE_WORD_SIZE]);

/// What a lookup returns. Any other value is a failure too.
enum {
  /// The host could not read its state. This is 0, as most bindings return after an exception.
  TWINSEAL_PRECOMPILE_LOOKUP_FAILED = 0,
  TWINSEAL_PRECOMPILE_LOOKUP_FOUND = 1,
  TWINSEAL_PRECOMPILE_LOOKUP_ABSENT = 2
};

/// Reads the chain's state as the calling contract sees it. If that holds exactly `key_size` bytes
/// under `hash`, it copies them to `key` and returns `FOUND`. If it holds nothing there, or
/// something of another size, it returns `ABSENT`. The pointers are valid until it returns.
typedef int (*twinseal_precompile_lookup)(void* host,
                                          const uint8_t hash[TWINSEAL_PRECOMPILE_HASH_SIZE],
                                          uint8_t* key, size_t key_size);

/// As `twinseal_precompile_required_gas`, for `twinseal_precompile_run_by_hash`. The price
/// includes 4,700 gas for the lookup. A host whose lookup costs more must charge the rest.
TWINSEAL_CHECKED twinseal_precompile_status twinseal_precompile_required_gas_by_hash(
    uint32_t version, const uint8_t* input, size_t input_size, uint64_t* gas);

/// As `twinseal_precompile_run`, for an input that holds the key's hash. If the input is well
/// formed, `lookup` is called with `host` exactly once, whatever the cache holds, on this thread
/// and with no lock held. A key that is absent, or has another hash, gives the word 0 and no fault.
TWINSEAL_CHECKED twinseal_precompile_status twinseal_precompile_run_by_hash(
    const twinseal_precompile* precompile, const uint8_t* input, size_t input_size,
    twinseal_precompile_lookup lookup, void* host, uint8_t word[TWINSEAL_PRECOMPILE_WORD_SIZE]);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-deprecated-headers, performance-enum-size, readability-identifier-naming)

#endif
