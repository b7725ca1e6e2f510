#include "suite/native_verifier.hpp"

#include <vector>

#include "ed25519/ed25519.hpp"
#include "mldsa/verify.hpp"

namespace twinseal::suite {
namespace {

WholeKey key_of(const BatchItem& item) {
  WholeKey key;
  if (item.ed25519) key.ed25519 = item.ed25519->key;
  if (item.ml_dsa) {
    key.ml_dsa = item.ml_dsa->key;
    key.params = mldsa::find_params(item.ml_dsa_set);
  }
  return key;
}

// Logs mostly come in runs by one signer, and each run asks the cache once.
std::vector<KeyCache::Use> runs_of_one_key(std::span<const BatchItem> items) {
  std::vector<KeyCache::Use> runs;
  runs.reserve(items.size());
  for (const BatchItem& item : items) {
    const WholeKey key = key_of(item);
    if (!runs.empty() && runs.back().key == key) {
      ++runs.back().count;
    } else {
      runs.push_back({.key = key});
    }
  }
  return runs;
}

struct PreparedHalves {
  const ed25519::PreparedKey* ed25519;
  const mldsa::PreparedKey* ml_dsa;
};

// An item without this half has nothing to fail.
std::vector<ed25519::Outcome> check_ed25519(std::span<const BatchItem> items,
                                            std::span<const PreparedHalves> prepared) {
  std::vector<ed25519::Item> halves;
  halves.reserve(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::optional<SignatureHalf>& half = items[i].ed25519;
    if (!half) continue;
    halves.push_back({.key = half->key.first<ed25519::kKeySize>(),
                      .message = half->message,
                      .context = half->context,
                      .signature = half->signature.first<ed25519::kSignatureSize>(),
                      .prepared = prepared[i].ed25519});
  }
  std::vector<ed25519::Outcome> found(halves.size());
  ed25519::verify(halves, found);

  std::vector<ed25519::Outcome> outcomes(items.size());
  auto next = found.begin();
  for (std::size_t i = 0; i < items.size(); ++i) {
    outcomes[i] = items[i].ed25519 ? *next++ : ed25519::Outcome::valid;
  }
  return outcomes;
}

}  // namespace

void NativeVerifier::verify(std::span<const BatchItem> items, std::span<SignatureStatus> statuses) {
  const std::vector<KeyCache::Use> runs = runs_of_one_key(items);
  const std::vector<Preparation> preparations = cache_.use(runs);
  std::vector<PreparedHalves> prepared;
  prepared.reserve(items.size());
  for (std::size_t i = 0; i < runs.size(); ++i) {
    prepared.insert(prepared.end(), runs[i].count,
                    {.ed25519 = preparations[i].ed25519(runs[i].key),
                     .ml_dsa = preparations[i].ml_dsa(runs[i].key)});
  }

  const std::vector<ed25519::Outcome> outcomes = check_ed25519(items, prepared);
  std::vector<mldsa::Item> halves;
  std::vector<SignatureStatus*> awaiting;
  halves.reserve(items.size());
  awaiting.reserve(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::optional<SignatureHalf>& half = items[i].ml_dsa;
    if (outcomes[i] != ed25519::Outcome::valid) {
      statuses[i] = outcomes[i] == ed25519::Outcome::bad_key
                        ? SignatureStatus::bad_ed25519_key
                        : SignatureStatus::bad_ed25519_signature;
    } else if (!half) {
      statuses[i] = SignatureStatus::valid;
    } else {
      statuses[i] = SignatureStatus::bad_ml_dsa_signature;
      awaiting.push_back(&statuses[i]);
      halves.push_back({.params = mldsa::find_params(items[i].ml_dsa_set),
                        .key = half->key,
                        .message = mldsa::Message::pure(half->message, half->context),
                        .signature = half->signature,
                        .prepared = prepared[i].ml_dsa});
    }
  }
  const std::vector<bool> valid = mldsa::verify(halves);
  for (std::size_t i = 0; i < halves.size(); ++i) {
    if (valid[i]) *awaiting[i] = SignatureStatus::valid;
  }
}

void NativeVerifier::prepare(const PublicKey& key) {
  const WholeKey whole = {.ed25519 = key.ed25519(),
                          .ml_dsa = key.ml_dsa(),
                          .params = mldsa::find_params(MlDsaSet::ml_dsa_65)};
  const Preparation preparation = cache_.promote(whole);
  static_cast<void>(preparation.ed25519(whole));
  static_cast<void>(preparation.ml_dsa(whole));
}

}  // namespace twinseal::suite
