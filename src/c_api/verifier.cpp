// Verifiers, and trust.
#include <vector>

#include <twinseal/key_log.hpp>
#include <twinseal/text.hpp>

#include "c_api/arguments.hpp"

using namespace twinseal;
using namespace twinseal::c_api;

bool twinseal_verifier_create(const twinseal_verifier_options* options, twinseal_verifier** out,
                              twinseal_status* status) {
  return create(out, status, [&] {
    const auto given =
        read_options(options, TWINSEAL_END_OF(twinseal_verifier_options, cache_bytes), "options");
    VerifierOptions wanted = {.backend = read_backend(given.backend)};
    if (given.cache_bytes != nullptr) wanted.cache_bytes = *given.cache_bytes;
    return must(Verifier::create(wanted));
  });
}

bool twinseal_verifier_prepare(const twinseal_verifier* verifier, const twinseal_public_key* key,
                               twinseal_status* status) {
  return attempt(status, [&] { read_verifier(verifier).prepare(required(key, "key")->value); });
}

size_t twinseal_verifier_cached_bytes(const twinseal_verifier* verifier) {
  return verifier != nullptr ? verifier->value.cached_bytes() : 0;
}

void twinseal_verifier_free(twinseal_verifier* verifier) { delete verifier; }

bool twinseal_trust_keys(const twinseal_public_key* const* keys, size_t count, twinseal_trust** out,
                         twinseal_status* status) {
  return create(out, status, [&] {
    std::vector<PublicKey> copies;
    for (const twinseal_public_key* key : read_array(keys, count, "keys")) {
      copies.push_back(required(key, "one of the keys")->value);
    }
    return Trust::keys(std::move(copies));
  });
}

bool twinseal_trust_any_signer(twinseal_trust** out, twinseal_status* status) {
  return create(out, status, Trust::any_signer);
}

bool twinseal_trust_key_log(twinseal_bytes key_log, const char* pin, uint32_t flags,
                            twinseal_trust** out, twinseal_status* status) {
  return create(out, status, [&] {
    if ((flags & ~uint32_t{TWINSEAL_ANCHOR_REQUIRES_HYBRID}) != 0) {
      bad_argument("the flags {:#x} include an unknown one", flags);
    }
    const Anchor anchor = {.pin = must(parse_typed_hash(required(pin, "pin"))),
                           .requires_hybrid = (flags & TWINSEAL_ANCHOR_REQUIRES_HYBRID) != 0};
    const KeyLog log = must(KeyLog::parse(text_of(read_bytes(key_log, "key_log"))));
    const KeyLogWalk walk = log.walk(anchor);
    if (!walk.head) throw Failure({walk.head.error().reason, walk.head.error().message});
    return walk.trust;
  });
}

void twinseal_trust_free(twinseal_trust* trust) { delete trust; }
