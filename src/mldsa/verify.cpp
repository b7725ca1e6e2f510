#include "mldsa/verify.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <optional>

#include "hash/shake.hpp"
#include "mldsa/kernels/poly_kernels.hpp"
#include "mldsa/sampling.hpp"
#include "mldsa/signature.hpp"

namespace twinseal::mldsa {
namespace {

// One item on its way through the steps. It loses its signature when it fails one.
struct Check {
  std::optional<SignatureView> signature;
  ChallengeSampler challenge;
  Hash tr;
  Hash mu;
  std::array<std::uint8_t, kMaxW1Size> w1;
  std::array<std::uint8_t, kMaxCommitmentHashSize> commitment_hash;
};

bool was_made_from(const PreparedKey* key, const Item& item) {
  return key != nullptr && key->params().set == item.params->set &&
         (key->encoded().data() == item.key.data() || std::ranges::equal(key->encoded(), item.key));
}

// Algorithm 40, on the coefficients that have a hint.
void use_hints(const Params& params, ByteView positions, const Poly& low, Poly& high) {
  const std::int32_t m = params.w1_range();
  for (const std::uint8_t j : positions) {
    const std::int32_t moved = high[j] + 2 * static_cast<std::int32_t>(low[j] > 0) - 1;
    high[j] =
        moved + m * (static_cast<std::int32_t>(moved < 0) - static_cast<std::int32_t>(moved == m));
  }
}

// Lines 8 to 11 and the norm check of line 13: w1Encode(UseHint(h, A z - c t1 2^d)).
bool recover_commitment(const PreparedKey& key, const SignatureView& signature,
                        const hash::ShakeJob& challenge, std::uint8_t* w1) {
  const Params& params = key.params();
  const PolyKernels& kernels = poly_kernels();
  Poly poly;
  std::array<NttPoly, kMaxL + 1> z_and_c;
  for (std::size_t i = 0; i < params.l; ++i) {
    signature.z(i, poly);
    if (kernels.reaches(poly, params.gamma1 - params.beta())) return false;
    kernels.ntt(poly, z_and_c[i]);
  }
  ChallengeSampler::finish_vartime(challenge, params, poly);
  kernels.ntt(poly, z_and_c[params.l]);

  constexpr std::int64_t kLargest = std::int64_t{kNttGrowth} + kQ;
  static_assert(kMaxL * kQ * kLargest + kLargest * kLargest <= kMaxDotSum);
  for (std::size_t row = 0; row < params.k; ++row) {
    Poly high;
    kernels.dot(key.row(row), z_and_c.data(), poly);
    kernels.decompose(poly, params.gamma2, high, poly);
    use_hints(params, signature.hints(row), poly, high);
    kernels.pack(high, params.w1_bits(), w1 + row * packed_size(params.w1_bits()));
  }
  return true;
}

}  // namespace

std::vector<bool> verify(std::span<const Item> items) {
  const auto checks = std::make_unique_for_overwrite<Check[]>(items.size());
  std::vector<hash::ShakeJob> jobs;
  jobs.reserve(items.size());
  const auto for_each_unrefuted = [&](auto step) {
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (checks[i].signature) step(items[i], checks[i]);
    }
  };

  for (std::size_t i = 0; i < items.size(); ++i) {
    if (items[i].key.size() != items[i].params->public_key_size()) continue;
    checks[i].signature = SignatureView::parse(*items[i].params, items[i].signature);
  }
  for_each_unrefuted([&](const Item& /*item*/, Check& check) {
    jobs.push_back(check.challenge.start(check.signature->commitment_hash()));
  });
  hash::shake(jobs);

  // A key that came unprepared is expanded just before its use, while the result is in cache.
  std::optional<PreparedKey> latest;
  auto challenge = jobs.begin();
  for_each_unrefuted([&](const Item& item, Check& check) {
    const PreparedKey* key = item.prepared;
    if (!was_made_from(key, item)) {
      if (!latest || !was_made_from(&*latest, item)) latest.emplace(*item.params, item.key);
      key = &*latest;
    }
    check.tr = key->tr();
    if (!recover_commitment(*key, *check.signature, *challenge++, check.w1.data())) {
      check.signature.reset();
    }
  });

  jobs.clear();
  for_each_unrefuted(
      [&](const Item& item, Check& check) { item.message.derive_mu(check.tr, check.mu, jobs); });
  hash::shake(jobs);

  jobs.clear();
  for_each_unrefuted([&](const Item& item, Check& check) {
    jobs.push_back({.input = {check.mu, ByteView(check.w1).first(item.params->w1_size())},
                    .output = check.commitment_hash});
  });
  hash::shake(jobs);

  std::vector<bool> valid(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (!checks[i].signature) continue;
    const ByteView claimed = checks[i].signature->commitment_hash();
    valid[i] =
        std::ranges::equal(claimed, ByteView(checks[i].commitment_hash).first(claimed.size()));
  }
  return valid;
}

bool verify(const PreparedKey& key, const Message& message, ByteView signature) {
  const Item item = {.params = &key.params(),
                     .key = key.encoded(),
                     .message = message,
                     .signature = signature,
                     .prepared = &key};
  return verify({&item, 1}).front();
}

}  // namespace twinseal::mldsa
