#include "threshold/share.hpp"

#include <algorithm>
#include <functional>

#include "mldsa/sampling.hpp"
#include "threshold/files.hpp"
#include "threshold/hashing.hpp"

namespace twinseal::settle::threshold {

Result<std::unique_ptr<Share>> Share::decode(ByteView encoded) {
  Reader in(encoded);
  Result<Group> group = Group::parse(in.sized());
  if (!group) return pass_on(group);
  const Size size = group->plan().size();
  auto share = std::make_unique<Share>(std::move(*group), in.number<std::uint8_t>());
  if (share->seat >= size.parties) return damaged(FileKind::share);
  std::ranges::copy(in.bytes(sizeof(frost::Scalar)), share->secrets.scalar.expose().begin());
  for (const Set set : sets_held(size, share->seat)) {
    std::ranges::copy(in.bytes(sizeof(mldsa::Hash)), share->secrets.seeds[set].expose().begin());
  }
  if (!in.at_end()) return damaged(FileKind::share);
  if (const Result<void> fits = share->check(); !fits) return pass_on(fits);
  return share;
}

SecretBytes Share::encode() const {
  std::string known;
  Writer(known).sized(group.encode()).number<std::uint8_t>(static_cast<std::uint8_t>(seat));
  Fields parts = {bytes_of(known), secrets.scalar.expose()};
  for (const auto& [set, seed] : secrets.seeds) parts.emplace_back(seed.expose());
  return joined(parts);
}

Result<void> Share::check() const {
  const Group::Impl& known = group.impl();
  bool fits = frost::times_base(secrets.scalar.expose()) == known.seat_keys[seat];
  for (const auto& [set, seed] : secrets.seeds) {
    fits &= public_value(known.ml_dsa, seed.expose()) == known.values.at(set);
  }
  if (fits) return {};
  return fail(Reason::invalid_key, "the share does not fit its group's public values");
}

void Share::part(Set signers, LongVector& sum) const {
  const auto term = std::make_unique_for_overwrite<Secret<LongVector>>();
  sum = {};
  for (const Set set : sets_used(group.plan().size(), signers, seat)) {
    mldsa::expand_secrets(kMlDsa, secrets.seeds.at(set).expose(), term->expose());
    for (std::size_t poly = 0; poly < sum.size(); ++poly) {
      std::ranges::transform(sum[poly], term->expose()[poly], sum[poly].begin(), std::plus());
    }
  }
}

}  // namespace twinseal::settle::threshold
