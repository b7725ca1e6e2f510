// NIST's ACVP vectors, and the accumulated digests of C2SP's CCTV.
#include <gtest/gtest.h>
#include <simdjson.h>

#include <algorithm>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "mldsa/kernels/poly_kernels.hpp"
#include "mldsa/sign.hpp"
#include "mldsa/verify.hpp"
#include "support/each_isa.hpp"
#include "support/oracles.hpp"
#include "support/vectors.hpp"

namespace twinseal::mldsa {
namespace {

TWINSEAL_SUITE_ON_EACH_ISA(MlDsaVectors);
TWINSEAL_SUITE_ON_EACH_ISA(LongMlDsaVectors);

// A case's fields, with its group's.
class Case : public std::map<std::string, std::string> {
 public:
  [[nodiscard]] Bytes bytes(const std::string& name) const { return test::unhex(at(name)); }

  template <class Array>
  [[nodiscard]] Array array(const std::string& name) const {
    Array out{};
    if (contains(name)) std::ranges::copy(ByteView(bytes(name)).first(out.size()), out.begin());
    return out;
  }

  [[nodiscard]] const Params& params() const {
    return *find_params(static_cast<MlDsaSet>(std::stoi(at("parameterSet").substr(7))));
  }

  void add(simdjson::dom::object object) {
    for (const auto [name, value] : object) {
      if (value.is_string()) (*this)[std::string(name)] = std::string_view(value);
      if (value.is_bool()) (*this)[std::string(name)] = bool(value) ? "True" : "False";
    }
  }
};

std::vector<Case> json_cases(const std::string& file) {
  simdjson::dom::parser parser;
  const simdjson::dom::element root = parser.parse(test::read_vector_file("acvp/" + file));
  std::vector<Case> cases;
  for (const auto group : root["testGroups"]) {
    for (const auto test : group["tests"]) {
      cases.emplace_back().add(group);
      cases.back().add(test);
    }
  }
  return cases;
}

std::vector<Case> text_cases(const std::string& file) {
  std::istringstream lines(test::read_vector_file("acvp/" + file));
  std::vector<Case> cases;
  for (std::string line; std::getline(lines, line);) {
    std::string name;
    std::string equals;
    std::string value;
    std::istringstream(line) >> name >> equals >> value;
    if (name == "count") cases.emplace_back();
    if (equals == "=") cases.back()[name] = value;
  }
  return cases;
}

// Algorithm 25. The library keeps only seeds, and has no use for this form.
struct ExpandedKey {
  ExpandedKey(const Params& params, ByteView sk) : bit_(8 * 128) {
    std::ranges::copy(sk.first(32), material.rho.begin());
    std::ranges::copy(sk.subspan(32, 32), material.k.begin());
    std::ranges::copy(sk.subspan(64, 64), tr.begin());
    for (std::size_t i = 0; i < params.l + params.k; ++i) {
      material.secrets[i] = read(sk, params.eta == 2 ? 3 : 4, params.eta);
    }
    for (std::size_t i = 0; i < params.k; ++i) poly_kernels().ntt(read(sk, kD, 1 << 12), t0[i]);
    EXPECT_EQ(bit_, 8 * sk.size());
  }

  KeyMaterial material{};
  Hash tr{};
  std::array<NttPoly, kMaxK> t0{};

 private:
  Poly read(ByteView sk, unsigned bits, std::int32_t top) {
    Poly poly;
    for (std::int32_t& value : poly) {
      value = top;
      for (unsigned i = 0; i < bits; ++i, ++bit_) value -= ((sk[bit_ / 8] >> (bit_ % 8)) & 1) << i;
    }
    return poly;
  }

  std::size_t bit_;
};

TEST_P(MlDsaVectors, KeyGeneration) {
  TWINSEAL_NEEDS_VECTORS();
  const std::vector<Case> cases = json_cases("ml-dsa-keygen.json");
  EXPECT_EQ(cases.size(), 75);
  for (const Case& test : cases) {
    const Params& params = test.params();
    const ExpandedKey expected(params, test.bytes("sk"));
    KeyMaterial material{};
    expand_seed(params, test.array<Seed>("seed"), material);
    EXPECT_EQ(material.rho, expected.material.rho);
    EXPECT_EQ(material.secrets, expected.material.secrets);

    const auto key = SigningKey::from_seed(params, test.array<Seed>("seed"));
    EXPECT_EQ(to_hex(key.public_key().encoded()), to_hex(test.bytes("pk")));
    EXPECT_EQ(key.public_key().tr(), expected.tr);
    EXPECT_EQ(key.expose().k, expected.material.k);
    for (std::size_t i = 0; i < params.k; ++i) EXPECT_EQ(key.expose().t0[i], expected.t0[i]);
  }
}

SigningKey key_from_expanded(const Params& params, ByteView sk) {
  return SigningKey::from_material(params, ExpandedKey(params, sk).material);
}

TEST_P(MlDsaVectors, Signing) {
  TWINSEAL_NEEDS_VECTORS();
  const std::vector<Case> cases = json_cases("ml-dsa-siggen-internal.json");
  EXPECT_EQ(cases.size(), 60);
  for (const Case& test : cases) {
    const SigningKey key = key_from_expanded(test.params(), test.bytes("sk"));
    EXPECT_EQ(sign(key, Message::formatted(test.bytes("message")), test.array<Seed>("rnd")),
              test.bytes("signature"));
  }
}

TEST_P(MlDsaVectors, SigningWithExternalMu) {
  TWINSEAL_NEEDS_VECTORS();
  const std::vector<Case> cases = text_cases("ml-dsa-65-siggen-external-mu.txt");
  EXPECT_EQ(cases.size(), 15);
  for (const Case& test : cases) {
    const SigningKey key = key_from_expanded(kParams[1], test.bytes("siggen_sk"));
    EXPECT_EQ(sign(key, Message::external_mu(test.array<Hash>("siggen_mu")),
                   test.array<Seed>("siggen_rnd")),
              test.bytes("siggen_sig"));
  }
}

TEST_P(MlDsaVectors, VerifyingAloneAndAsOneBatch) {
  TWINSEAL_NEEDS_VECTORS();
  const std::vector<Case> cases = json_cases("ml-dsa-sigver-internal.json");
  EXPECT_EQ(cases.size(), 45);
  std::vector<std::array<Bytes, 3>> storage;
  std::vector<Item> items;
  std::vector<bool> expected;
  storage.reserve(cases.size());
  for (const Case& test : cases) {
    storage.push_back({test.bytes("pk"), test.bytes("message"), test.bytes("signature")});
    const auto& [key, message, signature] = storage.back();
    items.push_back({&test.params(), key, Message::formatted(message), signature});
    expected.push_back(test.at("testPassed") == "True");
    EXPECT_EQ(verify(PreparedKey(test.params(), key), items.back().message, signature),
              expected.back())
        << test.at("reason");
  }
  EXPECT_EQ(verify(items), expected);
}

TEST_P(MlDsaVectors, VerifyingWithExternalMu) {
  TWINSEAL_NEEDS_VECTORS();
  const std::vector<Case> cases = text_cases("ml-dsa-65-sigver-external-mu.txt");
  EXPECT_EQ(cases.size(), 15);
  for (const Case& test : cases) {
    EXPECT_EQ(verify(PreparedKey(kParams[1], test.bytes("sigver_pk")),
                     Message::external_mu(test.array<Hash>("sigver_mu")), test.bytes("sigver_sig")),
              test.at("sigver_result") == "True");
  }
}

// These messages were chosen so that, under the zero seed, they take FIPS 204's expected number of
// attempts (Table 1, with the correction that NIST has proposed).
TEST_P(MlDsaVectors, SigningTakesTheExpectedAttempts) {
  TWINSEAL_NEEDS_VECTORS();
  constexpr std::array kExpected = {4.36, 5.14, 3.91};
  constexpr std::array kFiles = {"ML-DSA-44.json", "ML-DSA-65.json", "ML-DSA-87.json"};
  for (std::size_t set = 0; set < kParams.size(); ++set) {
    const auto key = SigningKey::from_seed(kParams[set], Seed{});
    simdjson::dom::parser parser;
    const simdjson::dom::array texts =
        parser.parse(test::read_vector_file(std::string("mldsa-bench/") + kFiles[set]));
    Rejections rejections;
    for (const std::string_view text : texts) {
      const Message message = Message::pure(bytes_of(text), {});
      EXPECT_TRUE(verify(key.public_key(), message, sign(key, message, Seed{}, &rejections)));
    }
    const std::size_t rejected = rejections.z + rejections.r0 + rejections.ct0 + rejections.hints;
    EXPECT_NEAR(1 + static_cast<double>(rejected) / static_cast<double>(texts.size()),
                kExpected[set], 0.02);
  }
}

// SHAKE128 of each key and its signature of nothing, for seeds drawn from SHAKE128 of nothing.
std::string accumulate(const Params& params, std::size_t count, Rejections& rejections) {
  const Bytes seeds = test::openssl_hash("SHAKE128", {}, 32 * count);
  const Message nothing = Message::pure({}, {});
  Bytes all;
  for (std::size_t i = 0; i < count; ++i) {
    const auto key = SigningKey::from_seed(params, ByteView(seeds).subspan(32 * i).first<32>());
    const Bytes signature = sign(key, nothing, Seed{}, &rejections);
    EXPECT_TRUE(verify(key.public_key(), nothing, signature));
    std::ranges::copy(key.public_key().encoded(), std::back_inserter(all));
    std::ranges::copy(signature, std::back_inserter(all));
  }
  return to_hex(test::openssl_hash("SHAKE128", all, 32));
}

TEST_P(MlDsaVectors, AccumulatedOver100Seeds) {
  Rejections rejections;
  EXPECT_EQ(accumulate(kParams[0], 100, rejections),
            "d51148e1f9f4fa1a723a6cf42e25f2a99eb5c1b378b3d2dbbd561b1203beeae4");
  EXPECT_EQ(accumulate(kParams[1], 100, rejections),
            "8358a1843220194417cadbc2651295cd8fc65125b5a5c1a239a16dc8b57ca199");
  EXPECT_EQ(accumulate(kParams[2], 100, rejections),
            "8c3ad714777622b8f21ce31bb35f71394f23bc0fcf3c78ace5d608990f3b061b");
  EXPECT_GT(rejections.z, 0);
  EXPECT_GT(rejections.r0, 0);
  EXPECT_GT(rejections.hints, 0);
}

TEST_P(LongMlDsaVectors, AccumulatedOver10000Seeds) {
  Rejections rejections;
  EXPECT_EQ(accumulate(kParams[0], 10000, rejections),
            "e7fd21f6a59bcba60d65adc44404bb29a7c00e5d8d3ec06a732c00a306a7d143");
  EXPECT_EQ(accumulate(kParams[1], 10000, rejections),
            "5ff5e196f0b830c3b10a9eb5358e7c98a3a20136cb677f3ae3b90175c3ace329");
  EXPECT_EQ(accumulate(kParams[2], 10000, rejections),
            "80a8cf39317f7d0be0e24972c51ac152bd2a3e09bc0c32ce29dd82c4e7385e60");
}

}  // namespace
}  // namespace twinseal::mldsa
