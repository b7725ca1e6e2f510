#include "round_trip.h"

#include <stdio.h>
#include <twinseal.h>

bool round_trip(void) {
  twinseal_status status;
  twinseal_secret_key* key = NULL;
  twinseal_buffer* signed_json = NULL;
  twinseal_trust* trust = NULL;
  twinseal_record* record = NULL;

  bool done =
      twinseal_secret_key_generate(TWINSEAL_KEY_HYBRID, TWINSEAL_BACKEND_STANDARD, &key, &status);
  const twinseal_public_key* signer = twinseal_secret_key_public(key);
  done = done &&
         twinseal_sign_record(key, twinseal_text("{\"paid\": true, \"invoice\": 1042}"), NULL,
                              &signed_json, &status) &&
         twinseal_trust_keys(&signer, 1, &trust, &status) &&
         twinseal_verify_record(trust, twinseal_buffer_bytes(signed_json), NULL, &record, &status);
  puts(done ? (const char*)twinseal_record_content(record).data : status.message);

  twinseal_record_free(record);
  twinseal_trust_free(trust);
  twinseal_buffer_free(signed_json);
  twinseal_secret_key_free(key);
  return done;
}
