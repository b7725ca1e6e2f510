// Signs a record and verifies it, and then sees a batch refuse the one that is not signed.
#include <stdio.h>
#include <twinseal.h>

static bool check_one(const twinseal_trust* trust, twinseal_bytes json, twinseal_status* status) {
  const twinseal_policy policy = {.struct_size = sizeof policy, .require_hybrid = 1};
  twinseal_record* record = NULL;
  if (!twinseal_verify_record(trust, json, &policy, &record, status)) return false;

  printf("signed: %s\n", (const char*)twinseal_record_content(record).data);
  twinseal_record_free(record);
  return true;
}

static void check_batch(const twinseal_trust* trust, twinseal_bytes json) {
  const twinseal_bytes batch[2] = {json, twinseal_text("{\"paid\": true}")};
  twinseal_record* records[2];
  twinseal_status statuses[2];
  const bool all = twinseal_verify_record_batch(trust, batch, 2, NULL, records, statuses);

  for (size_t i = 0; i < 2; ++i) {
    if (records[i] != NULL) {
      printf("%zu: %s\n", i, (const char*)twinseal_record_content(records[i]).data);
    } else {
      printf("%zu: %s: %s\n", i, twinseal_reason_name(statuses[i].reason), statuses[i].message);
    }
    twinseal_record_free(records[i]);
  }
  puts(all ? "all accepted" : "not all accepted");
}

int main(void) {
  const twinseal_bytes invoice = twinseal_text("{\"paid\": true, \"invoice\": 1042}");
  twinseal_secret_key* key = NULL;
  twinseal_buffer* json = NULL;
  twinseal_trust* trust = NULL;
  twinseal_status status;

  bool ok =
      twinseal_secret_key_generate(TWINSEAL_KEY_HYBRID, TWINSEAL_BACKEND_STANDARD, &key, &status) &&
      twinseal_sign_record(key, invoice, NULL, &json, &status);

  const twinseal_public_key* signer = twinseal_secret_key_public(key);
  ok = ok && twinseal_trust_keys(&signer, 1, &trust, &status) &&
       check_one(trust, twinseal_buffer_bytes(json), &status);

  if (ok) {
    check_batch(trust, twinseal_buffer_bytes(json));
  } else {
    fprintf(stderr, "%s: %s\n", twinseal_reason_name(status.reason), status.message);
  }
  twinseal_trust_free(trust);
  twinseal_buffer_free(json);
  twinseal_secret_key_free(key);
  return ok ? 0 : 1;
}
