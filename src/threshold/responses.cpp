#include "threshold/responses.hpp"

#include <algorithm>
#include <functional>
#include <memory>

#include "base/wire.hpp"
#include "mldsa/kernels/poly_kernels.hpp"
#include "mldsa/signature.hpp"
#include "threshold/kernels/slot_kernels.hpp"

namespace twinseal::settle::threshold {
namespace {

// Rounding moves each value of the rows by at most 1/2, and of the columns by 1/12: under 20 in
// all.
constexpr double kRoundingAllowance = 20;

// NTT(z) and then NTT(c), to be multiplied by a row of A that has a part of t at its end.
using Operands = std::array<mldsa::NttPoly, kColumns + 1>;

void transform(std::span<const mldsa::Poly> z, const Challenge& challenge, Operands& operands) {
  for (std::size_t i = 0; i < kColumns; ++i) mldsa::poly_kernels().ntt(z[i], operands[i]);
  mldsa::poly_kernels().ntt(expand_challenge(challenge), operands.back());
}

// Takes both in [0, q), and leaves w - u in `u`, centred.
void take_from(const mldsa::Poly& w, mldsa::Poly& u) {
  for (std::int32_t& value : u) value = -value;
  mldsa::Poly difference = w;
  slot_kernels().add(u, difference);
  mldsa::poly_kernels().centre(difference);
  u = difference;
}

}  // namespace

std::optional<Response> Response::parse(ByteView bytes, std::size_t slots) {
  Reader in(bytes);
  const ByteView bitmap = in.bytes((slots + 7) / 8);
  if (!in.ok() || bitmap.back() >> ((slots - 1) % 8 + 1) != 0) return std::nullopt;
  Response response;
  response.answers_.resize(slots);
  for (std::size_t slot = 0; slot < slots; ++slot) {
    if ((bitmap[slot / 8] >> slot % 8 & 1) != 0)
      response.answers_[slot] = in.bytes(kMlDsa.z_size());
  }
  if (!in.at_end()) return std::nullopt;
  return response;
}

void Response::z(std::size_t slot, std::size_t column, mldsa::Poly& out) const {
  mldsa::poly_kernels().unpack(answers_[slot].subspan(column * mldsa::packed_size(kMlDsa.z_bits())),
                               kMlDsa.z_bits(), kMlDsa.gamma1, 0, out);
}

ResponseAuditor::ResponseAuditor(const mldsa::PreparedKey& key, const RowVector& t) {
  rows_.reserve(kRows * (kColumns + 1));
  for (std::size_t row = 0; row < kRows; ++row) {
    rows_.insert(rows_.end(), key.row(row).begin(), key.row(row).end());
    mldsa::Poly negated;
    std::ranges::transform(t[row], negated.begin(), std::negate());
    mldsa::poly_kernels().ntt(negated, rows_.back());
  }
}

void ResponseAuditor::complete(const Response& response, ByteView reveal, std::size_t slot,
                               const Challenge& challenge, LongVector& whole) const {
  for (std::size_t i = 0; i < kColumns; ++i) response.z(slot, i, whole[i]);
  Operands operands;
  transform(whole, challenge, operands);
  RowVector w;
  slot_kernels().unpack(packed_rows_at(reveal, slot).data(), w);
  for (std::size_t row = 0; row < kRows; ++row) {
    mldsa::poly_kernels().dot(std::span(rows_).subspan(row * operands.size(), operands.size()),
                              operands.data(), whole[kColumns + row]);
    take_from(w[row], whole[kColumns + row]);
  }
}

bool ResponseAuditor::is_honest(const Response& response, ByteView reveal,
                                std::span<const Challenge> challenges, const Radii& radii) const {
  const auto origin = std::make_unique<const RealVector>();
  const auto whole = std::make_unique_for_overwrite<LongVector>();
  const double most = radii.response + kRoundingAllowance;
  for (std::size_t slot = 0; slot < response.slots(); ++slot) {
    if (!response.accepted(slot)) continue;
    complete(response, reveal, slot, challenges[slot], *whole);
    if (slot_kernels().shifted_squared_length(*origin, *whole) > most * most) return false;
  }
  return true;
}

std::optional<Bytes> combine_slot(const mldsa::PreparedKey& key, std::span<const ByteView> reveals,
                                  std::span<const Response> responses, std::size_t slot,
                                  const Challenge& challenge) {
  const mldsa::PolyKernels& kernels = mldsa::poly_kernels();
  ColumnVector z{};
  mldsa::Poly poly;
  for (std::size_t i = 0; i < kColumns; ++i) {
    for (const Response& response : responses) {
      response.z(slot, i, poly);
      std::ranges::transform(z[i], poly, z[i].begin(), std::plus());
    }
    if (kernels.reaches(z[i], kMlDsa.gamma1 - kMlDsa.beta())) return std::nullopt;
  }

  Operands operands;
  transform(z, challenge, operands);
  RowVector w;
  sum_rows(reveals, slot, w);
  RowVector hints;
  std::size_t count = 0;
  for (std::size_t row = 0; row < kRows; ++row) {
    // u - w, where u = A z - c t1 2^d is what a verifier has in place of w.
    mldsa::Poly u;
    kernels.dot(key.row(row), operands.data(), u);
    mldsa::Poly change = w[row];
    take_from(u, change);
    if (kernels.reaches(change, kMlDsa.gamma2)) return std::nullopt;
    kernels.decompose(w[row], kMlDsa.gamma2, poly, w[row]);
    count += kernels.make_hints(poly, w[row], change, kMlDsa.gamma2, hints[row]);
  }
  if (count > kMlDsa.omega) return std::nullopt;
  return mldsa::encode_signature(kMlDsa, challenge, z, hints);
}

}  // namespace twinseal::settle::threshold
