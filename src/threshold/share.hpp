// One seat's secrets.
#pragma once

#include <map>

#include <twinseal/secret.hpp>

#include "base/secret.hpp"
#include "threshold/group.hpp"

namespace twinseal::settle::threshold {

struct ShareSecrets {
  // FROST's.
  Secret<frost::Scalar> scalar{};
  // seed_S, for each of `sets_held`.
  std::map<Set, Secret<mldsa::Hash>> seeds;
};

struct Share {
  Share(Group its_group, Seat its_seat) : group(std::move(its_group)), seat(its_seat) {}

  // This checks it too.
  static Result<std::unique_ptr<Share>> decode(ByteView encoded);
  [[nodiscard]] SecretBytes encode() const;

  // Fails with `invalid_key` unless each secret has the public value that the group gives it.
  [[nodiscard]] Result<void> check() const;

  // The sum of the secrets that this seat uses when `signers` sign: never all that make the key.
  void part(Set signers, LongVector& sum) const;

  Group group;
  Seat seat;
  ShareSecrets secrets;
};

}  // namespace twinseal::settle::threshold
