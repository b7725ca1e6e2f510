#include "suite/key_file.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include <twinseal/files.hpp>
#include <twinseal/text.hpp>

#include "base/fail.hpp"
#include "suite/der.hpp"
#include "suite/key_encryption.hpp"
#include "suite/pem.hpp"

namespace twinseal::suite {
namespace {

using der::Tag;

// In the order of `KeyForm`.
constexpr std::array<std::string_view, 3> kLabels = {"PUBLIC KEY", "PRIVATE KEY",
                                                     "ENCRYPTED PRIVATE KEY"};

// What was wanted instead of another algorithm's key, of a certificate, and of an age key.
constexpr std::string_view kOurKey =
    "a hybrid or Ed25519 key in PKCS#8 or SubjectPublicKeyInfo form";
constexpr std::string_view kBareKey = "a bare key";
constexpr std::string_view kNoAgeKey = "a key for signing or sealing";

struct ForeignFormat {
  std::string_view sign;
  std::string_view name;
  std::string_view wanted = kOurKey;
};

// Told by a part of the PEM label. The first match counts.
constexpr std::array<ForeignFormat, 8> kForeignBlocks = {{
    {"CERTIFICATE REQUEST", "a certificate request", kBareKey},
    {"CERTIFICATE", "a certificate", kBareKey},
    {"AGE ENCRYPTED FILE", "an encrypted age key or file", kNoAgeKey},
    {"OPENSSH PRIVATE", "an OpenSSH secret key"},
    {"PGP ", "OpenPGP data"},
    {"RSA P", "an RSA key"},
    {"DSA P", "a DSA key"},
    {"EC P", "an elliptic-curve (ECDSA) key"},
}};

// Told by a part of the text.
constexpr std::array<ForeignFormat, 8> kForeignTexts = {{
    {"AGE-SECRET-KEY-", "an age secret key, for decrypting files", kNoAgeKey},
    {"age1pq1", "an age recipient, for encrypting files", kNoAgeKey},
    {"ssh-ed25519 AAAA", "an OpenSSH public key"},
    {"ssh-rsa AAAA", "an OpenSSH public key"},
    {"ecdsa-sha2-nistp", "an OpenSSH public key"},
    {"---- BEGIN SSH2 ", "an SSH key"},
    {"PuTTY-User-Key-File", "a PuTTY secret key"},
    {"\"kty\"", "a JSON Web Key"},
}};

std::unexpected<Error> unsupported(std::string_view what, std::string_view wanted = kOurKey) {
  return fail(Reason::key_unsupported, "this is {}, not {}", what, wanted);
}

std::optional<std::unexpected<Error>> recognise(std::span<const ForeignFormat> formats,
                                                std::string_view text) {
  for (const ForeignFormat& format : formats) {
    if (text.contains(format.sign)) return unsupported(format.name, format.wanted);
  }
  return std::nullopt;
}

// The tags of the first fields tell the forms apart, so a PEM label is never trusted for it.
Result<KeyForm> form_of(ByteView bytes) {
  der::Reader file(bytes);
  const std::optional<ByteView> contents = file.take(Tag::sequence);
  if (!contents) return fail(Reason::key_malformed, "the key's DER is damaged or cut short");
  if (!file.done()) {
    return fail(Reason::key_malformed, "the key's DER is followed by {} more byte{}",
                file.rest().size(), file.rest().size() == 1 ? "" : "s");
  }

  der::Reader fields(*contents);
  if (fields.take(Tag::integer)) {
    if (fields.take(Tag::integer)) return unsupported("an RSA or DSA key");
    if (fields.take(Tag::octet_string)) return unsupported("an elliptic-curve (ECDSA) key");
    if (fields.take(Tag::sequence) && fields.take(Tag::octet_string)) return KeyForm::secret_key;
  } else if (fields.take(Tag::sequence)) {
    if (fields.take(Tag::bit_string)) return KeyForm::public_key;
    if (fields.take(Tag::octet_string)) return KeyForm::encrypted_key;
    if (fields.take(Tag::sequence))
      return unsupported("a certificate, or a request for one", kBareKey);
  }
  return unsupported("some other DER structure");
}

Result<KeyDocument> document_of(SecretBytes der) {
  const Result<KeyForm> form = form_of(der.expose());
  if (!form) return pass_on(form);
  return KeyDocument{.form = *form, .der = std::move(der)};
}

// Other blocks, such as the key's certificate, may stand beside the key.
Result<KeyDocument> decode_pem(std::vector<pem::Block> blocks) {
  const pem::Block first = blocks.front();
  std::erase_if(blocks, [](const pem::Block& block) { return !block.label.contains(" KEY"); });
  if (blocks.size() > 1) {
    return fail(Reason::key_malformed, "the file holds {} keys: give each a file of its own",
                blocks.size());
  }

  const pem::Block& block = blocks.empty() ? first : blocks.front();
  if (std::ranges::find(kLabels, block.label) == kLabels.end()) {
    if (const auto foreign = recognise(kForeignBlocks, block.label)) return *foreign;
    return unsupported(fmt::format(R"(a PEM block labelled "{:.40}")", block.label));
  }
  Result<SecretBytes> der = pem::decode(block);
  if (!der) return pass_on(der);
  return document_of(std::move(*der));
}

// A sequence, with a byte among its first few that text would not have. The digit 0 has the same
// code as a sequence's tag.
bool is_der(ByteView contents) {
  const ByteView start = contents.first(std::min<std::size_t>(contents.size(), 10));
  return contents.size() >= 2 && contents[0] == std::to_underlying(Tag::sequence) &&
         contents[1] != 0 && std::ranges::any_of(start, [](int byte) { return byte < '\t'; });
}

}  // namespace

Result<KeyDocument> decode_key_file(ByteView contents) {
  if (contents.size() > kMaxKeyFileSize) {
    return fail(Reason::limit_exceeded, "a key file may have at most {} bytes", kMaxKeyFileSize);
  }
  if (is_der(contents)) return document_of(SecretBytes(contents));

  const Result<std::string_view> text = skip_byte_order_mark(text_of(contents));
  if (!text) return fail(Reason::key_malformed, "{}", text.error().message);
  Result<std::vector<pem::Block>> blocks = pem::find_blocks(*text);
  if (!blocks) return pass_on(blocks);
  if (!blocks->empty()) return decode_pem(std::move(*blocks));

  if (const auto foreign = recognise(kForeignTexts, *text)) return *foreign;
  if (text->find_first_not_of(" \t\r\n") == std::string_view::npos) {
    return fail(Reason::key_malformed, "the key file is empty");
  }
  return fail(Reason::key_malformed,
              R"(this is not a key file: it has no "-----BEGIN" line, and is not DER)");
}

SecretBytes encode_key_file(KeyDocument document, KeyEncoding encoding) {
  if (encoding == KeyEncoding::der) return std::move(document.der);
  return pem::encode(kLabels[std::to_underlying(document.form)], document.der.expose());
}

Result<SecretBytes> open_public_key_file(ByteView contents) {
  Result<KeyDocument> document = decode_key_file(contents);
  if (!document) return pass_on(document);
  if (document->form == KeyForm::public_key) return std::move(document->der);
  return fail(Reason::secret_key_given, "this is {} secret key, where a public key is needed",
              document->form == KeyForm::encrypted_key ? "an encrypted" : "a");
}

Result<SecretBytes> open_secret_key_file(ByteView contents, const PassphraseSource& passphrase) {
  Result<KeyDocument> document = decode_key_file(contents);
  if (!document) return pass_on(document);
  if (document->form == KeyForm::public_key) {
    return fail(Reason::public_key_given, "this is a public key, where a secret key is needed");
  }
  if (document->form == KeyForm::secret_key) return std::move(document->der);
  return decrypt_key_info(document->der.expose(), passphrase);
}

Result<SecretBytes> encrypt_key_file(const SecretBytes& der, const SecretBytes& passphrase,
                                     KeyEncoding encoding) {
  Result<SecretBytes> encrypted = encrypt_key_info(der.expose(), passphrase);
  if (!encrypted) return pass_on(encrypted);
  return encode_key_file({.form = KeyForm::encrypted_key, .der = std::move(*encrypted)}, encoding);
}

Result<SecretBytes> read_key_file(const std::filesystem::path& path) {
  Result<InputFile> file = InputFile::open(path);
  if (!file) return pass_on(file);
  return file->read_all(kMaxKeyFileSize);
}

std::unexpected<Error> in_file(const std::filesystem::path& path, const Error& error) {
  return fail(error.reason, "{}: {}", printable(path.native()), error.message);
}

}  // namespace twinseal::suite
