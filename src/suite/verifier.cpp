#include <twinseal/verifier.hpp>

#include <algorithm>
#include <array>
#include <utility>

#include "base/fail.hpp"
#include "base/lifetimes.hpp"
#include "hash/sha512.hpp"
#include "mldsa/params.hpp"
#include "suite/backend.hpp"

namespace twinseal {
namespace {

// Enough to fill the lanes and share an inversion widely. Longer batches are cut to this, so that
// working memory is bounded.
constexpr std::size_t kChunkSize = 64;

bool fits(const SignatureHalf& half, std::size_t key_size, std::size_t signature_size) {
  return half.key.size() == key_size && half.signature.size() == signature_size &&
         half.context.size() <= kMaxContextSize;
}

bool is_well_formed(const BatchItem& item) {
  if (item.ed25519 && !fits(*item.ed25519, kEd25519KeySize, kEd25519SignatureSize)) return false;
  if (!item.ml_dsa) return item.ed25519.has_value();
  const mldsa::Params* params = mldsa::find_params(item.ml_dsa_set);
  return params != nullptr &&
         fits(*item.ml_dsa, params->public_key_size(), params->signature_size());
}

void verify_chunk(Verifier::Impl& backend, std::span<const BatchItem> items,
                  std::span<SignatureStatus> statuses) {
  std::vector<BatchItem> well_formed;
  well_formed.reserve(items.size());
  std::ranges::copy_if(items, std::back_inserter(well_formed), is_well_formed);
  std::vector<SignatureStatus> found(well_formed.size());
  backend.verify(well_formed, found);

  auto next = found.begin();
  for (std::size_t i = 0; i < items.size(); ++i) {
    statuses[i] = is_well_formed(items[i]) ? *next++ : SignatureStatus::malformed;
  }
}

bool is_classical(const SignedMessage& signed_message) {
  return signed_message.ml_dsa_key.empty() && signed_message.ml_dsa_signature.empty() &&
         signed_message.context.empty();
}

BatchItem classical_item(const SignedMessage& parts) {
  return {.ed25519 = SignatureHalf{.key = parts.ed25519_key,
                                   .message = parts.message,
                                   .signature = parts.ed25519_signature}};
}

// Both halves sign the same `representative`, which this builds and the item borrows. If the
// context is too long the item has no half, and so is malformed.
BatchItem composite_item(const SignedMessage& parts, const Sha512Digest& digest,
                         Bytes& representative) {
  Result<Bytes> built = composite_message(digest, parts.context);
  if (!built) return {};
  representative = std::move(*built);
  return {.ed25519 = SignatureHalf{.key = parts.ed25519_key,
                                   .message = representative,
                                   .signature = parts.ed25519_signature},
          .ml_dsa = SignatureHalf{.key = parts.ml_dsa_key,
                                  .message = representative,
                                  .context = bytes_of(kCompositeLabel),
                                  .signature = parts.ml_dsa_signature}};
}

void verify_chunk(Verifier::Impl& backend, std::span<const SignedMessage> messages,
                  std::span<SignatureStatus> statuses) {
  std::vector<Sha512Digest> digests(messages.size());
  std::vector<hash::Job> jobs;
  jobs.reserve(messages.size());
  for (std::size_t i = 0; i < messages.size(); ++i) {
    if (is_classical(messages[i])) continue;
    jobs.push_back({.input = {messages[i].message}, .output = digests[i]});
  }
  hash::sha512(jobs);

  std::vector<Bytes> representatives(messages.size());
  std::vector<BatchItem> items;
  items.reserve(messages.size());
  for (std::size_t i = 0; i < messages.size(); ++i) {
    items.push_back(is_classical(messages[i])
                        ? classical_item(messages[i])
                        : composite_item(messages[i], digests[i], representatives[i]));
  }
  verify_chunk(backend, items, statuses);
}

template <class Item>
std::vector<SignatureStatus> verify_in_chunks(Verifier::Impl& backend,
                                              std::span<const Item> items) {
  std::vector<SignatureStatus> statuses(items.size());
  for (std::size_t first = 0; first < items.size(); first += kChunkSize) {
    const std::size_t count = std::min(kChunkSize, items.size() - first);
    verify_chunk(backend, items.subspan(first, count), std::span(statuses).subspan(first, count));
  }
  return statuses;
}

// A hybrid signature is the ML-DSA one and then the Ed25519 one. Any other length leaves a half of
// the wrong size.
SignedMessage split(const PublicKey& key, ByteView message, ByteView signature, ByteView context) {
  const std::size_t ml_dsa_size =
      key.kind() == KeyKind::hybrid ? std::min(kMlDsa65SignatureSize, signature.size()) : 0;
  return {.ed25519_key = key.ed25519(),
          .ml_dsa_key = key.ml_dsa(),
          .message = message,
          .context = context,
          .ed25519_signature = signature.subspan(ml_dsa_size),
          .ml_dsa_signature = signature.first(ml_dsa_size)};
}

}  // namespace

Result<Verifier> Verifier::create(const VerifierOptions& options) {
  const auto backend = suite::find_backend(options.backend);
  if (!backend) return pass_on(backend);
  auto impl = (*backend)->verifier(options.cache_bytes);
  if (!impl) return pass_on(impl);
  return Verifier(std::move(*impl));
}

Result<Verifier> Verifier::shared(Backend backend) {
  const auto found = suite::find_backend(backend);
  if (!found) return pass_on(found);
  if ((*found)->id == Backend::openssl) {
    static const auto& openssl = never_destroyed(create({.backend = Backend::openssl}));
    return openssl;
  }
  static const auto& native = never_destroyed(create({.backend = Backend::native}));
  return native;
}

std::vector<SignatureStatus> Verifier::verify_batch(std::span<const BatchItem> items) const {
  return verify_in_chunks(*impl_, items);
}

std::vector<SignatureStatus> Verifier::verify_batch(std::span<const SignedMessage> messages) const {
  return verify_in_chunks(*impl_, messages);
}

SignatureStatus Verifier::verify(const PublicKey& key, ByteView message, ByteView signature,
                                 ByteView context) const {
  return verify_batch(std::array{split(key, message, signature, context)}).front();
}

SignatureStatus Verifier::verify_digest(const PublicKey& key, const Sha512Digest& digest,
                                        ByteView signature, ByteView context) const {
  Bytes representative;
  const BatchItem item = composite_item(split(key, {}, signature, context), digest, representative);
  return verify_batch(std::array{item}).front();
}

void Verifier::prepare(const PublicKey& key) const { impl_->prepare(key); }

std::size_t Verifier::cached_bytes() const { return impl_->cached_bytes(); }

}  // namespace twinseal
