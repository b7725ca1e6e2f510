// The batch calls through the C API, each beside the C++ one on the same inputs.
#include <fmt/core.h>
#include <twinseal.h>

#include <algorithm>
#include <array>
#include <memory>

#include <twinseal/record.hpp>

#include "rows.hpp"
#include "signatures.hpp"

namespace twinseal::bench {
namespace {

constexpr std::size_t kSigners = 64;
constexpr std::size_t kRecordCount = 512;

twinseal_bytes c_bytes(ByteView bytes) { return {bytes.data(), bytes.size()}; }

template <class Handle, class... Args>
std::shared_ptr<Handle> make(void (*free)(Handle*), auto function, const Args&... args) {
  Handle* handle = nullptr;
  expect(function(args..., &handle, nullptr));
  return {handle, free};
}

std::shared_ptr<twinseal_public_key> c_key(const PublicKey& key) {
  return make(twinseal_public_key_free, twinseal_public_key_from_halves, c_bytes(key.ed25519()),
              c_bytes(key.ml_dsa()));
}

std::shared_ptr<twinseal_verifier> c_verifier() {
  const twinseal_verifier_options options = {sizeof options, TWINSEAL_BACKEND_NATIVE};
  return make(twinseal_verifier_free, twinseal_verifier_create, &options);
}

Work raw_signatures_in_c() {
  const Samples list = samples(KeyKind::hybrid, kSigners);
  const auto verifier = c_verifier();
  std::vector<std::shared_ptr<twinseal_public_key>> keys;
  for (const Sample& sample : list) {
    keys.push_back(c_key(sample.key));
    expect(twinseal_verifier_prepare(verifier.get(), keys.back().get(), nullptr));
  }
  return [=] {
    std::array<twinseal_raw_item, kBatchSize> batch{};
    std::array<twinseal_status, kBatchSize> statuses{};
    for (std::size_t first = 0; first < list.size(); first += kBatchSize) {
      for (std::size_t i = 0; i < kBatchSize; ++i) {
        const Sample& sample = list[first + i];
        batch[i] = {keys[first + i].get(), c_bytes(sample.message), c_bytes(sample.signature)};
      }
      expect(twinseal_verify_raw_batch(verifier.get(), batch.data(), kBatchSize, statuses.data()));
    }
    return Pass{list.size()};
  };
}

struct SignedRecords {
  SecretKey key = must(SecretKey::generate(KeyKind::hybrid, Backend::native));
  std::vector<std::string> records;

  SignedRecords() {
    while (records.size() < kRecordCount) {
      records.push_back(must(sign_record(key, fmt::format(R"({{"n":"{:504}"}})", records.size()))));
    }
  }
};

const SignedRecords& signed_records() {
  static const SignedRecords made;
  return made;
}

Work records_in_cpp() {
  const auto& [key, records] = signed_records();
  const Policy policy = {.verifier = must(Verifier::create({.backend = Backend::native}))};
  policy.verifier->prepare(key.public_key());
  return [policy, trust = Trust::keys({key.public_key()}),
          texts = std::vector<std::string_view>(records.begin(), records.end())] {
    for (std::size_t first = 0; first < kRecordCount; first += kBatchSize) {
      for (const auto& checked :
           verify_records(std::span(texts).subspan(first, kBatchSize), trust, policy)) {
        expect(checked.has_value());
      }
    }
    return Pass{kRecordCount};
  };
}

Work records_in_c() {
  const auto& [key, records] = signed_records();
  const auto verifier = c_verifier();
  const auto signer = c_key(key.public_key());
  const std::array<const twinseal_public_key*, 1> keys = {signer.get()};
  const auto trust = make(twinseal_trust_free, twinseal_trust_keys, keys.data(), keys.size());
  expect(twinseal_verifier_prepare(verifier.get(), signer.get(), nullptr));
  std::vector<twinseal_bytes> texts(kRecordCount);
  std::ranges::transform(records, texts.begin(),
                         [](auto& text) { return c_bytes(bytes_of(text)); });
  return [=] {
    const twinseal_policy policy = {.struct_size = sizeof policy, .verifier = verifier.get()};
    std::array<twinseal_record*, kBatchSize> found{};
    std::array<twinseal_status, kBatchSize> statuses{};
    for (std::size_t first = 0; first < kRecordCount; first += kBatchSize) {
      expect(twinseal_verify_record_batch(trust.get(), &texts[first], kBatchSize, &policy,
                                          found.data(), statuses.data()));
      std::ranges::for_each(found, twinseal_record_free);
    }
    return Pass{kRecordCount};
  };
}

}  // namespace

std::vector<Row> c_api_rows() {
  const std::string raw = "hybrid verify, batch, 64 known signers";
  const std::string records = "record verify, batch, 1 known signer";
  return {
      {.name = raw + ", C API", .set_up = raw_signatures_in_c, .in_cpp = raw},
      {.name = records, .set_up = records_in_cpp},
      {.name = records + ", C API", .set_up = records_in_c, .in_cpp = records},
  };
}

}  // namespace twinseal::bench
