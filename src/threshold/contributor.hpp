// One member's side of the key ceremony. It keeps nothing: all follows from a seed and the
// messages.
#pragma once

#include <memory>

#include <twinseal/settle/sealing.hpp>

#include "threshold/ceremony.hpp"
#include "threshold/share.hpp"

namespace twinseal::settle::threshold {

// It borrows all that it is given.
class Contributor {
 public:
  Contributor(const CeremonyLog& log, Seat seat, ByteView seed, const SealingKey& inbox)
      : log_(&log), seat_(seat), seed_(seed), inbox_(&inbox) {}

  // Its payload for `round`. The rounds before are complete, and their views agree.
  [[nodiscard]] Result<Bytes> answer(std::size_t round) const;

  // Fails as `Ceremony::group` does.
  [[nodiscard]] Result<std::unique_ptr<Share>> share() const;

 private:
  [[nodiscard]] Bytes coin() const;
  [[nodiscard]] Result<Bytes> deal() const;
  [[nodiscard]] Result<void> gather(ByteView coins, ShareSecrets& secrets) const;
  [[nodiscard]] Result<Bytes> values(std::size_t round) const;

  const CeremonyLog* log_;
  Seat seat_;
  ByteView seed_;
  const SealingKey* inbox_;
};

}  // namespace twinseal::settle::threshold
