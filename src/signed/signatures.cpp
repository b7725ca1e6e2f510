#include "signed/signatures.hpp"

#include "base/fail.hpp"

namespace twinseal::signed_item {

SignedMessage Signatures::over(ByteView message) const {
  return {.ed25519_key = ed25519_key,
          .ml_dsa_key = hybrid ? ByteView(ml_dsa_key) : ByteView(),
          .message = message,
          .ed25519_signature = ed25519_signature,
          .ml_dsa_signature = hybrid ? ByteView(ml_dsa_signature) : ByteView()};
}

Result<SignedMessage> split_signature(const PublicKey& key, ByteView message, ByteView signature,
                                      const Family& family) {
  const std::size_t size =
      key.kind() == KeyKind::hybrid ? kHybridSignatureSize : kEd25519SignatureSize;
  if (signature.size() != size) {
    return fail(family.bad_signature, "the signature has {} bytes, and this key's have {}",
                signature.size(), size);
  }
  return SignedMessage{.ed25519_key = key.ed25519(),
                       .ml_dsa_key = key.ml_dsa(),
                       .message = message,
                       .ed25519_signature = signature.last(kEd25519SignatureSize),
                       .ml_dsa_signature = signature.first(size - kEd25519SignatureSize)};
}

Result<void> judge(SignatureStatus status, bool hybrid, const Family& family, bool require_hybrid) {
  if (status == SignatureStatus::bad_ed25519_key) {
    return fail(family.bad_key,
                "the signer's Ed25519 key is no canonical point on the curve, or has small order");
  }
  if (require_hybrid && !hybrid) {
    return fail(Reason::hybrid_required,
                "it is signed with Ed25519 alone, and a hybrid signature is required");
  }
  switch (status) {
    case SignatureStatus::valid:
      return {};
    case SignatureStatus::bad_ed25519_signature:
      return fail(family.bad_signature,
                  "the Ed25519 signature does not match: something was changed, or it was made "
                  "for another purpose");
    case SignatureStatus::bad_ml_dsa_signature:
      return fail(family.bad_pq_signature,
                  "the ML-DSA signature does not match, although the Ed25519 one does");
    default:
      return fail(family.malformed, "a key or a signature has the wrong length");
  }
}

}  // namespace twinseal::signed_item
