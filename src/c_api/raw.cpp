// Raw signatures of bytes in memory.
#include <vector>

#include "c_api/arguments.hpp"
#include "record/raw_signature.hpp"
#include "signed/signatures.hpp"
#include "suite/context.hpp"

using namespace twinseal;
using namespace twinseal::c_api;

namespace {

struct RawItem {
  const PublicKey* key;
  ByteView message;
  ByteView signature;
  ByteView context;
};

// Fails on the caller's mistakes.
Result<RawItem> read_item(const twinseal_raw_item& item) {
  if (item.key == nullptr) return fail(Reason::invalid_argument, "key is null");
  const auto message = view_of(item.message, "message");
  if (!message) return pass_on(message);
  const auto signature = view_of(item.signature, "signature");
  if (!signature) return pass_on(signature);
  const auto context = view_of(item.context, "context");
  if (!context) return pass_on(context);
  if (const auto fits = suite::check_context(*context); !fits) return pass_on(fits);
  return RawItem{&item.key->value, *message, *signature, *context};
}

// Fails on what no signer could have made.
Result<SignedMessage> parts_of(const RawItem& item) {
  auto parts = signed_item::split_signature(*item.key, item.message, item.signature, record::kRaw);
  if (!parts) return std::unexpected(Error{record::kRaw.malformed, parts.error().message});
  if (!item.context.empty() && item.key->kind() != KeyKind::hybrid) {
    return fail(record::kRaw.malformed, "a classical key's signature cannot have a context");
  }
  if (const auto open = record::check_raw_opening(item.message, item.context); !open) {
    return pass_on(open);
  }
  parts->context = item.context;
  return parts;
}

}  // namespace

bool twinseal_sign_raw(const twinseal_secret_key* key, twinseal_bytes message,
                       twinseal_bytes context, twinseal_signing signing, twinseal_buffer** out,
                       twinseal_status* status) {
  return create(out, status, [&] {
    const SecretKey& signer = required(key, "key")->value;
    const ByteView bytes = read_bytes(message, "message");
    const SignOptions options = {.context = read_bytes(context, "context"),
                                 .signing = read_signing(signing)};
    must(record::check_raw_opening(bytes, options.context));
    Bytes signature = must(signer.sign(bytes, options));
    // A signature that was computed wrongly can give the key away.
    const PublicKey& own = signer.public_key();
    const SignatureStatus found =
        must(Verifier::shared(signer.backend())).verify(own, bytes, signature, options.context);
    must(signed_item::judge(found, own.kind() == KeyKind::hybrid, record::kRaw));
    return signature;
  });
}

bool twinseal_verify_raw(const twinseal_verifier* verifier, const twinseal_raw_item* item,
                         twinseal_status* status) {
  return twinseal_verify_raw_batch(verifier, item, 1, status);
}

bool twinseal_verify_raw_batch(const twinseal_verifier* verifier, const twinseal_raw_item* items,
                               size_t count, twinseal_status* statuses) {
  Verdicts verdicts(statuses, count);
  return verdicts.run([&] {
    const auto given = read_array(items, count, "the pointer to the items");
    std::vector<SignedMessage> batch;
    std::vector<std::size_t> places;
    batch.reserve(count);
    places.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      if (const auto item = read_item(given[i]); !item) {
        verdicts.skip(i, item.error());
      } else if (const auto parts = parts_of(*item); !parts) {
        verdicts.reject(i, {parts.error(), Verdict::refused});
      } else {
        batch.push_back(*parts);
        places.push_back(i);
      }
    }

    const std::vector<SignatureStatus> found = read_verifier(verifier).verify_batch(batch);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const bool hybrid = !batch[i].ml_dsa_key.empty();
      if (const auto valid = signed_item::judge(found[i], hybrid, record::kRaw)) {
        verdicts.accept(places[i]);
      } else {
        verdicts.reject(places[i], {valid.error(), Verdict::refused});
      }
    }
  });
}
