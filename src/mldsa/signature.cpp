#include "mldsa/signature.hpp"

#include <algorithm>
#include <functional>

#include "mldsa/kernels/poly_kernels.hpp"

namespace twinseal::mldsa {
namespace {

std::size_t z_offset(const Params& params, std::size_t index) {
  return params.commitment_hash_size() + index * packed_size(params.z_bits());
}

// The hints are omega bytes of positions, and then for each row where its positions end.
template <class Byte>
struct HintFields {
  HintFields(const Params& params, std::span<Byte> signature)
      : positions(signature.subspan(z_offset(params, params.l), params.omega)),
        ends(signature.last(params.k)) {}

  std::span<Byte> positions;
  std::span<Byte> ends;
};

// Algorithm 21's checks, which leave each set of hints one encoding.
bool hints_are_canonical(const HintFields<const std::uint8_t>& fields) {
  std::size_t start = 0;
  for (const std::size_t end : fields.ends) {
    if (end < start || end > fields.positions.size()) return false;
    const ByteView row = fields.positions.subspan(start, end - start);
    if (std::ranges::adjacent_find(row, std::greater_equal()) != row.end()) return false;
    start = end;
  }
  return std::ranges::all_of(fields.positions.subspan(start),
                             [](std::uint8_t unused) { return unused == 0; });
}

}  // namespace

Bytes encode_signature(const Params& params, ByteView commitment_hash, std::span<const Poly> z,
                       std::span<const Poly> hints) {
  Bytes signature(params.signature_size());
  std::ranges::copy(commitment_hash, signature.begin());

  const std::int32_t gamma1 = params.gamma1;
  for (std::size_t i = 0; i < params.l; ++i) {
    Poly fields = z[i];
    for (std::int32_t& field : fields) field = gamma1 - field;
    poly_kernels().pack(fields, params.z_bits(), &signature[z_offset(params, i)]);
  }

  // Algorithm 20.
  const HintFields<std::uint8_t> fields(params, signature);
  std::size_t count = 0;
  for (std::size_t row = 0; row < params.k; ++row) {
    for (std::size_t j = 0; j < kN; ++j) {
      if (hints[row][j] != 0) fields.positions[count++] = static_cast<std::uint8_t>(j);
    }
    fields.ends[row] = static_cast<std::uint8_t>(count);
  }
  return signature;
}

std::optional<SignatureView> SignatureView::parse(const Params& params, ByteView bytes) {
  if (bytes.size() != params.signature_size() || !hints_are_canonical({params, bytes})) {
    return std::nullopt;
  }
  return SignatureView(params, bytes);
}

void SignatureView::z(std::size_t index, Poly& out) const {
  poly_kernels().unpack(bytes_.subspan(z_offset(*params_, index)), params_->z_bits(),
                        params_->gamma1, 0, out);
}

ByteView SignatureView::hints(std::size_t row) const {
  const HintFields fields(*params_, bytes_);
  return fields.positions.first(fields.ends[row]).subspan(row == 0 ? 0 : fields.ends[row - 1]);
}

}  // namespace twinseal::mldsa
