// Runs a suite once for each instruction set that the machine has.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "base/isa.hpp"

namespace twinseal::test {

class EachIsa : public testing::TestWithParam<Isa> {
 protected:
  void SetUp() override { use_isa(GetParam()); }
  void TearDown() override { use_isa(before_); }

 private:
  Isa before_ = active_isa();
};

inline std::string isa_test_name(const testing::TestParamInfo<Isa>& info) {
  return std::string(name_of(info.param));
}

}  // namespace twinseal::test

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name.
#define TWINSEAL_SUITE_ON_EACH_ISA(Suite)                                             \
  using Suite = twinseal::test::EachIsa;                                              \
  INSTANTIATE_TEST_SUITE_P(Isa, Suite, testing::ValuesIn(twinseal::supported_isas()), \
                           twinseal::test::isa_test_name)
// NOLINTEND(bugprone-macro-parentheses)
