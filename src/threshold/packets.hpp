// What one seat is told in private, by another or by a dealer: a value of a FROST polynomial, and
// K_S for some sets. Whoever later decrypts every K_S has the key, so the envelope is hybrid.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include <twinseal/settle/sealing.hpp>

#include "base/secret.hpp"
#include "threshold/frost.hpp"
#include "threshold/parameters.hpp"

namespace twinseal::settle::threshold {

// More than any envelope has.
inline constexpr std::size_t kMaxPacketSize = 4096;

using SetKey = std::array<std::uint8_t, 32>;

struct Packet {
  Secret<frost::Scalar> value{};
  std::map<Set, Secret<SetKey>> keys;
};

// A packet opens only on the route that it was sealed for.
struct Route {
  // The ceremony's id or, from a dealer, the group's.
  Id scope;
  Seat from;
  Seat to;
};

// The secrets that a party or a dealer hands out, all drawn from one seed, which it borrows.
class Contribution {
 public:
  Contribution(ByteView seed, const Size& size);

  [[nodiscard]] std::span<const frost::Scalar> polynomial() const;

  // Each coefficient times the base point.
  [[nodiscard]] Result<std::vector<frost::Element>> public_polynomial() const;

  void fill(Seat to, std::span<const Set> sets, Packet& packet) const;

 private:
  ByteView seed_;
  std::size_t threshold_;
  Secret<std::array<frost::Scalar, kMaxThreshold>> polynomial_;
};

// seed_S.
void derive_set_seed(const Id& ceremony, Set set, const SetKey& key, ByteView coins,
                     std::span<std::uint8_t, 64> seed);

Result<Bytes> seal_packet(const Packet& packet, const Route& route, const Member& recipient);

// False unless it opens, and holds a key for each of `sets`, which are ascending.
[[nodiscard]] bool open_packet(ByteView sealed, const Route& route, std::span<const Set> sets,
                               const SealingKey& inbox, Packet& packet);

// For a scalar that came out as zero, which happens once in 2^252.
std::unexpected<Error> zero_scalar();

}  // namespace twinseal::settle::threshold
