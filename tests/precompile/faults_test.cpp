// Running out of memory is a fault, never a verdict.
#include <gtest/gtest.h>

#include "precompile/harness.hpp"
#include "support/allocator.hpp"

namespace twinseal::precompile {
namespace {

using test::fails_at;

TEST(PrecompileFaults, MakingOne) {
  twinseal_precompile* made = nullptr;
  twinseal_precompile_status status{};
  std::size_t nth = 1;
  for (; fails_at(nth, [&] { status = twinseal_precompile_create(kRoomyCache, &made); }); ++nth) {
    EXPECT_EQ(status, TWINSEAL_PRECOMPILE_OUT_OF_MEMORY);
    EXPECT_EQ(made, nullptr);
  }
  EXPECT_GT(nth, 1);
  EXPECT_EQ(status, TWINSEAL_PRECOMPILE_OK);
  twinseal_precompile_free(made);
}

TEST(PrecompileFaults, EachAllocationOfANewARisingAndAnExpandedKey) {
  const Call call = signed_call(MlDsaSet::ml_dsa_44, Bytes(32, 1), {2}, {3});
  State state;
  state.add(call.key);
  for (const Form form : kForms) {
    const std::string input = call.input(form);
    for (int earlier_uses = 0; earlier_uses < 3; ++earlier_uses) {
      for (std::size_t nth = 1;; ++nth) {
        const Node node;
        for (int i = 0; i < earlier_uses; ++i) ASSERT_EQ(node.verify(form, input, state), kValid);
        Outcome outcome{};
        if (!fails_at(nth, [&] { outcome = node.verify(form, input, state); })) {
          EXPECT_EQ(outcome, kValid);
          EXPECT_GT(nth, 5);
          break;
        }
        ASSERT_EQ(outcome, fault(TWINSEAL_PRECOMPILE_OUT_OF_MEMORY)) << nth;
        for (int i = 0; i < 3; ++i) ASSERT_EQ(node.verify(form, input, state), kValid) << nth;
      }
    }
  }
}

}  // namespace
}  // namespace twinseal::precompile
