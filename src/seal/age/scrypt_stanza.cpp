// The scrypt stanza.
#include <openssl/evp.h>

#include <charconv>
#include <string>

#include "base/openssl_keys.hpp"
#include "seal/age/base64.hpp"
#include "seal/age/stanzas.hpp"

namespace twinseal::settle::age {
namespace {

constexpr std::size_t kScryptSaltSize = 16;

Result<void> stretch(const SecretBytes& passphrase, ByteView salt, unsigned work_factor,
                     Wrapping& wrapping) {
  constexpr std::uint64_t kR = 8;
  constexpr std::uint64_t kP = 1;
  // The work factor has its own limit.
  constexpr std::uint64_t kAnyMemory = UINT64_MAX;
  const std::string labeled_salt = "age-encryption.org/v1/scrypt" + std::string(text_of(salt));
  const std::string_view password = text_of(passphrase.expose());
  const openssl::ErrorScope errors;
  const int status =
      EVP_PBE_scrypt(password.data(), password.size(), bytes_of(labeled_salt).data(),
                     labeled_salt.size(), std::uint64_t{1} << work_factor, kR, kP, kAnyMemory,
                     wrapping.key.expose().data(), wrapping.key.expose().size());
  wipe_stack();
  if (status == 1) return {};
  return openssl::failure(fmt::format("run scrypt, which needs {} MiB", (1U << work_factor) >> 10));
}

Result<unsigned> parse_work_factor(std::string_view text) {
  if (text.empty() || text.starts_with('0') ||
      text.find_first_not_of("0123456789") != std::string_view::npos) {
    return fail(Reason::malformed, "the scrypt stanza's work factor is not a positive number");
  }
  unsigned value = 0;
  if (std::from_chars(text.begin(), text.end(), value).ec != std::errc() ||
      value > kMaxWorkFactor) {
    return fail(Reason::limit_exceeded, "the scrypt work factor is past the limit of {}",
                kMaxWorkFactor);
  }
  return value;
}

}  // namespace

Result<Stanza> wrap_under(const SecretBytes& passphrase, unsigned work_factor, const FileKey& key) {
  if (passphrase.size() == 0) return fail(Reason::invalid_argument, "the passphrase is empty");
  std::array<std::uint8_t, kScryptSaltSize> salt{};
  random_bytes(salt);
  Wrapping wrapping;
  if (const auto done = stretch(passphrase, salt, work_factor, wrapping); !done) {
    return pass_on(done);
  }
  return Stanza{std::string(kScryptType), fmt::format("{} {}", base64::encode(salt), work_factor),
                wrapping.seal(key)};
}

Result<void> unwrap_under(const PassphraseSource& passphrase, const Stanza& stanza, FileKey& key) {
  const std::string_view arguments = stanza.arguments;
  const std::size_t space = arguments.find(' ');
  const auto salt = base64::decode(arguments.substr(0, space));
  if (space == std::string_view::npos || !salt || salt->size() != kScryptSaltSize ||
      stanza.body.size() != Wrapping::kBodySize) {
    return fail(Reason::malformed,
                "an scrypt stanza must have a salt of {} bytes, a work factor and a body of {}",
                kScryptSaltSize, Wrapping::kBodySize);
  }
  const auto work_factor = parse_work_factor(arguments.substr(space + 1));
  if (!work_factor) return pass_on(work_factor);

  if (!passphrase) {
    return fail(Reason::passphrase_required, "the key is encrypted, and needs a passphrase");
  }
  const auto given = passphrase();
  if (!given) return pass_on(given);
  Wrapping wrapping;
  if (auto done = stretch(*given, *salt, *work_factor, wrapping); !done) return done;
  if (wrapping.open(stanza.body, key)) return {};
  return fail(Reason::passphrase_incorrect, "the passphrase is incorrect, or the key is damaged");
}

}  // namespace twinseal::settle::age
