#include <gtest/gtest.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <sodium.h>

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <vector>

#include <twinseal/keys.hpp>

#include "base/fail.hpp"
#include "base/openssl.hpp"
#include "suite/der.hpp"
#include "suite/pem.hpp"
#include "support/random.hpp"
#include "support/results.hpp"
#include "support/vectors.hpp"

namespace twinseal::test {
namespace {

using der::Tag;
using std::string;
using std::string_view;

constexpr string_view kPassphrase = "sample passphrase";

class KeyFiles : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(ERR_get_error(), 0) << "OpenSSL's error queue is dirty"; }
};

std::filesystem::path sample_path(string_view name) {
  return std::filesystem::path(TWINSEAL_SOURCE_DIR) / "tests/samples/keys" / name;
}

string sample(string_view name) { return read_file(sample_path(name)); }

string text(const SecretBytes& bytes) { return string(text_of(bytes.expose())); }
string raw(string_view hex) { return string(text_of(unhex(hex))); }
string element(Tag tag, string_view contents) { return text(der::wrap(tag, {bytes_of(contents)})); }
string sequence(string_view contents) { return element(Tag::sequence, contents); }

PassphraseSource answering(string_view passphrase) {
  return [passphrase] { return SecretBytes(bytes_of(passphrase)); };
}

Result<SecretBytes> never_asked() {
  ADD_FAILURE() << "the passphrase was asked for";
  return SecretBytes();
}

Result<PublicKey> public_key(string_view file) { return PublicKey::parse(bytes_of(file)); }

Result<SecretKey> secret_key(string_view file, const PassphraseSource& passphrase = never_asked) {
  return SecretKey::parse(bytes_of(file), passphrase);
}

// The fingerprint of a key file of either kind, or the reason why there is none.
string identify(string_view file) {
  const Result<PublicKey> key = public_key(file);
  if (key) return key->fingerprint();
  if (key.error().reason != Reason::secret_key_given) return key.error().message;
  const Result<SecretKey> secret = secret_key(file, answering(kPassphrase));
  return secret ? secret->public_key().fingerprint() : secret.error().message;
}

string fingerprint_of(string_view name) {
  const string der = sample(string(name) + ".pub.der");
  Bytes digest(32);
  crypto_hash_sha256(digest.data(), bytes_of(der).data(), der.size());
  return "sha256:" + to_hex(digest);
}

testing::AssertionResult both_refuse(string_view file, Reason reason, string_view words) {
  const testing::AssertionResult as_public = fails_with(public_key(file), reason, words);
  return as_public ? fails_with(secret_key(file), reason, words) : as_public;
}

string replaced(string file, string_view from, string_view to) {
  for (std::size_t at = file.find(from); at != string::npos; at = file.find(from, at + to.size())) {
    file.replace(at, from.size(), to);
  }
  return file;
}

// What `write` sends to the OpenSSL stream that it is given.
string written_by(const auto& write) {
  const openssl::Owned<BIO, BIO_free> stream(BIO_new(BIO_s_mem()));
  EXPECT_GT(write(stream.get()), 0);
  char* data = nullptr;
  const long size = BIO_get_mem_data(stream.get(), &data);
  return {data, static_cast<std::size_t>(size)};
}

TEST_F(KeyFiles, SamplesOpenAndAreWrittenBackTheSame) {
  for (const string name : {"hybrid", "classical"}) {
    for (const KeyEncoding encoding : {KeyEncoding::pem, KeyEncoding::der}) {
      const string suffix = encoding == KeyEncoding::der ? ".der" : "";
      const string secret_file = fmt::format("{}.key{}", name, suffix);
      const string public_file = fmt::format("{}.pub{}", name, suffix);
      const SecretKey secret = must(SecretKey::load(sample_path(secret_file), never_asked));
      const PublicKey key = must(PublicKey::load(sample_path(public_file)));
      EXPECT_TRUE(key == secret.public_key());
      EXPECT_EQ(key.kind(), name == "hybrid" ? KeyKind::hybrid : KeyKind::classical);
      EXPECT_EQ(key.fingerprint(), fingerprint_of(name));
      EXPECT_EQ(text_of(key.encode(encoding)), sample(public_file));
      EXPECT_EQ(text(must(secret.encode(encoding))), sample(secret_file));
    }
  }
}

TEST_F(KeyFiles, EncryptedSamplesOpen) {
  for (const string name :
       {"hybrid-encrypted.key", "hybrid-encrypted.key.der", "classical-pbkdf2-aes.key",
        "classical-pbkdf2-des3.key", "classical-scrypt.key"}) {
    EXPECT_EQ(identify(sample(name)), fingerprint_of(name.substr(0, name.find('-')))) << name;
  }
}

TEST_F(KeyFiles, TheSampleSignatureIsMadeAgain) {
  const Bytes signature =
      must(must(secret_key(sample("hybrid.key")))
               .sign(bytes_of("sample message"),
                     {.context = bytes_of("sample context"), .signing = Signing::deterministic}));
  EXPECT_TRUE(text_of(signature) == sample("hybrid.sig"));
}

TEST_F(KeyFiles, OpensslOpensOurEncryption) {
  const SecretKey key = must(secret_key(sample("hybrid.key")));
  const string file = text(must(key.encrypt(SecretBytes(bytes_of(kPassphrase)))));
  EXPECT_NE(file.substr(0, 130), sample("hybrid-encrypted.key").substr(0, 130)) << "a fixed salt";

  const openssl::Owned<BIO, BIO_free> stream(BIO_new_mem_buf(file.c_str(), -1));
  const openssl::Owned<X509_SIG, X509_SIG_free> encrypted(
      PEM_read_bio_PKCS8(stream.get(), nullptr, nullptr, nullptr));
  ASSERT_TRUE(encrypted);
  const openssl::Owned<PKCS8_PRIV_KEY_INFO, PKCS8_PRIV_KEY_INFO_free> plain(
      PKCS8_decrypt(encrypted.get(), string(kPassphrase).c_str(), -1));
  ASSERT_TRUE(plain);
  EXPECT_EQ(written_by([&](BIO* out) { return i2d_PKCS8_PRIV_KEY_INFO_bio(out, plain.get()); }),
            sample("hybrid.key.der"));
}

TEST_F(KeyFiles, Passphrases) {
  const string file = sample("classical-pbkdf2-aes.key");
  EXPECT_TRUE(fails_with(secret_key(file, {}), Reason::passphrase_required));
  EXPECT_TRUE(fails_with(secret_key(file, answering("")), Reason::passphrase_incorrect));
  const auto broken = []() -> Result<SecretBytes> { return fail(Reason::io_error, "no terminal"); };
  EXPECT_TRUE(fails_with(secret_key(file, broken), Reason::io_error, "no terminal"));
  // Enough that several give valid padding.
  for (int guess = 0; guess < 800; ++guess) {
    ASSERT_TRUE(fails_with(secret_key(file, answering(std::to_string(guess))),
                           Reason::passphrase_incorrect));
  }
  const SecretKey key = must(secret_key(sample("classical.key")));
  EXPECT_TRUE(fails_with(key.encrypt(SecretBytes()), Reason::invalid_argument, "empty"));
  EXPECT_TRUE(fails_with(key.encrypt(SecretBytes((1 << 20) + 1)), Reason::limit_exceeded));
}

string integer(string_view hex) { return element(Tag::integer, raw(hex)); }
string octets(std::size_t size) { return element(Tag::octet_string, string(size, 'x')); }
string algorithm(string_view oid, const string& parameters = "") {
  return sequence(element(Tag::object, raw(oid)) + parameters);
}

string aes_cbc() { return algorithm("60864801650304012a", octets(16)); }
string pbkdf2(string_view count) {
  return algorithm("2a864886f70d01050c", sequence(octets(8) + integer(count)));
}
string scrypt(string_view n, string_view r, string_view p, std::size_t salt_size = 64) {
  return algorithm("2b06010401da47040b",
                   sequence(octets(salt_size) + integer(n) + integer(r) + integer(p)));
}
string pbes2_file(const string& kdf, const string& cipher = aes_cbc()) {
  return sequence(algorithm("2a864886f70d01050d", sequence(kdf + cipher)) + octets(64));
}

TEST_F(KeyFiles, ACostlyKdfIsRefusedBeforeThePassphrase) {
  for (const string& kdf : {pbkdf2("4c4b40"), scrypt("4000", "08", "40")}) {
    EXPECT_TRUE(fails_with(secret_key(pbes2_file(kdf), {}), Reason::passphrase_required));
  }
  for (const string& kdf :
       {pbkdf2("4c4b41"), pbkdf2("00"), pbkdf2("ff"), pbkdf2("0100000001"),
        pbkdf2("010000000000000001"), scrypt("4000", "08", "41"), scrypt("008000", "08", "01"),
        scrypt("02", "01", "100000"), scrypt("0100000000", "0100000000", "01"),
        scrypt("00", "08", "01"), scrypt("4000", "00", "01"), scrypt("4000", "08", "00"),
        scrypt("4001", "08", "01"), scrypt("4000", "08", "01", 65)}) {
    EXPECT_TRUE(fails_with(secret_key(pbes2_file(kdf)), Reason::limit_exceeded))
        << to_hex(bytes_of(kdf));
  }
}

TEST_F(KeyFiles, OtherEncryptionIsNamed) {
  EXPECT_TRUE(fails_with(secret_key(sequence(algorithm("2a864886f70d010503") + octets(64))),
                         Reason::key_unsupported, "pbeWithMD5AndDES-CBC"));
  EXPECT_TRUE(fails_with(secret_key(pbes2_file(pbkdf2("01"), algorithm("2a864886f70d0304"))),
                         Reason::key_unsupported, "rc4"));
  EXPECT_TRUE(
      fails_with(secret_key(pbes2_file(algorithm("2a0304"))), Reason::key_unsupported, "1.2.3.4"));
  for (const string& file :
       {sequence(algorithm("2a864886f70d01050d") + octets(64)),
        pbes2_file(algorithm("2a864886f70d01050c")), pbes2_file(algorithm("2b06010401da47040b")),
        pbes2_file(pbkdf2("01"), algorithm("60864801650304012a"))}) {
    EXPECT_TRUE(fails_with(secret_key(file), Reason::key_malformed, "damaged"));
  }
}

TEST_F(KeyFiles, AsPeopleSaveThem) {
  for (const string name :
       {"hybrid.pub", "hybrid.key", "classical.pub", "classical.key", "classical-pbkdf2-aes.key"}) {
    const string clean = sample(name);
    const string expected = fingerprint_of(name.substr(0, name.find_first_of(".-")));
    for (const string& file :
         {replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"), replaced(clean, "\n", "\n\n"),
          replaced(clean, "\n", " \t\n"), replaced(clean, "\n", "\n    "),
          replaced(clean, "\n", " "), replaced(clean, "\n", ""), "\ufeff" + clean,
          "\ufeff" + replaced(clean, "\n", "\r\n"), "\n\n" + clean + "\n\n",
          clean.substr(0, clean.size() - 1),
          "Release key of Zoë, 2030\n\n" + clean + "Comment: rotate in May\n",
          "0 is also the tag of a sequence\n" + clean, "0\r\n" + clean, "Latin-1: Zo\xeb\n" + clean,
          "It starts at -----BEGIN below.\n" + clean,
          text(pem::encode("CERTIFICATE", Bytes(100))) + clean}) {
      EXPECT_EQ(identify(file), expected) << file;
    }
  }
}

TEST_F(KeyFiles, Utf16IsNamed) {
  for (const string& clean : {sample("hybrid.key"), "0\n" + sample("classical.pub")}) {
    string little;
    string big;
    for (const char character : clean) {
      little += {character, '\0'};
      big += {'\0', character};
    }
    for (const string& file : {little, big, "\xff\xfe" + little, "\xfe\xff" + big}) {
      EXPECT_TRUE(both_refuse(file, Reason::key_malformed, "must be UTF-8"));
    }
  }
}

TEST_F(KeyFiles, TheWrongSideIsNamed) {
  for (const char* name : {"hybrid.key", "hybrid.key.der", "classical.key"}) {
    EXPECT_TRUE(fails_with(public_key(sample(name)), Reason::secret_key_given, "a secret key"));
  }
  for (const char* name : {"hybrid-encrypted.key", "hybrid-encrypted.key.der"}) {
    EXPECT_TRUE(fails_with(public_key(sample(name)), Reason::secret_key_given, "encrypted secret"));
  }
  for (const char* name : {"hybrid.pub", "hybrid.pub.der", "classical.pub"}) {
    EXPECT_TRUE(fails_with(secret_key(sample(name)), Reason::public_key_given, "is a public key"));
  }
  EXPECT_TRUE(fails_with(public_key(replaced(sample("hybrid.key"), "PRIVATE", "PUBLIC")),
                         Reason::secret_key_given));
}

using OpensslKey = openssl::Owned<EVP_PKEY, EVP_PKEY_free>;

void expect_named(const OpensslKey& key, string_view name, bool has_traditional_form) {
  ASSERT_TRUE(key);
  const string secret = written_by([&](BIO* out) {
    return PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  });
  const string open = written_by([&](BIO* out) { return PEM_write_bio_PUBKEY(out, key.get()); });
  EXPECT_TRUE(fails_with(secret_key(secret), Reason::key_unsupported, name));
  EXPECT_TRUE(fails_with(public_key(open), Reason::key_unsupported, name));
  if (!has_traditional_form) return;

  const string pem = written_by([&](BIO* out) {
    return PEM_write_bio_PrivateKey_traditional(out, key.get(), nullptr, nullptr, 0, nullptr,
                                                nullptr);
  });
  const string der = written_by([&](BIO* out) { return i2d_PrivateKey_bio(out, key.get()); });
  EXPECT_TRUE(both_refuse(pem, Reason::key_unsupported, name));
  EXPECT_TRUE(both_refuse(der, Reason::key_unsupported, name));
}

TEST_F(KeyFiles, OtherAlgorithmsAreNamed) {
  expect_named(OpensslKey(EVP_PKEY_Q_keygen(nullptr, nullptr, "RSA", std::size_t{1024})), "RSA",
               true);
  expect_named(OpensslKey(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256")), "ECDSA", true);
  expect_named(OpensslKey(EVP_PKEY_Q_keygen(nullptr, nullptr, "X25519")), "X25519", false);
  expect_named(OpensslKey(EVP_PKEY_Q_keygen(nullptr, nullptr, "ED448")), "ED448", false);
  const string bits = element(Tag::bit_string, string(1953, '\0'));
  EXPECT_TRUE(fails_with(public_key(sequence(algorithm("608648016503040312") + bits)),
                         Reason::key_unsupported, "ML-DSA-65 alone"));
}

TEST_F(KeyFiles, OtherFormatsAreNamed) {
  const auto block = [](string_view label) { return text(pem::encode(label, Bytes(60))); };
  for (const auto& [file, name] : std::initializer_list<std::pair<string, string_view>>{
           {block("OPENSSH PRIVATE KEY"), "OpenSSH secret key"},
           {"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5 laptop\n", "OpenSSH public key"},
           {block("CERTIFICATE") + block("CERTIFICATE"), "a certificate, not a bare key"},
           {"# public key: age1pq1xyz\nAGE-SECRET-KEY-PQ-1XYZ\n", "an age secret key"},
           {"age1pq1xyz\n", "an age recipient"},
           {block("AGE ENCRYPTED FILE"), "an encrypted age key"},
           {block("CERTIFICATE REQUEST"), "certificate request"},
           {sequence(sequence("") + algorithm("2b6570") + raw("030100")), "a certificate"},
           {block("PGP PUBLIC KEY BLOCK"), "OpenPGP"},
           {block("X509 CRL"), R"("X509 CRL")"},
           {R"({"kty":"OKP"})", "JSON Web Key"}}) {
    EXPECT_TRUE(both_refuse(file, Reason::key_unsupported, name)) << file;
  }
}

TEST_F(KeyFiles, DamageIsDescribed) {
  const string pem = sample("hybrid.key");
  const string der = sample("classical.pub.der");
  for (const auto& [file, words] :
       std::initializer_list<std::pair<string, string_view>>{
           {"", "empty"},
           {"\ufeff\r\n", "empty"},
           {R"({"amount":1})", "not a key file"},
           {pem + pem, "holds 2 keys"},
           {pem + sample("hybrid.pub"), "holds 2 keys"},
           {pem.substr(0, 100), "cut short"},
           {replaced(pem, "END PRIVATE", "END PUBLIC"), "no END line"},
           {string(pem).insert(40, "*"), "not base64"},
           {string(pem).insert(40, 1, '\0'), "not base64"},
           {string(pem).insert(40, "\xc2\xa0"), "not base64"},
           {string(pem).erase(40, 4), "cut short"},
           {der + '\n', "followed by 1 more byte"},
           {text(pem::encode("PUBLIC KEY", bytes_of(der + der))), "followed by 44 more bytes"},
           {der.substr(0, 43), "cut short"},
           {string(der).insert(1, "\x81"), "damaged"},               // A padded length.
           {raw("3080") + der.substr(2) + raw("0000"), "damaged"}})  // No stated length.
  {
    EXPECT_TRUE(both_refuse(file, Reason::key_malformed, words)) << file;
  }
}

TEST_F(KeyFiles, APublicKeyHasOneEncoding) {
  const string point = sample("classical.pub.der").substr(12);
  const string ed25519 = algorithm("2b6570");
  const string bits = element(Tag::bit_string, '\0' + point);
  ASSERT_TRUE(public_key(sequence(ed25519 + bits)));
  const std::vector<string> others = {algorithm("2b6570", raw("0500")) + bits,
                                      ed25519 + bits + raw("0500"),
                                      ed25519 + element(Tag::bit_string, '\1' + point),
                                      ed25519 + element(Tag::bit_string, ""),
                                      ed25519 + element(Tag::bit_string, '\0' + point + 'x'),
                                      sequence("") + bits,
                                      algorithm("2b06010505070630") + bits};
  for (const string& fields : others) {
    EXPECT_TRUE(fails_with(public_key(sequence(fields)), Reason::key_malformed));
  }
  const string small_order = element(Tag::bit_string, string(33, '\0'));
  EXPECT_TRUE(fails_with(public_key(sequence(ed25519 + small_order)), Reason::bad_key));
  EXPECT_TRUE(fails_with(PublicKey::from_halves(Bytes(31)), Reason::key_malformed, "not 31"));
  EXPECT_TRUE(fails_with(PublicKey::from_halves(bytes_of(point), Bytes(1312)),
                         Reason::key_malformed, "not 1312"));
}

TEST_F(KeyFiles, OnlyAPointOnTheCurveMakesAKey) {
  Random random(2);
  Bytes point = random.bytes(32);
  for (int round = 0; round < 2000; ++round) {
    random.flip_a_bit(point);
    // libsodium adds any two points that decode, and a random one is never of small order.
    Bytes sum(32);
    const bool on_curve = crypto_core_ed25519_add(sum.data(), point.data(), point.data()) == 0;
    ASSERT_EQ(PublicKey::from_halves(point).has_value(), on_curve);
  }
}

TEST_F(KeyFiles, APublicKeyInsidePkcs8IsChecked) {
  for (const string name : {"hybrid", "classical"}) {
    const string fields = sample(name + ".key.der").substr(5);
    const PublicKey key = must(public_key(sample(name + ".pub")));
    const string bits = '\0' + string(text_of(key.ml_dsa())) + string(text_of(key.ed25519()));
    const auto file = [&](string_view version, const string& stated) {
      return sequence(integer(version) + fields + element(Tag::constructed_0, "") +
                      element(Tag::primitive_1, stated));
    };
    EXPECT_EQ(identify(file("01", bits)), key.fingerprint());
    for (const std::size_t place : {std::size_t{1}, bits.size() - 1}) {
      string other = bits;
      other[place] ^= 1;
      EXPECT_TRUE(fails_with(secret_key(file("01", other)), Reason::key_malformed, "not match"));
    }
    EXPECT_TRUE(fails_with(secret_key(file("00", bits)), Reason::key_malformed, "version 1"));
    EXPECT_TRUE(fails_with(secret_key(file("02", bits)), Reason::key_unsupported, "version"));
  }
}

TEST_F(KeyFiles, SeedsHaveOneLength) {
  for (const string& fields :
       {algorithm("2b06010505070630") + octets(32), algorithm("2b06010505070630") + octets(65),
        algorithm("2b6570") + octets(32),
        algorithm("2b6570") + element(Tag::octet_string, octets(64))}) {
    EXPECT_TRUE(fails_with(secret_key(sequence(integer("00") + fields)), Reason::key_malformed));
  }
}

TEST_F(KeyFiles, AlteredDerIsRefusedOrIsExactlyAnotherKey) {
  Random random(1);
  const string original = sample("classical.pub.der");
  int accepted = 0;
  for (int round = 0; round < 3000; ++round) {
    string file = original;
    file[random.below(file.size())] = static_cast<char>(random.next());
    if (round % 4 == 0) file.resize(random.below(file.size() + 2));
    const Result<PublicKey> key = public_key(file);
    if (!key) continue;
    ++accepted;
    ASSERT_EQ(text_of(key->encode(KeyEncoding::der)), file);
  }
  EXPECT_GT(accepted, 100);
}

TEST_F(KeyFiles, TheSizeLimit) {
  string file = sample("hybrid.key");
  file.resize(65536, '\n');
  EXPECT_EQ(identify(file), fingerprint_of("hybrid"));
  EXPECT_TRUE(both_refuse(file + '\n', Reason::limit_exceeded, "65536"));
  EXPECT_TRUE(fails_with(PublicKey::load("/dev/zero"), Reason::limit_exceeded, "65536"));
}

TEST_F(KeyFiles, LoadingNamesTheFile) {
  EXPECT_TRUE(fails_with(PublicKey::load(sample_path("hybrid.key")), Reason::secret_key_given,
                         "hybrid.key: "));
  EXPECT_TRUE(fails_with(SecretKey::load(sample_path("hybrid.pub")), Reason::public_key_given,
                         "hybrid.pub: "));
  EXPECT_TRUE(
      fails_with(SecretKey::load(sample_path("absent.key")), Reason::io_error, "absent.key"));
}

}  // namespace
}  // namespace twinseal::test
