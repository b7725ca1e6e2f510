// An endless seeded supply of items to verify: valid ones, and every kind of wrong one.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include <twinseal/verifier.hpp>

#include "support/edwards.hpp"
#include "support/random.hpp"

namespace twinseal::test {

struct OwnedHalf {
  Bytes key;
  Bytes message;
  Bytes context;
  Bytes signature;
};

struct Case {
  // What was done to it.
  std::string_view kind = "honest";
  std::optional<OwnedHalf> ed25519;
  std::optional<OwnedHalf> ml_dsa;
  MlDsaSet set = MlDsaSet::ml_dsa_65;

  [[nodiscard]] BatchItem item() const;
};

class Cases {
 public:
  explicit Cases(std::uint64_t seed) : random_(seed) {}

  // Signers come back at very different rates, so that every tier of the cache is in use.
  Case next();

 private:
  struct Signer {
    EdwardsSigner ed25519;
    bool mixed_order;
    MlDsaSet set;
    MlDsaSecretKey ml_dsa;
  };

  Signer new_signer();
  const Signer& pick_signer();
  OwnedHalf unsigned_half(ByteView key);
  static void sign_ed25519(const EdwardsSigner& signer, const Bytes32& nonce, std::size_t torsion,
                           OwnedHalf& half);
  std::string_view spoil_ed25519(const Signer& signer, OwnedHalf& half);
  std::string_view spoil_hints(MlDsaSet set, Bytes& signature);
  std::string_view spoil_a_field(OwnedHalf& half);

  Random random_;
  std::vector<Signer> signers_;
};

}  // namespace twinseal::test
