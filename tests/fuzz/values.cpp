// Targets for what stands alone: JSON, typed text, key files and signatures.
#include <sodium.h>

#include <algorithm>
#include <array>
#include <functional>

#include <twinseal/json.hpp>
#include <twinseal/text.hpp>

#include "base/time.hpp"
#include "base/wire.hpp"
#include "fuzz/fuzz.hpp"
#include "json/string.hpp"
#include "mldsa/signature.hpp"
#include "suite/pem.hpp"
#include "verifier/cases.hpp"

namespace twinseal::fuzz {
namespace {

void check_hex(std::string_view input) {
  const auto decoded = on_each_isa([&] { return from_hex(input); });
  const bool is_hex = input.size() % 2 == 0 &&
                      input.find_first_not_of("0123456789abcdef") == std::string_view::npos;
  require(decoded.has_value() == is_hex, "just lowercase hex decodes");
  require(!decoded || to_hex(*decoded) == input, "hex has one spelling");
  const std::string hex = on_each_isa([&] { return to_hex(bytes_of(input)); });
  require(text_of(from_hex(hex).value()) == input, "hex reads back");
  if (const auto hash = parse_typed_hash(input)) {
    require(parse_typed_hash(to_hex(*hash)).value() == *hash, "a typed hash reads back");
  }
}

void check_times(std::string_view input) {
  const auto exact = parse_time(input);
  const auto general = parse_rfc3339(input);
  const auto typed = parse_typed_time(input);
  if (exact) {
    require(format_time(*exact).value() == input, "a signed time has one spelling");
    require(general == *exact && typed.value() == *exact, "each reader takes a signed time");
  }
  if (!typed) return;
  require(!general || *general == *typed, "the readers of times agree");
  const auto text = format_time(*typed);
  require(!text || parse_time(*text).value() == *typed, "a time reads back");
}

// A sample's DER as far as its count of iterations, 2048. Only what begins so gets a passphrase,
// since other files may ask for seconds of work.
std::string cheap_encryption() {
  const std::string text = sample("keys/classical-pbkdf2-aes.key");
  const std::string der(text_of(pem::decode(pem::find_blocks(text).value()[0]).value().expose()));
  const std::string_view count("\x02\x02\x08\x00", 4);
  require(der.contains(count), "the sample has 2048 iterations");
  return der.substr(0, der.find(count) + count.size());
}

// Each step of four bytes adds one of the usual cases to the batch, or alters the last one.
std::vector<test::Case> batch_from(std::string_view input,
                                   std::vector<const test::Case*>& origins) {
  static const auto usual = [] {
    std::array<test::Case, 64> cases;
    std::ranges::generate(cases, [supply = test::Cases(1)]() mutable { return supply.next(); });
    return cases;
  }();
  std::vector<test::Case> batch;
  for (Reader reader(bytes_of(input)); batch.size() < 20;) {
    const auto step = reader.number<std::uint8_t>();
    const auto place = reader.number<std::uint16_t>();
    const auto value = reader.number<std::uint8_t>();
    if (!reader.ok()) break;
    if (batch.empty() || step % 4 == 0) {
      batch.push_back(*origins.emplace_back(&usual[value % usual.size()]));
      continue;
    }
    auto& half = step / 4 % 2 == 0 ? batch.back().ed25519 : batch.back().ml_dsa;
    if (!half) continue;
    Bytes& field =
        *std::array{&half->key, &half->message, &half->context, &half->signature}[step / 8 % 4];
    if (field.empty() || step >= 0xe0) {
      field.resize(place % 4096, value);
    } else {
      field[place % field.size()] ^= value;
    }
  }
  return batch;
}

bool same(const std::optional<test::OwnedHalf>& a, const std::optional<test::OwnedHalf>& b) {
  return !a || (a->key == b->key && a->message == b->message && a->context == b->context &&
                a->signature == b->signature);
}

// libsodium has no Ed25519ctx.
void compare_with_sodium(const test::Case& item, SignatureStatus status) {
  using enum SignatureStatus;
  if (!item.ed25519 || !item.ed25519->context.empty() || status == malformed) return;
  const auto& [key, message, context, signature] = *item.ed25519;
  const bool holds = crypto_sign_verify_detached(signature.data(), message.data(), message.size(),
                                                 key.data()) == 0;
  require(holds == (status == valid || status == bad_ml_dsa_signature), "libsodium agrees");
}

}  // namespace

void canonical_form(std::string_view input) {
  const auto canonical = canonical_json(input);
  require(!canonical || !looks_like_json_lines(input), "one value is not taken for lines");
  if (!canonical) {
    const std::string& message = canonical.error().message;
    require(printable(message) == message, "a message is safe to print");
    return;
  }
  require(canonical_json(*canonical).value() == *canonical, "canonicalising is idempotent");
  // The space keeps it off the path for text that is canonical already.
  const auto nested = canonical_json("[ " + *canonical + "]");
  require(nested ? *nested == '[' + *canonical + ']'
                 : std::ranges::count(*canonical, '[') + std::ranges::count(*canonical, '{') >=
                       static_cast<std::ptrdiff_t>(kMaxJsonDepth),
          "a value has the same form inside another");
  require(canonical_json(printable(*canonical)).value() == *canonical,
          "printing JSON keeps its value");
  require(!canonical_json(input, canonical->size() - 1), "the limit holds for the canonical form");
}

void typed_text(std::string_view input) {
  check_hex(input);
  check_times(input);

  const std::string safe = printable(input);
  require(printable(safe) == safe && json_string(safe).has_value(), "printable text is UTF-8");
  require(
      std::ranges::none_of(bytes_of(safe), [](std::uint8_t c) { return c < 0x20 || c == 0x7f; }),
      "printable text has no control character");
  if (const auto quoted = json_string(input)) {
    require(canonical_json(*quoted).value() == *quoted, "a string is written canonically");
    require(json::unescape(quoted->substr(1, quoted->size() - 2)) == input, "a string reads back");
  }
  const auto unmarked = skip_byte_order_mark(input);
  require(!unmarked || input.ends_with(*unmarked), "only a mark is skipped");
  require(input.contains(trimmed(input)), "trimming only removes");
}

void key_file(std::string_view input) {
  static const std::string cheap = cheap_encryption();
  const auto passphrase = [&]() -> Result<SecretBytes> {
    if (input.starts_with(cheap)) return SecretBytes(bytes_of("sample passphrase"));
    return std::unexpected(Error{Reason::passphrase_required, "it could take too long"});
  };
  const auto public_key = PublicKey::parse(bytes_of(input));
  const auto secret_key = SecretKey::parse(bytes_of(input), passphrase);
  for (const KeyEncoding encoding : {KeyEncoding::pem, KeyEncoding::der}) {
    if (public_key) {
      require(PublicKey::parse(public_key->encode(encoding)).value() == *public_key,
              "a public key reads back");
    }
    if (secret_key) {
      const auto again = SecretKey::parse(secret_key->encode(encoding).value().expose());
      require(again.value().public_key() == secret_key->public_key(), "a secret key reads back");
    }
  }
  if (!public_key) {
    const std::string& message = public_key.error().message;
    require(printable(message) == message, "a message is safe to print");
  }
}

// The input is the end of a signature, where the hints are, and zeros fill the rest.
void ml_dsa_signature(std::string_view input) {
  for (const mldsa::Params& params : mldsa::kParams) {
    const std::size_t size = params.signature_size();
    if (input.size() != size) {
      require(!mldsa::SignatureView::parse(params, bytes_of(input)), "the length is checked");
    }
    Bytes bytes(size);
    std::ranges::copy_backward(bytes_of(input).last(std::min(size, input.size())), bytes.end());
    const auto signature = mldsa::SignatureView::parse(params, bytes);
    if (!signature) continue;

    const Bytes again = on_each_isa([&] {
      std::vector<mldsa::Poly> z(params.l);
      std::vector<mldsa::Poly> hints(params.k, mldsa::Poly{});
      for (std::size_t i = 0; i < params.l; ++i) signature->z(i, z[i]);
      for (std::size_t row = 0; row < params.k; ++row) {
        for (const std::uint8_t place : signature->hints(row)) hints[row][place] = 1;
      }
      return mldsa::encode_signature(params, signature->commitment_hash(), z, hints);
    });
    require(again == bytes, "a signature has one encoding");
  }
}

void verifier(std::string_view input) {
  static const auto uncached = Verifier::create({.cache_bytes = 0, .backend = Backend::native});
  static const auto cached = Verifier::create({.cache_bytes = 8 << 20, .backend = Backend::native});
  static const auto openssl = Verifier::create({.backend = Backend::openssl});

  std::vector<const test::Case*> origins;
  const std::vector<test::Case> batch = batch_from(input, origins);
  std::vector<BatchItem> items(batch.size());
  std::ranges::transform(batch, items.begin(), &test::Case::item);
  const auto statuses = on_each_isa([&] { return cached.value().verify_batch(items); });
  require(!openssl || openssl->verify_batch(items) == statuses, "OpenSSL agrees");
  for (std::size_t i = 0; i < items.size(); ++i) {
    require(uncached.value().verify_batch({&items[i], 1}).front() == statuses[i],
            "a batch equals single calls");
    compare_with_sodium(batch[i], statuses[i]);
    if (statuses[i] == SignatureStatus::valid && batch[i].kind == "honest") {
      require(
          same(batch[i].ed25519, origins[i]->ed25519) && same(batch[i].ml_dsa, origins[i]->ml_dsa),
          "nothing altered is valid");
    }
  }
}

}  // namespace twinseal::fuzz
