// Answering slots, reading the answers, and combining them at the edges of FIPS 204's bounds.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "mldsa/message.hpp"
#include "support/each_isa.hpp"
#include "support/oracles.hpp"
#include "threshold/kernels/slot_kernels.hpp"
#include "threshold_math/variants.hpp"

namespace twinseal::settle::threshold {
namespace {

using mldsa::kN;
using mldsa::kQ;

constexpr std::int32_t kGamma1 = 1 << 19;
constexpr std::int32_t kGamma2 = 261888;

class Answers : public test::EachIsa {
 protected:
  static constexpr std::size_t kSlots = 19;

  [[nodiscard]] std::optional<Bytes> respond(const mldsa::Hash& seed, ByteView reveal) const {
    return respond_in_slots(committee_.key(), committee_.radii(), seed, parts_[0].secret, reveal,
                            rounds_.challenges);
  }

  test::Random random_{1};
  KnownCommittee committee_{2, 3};
  std::vector<Part> parts_ = committee_.parts();
  // Made before `SetUp` changes the instruction set.
  Rounds rounds_ = committee_.run({}, parts_, {}, kSlots, random_);
};

INSTANTIATE_TEST_SUITE_P(Isa, Answers, testing::ValuesIn(supported_isas()), test::isa_test_name);

TEST_P(Answers, DoNotDependOnTheMachineThatCommitted) {
  const Bytes reveal =
      commit_to_slots(committee_.key(), committee_.radii(), rounds_.seeds[0], kSlots);
  for (const Isa isa : supported_isas()) {
    use_isa(isa);
    EXPECT_TRUE(respond(rounds_.seeds[0], reveal) == rounds_.answers[0]) << name_of(isa);
  }
}

TEST_P(Answers, AreRefusedUnlessTheSeedGivesWhatWasRevealed) {
  EXPECT_FALSE(respond(rounds_.seeds[1], rounds_.reveals[0]));
  for (std::size_t slot = 0; slot < kSlots; ++slot) {
    for (const std::size_t at : {slot * kPackedRowsSize, (slot + 1) * kPackedRowsSize - 1}) {
      Bytes reveal = rounds_.reveals[0];
      reveal[at] ^= 1;
      EXPECT_FALSE(respond(rounds_.seeds[0], reveal)) << at;
    }
  }
}

TEST_P(Answers, AreCompletedToTheMaskPlusTheShift) {
  const ResponseAuditor auditor(committee_.key(), parts_[0].image);
  Masks masks(rounds_.seeds[0], committee_.radii().mask, kSlots);
  std::size_t accepted = 0;
  for (std::size_t slot = 0; slot < kSlots; ++slot) {
    const Mask& mask = masks.next();
    if (!rounds_.responses[0].accepted(slot)) continue;
    ++accepted;
    LongVector whole;
    auditor.complete(rounds_.responses[0], rounds_.reveals[0], slot, rounds_.challenges[slot],
                     whole);
    const LongVector v = shift_of(rounds_.challenges[slot], parts_[0].secret);
    for (std::size_t i = 0; i < kDimension; ++i) {
      ASSERT_EQ(whole[i / kN][i % kN], mask.rounded[i / kN][i % kN] + v[i / kN][i % kN]);
    }
  }
  EXPECT_GT(accepted, 0U);
  EXPECT_LT(accepted, kSlots);
}

TEST_P(Answers, LeaveOutASlotWhoseZDoesNotFit) {
  // Masks so wide that about half do not fit, and a ball that holds them all.
  constexpr Radii kWide = {.response = 1e9, .mask = 1.36e6};
  const mldsa::Hash& seed = rounds_.seeds[0];
  const Bytes answer =
      respond_in_slots(committee_.key(), kWide, seed, {},
                       commit_to_slots(committee_.key(), kWide, seed, kSlots), rounds_.challenges)
          .value();
  const Response response = Response::parse(answer, kSlots).value();
  Masks masks(seed, kWide.mask, kSlots);
  std::size_t fitting = 0;
  for (std::size_t slot = 0; slot < kSlots; ++slot) {
    bool fits = true;
    for (const mldsa::Poly& y : std::span(masks.next().rounded).first<kColumns>()) {
      fits = fits && std::ranges::min(y) > -kGamma1 && std::ranges::max(y) <= kGamma1;
    }
    EXPECT_EQ(response.accepted(slot), fits) << slot;
    fitting += fits ? 1 : 0;
  }
  EXPECT_GT(fitting, 0U);
  EXPECT_LT(fitting, kSlots);
}

TEST(ResponseBytes, GiveEachAcceptedSlotItsOwnZ) {
  Bytes bytes = {0b0000'0010, 0b0000'0001};
  LongVector z{};
  for (const std::int32_t value : {kGamma1, 1 - kGamma1}) {
    z[4][255] = value;
    append_z(z, bytes);
  }
  const Response response = Response::parse(bytes, 9).value();
  ASSERT_EQ(response.slots(), 9U);
  for (std::size_t slot = 0; slot < 9; ++slot) {
    EXPECT_EQ(response.accepted(slot), slot == 1 || slot == 8);
  }
  mldsa::Poly poly;
  response.z(1, 4, poly);
  EXPECT_EQ(poly[255], kGamma1);
  response.z(8, 4, poly);
  EXPECT_TRUE(poly == z[4]);
}

TEST(ResponseBytes, HaveOneLengthAndNoBitsPastTheLastSlot) {
  for (std::size_t slots = 1; slots <= 17; ++slots) {
    const std::size_t bitmap = (slots + 7) / 8;
    EXPECT_TRUE(Response::parse(Bytes(bitmap), slots));
    EXPECT_FALSE(Response::parse(Bytes(bitmap - 1), slots));
    EXPECT_FALSE(Response::parse(Bytes(bitmap + 1), slots));
    for (std::size_t bit = 0; bit < 8 * bitmap; ++bit) {
      for (const std::size_t size : {0, 3199, 3200, 3201, 6400}) {
        Bytes bytes(bitmap + size);
        bytes[bit / 8] = static_cast<std::uint8_t>(1U << bit % 8);
        EXPECT_EQ(Response::parse(bytes, slots).has_value(), bit < slots && size == 3200)
            << slots << " slots, bit " << bit << ", " << size << " bytes";
      }
    }
  }
}

// Under a key with t1 = 0, a verifier's u is A z whatever the challenge. So a test may choose z and
// w freely, and still has a signature that holds if its hints are right.
class Combining : public test::EachIsa {
 protected:
  Combining() { choose_z(0, 12345); }

  // Sets one coefficient of z, and makes w equal to u.
  void choose_z(std::size_t at, std::int32_t value) {
    z_[at / kN][at % kN] = value;
    Transforms scratch;
    image(key_, z_, scratch, u_);
    w_ = u_;
  }

  [[nodiscard]] std::int32_t u(std::size_t at) const { return u_[at / kN][at % kN]; }
  void choose_w(std::size_t at, std::int32_t value) { w_[at / kN][at % kN] = (value + kQ) % kQ; }

  // The first position whose u is on that side of `value`, by less than γ2.
  [[nodiscard]] std::size_t position_beside(std::int32_t value, int side) const {
    for (std::size_t at = 0; at < kRows * kN; ++at) {
      const std::int32_t gap = (side * (u(at) - value) + kQ) % kQ;
      if (gap > 0 && gap < kGamma2) return at;
    }
    throw std::runtime_error("no such position");
  }

  // Whether the slot gives a signature, from two signers that split z. Any that it gives must hold.
  bool combines() {
    std::array<Bytes, 2> answers = {Bytes{1}, Bytes{1}};
    std::array<LongVector, 2> halves{};
    for (const std::size_t at : {std::size_t{0}, kLastOfZ}) {
      halves[0][at / kN][at % kN] = z_[at / kN][at % kN] / 2;
      halves[1][at / kN][at % kN] = z_[at / kN][at % kN] - halves[0][at / kN][at % kN];
    }
    std::vector<Response> responses;
    for (std::size_t i = 0; i < answers.size(); ++i) {
      append_z(halves[i], answers[i]);
      responses.push_back(Response::parse(answers[i], 1).value());
    }
    PackedRows packed;
    slot_kernels().pack(w_, packed.data());
    const PackedRows zero{};
    const std::array<ByteView, 2> reveals = {zero, packed};
    const ByteView message = bytes_of("message");
    const Challenge challenge =
        challenges_of(mldsa::Message::pure(message, {}).mu(key_.tr()), reveals).front();
    const std::optional<Bytes> signature = combine_slot(key_, reveals, responses, 0, challenge);
    if (!signature) return false;
    EXPECT_TRUE(test::accepts_ml_dsa_65(key_.encoded(), message, {}, *signature));
    return true;
  }

  static constexpr std::size_t kLastOfZ = kColumns * kN - 1;

  mldsa::PreparedKey key_ = matrix_of({});
  LongVector z_{};
  RowVector u_{};
  RowVector w_{};
};

INSTANTIATE_TEST_SUITE_P(Isa, Combining, testing::ValuesIn(supported_isas()), test::isa_test_name);

TEST_P(Combining, TakesZUpToItsBound) {
  for (const std::size_t at : {std::size_t{0}, kLastOfZ}) {
    for (const int sign : {1, -1}) {
      for (const std::int32_t size : {2 * kGamma1 - 2, kGamma1 - 196, kGamma1 - 197}) {
        choose_z(at, sign * size);
        EXPECT_EQ(combines(), size == kGamma1 - 197) << sign * size;
      }
    }
  }
}

TEST_P(Combining, TakesWUpToItsDistanceFromU) {
  for (const std::size_t at : {std::size_t{0}, kRows * kN - 1}) {
    for (const int sign : {1, -1}) {
      for (const std::int32_t gap : {kQ / 2, kGamma2, kGamma2 - 1}) {
        choose_w(at, u(at) + sign * gap);
        EXPECT_EQ(combines(), gap < kGamma2) << sign * gap;
      }
    }
  }
}

TEST_P(Combining, TakesUpTo55Hints) {
  std::size_t hints = 0;
  for (std::size_t at = 0; hints < 56; at += 13) {
    // Far enough up in its interval to be moved into the next.
    if ((u(at % (kRows * kN)) + kGamma2) % (2 * kGamma2) < kGamma2 + 10) continue;
    choose_w(at % (kRows * kN), u(at % (kRows * kN)) + kGamma2 - 1);
    if (++hints >= 55) {
      EXPECT_EQ(combines(), hints == 55);
    }
  }
}

// High bits change just above each odd multiple of γ2, and FIPS 204 gives q - 1 a rule of its own.
TEST_P(Combining, HintsRightlyWhenWIsAtABorder) {
  for (std::int32_t border = 0; border < kQ; border += kGamma2) {
    for (const std::int32_t value : {border - 1, border, border + 1, border + 2}) {
      w_ = u_;
      for (const int side : {1, -1}) choose_w(position_beside(value, side), value);
      EXPECT_TRUE(combines()) << value;
    }
  }
}

TEST_P(Combining, HintsRightlyWhenUIsAtABorder) {
  // u is this coefficient of z times the first column of A, so one value in 16 reaches any target.
  choose_z(0, 1);
  const RowVector column = u_;
  const auto inverse_of = [](std::int64_t value) {
    std::int64_t power = 1;
    for (std::int32_t bits = kQ - 2; bits != 0; bits /= 2, value = value * value % kQ) {
      if (bits % 2 != 0) power = power * value % kQ;
    }
    return power;
  };
  for (const std::int32_t target :
       {kGamma2, kGamma2 + 1, kQ - 1 - kGamma2, kQ - kGamma2, kQ - 1, 1, 2 * kGamma2}) {
    std::size_t at = 0;
    while (target * inverse_of(column[0].at(at)) % kQ >= kGamma1 - 196) ++at;
    choose_z(0, static_cast<std::int32_t>(target * inverse_of(column[0][at]) % kQ));
    ASSERT_EQ(u(at), target);
    for (const std::int32_t gap : {1 - kGamma2, -1, 0, 1, kGamma2 - 1}) {
      choose_w(at, target + gap);
      EXPECT_TRUE(combines()) << target << " + " << gap;
    }
  }
}

}  // namespace
}  // namespace twinseal::settle::threshold
