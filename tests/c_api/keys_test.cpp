// Keys, buffers and statuses through the C API.
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <limits>

#include <twinseal/keys.hpp>

#include "c_api/fixture.hpp"
#include "support/results.hpp"

namespace twinseal::test {
namespace {

constexpr twinseal_backend kStandard = TWINSEAL_BACKEND_STANDARD;

TEST(Reasons, TheHeaderHasEachOfTheLibrarysAndNoOther) {
  const std::string header = read_file(TWINSEAL_SOURCE_DIR "/include/twinseal.h");
  const std::string_view prefix = "\n  TWINSEAL_REASON_";
  std::vector<std::string> listed;
  for (auto at = header.find(prefix); at != std::string::npos; at = header.find(prefix, at)) {
    at += prefix.size();
    listed.push_back(header.substr(at, header.find_first_of(",\n", at) - at));
  }

  std::vector<std::string> expected = {"NONE = 0"};
  for (twinseal_reason code = 1; code <= std::numeric_limits<std::uint16_t>::max(); ++code) {
    std::string name(name_of(static_cast<Reason>(code)));
    ASSERT_EQ(twinseal_reason_name(code), name);
    if (name == "unknown") continue;
    std::ranges::transform(name, name.begin(), [](char c) { return std::toupper(c); });
    expected.push_back(name + " = " + std::to_string(code));
  }
  EXPECT_EQ(listed, expected);
  EXPECT_STREQ(twinseal_reason_name(0x10000 + TWINSEAL_REASON_MALFORMED), "unknown");
}

TEST(Manual, ItsSamplesAreFromTheExample) {
  const std::string manual = read_file(TWINSEAL_SOURCE_DIR "/docs/c-api.md");
  const std::string example = read_file(TWINSEAL_SOURCE_DIR "/examples/sign_and_verify.c");
  const std::string_view fence = "```c\n";
  ASSERT_TRUE(manual.contains(fence));
  for (auto at = manual.find(fence); at != std::string::npos; at = manual.find(fence, at)) {
    at += fence.size();
    const std::string code = manual.substr(at, manual.find("```", at) - at);
    EXPECT_TRUE(example.contains(code)) << code;
  }
}

TEST(Statuses, AZeroedOneIsNoAcceptance) {
  EXPECT_EQ(brief({}), "none none");
  EXPECT_STREQ(twinseal_verdict_name(TWINSEAL_VERDICT_ACCEPTED), "accepted");
  EXPECT_STREQ(twinseal_verdict_name(0x100 + TWINSEAL_VERDICT_ACCEPTED), "unknown");
}

TEST(Statuses, ALongSentenceIsCutBetweenCharacters) {
  for (std::string path : {"", "a", "ab"}) {
    while (path.size() < 600) path += "€";
    twinseal_public_key* key = nullptr;
    twinseal_status status = kStale;
    ASSERT_FALSE(twinseal_public_key_load(path.c_str(), &key, &status));
    const std::string_view message = status.message;
    EXPECT_TRUE(message.ends_with("€...")) << message;
    EXPECT_LT(message.size(), sizeof status.message);
    EXPECT_GE(message.size(), sizeof status.message - 3);
  }
}

TEST(Version, IsTheLibrarys) { EXPECT_EQ(twinseal_version(), version()); }

TEST(Keys, TheSamplesReadBackInEveryForm) {
  for (const std::string name : {"keys/hybrid", "keys/classical"}) {
    const auto secret = make<twinseal_secret_key>(
        twinseal_secret_key_parse, in(sample(name + ".key.der")), kNoBytes, kStandard);
    const auto parsed =
        make<twinseal_public_key>(twinseal_public_key_parse, in(sample(name + ".pub")));
    for (const auto& [encoding, ending] :
         {std::pair(TWINSEAL_ENCODING_PEM, ""), std::pair(TWINSEAL_ENCODING_DER, ".der")}) {
      EXPECT_EQ(make_text(twinseal_secret_key_encode, secret.get(), encoding),
                sample(name + ".key" + ending));
      EXPECT_EQ(
          make_text(twinseal_public_key_encode, twinseal_secret_key_public(secret.get()), encoding),
          sample(name + ".pub" + ending));
    }

    const auto joined = make<twinseal_public_key>(twinseal_public_key_from_halves,
                                                  twinseal_public_key_ed25519(parsed.get()),
                                                  twinseal_public_key_ml_dsa(parsed.get()));
    const auto copy = make<twinseal_public_key>(twinseal_public_key_copy, joined.get());
    const auto fingerprint = make<twinseal_buffer>(twinseal_public_key_fingerprint, copy.get());
    EXPECT_EQ(static_cast<const char*>(twinseal_buffer_bytes(fingerprint.get()).data),
              must(PublicKey::load(sample_path(name + ".pub"))).fingerprint());
  }
}

TEST(Keys, GeneratesTheKindAskedFor) {
  for (const twinseal_key_kind kind : {TWINSEAL_KEY_HYBRID, TWINSEAL_KEY_CLASSICAL}) {
    const auto key = make<twinseal_secret_key>(twinseal_secret_key_generate, kind, kStandard);
    const twinseal_public_key* half = twinseal_secret_key_public(key.get());
    EXPECT_EQ(twinseal_public_key_kind(half), kind);
    EXPECT_EQ(twinseal_public_key_ml_dsa(half).size,
              kind == TWINSEAL_KEY_HYBRID ? kMlDsa65KeySize : 0);
  }
}

TEST(Keys, AnEncryptedOneNeedsItsPassphrase) {
  const std::string path = sample_path("keys/classical-pbkdf2-aes.key");
  const auto refusal = [&](twinseal_bytes passphrase) {
    return failure<twinseal_secret_key>(twinseal_secret_key_load, path.c_str(), passphrase,
                                        kStandard);
  };
  EXPECT_EQ(refusal(kNoBytes), "none passphrase_required");
  EXPECT_EQ(refusal(in("another")), "none passphrase_incorrect");

  const auto key = make<twinseal_secret_key>(twinseal_secret_key_load, path.c_str(),
                                             in("sample passphrase"), kStandard);
  const std::string_view passphrase("a\0b", 3);
  const std::string file =
      make_text(twinseal_secret_key_encrypt, key.get(), in(passphrase), TWINSEAL_ENCODING_PEM);
  EXPECT_TRUE(file.starts_with("-----BEGIN ENCRYPTED"));
  const SecretKey read =
      must(SecretKey::parse(bytes_of(file), [&] { return SecretBytes(bytes_of(passphrase)); }));
  EXPECT_EQ(text_of(read.public_key().encode()), sample("keys/classical.pub"));
  EXPECT_EQ(failure<twinseal_buffer>(twinseal_secret_key_encrypt, key.get(), kNoBytes,
                                     TWINSEAL_ENCODING_PEM),
            "none invalid_argument");
}

TEST(Keys, ABadOneGetsTheLibrarysReason) {
  EXPECT_EQ(failure<twinseal_public_key>(twinseal_public_key_parse, in(sample("keys/hybrid.key"))),
            "none secret_key_given");
  EXPECT_EQ(failure<twinseal_secret_key>(twinseal_secret_key_parse, in(sample("keys/hybrid.pub")),
                                         kNoBytes, kStandard),
            "none public_key_given");
  EXPECT_EQ(failure<twinseal_public_key>(twinseal_public_key_parse, kNoBytes),
            "none key_malformed");
  EXPECT_EQ(failure<twinseal_public_key>(twinseal_public_key_load, sample_path("absent").c_str()),
            "none io_error");
  EXPECT_EQ(failure<twinseal_public_key>(twinseal_public_key_from_halves, in(std::string(32, '\0')),
                                         kNoBytes),
            "none bad_key");
}

TEST(Buffers, SavingMakesAPrivateFileAndNeverOverwrites) {
  namespace fs = std::filesystem;
  const fs::path path = fs::path(testing::TempDir()) / ("twinseal-" + std::to_string(getpid()));
  const auto save = [&](std::string_view name) {
    const auto file = make<twinseal_buffer>(twinseal_secret_key_encode, secret_sample(name).get(),
                                            TWINSEAL_ENCODING_PEM);
    twinseal_status status = kStale;
    const bool saved = twinseal_buffer_save(file.get(), path.c_str(), &status);
    EXPECT_EQ(saved, status.reason == TWINSEAL_REASON_NONE);
    return brief(status);
  };
  EXPECT_EQ(save("keys/hybrid.key"), "none none");
  EXPECT_EQ(save("keys/classical.key"), "none file_exists");
  EXPECT_EQ(read_file(path), sample("keys/hybrid.key"));
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  fs::remove(path);
}

}  // namespace
}  // namespace twinseal::test
