// Alone in its file, so that the constant-time check can replace it at link time.
#include "base/secret.hpp"

namespace twinseal {

void declassify(const void* /*data*/, std::size_t /*size*/) noexcept {}

}  // namespace twinseal
