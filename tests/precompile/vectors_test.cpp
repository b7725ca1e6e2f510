// The stored samples, and other people's vectors.
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <simdjson.h>

#include <utility>

#include "precompile/harness.hpp"
#include "support/each_isa.hpp"
#include "support/vectors.hpp"

namespace twinseal::precompile {
namespace {

TWINSEAL_SUITE_ON_EACH_ISA(PrecompileVectors);

std::string sample(MlDsaSet set, Form form) {
  return test::read_file(fmt::format("{}/tests/samples/precompile/{}-{}.bin", TWINSEAL_SOURCE_DIR,
                                     std::to_underlying(set),
                                     form == Form::by_hash ? "hash" : "key"));
}

// This signs nothing, so that it can run where TWINSEAL_ISA and TWINSEAL_BACKEND are unusable.
TEST(PrecompileSamples, VerifyAtTheirPrices) {
  constexpr std::array<std::array<std::uint64_t, 2>, 3> kPrices = {
      {{24596, 29716}, {38652, 43332}, {61994, 69234}}};
  const Node node;
  for (std::size_t set = 0; set < kSets.size(); ++set) {
    State state;
    const std::string with_key = sample(kSets[set], Form::with_key);
    state.add(read_input(Form::with_key, bytes_of(with_key)).value().key_or_hash);
    for (std::size_t form = 0; form < kForms.size(); ++form) {
      std::string input = sample(kSets[set], kForms[form]);
      EXPECT_EQ(node.verify(kForms[form], input, state), kValid);
      EXPECT_EQ(required_gas(kForms[form], input), kPrices[set][form]);
      input.back() = '?';
      EXPECT_EQ(node.verify(kForms[form], input, state), kInvalid);
    }
  }
  // The OpenSSL backend keeps no keys.
  EXPECT_GT(node.cached_bytes(), 0);
}

void expect_in_both_forms(const Call& call, const Outcome& expected) {
  State state;
  state.add(call.key);
  for (const Form form : kForms) EXPECT_EQ(Node().verify(form, call.input(form), state), expected);
}

MlDsaSet set_named(std::string_view name) {
  return static_cast<MlDsaSet>(std::stoi(std::string(name.substr(name.size() - 2))));
}

TEST_P(PrecompileVectors, TheCompositeDraftsPlainSignatures) {
  TWINSEAL_NEEDS_VECTORS();
  simdjson::dom::parser parser;
  const simdjson::dom::element root =
      parser.parse(test::read_vector_file("composite/draft-vectors.json"));
  std::size_t count = 0;
  for (const auto vector : root["tests"]) {
    const std::string_view name = vector["tcId"];
    if (!name.starts_with("id-ML-DSA-")) continue;
    Call call = {.set = set_named(name),
                 .key = test::unbase64(vector["pk"]),
                 .signature = test::unbase64(vector["s"]),
                 .message = test::unbase64(root["m"])};
    expect_in_both_forms(call, kValid);
    call.context = test::unbase64(root["ctx"]);
    expect_in_both_forms(call, kInvalid);
    call.signature = test::unbase64(vector["sWithContext"]);
    expect_in_both_forms(call, kValid);
    ++count;
  }
  EXPECT_EQ(count, 3);
}

// Calls `check` with each group of an ACVP file and each of its cases, and counts them.
template <class Check>
std::size_t for_each_acvp_case(const std::string& file, Check check) {
  simdjson::dom::parser parser;
  const simdjson::dom::element root = parser.parse(test::read_vector_file("acvp/" + file));
  std::size_t count = 0;
  for (const auto group : root["testGroups"]) {
    for (const auto vector : group["tests"]) {
      check(set_named(group["parameterSet"]), group, vector);
      ++count;
    }
  }
  return count;
}

TEST_P(PrecompileVectors, NistsKeysVerifyWhatTheirSeedsSign) {
  TWINSEAL_NEEDS_VECTORS();
  const auto check = [](MlDsaSet set, auto /*group*/, auto vector) {
    Call call = signed_call(set, test::unhex(vector["seed"]), {1, 2}, {3});
    call.key = test::unhex(vector["pk"]);
    expect_in_both_forms(call, kValid);
  };
  EXPECT_EQ(for_each_acvp_case("ml-dsa-keygen.json", check), 75);
}

// These sign a message with no context before it (Algorithm 7), which an application must not
// accept.
TEST_P(PrecompileVectors, NistsSignaturesForTheInternalInterfaceAreInvalid) {
  TWINSEAL_NEEDS_VECTORS();
  const auto check = [](MlDsaSet set, auto group, auto vector) {
    expect_in_both_forms({.set = set,
                          .key = test::unhex(group["pk"]),
                          .signature = test::unhex(vector["signature"]),
                          .message = test::unhex(vector["message"])},
                         kInvalid);
  };
  EXPECT_EQ(for_each_acvp_case("ml-dsa-sigver-internal.json", check), 45);
}

}  // namespace
}  // namespace twinseal::precompile
