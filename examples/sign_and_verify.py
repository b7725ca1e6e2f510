"""Signs records and bytes, verifies them, and sees a forgery refused."""

import twinseal

key = twinseal.SecretKey.generate()
trust = twinseal.Trust.keys([key.public_key])

record = twinseal.sign(key, {"invoice": 1042, "paid": True})
verified = twinseal.verify(record, trust)  # Raises unless it is accepted.
print(verified.content, "was signed by", verified.signer.fingerprint)

forged = {**record, "invoice": 1043}
try:
    twinseal.verify_batch([record, forged], trust, twinseal.Policy(require_hybrid=True))
except twinseal.BatchRejected as batch:
    for index, accepted in batch.accepted.items():
        print(index, accepted.content)
    for index, error in batch.rejected.items():
        print(index, error.reason)

signature = twinseal.sign_raw(key, b"any bytes", context=b"example")
twinseal.verify_raw(key.public_key, b"any bytes", signature, context=b"example")
