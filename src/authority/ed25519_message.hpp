// zkFMI gives plain Ed25519 its context by putting it before the message.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>

#include "base/wire.hpp"

namespace twinseal::settle {

// Its length must fit 32 bits. The limit holds for every suite, so that none differs in this.
inline constexpr std::size_t kMaxSignedSize = std::numeric_limits<std::uint32_t>::max();

[[nodiscard]] inline std::string ed25519_message(ByteView context, ByteView message) {
  std::string wrapped;
  Writer(wrapped).literal("ZKFMI:ED25519-CONTEXT:v1").sized(context).sized(message);
  return wrapped;
}

}  // namespace twinseal::settle
