// The message representative of id-MLDSA65-Ed25519-SHA512 (draft-ietf-lamps-pq-composite-sigs).
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <twinseal/keys.hpp>
#include <twinseal/ml_dsa.hpp>

namespace twinseal::suite {

// M' = prefix ‖ label ‖ len(context) ‖ context ‖ SHA-512(M), held without allocation.
class CompositeMessage {
 public:
  // `context` has at most `kMaxContextSize` bytes.
  CompositeMessage(const Sha512Digest& digest, ByteView context) noexcept {
    assert(context.size() <= kMaxContextSize);
    const std::array<std::uint8_t, 1> length = {static_cast<std::uint8_t>(context.size())};
    append(bytes_of(kPrefix));
    append(bytes_of(kCompositeLabel));
    append(length);
    append(context);
    append(digest);
  }

  [[nodiscard]] ByteView bytes() const noexcept { return {buffer_.data(), size_}; }

 private:
  static constexpr std::string_view kPrefix = "CompositeAlgorithmSignatures2025";

  void append(ByteView part) noexcept {
    std::ranges::copy(part, buffer_.data() + size_);
    size_ += part.size();
  }

  std::array<std::uint8_t,
             kPrefix.size() + kCompositeLabel.size() + 1 + kMaxContextSize + sizeof(Sha512Digest)>
      buffer_;
  std::size_t size_ = 0;
};

}  // namespace twinseal::suite
