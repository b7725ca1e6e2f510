#include "note/wallet/keyring.hpp"

#include <algorithm>
#include <string>

#include "base/fail.hpp"
#include "base/secret_vector.hpp"
#include "base/wire.hpp"
#include "seal/hkdf.hpp"

namespace twinseal::settle::notes {

Result<void> Keyring::extend(std::uint32_t count) {
  while (accounts_.size() < (view_ ? 1 : count)) {
    const auto index = static_cast<std::uint32_t>(accounts_.size());
    Account& account = accounts_.emplace_back();
    AddressKeys& keys = account.keys.expose();
    if (view_) {
      std::ranges::copy(secret_.expose().subspan(sizeof(Net)),
                        memory_of(std::span(&keys, 1)).begin());
    } else {
      derive("sk", index, keys.sk);
      derive("nk", index, keys.nk);
      derive("ovk", index, keys.ovk);
      derive("delivery", index, keys.delivery);
      keys.ak = hashes_.public_half(keys.sk);
      keys.owner = hashes_.owner({.ak = keys.ak, .nk = keys.nk});
    }
    const auto secret = SuiteSecret::from_bytes(Suite::x25519_ml_kem_768, keys.delivery);
    Result<SealingKey> inbox = secret ? SealingKey::from(*secret) : pass_on(secret);
    wipe_stack();
    if (!inbox) {
      accounts_.pop_back();
      return pass_on(inbox);
    }
    account.inbox = std::move(*inbox);
  }
  return {};
}

Address Keyring::address(std::uint32_t index) const {
  return {hashes_.net(), keys(index).owner, (*this)[index].inbox->public_key()};
}

Word Keyring::venue_key() const {
  Secret<Word> secret;
  venue_secret(secret.expose());
  return hashes_.public_half(secret.expose());
}

void Keyring::derive(std::string_view label, std::uint32_t index,
                     std::span<std::uint8_t> out) const {
  std::string info;
  Writer(info).literal("twinseal/note/v1/key").string(label).number<std::uint32_t>(index);
  hkdf::derive(hashes_.net(), secret_.expose(), bytes_of(info), out);
}

}  // namespace twinseal::settle::notes
