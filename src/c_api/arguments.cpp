#include "c_api/arguments.hpp"

#include <algorithm>
#include <cstring>

namespace twinseal::c_api {
namespace {

// Far beyond what any release will need, and below most values of a size that was never set.
constexpr std::size_t kLargestOptions = 1024;

}  // namespace

Result<ByteView> view_of(twinseal_bytes bytes, std::string_view name) {
  if (bytes.data == nullptr && bytes.size != 0) {
    return fail(Reason::invalid_argument, "{} is null, but its size is {}", name, bytes.size);
  }
  // No object is this large. It is what a negative length turns into.
  if (!std::in_range<std::ptrdiff_t>(bytes.size)) {
    return fail(Reason::invalid_argument, "{} has the impossible size {}", name, bytes.size);
  }
  return ByteView(static_cast<const std::uint8_t*>(bytes.data), bytes.size);
}

KeyKind read_kind(twinseal_key_kind kind) {
  if (kind == TWINSEAL_KEY_HYBRID) return KeyKind::hybrid;
  if (kind == TWINSEAL_KEY_CLASSICAL) return KeyKind::classical;
  bad_argument("there is no kind of key {}", kind);
}

KeyEncoding read_encoding(twinseal_encoding encoding) {
  if (encoding == TWINSEAL_ENCODING_PEM) return KeyEncoding::pem;
  if (encoding == TWINSEAL_ENCODING_DER) return KeyEncoding::der;
  bad_argument("there is no encoding {}", encoding);
}

Backend read_backend(twinseal_backend backend) {
  if (backend == TWINSEAL_BACKEND_STANDARD) return Backend::standard;
  if (backend == TWINSEAL_BACKEND_NATIVE) return Backend::native;
  if (backend == TWINSEAL_BACKEND_OPENSSL) return Backend::openssl;
  bad_argument("there is no backend {}", backend);
}

Signing read_signing(twinseal_signing signing) {
  if (signing == TWINSEAL_SIGNING_HEDGED) return Signing::hedged;
  if (signing == TWINSEAL_SIGNING_DETERMINISTIC) return Signing::deterministic;
  bad_argument("there is no way of signing {}", signing);
}

Verifier read_verifier(const twinseal_verifier* verifier) {
  return verifier != nullptr ? verifier->value : must(Verifier::shared());
}

void copy_options(const void* given, std::span<std::byte> known, std::size_t first_size,
                  std::string_view name) {
  if (given == nullptr) return;
  std::size_t size = 0;
  std::memcpy(&size, given, sizeof size);
  if (size < first_size || size > kLargestOptions) {
    bad_argument("{}->struct_size is {}, and must be set to the struct's size", name, size);
  }
  const std::span bytes(static_cast<const std::byte*>(given), size);
  const std::size_t shared = std::min(size, known.size());
  if (std::ranges::any_of(bytes.subspan(shared), [](std::byte b) { return b != std::byte{}; })) {
    bad_argument("{} sets a member that twinseal {} does not know", name, version());
  }
  std::ranges::copy(bytes.first(shared), known.begin());
}

}  // namespace twinseal::c_api
