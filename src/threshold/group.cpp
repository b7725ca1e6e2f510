#include "threshold/group.hpp"

#include <algorithm>

#include "threshold/files.hpp"
#include "threshold/hashing.hpp"

namespace twinseal::settle::threshold {
namespace {

Bytes summed_key(const mldsa::Seed& rho, const PublicValues& values) {
  std::vector<ByteView> terms;
  for (const auto& [set, value] : values) terms.emplace_back(value);
  return public_key_of(rho, terms);
}

std::unexpected<Error> disagrees(std::string_view algorithm) {
  return fail(Reason::invalid_key, "the group's public values do not make its {} key", algorithm);
}

}  // namespace

Result<Group> make_group(const Plan& plan, bool dealt, const mldsa::Seed& rho,
                         const PublicValues& values, std::span<const frost::Element> polynomial) {
  std::string bytes = file_header(FileKind::group);
  Writer out(bytes);
  out.sized(plan.encode()).number<std::uint8_t>(dealt ? 1 : 0).bytes(summed_key(rho, values));
  for (const auto& [set, value] : values) out.bytes(value);
  for (const frost::Element& coefficient : polynomial) out.bytes(coefficient);
  return Group::parse(bytes_of(bytes));
}

Result<Group> Group::parse(ByteView contents) {
  Result<Reader> in = read_file_header(contents, FileKind::group);
  if (!in) return pass_on(in);
  const ByteView plan_bytes = in->sized();
  if (!in->ok()) return damaged(FileKind::group);
  Result<Plan> plan = Plan::parse(plan_bytes);
  if (!plan) return pass_on(plan);
  const auto dealt = in->number<std::uint8_t>();
  const ByteView ml_dsa = in->bytes(kMlDsa65KeySize);
  PublicValues values;
  for (const Set set : secret_sets(plan->size())) values[set] = in->array<kPackedRowsSize>();
  std::vector<frost::Element> polynomial(plan->size().threshold);
  for (frost::Element& coefficient : polynomial) coefficient = in->array<sizeof coefficient>();
  if (!in->at_end()) return damaged(FileKind::group);
  if (dealt > 1) return fail(Reason::invalid_encoding, "the group's origin is of no known kind");

  const auto is_reduced = [](const auto& entry) { return are_packed_rows(entry.second, 1); };
  if (!std::ranges::all_of(values, is_reduced) ||
      !std::ranges::equal(ml_dsa,
                          summed_key(Reader(ml_dsa).array<sizeof(mldsa::Seed)>(), values))) {
    return disagrees("ML-DSA");
  }
  if (!std::ranges::all_of(polynomial, frost::is_element)) return disagrees("Ed25519");
  std::vector<frost::Element> seat_keys;
  for (Seat seat = 0; seat < plan->size().parties; ++seat) {
    const std::optional<frost::Element> key = frost::evaluate_in_exponent(polynomial, seat);
    if (!key) return disagrees("Ed25519");
    seat_keys.push_back(*key);
  }
  Result<PublicKey> key = PublicKey::from_halves(polynomial.front(), ml_dsa);
  if (!key) return pass_on(key);
  return Group(std::make_shared<const Impl>(Impl{.encoded = copy_of(contents),
                                                 .id = hash_of("group", {contents}),
                                                 .plan = std::move(*plan),
                                                 .dealt = dealt == 1,
                                                 .public_key = std::move(*key),
                                                 .ml_dsa = {kMlDsa, ml_dsa},
                                                 .values = std::move(values),
                                                 .ed25519 = polynomial.front(),
                                                 .seat_keys = std::move(seat_keys)}));
}

const Bytes& Group::encode() const noexcept { return impl_->encoded; }
const Id& Group::id() const noexcept { return impl_->id; }
const Plan& Group::plan() const noexcept { return impl_->plan; }
const PublicKey& Group::public_key() const noexcept { return impl_->public_key; }
bool Group::dealt() const noexcept { return impl_->dealt; }

}  // namespace twinseal::settle::threshold
