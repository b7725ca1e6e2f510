#include <algorithm>
#include <optional>

#include <twinseal/settle/keys.hpp>

#include "authority/scheme.hpp"
#include "authority/slh_dsa.hpp"
#include "base/fail.hpp"
#include "base/secret.hpp"
#include "suite/der.hpp"
#include "suite/key_file.hpp"

namespace twinseal::settle {
namespace {

using der::Tag;

Result<ByteView> unwrap_secret(SecretForm form, ByteView private_key) {
  if (form == SecretForm::bare) return private_key;
  const std::optional<ByteView> string = der::unwrap(Tag::octet_string, private_key);
  if (form == SecretForm::octet_string && string) return *string;
  if (form == SecretForm::seed_choice) {
    if (string) {
      return fail(Reason::key_unsupported, "the file has the expanded key alone, and not its seed");
    }
    if (const auto seed = der::unwrap(Tag::primitive_0, private_key)) return *seed;
    der::Reader both(der::unwrap(Tag::sequence, private_key).value_or(ByteView()));
    const std::optional<ByteView> seed = both.take(Tag::octet_string);
    if (seed && both.take(Tag::octet_string) && both.done()) return *seed;
  }
  return fail(Reason::key_malformed, "the key is damaged: it is not in its algorithm's form");
}

SecretBytes key_info_of(const SuiteSecret& secret) {
  const Scheme& scheme = **scheme_of(secret.suite());
  const ByteView oid = bytes_of(scheme.oid);
  if (scheme.secret_form == SecretForm::bare)
    return suite::encode_secret_fields(oid, secret.expose());
  const Tag tag =
      scheme.secret_form == SecretForm::seed_choice ? Tag::primitive_0 : Tag::octet_string;
  return suite::encode_secret_fields(oid, der::wrap(tag, {secret.expose()}).expose());
}

Result<void> check_stated_public_key(const SuiteSecret& secret, ByteView stated) {
  if (!find_suite(secret.suite())->signs()) {
    return fail(Reason::key_unsupported, "a sealing key's file must be of PKCS#8 version 1");
  }
  const Result<SigningKey> key = SigningKey::from(secret);
  if (!key) return pass_on(key);
  if (std::ranges::equal(key->public_key().bytes(), stated)) return {};
  return fail(Reason::key_malformed, "the public key in the file does not match the secret key");
}

}  // namespace

Result<SuiteSecret> SuiteSecret::generate(Suite suite) {
  if (const Result<Runtime> usable = runtime(); !usable) return pass_on(usable);
  const Result<const Scheme*> scheme = scheme_of(suite);
  if (!scheme) return pass_on(scheme);
  SecretBytes bytes((*scheme)->secret_size);
  random_bytes(bytes.expose());
  if (const char* const set = (*scheme)->slh_dsa) {
    const Result<void> whole = slh_dsa::complete_secret_key(set, bytes.expose());
    if (!whole) return pass_on(whole);
  }
  return SuiteSecret(suite, std::move(bytes));
}

Result<SuiteSecret> SuiteSecret::from_bytes(Suite suite, ByteView bytes) {
  const Result<const Scheme*> scheme = scheme_of(suite);
  if (!scheme) return pass_on(scheme);
  if (bytes.size() != (*scheme)->secret_size) {
    return fail(Reason::invalid_key, "a secret key of the suite {} has {} bytes, not {}",
                name_of(suite), (*scheme)->secret_size, bytes.size());
  }
  return SuiteSecret(suite, SecretBytes(bytes));
}

Result<SuiteSecret> SuiteSecret::parse(ByteView file_contents, const PassphraseSource& passphrase) {
  const Result<SecretBytes> der = suite::open_secret_key_file(file_contents, passphrase);
  if (!der) return pass_on(der);
  const Result<suite::KeyFields> fields = suite::decode_secret_fields(der->expose());
  const Result<const Scheme*> scheme = scheme_named_by(fields);
  if (!scheme) return pass_on(scheme);
  const Result<ByteView> bytes = unwrap_secret((*scheme)->secret_form, fields->key);
  if (!bytes) return pass_on(bytes);

  Result<SuiteSecret> secret = from_bytes((*scheme)->suite, *bytes);
  if (secret && fields->public_key) {
    const Result<void> agrees = check_stated_public_key(*secret, *fields->public_key);
    if (!agrees) return pass_on(agrees);
  }
  return secret;
}

Result<SuiteSecret> SuiteSecret::load(const std::filesystem::path& path,
                                      const PassphraseSource& passphrase) {
  return suite::load_key_file(path, [&](ByteView file) { return parse(file, passphrase); });
}

SecretBytes SuiteSecret::encode(KeyEncoding encoding) const {
  return suite::encode_key_file({.form = suite::KeyForm::secret_key, .der = key_info_of(*this)},
                                encoding);
}

Result<SecretBytes> SuiteSecret::encrypt(const SecretBytes& passphrase,
                                         KeyEncoding encoding) const {
  return suite::encrypt_key_file(key_info_of(*this), passphrase, encoding);
}

}  // namespace twinseal::settle
