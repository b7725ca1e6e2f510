// The age format's rules, on files that are put together by hand. The real age is the command's
// tests' to run.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include <twinseal/digest.hpp>
#include <twinseal/settle/age.hpp>
#include <twinseal/text.hpp>

#include "seal/age/armor.hpp"
#include "seal/age/base64.hpp"
#include "seal/age/bech32.hpp"
#include "seal/age/file.hpp"
#include "seal/age/key_lines.hpp"
#include "seal/age/payload.hpp"
#include "seal/age/stanzas.hpp"
#include "seal/hkdf.hpp"
#include "support/random.hpp"
#include "support/results.hpp"
#include "support/vectors.hpp"

namespace twinseal::settle::age {
namespace {

using test::fails_with;
using test::must;

constexpr std::size_t kSealedSize = kChunkSize + Aead::kTagSize;

std::string sample(const std::string& name) {
  return test::read_file(std::filesystem::path(TWINSEAL_SOURCE_DIR) / "tests/samples" / name);
}

std::string text_from(const SecretBytes& secret) { return std::string(text_of(secret.expose())); }

Sink into(std::string& text) {
  return [&text](ByteView bytes) -> Result<void> {
    text += text_of(bytes);
    return {};
  };
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string repeated(const std::string& text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

PassphraseSource saying(std::string_view passphrase) {
  return [passphrase] { return SecretBytes(bytes_of(passphrase)); };
}

class Age : public testing::Test {
 protected:
  void SetUp() override {
    if (!openssl::require_post_quantum("age")) GTEST_SKIP() << "this needs OpenSSL 3.5";
    identity_ = must(Identities::generate());
    random_bytes(file_key_.expose());
  }

  Recipient recipient() { return identity_->recipients().front(); }
  Stanza own_stanza() { return must(wrap_for(recipient(), file_key_)); }

  std::string encrypted(std::string_view plaintext, Encoding encoding = Encoding::binary) {
    std::string file;
    must(encrypt(identity_->recipients(), source_of(bytes_of(plaintext)), into(file), encoding));
    return file;
  }

  // A file that is authentic, whatever its stanzas are.
  std::string file_with(const std::vector<Stanza>& stanzas, std::string_view plaintext = "text") {
    std::string file;
    must(write_file(stanzas, file_key_, source_of(bytes_of(plaintext)), into(file),
                    Encoding::binary));
    return file;
  }

  // One whose chunks are authentic, whatever their sizes and last-chunk flags are.
  std::string file_of_chunks(const std::vector<std::pair<std::size_t, bool>>& chunks) {
    const std::string nonce(kPayloadNonceSize, 'n');
    std::string file = encode_header(std::vector{own_stanza()}, file_key_) + nonce;
    std::array<std::uint8_t, Aead::kKeySize> key{};
    hkdf::derive(bytes_of(nonce), file_key_.expose(), bytes_of("payload"), key);
    std::array<std::uint8_t, Aead::kNonceSize> counter{};
    for (const auto& [size, last] : chunks) {
      counter[11] = last ? 1 : 0;
      Bytes sealed(size + Aead::kTagSize);
      Aead(Aead::Cipher::chacha20_poly1305, key)
          .seal(counter, {}, Bytes(size), std::span(sealed).first(size),
                std::span(sealed).last<Aead::kTagSize>());
      file += text_of(sealed);
      ++counter[10];
    }
    return file;
  }

  // What the sink was given stays in `released_`.
  Result<void> open(std::string_view file) {
    released_.clear();
    return decrypt(*identity_, source_of(bytes_of(file)), into(released_));
  }

  std::string opened(std::string_view file) {
    must(open(file));
    return released_;
  }

  std::optional<Identities> identity_;
  FileKey file_key_;
  std::string released_;
};

TEST(AgeBech32, EveryChangedCharacterIsRefused) {
  const auto seed = test::Random(1).array<32>();
  const std::string text = text_from(bech32::encode(kIdentityPrefix, seed));
  std::array<std::uint8_t, 32> decoded{};
  ASSERT_TRUE(bech32::decode(kIdentityPrefix, text, decoded));
  EXPECT_EQ(decoded, seed);
  for (std::size_t at = 0; at < text.size(); ++at) {
    for (unsigned bit = 0; bit < 8; ++bit) {
      std::string changed = text;
      changed[at] = static_cast<char>(changed[at] ^ 1 << bit);
      EXPECT_FALSE(bech32::decode(kIdentityPrefix, changed, decoded)) << at << ' ' << bit;
    }
  }
  EXPECT_FALSE(bech32::decode(kIdentityPrefix, text + "Q", decoded));
  EXPECT_FALSE(bech32::decode(kIdentityPrefix, text.substr(1), decoded));
}

TEST(AgeBase64, OnlyTheCanonicalFormDecodes) {
  EXPECT_EQ(base64::decode("YQ"), Bytes{'a'});
  EXPECT_EQ(base64::decode("YQ==", base64::Padding::padded), Bytes{'a'});
  EXPECT_EQ(base64::decode(""), Bytes());
  for (const char* text : {"YR", "YQ==", "Y", " YQ", "YWJj\n", "    ", "YW\xffj", "YW-_", "="}) {
    EXPECT_FALSE(base64::decode(text)) << text;
  }
  for (const char* text : {"YQ", "YQ=", "YR==", "YQ==YQ==", "====", "YWJj===="}) {
    EXPECT_FALSE(base64::decode(text, base64::Padding::padded)) << text;
  }
}

TEST_F(Age, SamplesOpen) {
  identity_ = must(Identities::parse(bytes_of(sample("age/identity.key"))));
  EXPECT_EQ(must(Recipient::parse_all(bytes_of(sample("age/identity.pub")))),
            identity_->recipients());
  EXPECT_EQ(opened(sample("age/notes.age")), sample("records/notes.txt"));
  EXPECT_EQ(opened(sample("age/notes-armored.age")), sample("records/notes.txt"));
  EXPECT_EQ(opened(sample("age/zeros.age")), std::string(kChunkSize + 1, '\0'));
  EXPECT_EQ(
      must(Identities::parse(bytes_of(sample("age/identity-encrypted.key")), saying("sample")))
          .recipients(),
      identity_->recipients());
}

// One case of the age test kit: lines of "name: value", a blank line, and the file.
struct KitCase {
  explicit KitCase(const std::string& text) : file(text.substr(text.find("\n\n") + 2)) {
    for (std::size_t at = 0; text[at] != '\n'; at = text.find('\n', at) + 1) {
      const std::size_t colon = text.find(": ", at);
      fields[text.substr(at, colon - at)] +=
          text.substr(colon + 2, text.find('\n', at) - colon - 1);
    }
  }

  std::string field(const std::string& name) { return std::string(trimmed(fields[name])); }

  // Most cases are for X25519, which we lack, so there the file key that they state stands in.
  Result<void> open(const Sink& plaintext) {
    if (field("identity").contains(kIdentityPrefix)) {
      return decrypt(must(Identities::parse(bytes_of(field("identity")))),
                     source_of(bytes_of(file)), plaintext);
    }
    FileReader reader(source_of(bytes_of(file)));
    const auto header = reader.header();
    if (!header) return pass_on(header);
    FileKey key;
    if (header->is_for_passphrase()) {
      auto opened = unwrap_under(saying(field("passphrase")), header->stanzas.front(), key);
      if (!opened) return opened;
    } else {
      std::ranges::copy(test::unhex(field("file key")), key.expose().begin());
    }
    return reader.payload(*header, key, plaintext);
  }

  std::map<std::string, std::string> fields;
  std::string file;
};

TEST_F(Age, AgreesWithThePublishedTestKit) {
  TWINSEAL_NEEDS_VECTORS();
  if (!test::has_vector_file("age/INDEX")) GTEST_SKIP() << "the vectors lack age's test kit";
  const std::map<std::string, std::set<Reason>> reasons = {
      {"no match", {Reason::unknown_key, Reason::passphrase_incorrect}},
      {"armor failure", {Reason::malformed}},
      {"header failure", {Reason::malformed, Reason::unknown_version, Reason::limit_exceeded}},
      {"HMAC failure", {Reason::invalid_ciphertext}},
      {"payload failure", {Reason::invalid_ciphertext}}};
  // What these turn on is a stanza that we pass over.
  const std::set<std::string> left_out = {"armor_no_match", "scrypt_uppercase",
                                          "hybrid_x25519_arg"};
  // The kit counts a share of small order, and the payload's nonce, as faults in the header.
  const std::set<std::string> invalid = {"hybrid_identity", "hybrid_low_order", "stream_no_nonce",
                                         "stream_short_nonce"};
  std::size_t count = 0;
  std::istringstream names(test::read_vector_file("age/INDEX"));
  for (std::string name; names >> name;) {
    if (name.starts_with("x25519_") || left_out.contains(name)) continue;
    SCOPED_TRACE(name);
    ++count;
    KitCase kit(test::read_vector_file("age/" + name));
    std::string plaintext;
    const auto outcome = kit.open(into(plaintext));
    if (kit.field("expect") == "success") {
      EXPECT_TRUE(outcome) << outcome.error().message;
      EXPECT_EQ(to_hex(sha256(bytes_of(plaintext))), kit.field("payload"));
    } else if (outcome || invalid.contains(name)) {
      EXPECT_TRUE(fails_with(outcome, Reason::invalid_ciphertext));
    } else {
      EXPECT_TRUE(reasons.at(kit.field("expect")).contains(outcome.error().reason))
          << outcome.error().message;
    }
  }
  EXPECT_GE(count, 124U);
}

TEST_F(Age, EverySizeComesBackHoweverItIsRead) {
  test::Random random(2);
  const auto trickling = [&](std::string_view text) -> Source {
    return [&random, whole = source_of(bytes_of(text))](std::span<std::uint8_t> room) {
      return whole(room.first(std::min(room.size(), 1 + random.below(300))));
    };
  };
  std::vector<std::size_t> sizes = {kChunkSize - 1, kChunkSize, kChunkSize + 1, 2 * kChunkSize};
  for (std::size_t size = 0; size <= base64::kBytesPerLine; ++size) sizes.push_back(size);
  for (const std::size_t size : sizes) {
    for (const Encoding encoding : {Encoding::binary, Encoding::armored}) {
      const std::string plaintext(text_of(random.bytes(size)));
      std::string file;
      std::string back;
      must(encrypt(identity_->recipients(), trickling(plaintext), into(file), encoding));
      must(decrypt(*identity_, trickling(file), into(back)));
      EXPECT_EQ(back, plaintext) << size;
      EXPECT_EQ(must(summarize(bytes_of(file))).encoding, encoding);
    }
  }
}

TEST_F(Age, EachFileHasItsOwnKeySharesAndNonce) {
  const auto parts_of = [&](const std::string& file) {
    Lookahead input(source_of(bytes_of(file)));
    const Header header = must(read_header(input));
    std::array<std::uint8_t, x_wing::kSeedSize> seed{};
    const std::string text = text_from(identity_->encode());
    EXPECT_TRUE(bech32::decode(kIdentityPrefix, trimmed(text.substr(text.find('\n'))), seed));
    const x_wing::SecretKey secret = must(x_wing::SecretKey::from_seed(seed));
    FileKey key;
    must(unwrap_with({&secret, 1}, header, key));
    const std::string& enc = header.stanzas.front().arguments;
    return std::vector{to_hex(key.expose()), enc.substr(0, 40), enc.substr(enc.size() - 40),
                       to_hex(must(input.peek(kPayloadNonceSize)))};
  };
  const auto first = parts_of(encrypted(""));
  const auto second = parts_of(encrypted(""));
  for (std::size_t i = 0; i < first.size(); ++i) EXPECT_NE(first[i], second[i]) << i;
}

TEST_F(Age, NoChangedOrShortenedFileOpens) {
  const std::string file = encrypted("text");
  for (std::size_t at = 0; at < file.size(); ++at) {
    std::string changed = file;
    changed[at] = static_cast<char>(changed[at] ^ 1 << at % 8);
    EXPECT_FALSE(open(changed)) << at;
    EXPECT_EQ(released_, "");
    EXPECT_FALSE(open(file.substr(0, at))) << at;
  }
}

TEST_F(Age, ChunksStayInTheirPlaces) {
  const std::string file = encrypted(std::string(3 * kChunkSize, 'x'));
  const std::string head = file.substr(0, file.size() - 3 * kSealedSize);
  const auto chunk = [&](std::size_t n) {
    return file.substr(head.size() + n * kSealedSize, kSealedSize);
  };
  const auto refused = [&](const std::string& altered, const char* words, std::size_t chunks) {
    EXPECT_TRUE(fails_with(open(altered), Reason::invalid_ciphertext, words));
    EXPECT_EQ(released_, std::string(chunks * kChunkSize, 'x')) << words;
  };
  refused(head + chunk(1) + chunk(0) + chunk(2), "byte 0 ", 0);
  refused(head + chunk(0) + chunk(0) + chunk(2), "byte 65536 ", 1);
  refused(head + chunk(0) + chunk(2), "byte 65536 ", 1);
  refused(head + chunk(0) + chunk(1), "ends before its last chunk", 1);
  refused(head, "ends before its last chunk", 0);
  refused(file.substr(0, file.size() - 1), "cut short", 2);
  refused(file + '\n', "other bytes follow", 2);
  refused(encrypted("text") + '\n', "extended", 0);
}

TEST_F(Age, OnlyTheLastChunkIsShortAndOnlyTheFirstEmpty) {
  EXPECT_EQ(opened(file_of_chunks({{kChunkSize, false}, {1, true}})).size(), kChunkSize + 1);
  EXPECT_EQ(opened(file_of_chunks({{0, true}})), "");
  EXPECT_TRUE(fails_with(open(file_of_chunks({{kChunkSize, false}, {0, true}})),
                         Reason::invalid_ciphertext, "last chunk is empty"));
  for (const std::string& file :
       {file_of_chunks({{1, false}, {1, true}}), file_of_chunks({{0, false}}),
        file_of_chunks({{kChunkSize, true}, {1, true}})}) {
    EXPECT_TRUE(fails_with(open(file), Reason::invalid_ciphertext));
    EXPECT_EQ(released_, "");
  }
}

TEST_F(Age, OtherStanzasAreSkippedButAuthenticated) {
  const Stanza classical{"X25519", "share", Bytes(32)};
  const Stanza others = must(wrap_for(must(Identities::generate()).recipients()[0], file_key_));
  const std::string file = file_with(
      {classical, {"bare", "", {}}, {"full-lines", "a b ~", Bytes(96)}, others, own_stanza()});
  EXPECT_EQ(opened(file), "text");
  EXPECT_TRUE(
      fails_with(open(replaced(file, "share", "shard")), Reason::invalid_ciphertext, "MAC"));
  EXPECT_TRUE(
      fails_with(open(replaced(file, "-> bare\n\n", "")), Reason::invalid_ciphertext, "MAC"));
  EXPECT_TRUE(fails_with(open(file_with({others})), Reason::unknown_key, "not encrypted to this"));
  EXPECT_TRUE(fails_with(open(file_with({classical})), Reason::unknown_key, "X25519"));
  EXPECT_TRUE(
      fails_with(open(file_with({{"scrypt", "a 1", {}}})), Reason::unknown_key, "passphrase"));
}

TEST_F(Age, AHybridStanzaHasOneShape) {
  const Stanza good = own_stanza();
  Bytes longer = good.body;
  longer.push_back(0);
  for (const Stanza& bad : std::vector<Stanza>{{good.type, good.arguments + " more", good.body},
                                               {good.type, "", good.body},
                                               {good.type, good.arguments + "==", good.body},
                                               {good.type, good.arguments.substr(4), good.body},
                                               {good.type, good.arguments, longer},
                                               {good.type, good.arguments, Bytes(31)}}) {
    EXPECT_TRUE(fails_with(open(file_with({good, bad})), Reason::malformed, "mlkem768x25519"));
  }
  Bytes enc = base64::decode(good.arguments).value();
  std::fill(enc.end() - x25519::kSize, enc.end(), 0);
  EXPECT_TRUE(fails_with(open(file_with({{good.type, base64::encode(enc), good.body}})),
                         Reason::invalid_ciphertext, "small order"));
}

TEST_F(Age, TheHeadersGrammarIsStrict) {
  const std::string file = file_with({{"other", "a", {'a'}}, own_stanza()});
  const std::string mac = file.substr(file.find("\n--- "), 49);
  const std::string full_line(64, 'A');
  for (const auto& [from, to, words] : std::vector<std::array<std::string, 3>>{
           {"age-", "\nage-", "not an encrypted file"},
           {"age-",
            std::string("\xff\xfe"
                        "a\0",
                        4),
            "UTF-16"},
           {"v1\n", "v1\r\n", "CRLF"},
           {"-> other", "->other", "line 2 of the header is neither"},
           {"-> other a", "-> ", "argument"},
           {"other a", "other  a", "argument"},
           {"other a", "other a ", "argument"},
           {"other a", "other \xc3\xa9", "argument"},
           {"other a", "other\ta", "argument"},
           {"\nYQ\n", "\nYR\n", "line 3 of the header is not canonical"},
           {"\nYQ\n", "\nYQ==\n", "canonical"},
           {"\nYQ\n", "\n", "canonical"},
           {"\nYQ\n", '\n' + full_line + '\n', "line 4"},
           {"\nYQ\n", '\n' + full_line + "YQ\n", "at most 64"},
           {"\nYQ\n", "\nYQ\nYQ\n", "neither"},
           {"-> other", "-> scrypt", "passphrase beside"},
           {"\n--- ", "\n---", "MAC"},
           {"\n--- ", "\n---  ", "MAC"},
           {mac, mac.substr(0, 48) + "A\n", "MAC"}}) {
    EXPECT_TRUE(fails_with(open(replaced(file, from, to)), Reason::malformed, words)) << to;
  }
  EXPECT_TRUE(fails_with(open(file_with({})), Reason::malformed, "no recipient"));
  EXPECT_TRUE(fails_with(open(file.substr(0, 100)), Reason::malformed, "ends within"));
  EXPECT_TRUE(
      fails_with(open(replaced(file, "v1", "v2\x1b")), Reason::unknown_version, "v2\\u001b"));
}

TEST_F(Age, HeadersHaveLimits) {
  std::vector<Stanza> stanzas(kMaxRecipients - 1, {"other", "", {}});
  stanzas.push_back(own_stanza());
  EXPECT_EQ(opened(file_with(stanzas)), "text");
  stanzas.push_back(stanzas.front());
  EXPECT_TRUE(fails_with(open(file_with(stanzas)), Reason::limit_exceeded, "1024 recipients"));

  stanzas = {own_stanza(), {"long", "", {}}};
  stanzas[1].type.append(kMaxHeaderSize - encode_header(stanzas, file_key_).size(), 'g');
  EXPECT_EQ(opened(file_with(stanzas)), "text");
  stanzas[1].type += 'g';
  EXPECT_TRUE(fails_with(open(file_with(stanzas)), Reason::limit_exceeded, "header is longer"));
}

TEST_F(Age, TheWriterKeepsToTheReadersLimits) {
  std::string file;
  std::vector<Recipient> many(kMaxRecipients, recipient());
  must(encrypt(many, source_of(bytes_of("text")), into(file)));
  EXPECT_EQ(opened(file), "text");
  many.push_back(recipient());
  EXPECT_TRUE(fails_with(encrypt(many, source_of({}), into(file)), Reason::limit_exceeded));
  EXPECT_TRUE(fails_with(encrypt({}, source_of({}), into(file)), Reason::invalid_argument));
}

TEST_F(Age, ArmorVariesOnlyInLineEndsAndWhatSurroundsIt) {
  const std::string file = encrypted("text", Encoding::armored);
  std::string crlf;
  for (const char c : file) crlf += c == '\n' ? "\r\n" : std::string(1, c);
  for (const std::string& same : {crlf, " \r\n\t" + file + "\n \n", std::string(trimmed(file))}) {
    EXPECT_EQ(opened(same), "text");
  }

  const std::string line = file.substr(kArmorBegin.size() + 1, 65);
  const std::string end(kArmorEnd);
  for (const auto& [altered, words] : std::vector<std::pair<std::string, const char*>>{
           {"Dear Bob,\n" + file, "comes before"},
           {std::string(kByteOrderMark) + file, "byte-order mark"},
           {file + "Yours", "follows"},
           {file + file, "follows"},
           {replaced(file, end, ""), "blank"},
           {file.substr(0, file.find(end)), "no END line"},
           {replaced(file, "END AGE", "END age"), "damaged"},
           {replaced(file, "FILE-----\n", "FILE----- \n"), "first line"},
           {replaced(file, line, '\n' + line), "line 2: the armor is damaged: the line is blank"},
           {replaced(file, line, ' ' + line), "white space"},
           {replaced(file, line, line.substr(0, 64)), "longer than 64"},
           {replaced(file, line, line.substr(0, 32) + '\n' + line.substr(32)), "short line"},
           {replaced(file, line, '*' + line.substr(1)), "canonical"}}) {
    EXPECT_TRUE(fails_with(open(altered), Reason::malformed, words));
    EXPECT_EQ(released_, "");
  }
  const std::string most(kPaddingAllowance, ' ');
  EXPECT_EQ(opened(most + file), "text");
  const std::vector too_much = {file + most, most + ' ' + file, most + most + file};
  for (const std::string& padded : too_much) {
    EXPECT_TRUE(fails_with(open(padded), Reason::limit_exceeded, "white space"));
  }
}

TEST_F(Age, TheStreamsErrorsArePassedOn) {
  const std::string file = encrypted("text");
  const auto broken = [](auto) { return fail(Reason::io_error, "broken"); };
  std::string out;
  for (const Encoding encoding : {Encoding::binary, Encoding::armored}) {
    const auto to = identity_->recipients();
    EXPECT_TRUE(fails_with(encrypt(to, broken, into(out), encoding), Reason::io_error));
    EXPECT_TRUE(fails_with(encrypt(to, source_of({}), broken, encoding), Reason::io_error));
  }
  EXPECT_TRUE(fails_with(decrypt(*identity_, broken, into(out)), Reason::io_error));
  EXPECT_TRUE(fails_with(decrypt(*identity_, source_of(bytes_of(file)), broken), Reason::io_error));
  EXPECT_EQ(out, "");
}

TEST_F(Age, RecipientsAreChecked) {
  const Recipient good = recipient();
  const std::string text = good.encode();
  const auto with = [&](std::size_t at, std::size_t size, std::uint8_t value) {
    Bytes raw(good.bytes().begin(), good.bytes().end());
    std::ranges::fill(std::span(raw).subspan(at, size), value);
    return Recipient::parse(text_from(bech32::encode(kRecipientPrefix, raw)));
  };
  EXPECT_EQ(must(Recipient::parse(' ' + text + "\r\n")), good);
  EXPECT_TRUE(fails_with(with(0, 2, 0xff), Reason::invalid_key, "out of range"));
  EXPECT_TRUE(fails_with(with(ml_kem::kPublicKeySize, 32, 0), Reason::invalid_key, "small order"));
  const auto high_bit = static_cast<std::uint8_t>(good.bytes().back() | 0x80U);
  EXPECT_TRUE(
      fails_with(with(good.bytes().size() - 1, 1, high_bit), Reason::invalid_key, "canonical"));
  EXPECT_TRUE(
      fails_with(Recipient::parse(text.substr(0, 900)), Reason::key_malformed, "cut short"));
  EXPECT_TRUE(fails_with(Recipient::parse("age1pqxyz"), Reason::key_unsupported, "X25519"));
  EXPECT_TRUE(fails_with(Recipient::parse("ssh-ed25519 AAAA"), Reason::key_unsupported, "SSH"));
  EXPECT_TRUE(fails_with(Recipient::parse("age1tagpq1xyz"), Reason::key_unsupported, "device"));
  EXPECT_TRUE(fails_with(Recipient::parse(""), Reason::key_malformed, "age1pq1"));

  const auto all = [](const std::string& file) { return Recipient::parse_all(bytes_of(file)); };
  EXPECT_TRUE(fails_with(all(text + "\n\n# Bob\nage1xyz"), Reason::key_unsupported, "line 4: "));
  EXPECT_TRUE(fails_with(all(text + "\n# Bob\r" + text), Reason::key_malformed, "CR alone"));
  EXPECT_TRUE(fails_with(all(' ' + std::string(kByteOrderMark) + text), Reason::key_malformed));
  EXPECT_TRUE(fails_with(all("# Nobody\n"), Reason::key_malformed, "no recipient"));
  EXPECT_TRUE(fails_with(all(text_from(identity_->encode())), Reason::secret_key_given));
  EXPECT_TRUE(fails_with(all(sample("age/identity-encrypted.key")), Reason::secret_key_given));
  EXPECT_TRUE(fails_with(all(encrypted("")), Reason::key_malformed, "encrypted file"));
  EXPECT_TRUE(
      fails_with(all(std::string(kMaxRecipientsFileSize + 1, '#')), Reason::limit_exceeded));
  EXPECT_TRUE(
      fails_with(all(repeated(text + '\n', kMaxRecipients + 1)), Reason::limit_exceeded, "1025"));
}

TEST_F(Age, IdentityFilesAreChecked) {
  const std::string text = text_from(identity_->encode());
  const std::string classical = "AGE-SECRET-KEY-1XYZ\n";
  const auto parse = [](const std::string& file) { return Identities::parse(bytes_of(file)); };
  EXPECT_EQ(must(parse(classical + text)).recipients(), identity_->recipients());
  EXPECT_EQ(must(parse(repeated(text, kMaxIdentities))).recipients().size(), kMaxIdentities);
  EXPECT_TRUE(fails_with(parse(repeated(text, kMaxIdentities + 1)), Reason::limit_exceeded));
  EXPECT_TRUE(fails_with(parse(text + std::string(kMaxKeyFileSize, '#')), Reason::limit_exceeded));
  EXPECT_TRUE(fails_with(parse(classical), Reason::key_unsupported, "classical"));
  EXPECT_TRUE(fails_with(parse(""), Reason::key_malformed, "no identity"));
  EXPECT_TRUE(fails_with(parse(text + "notes"), Reason::key_malformed, "line 3: "));
  EXPECT_TRUE(
      fails_with(parse(replaced(text, "-PQ-1", "-PQ-1Q")), Reason::key_malformed, "damaged"));
  EXPECT_TRUE(fails_with(parse(recipient().encode()), Reason::public_key_given));
  EXPECT_TRUE(fails_with(parse(sample("keys/hybrid.key")), Reason::key_unsupported, "signing"));
  EXPECT_TRUE(fails_with(parse(encrypted(text)), Reason::key_malformed, "not a key"));
}

TEST_F(Age, AnEncryptedIdentityIsCheckedBeforeThePassphraseIsAsked) {
  const std::string text = text_from(identity_->encode());
  const Stanza good = must(wrap_under(SecretBytes(bytes_of("right")), 2, file_key_));
  const std::string file = file_with({good}, text);
  EXPECT_EQ(must(Identities::parse(bytes_of(file), saying("right"))).recipients(),
            identity_->recipients());
  EXPECT_TRUE(
      fails_with(Identities::parse(bytes_of(file), saying("wrong")), Reason::passphrase_incorrect));
  EXPECT_TRUE(
      fails_with(Identities::parse(bytes_of(file + 'x'), saying("right")), Reason::key_malformed));
  EXPECT_TRUE(fails_with(identity_->encrypt(SecretBytes()), Reason::invalid_argument));

  const std::string salt = good.arguments.substr(0, good.arguments.find(' '));
  const auto parse = [&](const std::string& arguments, const Bytes& body) {
    return Identities::parse(bytes_of(file_with({{good.type, arguments, body}}, text)));
  };
  EXPECT_TRUE(fails_with(parse(salt + " 20", good.body), Reason::passphrase_required));
  for (const char* factor : {" 21", " 4294967298"}) {
    EXPECT_TRUE(fails_with(parse(salt + factor, good.body), Reason::limit_exceeded)) << factor;
  }
  for (const char* factor : {"", " 0", " 02", " +2", " -2", " 2 2", "AA 2"}) {
    EXPECT_TRUE(fails_with(parse(salt + factor, good.body), Reason::key_malformed)) << factor;
  }
  EXPECT_TRUE(fails_with(parse(good.arguments, Bytes(33)), Reason::key_malformed));
}

TEST_F(Age, FilesAreToldApart) {
  const std::string text = text_from(identity_->encode());
  std::string utf16 = "\xff\xfe";
  for (const char c : text.substr(text.find('\n') + 1)) utf16 += {c, '\0'};
  for (const auto& [file, kind] : std::vector<std::pair<std::string, FileKind>>{
           {text, FileKind::identities},
           {utf16, FileKind::identities},
           {replaced(text, "\n", "\r"), FileKind::identities},
           {recipient().encode() + "\nAGE-SECRET-KEY-1", FileKind::identities},
           {"# Alice\n" + recipient().encode(), FileKind::recipients},
           {encrypted(""), FileKind::encrypted},
           {encrypted("", Encoding::armored), FileKind::encrypted},
           {R"({"note":"AGE-SECRET-KEY-PQ-1"})", FileKind::other},
           {"age1,age2\n30,40\n", FileKind::other},
           {"", FileKind::other}}) {
    EXPECT_EQ(kind_of(bytes_of(file)), kind) << printable(file.substr(0, 40));
  }
}

}  // namespace
}  // namespace twinseal::settle::age
