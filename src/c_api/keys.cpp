// Buffers and keys.
#include <algorithm>

#include <twinseal/files.hpp>

#include "c_api/arguments.hpp"

using namespace twinseal;
using namespace twinseal::c_api;

namespace {

PassphraseSource read_passphrase(twinseal_bytes passphrase) {
  const ByteView bytes = read_bytes(passphrase, "passphrase");
  if (passphrase.data == nullptr) return {};
  return [bytes] { return SecretBytes(bytes); };
}

}  // namespace

twinseal_buffer::twinseal_buffer(ByteView bytes) : terminated(bytes.size() + 1) {
  std::ranges::copy(bytes, terminated.expose().begin());
}

twinseal_bytes twinseal_buffer_bytes(const twinseal_buffer* buffer) {
  return buffer != nullptr ? lend(buffer->bytes()) : twinseal_bytes{};
}

bool twinseal_buffer_save(const twinseal_buffer* buffer, const char* path,
                          twinseal_status* status) {
  return attempt(status, [&] {
    const ByteView bytes = required(buffer, "buffer")->bytes();
    auto file =
        must(AtomicFile::create(required(path, "path"), {.secret = true, .replace = false}));
    must(file.write(bytes));
    must(file.commit());
  });
}

void twinseal_buffer_free(twinseal_buffer* buffer) { delete buffer; }

bool twinseal_public_key_parse(twinseal_bytes file_contents, twinseal_public_key** out,
                               twinseal_status* status) {
  return create(out, status,
                [&] { return must(PublicKey::parse(read_bytes(file_contents, "file_contents"))); });
}

bool twinseal_public_key_load(const char* path, twinseal_public_key** out,
                              twinseal_status* status) {
  return create(out, status, [&] { return must(PublicKey::load(required(path, "path"))); });
}

bool twinseal_public_key_from_halves(twinseal_bytes ed25519, twinseal_bytes ml_dsa,
                                     twinseal_public_key** out, twinseal_status* status) {
  return create(out, status, [&] {
    return must(
        PublicKey::from_halves(read_bytes(ed25519, "ed25519"), read_bytes(ml_dsa, "ml_dsa")));
  });
}

bool twinseal_public_key_copy(const twinseal_public_key* key, twinseal_public_key** out,
                              twinseal_status* status) {
  return create(out, status, [&] { return required(key, "key")->value; });
}

twinseal_key_kind twinseal_public_key_kind(const twinseal_public_key* key) {
  if (key == nullptr) return 0;
  return key->value.kind() == KeyKind::hybrid ? TWINSEAL_KEY_HYBRID : TWINSEAL_KEY_CLASSICAL;
}

twinseal_bytes twinseal_public_key_ed25519(const twinseal_public_key* key) {
  return key != nullptr ? lend(key->value.ed25519()) : twinseal_bytes{};
}

twinseal_bytes twinseal_public_key_ml_dsa(const twinseal_public_key* key) {
  return key != nullptr ? lend(key->value.ml_dsa()) : twinseal_bytes{};
}

bool twinseal_public_key_encode(const twinseal_public_key* key, twinseal_encoding encoding,
                                twinseal_buffer** out, twinseal_status* status) {
  return create(out, status,
                [&] { return required(key, "key")->value.encode(read_encoding(encoding)); });
}

bool twinseal_public_key_fingerprint(const twinseal_public_key* key, twinseal_buffer** out,
                                     twinseal_status* status) {
  return create(out, status, [&] { return required(key, "key")->value.fingerprint(); });
}

void twinseal_public_key_free(twinseal_public_key* key) { delete key; }

bool twinseal_secret_key_generate(twinseal_key_kind kind, twinseal_backend backend,
                                  twinseal_secret_key** out, twinseal_status* status) {
  return create(out, status,
                [&] { return must(SecretKey::generate(read_kind(kind), read_backend(backend))); });
}

bool twinseal_secret_key_parse(twinseal_bytes file_contents, twinseal_bytes passphrase,
                               twinseal_backend backend, twinseal_secret_key** out,
                               twinseal_status* status) {
  return create(out, status, [&] {
    return must(SecretKey::parse(read_bytes(file_contents, "file_contents"),
                                 read_passphrase(passphrase), read_backend(backend)));
  });
}

bool twinseal_secret_key_load(const char* path, twinseal_bytes passphrase, twinseal_backend backend,
                              twinseal_secret_key** out, twinseal_status* status) {
  return create(out, status, [&] {
    return must(SecretKey::load(required(path, "path"), read_passphrase(passphrase),
                                read_backend(backend)));
  });
}

const twinseal_public_key* twinseal_secret_key_public(const twinseal_secret_key* key) {
  return key != nullptr ? &key->public_key : nullptr;
}

bool twinseal_secret_key_encode(const twinseal_secret_key* key, twinseal_encoding encoding,
                                twinseal_buffer** out, twinseal_status* status) {
  return create(out, status,
                [&] { return must(required(key, "key")->value.encode(read_encoding(encoding))); });
}

bool twinseal_secret_key_encrypt(const twinseal_secret_key* key, twinseal_bytes passphrase,
                                 twinseal_encoding encoding, twinseal_buffer** out,
                                 twinseal_status* status) {
  return create(out, status, [&] {
    const SecretBytes secret(read_bytes(passphrase, "passphrase"));
    return must(required(key, "key")->value.encrypt(secret, read_encoding(encoding)));
  });
}

void twinseal_secret_key_free(twinseal_secret_key* key) { delete key; }
