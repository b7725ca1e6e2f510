#include "base/secret.hpp"

#include <sodium.h>

#include <utility>

#include <twinseal/secret.hpp>

namespace twinseal {

void wipe(void* data, std::size_t size) noexcept {
  if (size != 0) sodium_memzero(data, size);
}

[[gnu::noinline]] void wipe_stack() noexcept {
  // Deeper than any kernel's spills. Larger objects that hold secrets are `Secret`s.
  std::array<std::uint8_t, 8192> below;
  wipe(below.data(), below.size());
}

void random_bytes(std::span<std::uint8_t> out) {
  // The first use of libsodium's generator is only thread-safe through sodium_init.
  [[maybe_unused]] static const int initialised = sodium_init();
  randombytes_buf(out.data(), out.size());
}

SecretBytes& SecretBytes::operator=(SecretBytes&& other) noexcept {
  if (this != &other) {
    truncate(0);
    bytes_ = std::move(other.bytes_);
  }
  return *this;
}

SecretBytes::~SecretBytes() { truncate(0); }

void SecretBytes::truncate(std::size_t size) noexcept {
  if (size >= bytes_.size()) return;
  wipe(bytes_.data() + size, bytes_.size() - size);
  bytes_.resize(size);
}

}  // namespace twinseal
