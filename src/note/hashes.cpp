#include "note/hashes.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "base/secret_vector.hpp"
#include "base/wire.hpp"

namespace twinseal::settle::notes {
namespace {

constexpr std::array<std::string_view, kTags> kTagNames = {
    "ak", "own", "cm", "nf", "node", "lock", "fillr", "fillm", "res", "out", "tx", "asset"};

// libsodium compresses each block as soon as it is whole, and its state is a public structure.
Sha512Digest chaining_value(const crypto_hash_sha512_state& state) {
  Sha512Digest value{};
  for (std::size_t i = 0; i < 8; ++i) std::ranges::copy(big_endian(state.state[i]), &value[8 * i]);
  return value;
}

}  // namespace

Hashes::Hashes(const Net& net) : net_(net) {
  for (std::size_t tag = 0; tag < kTags; ++tag) {
    std::string block = std::string("twinseal/note/v1/").append(kTagNames[tag]);
    block.resize(96);
    Writer(block).bytes(net);
    crypto_hash_sha512_init(&starts_[tag]);
    crypto_hash_sha512_update(&starts_[tag], bytes_of(block).data(), block.size());
  }
}

Sha512Digest Hashes::start(Tag tag) const {
  return chaining_value(starts_[std::to_underlying(tag)]);
}

// libsodium wipes the state as it finishes.
Sha512Digest Hashes::whole(Tag tag, std::initializer_list<ByteView> parts) const {
  crypto_hash_sha512_state state = starts_[std::to_underlying(tag)];
  for (const ByteView part : parts) crypto_hash_sha512_update(&state, part.data(), part.size());
  Sha512Digest digest{};
  crypto_hash_sha512_final(&state, digest.data());
  return digest;
}

Word Hashes::half(Tag tag, std::initializer_list<ByteView> parts) const {
  return leaf_of(whole(tag, parts));
}

Word Hashes::node(const Children& children) const {
  crypto_hash_sha512_state state = starts_[std::to_underlying(Tag::node)];
  crypto_hash_sha512_update(&state, memory_of(std::span<const Word>(children)).data(),
                            sizeof children);
  return leaf_of(chaining_value(state));
}

Word Hashes::owner(const Authority& authority) const {
  return half(Tag::own, {authority.ak, authority.nk, authority.lock, big_endian(authority.expiry)});
}

Word Hashes::lock(const Terms& terms) const {
  return half(Tag::lock,
              {terms.venue, terms.want, terms.payee, big_endian<kPriceSize>(terms.numerator),
               big_endian<kPriceSize>(terms.denominator)});
}

Commitment Hashes::commitment(const Note& note) const {
  return whole(Tag::cm, {note.owner, note.asset, note.r, big_endian(note.value)});
}

Word Hashes::nullifier(const Word& nk, const Word& leaf, std::uint64_t position) const {
  return half(Tag::nf, {nk, leaf, big_endian(position)});
}

FillSecrets Hashes::fill_secrets(const Word& nk, const Word& nullifier, const Word& nonce) const {
  const Sha512Digest both = whole(Tag::fillr, {nk, nullifier, nonce});
  Reader r(both);
  return {{r.array<sizeof(Word)>(), r.array<sizeof(Word)>()},
          Reader(whole(Tag::fillm, {nk, nullifier, nonce})).array<sizeof(Slip)>()};
}

Word leaf_of(const Commitment& commitment) { return Reader(commitment).array<sizeof(Word)>(); }

}  // namespace twinseal::settle::notes
