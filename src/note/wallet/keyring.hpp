// The keys of a wallet's addresses, from a master secret or a viewing key.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>

#include <twinseal/settle/notes/keys.hpp>
#include <twinseal/settle/sealing.hpp>

#include "base/secret.hpp"
#include "note/hashes.hpp"
#include "seal/hybrid_kem.hpp"

namespace twinseal::settle::notes {

// A viewing key is a net and then these, as far as its view goes. The rest are then zeros.
struct AddressKeys {
  Word owner;
  std::array<std::uint8_t, hybrid_kem::kSecretKeySize> delivery;
  Word ak;
  Word nk;
  Word ovk;
  Word sk;
};

constexpr std::size_t viewed_size(View view) {
  return view == View::full ? offsetof(AddressKeys, sk) : offsetof(AddressKeys, ak);
}

struct Account {
  Secret<AddressKeys> keys{};
  std::optional<SealingKey> inbox;
};

class Keyring {
 public:
  // `secret` is a master secret's bytes or, with a view, a viewing key's.
  Keyring(ByteView secret, std::optional<View> view, const Net& net)
      : secret_(secret), view_(view), hashes_(net) {}

  [[nodiscard]] const Hashes& hashes() const { return hashes_; }
  [[nodiscard]] bool sees_spends() const { return view_ != View::incoming; }
  [[nodiscard]] bool can_spend() const { return !view_; }

  // Makes sure that it has so many accounts. A viewing key has only one.
  [[nodiscard]] Result<void> extend(std::uint32_t count);
  [[nodiscard]] const Account& operator[](std::uint32_t index) const { return accounts_.at(index); }
  [[nodiscard]] const AddressKeys& keys(std::uint32_t index) const {
    return (*this)[index].keys.expose();
  }
  [[nodiscard]] Address address(std::uint32_t index) const;

  // Of one that can spend.
  void venue_secret(Word& secret) const { derive("venue", 0, secret); }
  [[nodiscard]] Word venue_key() const;

 private:
  void derive(std::string_view label, std::uint32_t index, std::span<std::uint8_t> out) const;

  SecretBytes secret_;
  std::optional<View> view_;
  Hashes hashes_;
  std::deque<Account> accounts_;
};

}  // namespace twinseal::settle::notes
