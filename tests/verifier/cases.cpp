#include "verifier/cases.hpp"

#include <sodium.h>

#include <algorithm>

#include "mldsa/params.hpp"

namespace twinseal::test {
namespace {

constexpr std::size_t kSigners = 64;

std::optional<SignatureHalf> view_of(const std::optional<OwnedHalf>& half) {
  if (!half) return std::nullopt;
  return SignatureHalf{half->key, half->message, half->context, half->signature};
}

Bytes copy_of(ByteView bytes) { return {bytes.begin(), bytes.end()}; }

}  // namespace

BatchItem Case::item() const { return {view_of(ed25519), view_of(ml_dsa), set}; }

Cases::Signer Cases::new_signer() {
  const std::size_t torsion = signers_.size() % 4 == 3 ? 1 + random_.below(7) : 0;
  const MlDsaSet set = mldsa::kParams[random_.below(4) == 0 ? 2 * random_.below(2) : 1].set;
  return {.ed25519 = EdwardsSigner(random_scalar(random_), torsion),
          .mixed_order = torsion != 0,
          .set = set,
          .ml_dsa = MlDsaSecretKey::from_seed(set, random_.bytes(32), Backend::native).value()};
}

const Cases::Signer& Cases::pick_signer() {
  while (signers_.size() < kSigners) signers_.push_back(new_signer());
  const std::size_t index = random_.below(kSigners >> random_.below(7));
  if (index >= kSigners / 2) signers_[index] = new_signer();
  return signers_[index];
}

OwnedHalf Cases::unsigned_half(ByteView key) {
  const std::size_t context_size = random_.below(8) != 0 ? 0 : std::min(random_.below(300), 255UZ);
  return {.key = copy_of(key),
          .message = random_.bytes(random_.below(300)),
          .context = random_.bytes(context_size)};
}

void Cases::sign_ed25519(const EdwardsSigner& signer, const Bytes32& nonce, std::size_t torsion,
                         OwnedHalf& half) {
  Bytes32 key{};
  std::ranges::copy(half.key, key.begin());
  half.signature = copy_of(signer.sign_as(key, half.message, half.context, nonce, torsion));
}

// Most of these satisfy the equation with its cofactor, and some satisfy it without.
std::string_view Cases::spoil_ed25519(const Signer& signer, OwnedHalf& half) {
  const Bytes32& edge = edge_encodings()[random_.below(edge_encodings().size())];
  switch (random_.below(6)) {
    case 0:
      sign_ed25519(signer.ed25519, random_scalar(random_), 1 + random_.below(7), half);
      return "mixed-order R";
    case 1:
      sign_ed25519(signer.ed25519, {}, random_.below(2) * random_.below(8), half);
      return "small-order R";
    case 2: {
      const EdwardsSigner nobody({}, random_.below(8));
      half.key = copy_of(nobody.key());
      sign_ed25519(nobody, random_scalar(random_), 0, half);
      return "small-order key";
    }
    case 3:
      half.key = copy_of(edge);
      sign_ed25519(EdwardsSigner({}, 0), random_scalar(random_), 0, half);
      return "edge encoding as key";
    case 4:
      std::ranges::copy(edge, half.signature.begin());
      return "edge encoding as R";
    default:
      break;
  }
  Bytes32 order{};
  crypto_core_ed25519_scalar_negate(order.data(), Bytes32{1}.data());
  ++order[0];
  for (std::size_t times = 1 + random_.below(14); times > 0; --times) {
    sodium_add(&half.signature[32], order.data(), order.size());
  }
  return "unreduced S";
}

std::string_view Cases::spoil_hints(MlDsaSet set, Bytes& signature) {
  const mldsa::Params& params = *mldsa::find_params(set);
  const std::span hints = std::span(signature).last(params.omega + params.k);
  const std::size_t at = random_.below(hints.size() - 1);
  if (random_.below(2) == 0 && hints[at] != hints[at + 1]) {
    std::swap(hints[at], hints[at + 1]);
  } else {
    random_.flip_a_bit(hints.last(1 + random_.below(hints.size())));
  }
  return "bad hints";
}

std::string_view Cases::spoil_a_field(OwnedHalf& half) {
  Bytes& field = *std::array{&half.key, &half.message, &half.context, &half.signature,
                             &half.signature}[random_.below(5)];
  if (field.empty() || random_.below(8) == 0) {
    field.resize(field.empty() || random_.below(2) == 0 ? field.size() + 1 : field.size() - 1);
    return "changed length";
  }
  // The first 32 bytes are rho, c~ or R, which a bit chosen from the whole would seldom hit.
  random_.flip_a_bit(
      std::span(field).first(random_.below(4) == 0 ? std::min(field.size(), 32UZ) : field.size()));
  return "flipped bit";
}

Case Cases::next() {
  const Signer& signer = pick_signer();
  Case made = {.kind = signer.mixed_order ? "mixed-order key" : "honest", .set = signer.set};
  const std::size_t shape = random_.below(8);
  if (shape != 0) {
    made.ed25519 = unsigned_half(signer.ed25519.key());
    sign_ed25519(signer.ed25519, random_scalar(random_), 0, *made.ed25519);
  }
  if (shape < 6) {
    OwnedHalf& half = made.ml_dsa.emplace(unsigned_half(signer.ml_dsa.public_key()));
    half.signature = *signer.ml_dsa.sign(half.message, half.context, Signing::deterministic);
  }

  const std::size_t fate = random_.below(10);
  if (made.ml_dsa && fate == 0) made.kind = spoil_hints(made.set, made.ml_dsa->signature);
  if (made.ml_dsa && (fate == 1 || fate == 2)) made.kind = spoil_a_field(*made.ml_dsa);
  if (made.ed25519 && (fate == 2 || fate == 3)) made.kind = spoil_a_field(*made.ed25519);
  if (made.ed25519 && fate >= 7) made.kind = spoil_ed25519(signer, *made.ed25519);
  return made;
}

}  // namespace twinseal::test
