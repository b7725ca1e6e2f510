// The library's rows, and its peers'. Every message is distinct and every signature is real.
#include "signatures.hpp"

#include <sodium.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <map>
#include <memory>
#include <random>

#include <twinseal/keys.hpp>
#include <twinseal/ml_dsa.hpp>
#include <twinseal/verifier.hpp>

#include "base/isa.hpp"
#include "base/secret.hpp"
#include "rows.hpp"

namespace twinseal::bench {
namespace {

constexpr std::size_t kMessageSize = 512;
constexpr std::size_t kItems = 2048;
// OpenSSL is slow enough that fewer will do.
constexpr std::size_t kPeerItems = 256;
constexpr std::size_t kEveryKeyNew = kItems;

Bytes random_message() {
  Bytes message(kMessageSize);
  random_bytes(message);
  return message;
}

SignedMessage parts_of(const Sample& sample) {
  const ByteView signature = sample.signature;
  return {.ed25519_key = sample.key.ed25519(),
          .ml_dsa_key = sample.key.ml_dsa(),
          .message = sample.message,
          .ed25519_signature = signature.last(kEd25519SignatureSize),
          .ml_dsa_signature = signature.first(signature.size() - kEd25519SignatureSize)};
}

Pass verify_in_batches(const Verifier& verifier, Samples list) {
  std::vector<SignedMessage> batch(kBatchSize);
  for (std::size_t first = 0; first < list.size(); first += kBatchSize) {
    std::ranges::transform(list.subspan(first, kBatchSize), batch.begin(), parts_of);
    expect(std::ranges::count(verifier.verify_batch(batch), SignatureStatus::valid) == kBatchSize);
  }
  return {list.size()};
}

Pass verify_one_by_one(const Verifier& verifier, Samples list) {
  for (const auto& [key, message, signature] : list) {
    expect(verifier.verify(key, message, signature) == SignatureStatus::valid);
  }
  return {list.size()};
}

struct Verifying {
  Pass (*run)(const Verifier&, Samples);
  std::size_t signers;
  KeyKind kind = KeyKind::hybrid;
  Backend backend = Backend::native;
  Isa isa = active_isa();

  Work operator()() const {
    const Samples list =
        samples(kind, signers).first(backend == Backend::native ? kItems : kPeerItems);
    const auto make_verifier = [*this] { return must(Verifier::create({.backend = backend})); };
    const Verifier known = make_verifier();
    if (signers != kEveryKeyNew) {
      for (const Sample& sample : list) known.prepare(sample.key);
    }
    return [=, *this] {
      const Isa usual = active_isa();
      use_isa(isa);
      Pass pass = run(signers == kEveryKeyNew ? make_verifier() : known, list);
      use_isa(usual);
      return pass;
    };
  }
};

Work sodium_verifying() {
  return [list = samples(KeyKind::classical, 64).first(kPeerItems)] {
    for (const auto& [key, message, signature] : list) {
      expect(crypto_sign_verify_detached(signature.data(), message.data(), message.size(),
                                         key.ed25519().data()) == 0);
    }
    return Pass{list.size()};
  };
}

// The threads share nothing, so this is the most that the machine's second core can give.
Work sodium_verifying_on_two_threads() {
  return [work = sodium_verifying()] {
    auto other = std::async(std::launch::async, work);
    const std::size_t items = work().items;
    return Pass{items + other.get().items};
  };
}

MlDsaSecretKey new_ml_dsa_key(Backend backend) {
  return must(MlDsaSecretKey::from_seed(
      MlDsaSet::ml_dsa_65, ByteView(random_message()).first(MlDsaSecretKey::kSeedSize), backend));
}

struct MlDsaVerifying {
  Backend backend;
  bool new_keys;

  Work operator()() const {
    auto list = std::make_shared<std::vector<std::array<Bytes, 3>>>();
    MlDsaSecretKey key = new_ml_dsa_key(Backend::native);
    while (list->size() < (backend == Backend::native ? kItems : kPeerItems)) {
      if (new_keys) key = new_ml_dsa_key(Backend::native);
      const Bytes message = random_message();
      list->push_back({Bytes(key.public_key().begin(), key.public_key().end()), message,
                       must(key.sign(message))});
    }
    const auto parse = [*this](ByteView encoded) {
      return must(MlDsaPublicKey::parse(MlDsaSet::ml_dsa_65, encoded, backend));
    };
    return [=, *this, prepared = parse(key.public_key())] {
      for (const auto& [encoded, message, signature] : *list) {
        expect(new_keys ? parse(encoded).verify(message, signature)
                        : prepared.verify(message, signature));
      }
      return Pass{list->size()};
    };
  }
};

// Signing is hedged, so each pass draws new numbers of attempts.
template <class Key>
Work signing(Key key, std::size_t count) {
  return [key = std::make_shared<Key>(std::move(key)),
          list = samples(KeyKind::classical, 64).first(count)] {
    Pass pass{list.size()};
    for (const Sample& sample : list) {
      const auto start = std::chrono::steady_clock::now();
      expect(key->sign(sample.message).has_value());
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      pass.latencies.push_back(taken.count());
    }
    return pass;
  };
}

void add_openssl_rows(std::vector<Row>& rows) {
  constexpr Backend kOpenSsl = Backend::openssl;
  rows.insert(
      rows.end(),
      {
          {"OpenSSL: hybrid verify", Verifying{verify_one_by_one, 1, KeyKind::hybrid, kOpenSsl}, 0,
           Bar::peer},
          {"OpenSSL: ML-DSA-65 verify, parsed key", MlDsaVerifying{kOpenSsl, false}},
          {"OpenSSL: ML-DSA-65 verify, new key", MlDsaVerifying{kOpenSsl, true}},
          {"OpenSSL: ML-DSA-65 sign", [] { return signing(new_ml_dsa_key(kOpenSsl), kPeerItems); }},
      });
}

}  // namespace

Samples samples(KeyKind kind, std::size_t signers) {
  static std::map<std::pair<KeyKind, std::size_t>, std::vector<Sample>> made;
  std::vector<Sample>& list = made[{kind, signers}];
  if (!list.empty()) return list;
  std::vector<SecretKey> keys;
  while (keys.size() < signers) keys.push_back(must(SecretKey::generate(kind, Backend::native)));
  std::vector<std::size_t> turns(kItems);
  std::ranges::generate(turns, [&, turn = 0UZ] mutable { return turn++ % signers; });
  std::ranges::shuffle(turns, std::mt19937(1));
  for (const std::size_t turn : turns) {
    const Bytes message = random_message();
    list.push_back({keys[turn].public_key(), message, must(keys[turn].sign(message))});
  }
  return list;
}

std::vector<Row> signature_rows() {
  constexpr Backend kNative = Backend::native;
  constexpr KeyKind kClassical = KeyKind::classical;
  const auto batch = verify_in_batches;
  const auto single = verify_one_by_one;
  std::vector<Row> rows = {
      {"hybrid verify, batch, 1 known signer", Verifying{batch, 1}, 0.16, Bar::ours},
      {"hybrid verify, batch, 8 known signers", Verifying{batch, 8}, 0.16},
      {"hybrid verify, batch, 64 known signers", Verifying{batch, 64}, 0.16, Bar::ours},
      {"hybrid verify, batch, every key new", Verifying{batch, kEveryKeyNew}, 0.65, Bar::ours},
      {.name = "hybrid verify, one call, prepared key",
       .set_up = Verifying{single, 1},
       .target = 0.5,
       .bar = Bar::ours,
       .compared = {{"verify", true, kHybridSignatureSize}}},
      {"hybrid verify, one call, new key", Verifying{single, kEveryKeyNew}, 1.25, Bar::ours},
  };
  for (const Isa isa : supported_isas()) {
    if (isa == active_isa() && isa != Isa::avx2) continue;
    rows.push_back({.name = "hybrid verify, batch, 64 known signers, " + std::string(name_of(isa)),
                    .set_up = Verifying{.run = batch, .signers = 64, .isa = isa},
                    .target = isa == Isa::avx2 ? 0.6 : 0,
                    .target_needs_ifma = false});
  }
  rows.insert(
      rows.end(),
      {
          {.name = "hybrid sign",
           .set_up =
               [] { return signing(must(SecretKey::generate(KeyKind::hybrid, kNative)), kItems); },
           .target = 1.5,
           .compared = {{"sign", true, kHybridSignatureSize}}},
          {"Ed25519 verify, batch, 64 known signers", Verifying{batch, 64, kClassical}},
          {"Ed25519 verify, batch, every key new", Verifying{batch, kEveryKeyNew, kClassical}},
          {"Ed25519 verify, one call, prepared key", Verifying{single, 1, kClassical}},
          {"Ed25519 verify, one call, new key", Verifying{single, kEveryKeyNew, kClassical}},
          {"ML-DSA-65 verify, one call, prepared key", MlDsaVerifying{kNative, false}, 0.16},
          {"ML-DSA-65 verify, one call, new key", MlDsaVerifying{kNative, true}, 0.6},
          {"ML-DSA-65 sign", [] { return signing(new_ml_dsa_key(kNative), kItems); }, 1.6},
          {.name = std::string(kUnitRow),
           .set_up = sodium_verifying,
           .bar = Bar::peer,
           .compared = {{"verify", false, kEd25519SignatureSize}}},
          {.name = std::string(kUnitRow) + ", 2 threads",
           .set_up = sodium_verifying_on_two_threads,
           .on_one_thread = std::string(kUnitRow)},
          {.name = "libsodium: Ed25519 sign",
           .set_up = [] { return signing(must(SecretKey::generate(kClassical)), kItems); },
           .compared = {{"sign", false, kEd25519SignatureSize}}},
      });
  if (must(runtime()).has_openssl_backend) add_openssl_rows(rows);
  return rows;
}

}  // namespace twinseal::bench
