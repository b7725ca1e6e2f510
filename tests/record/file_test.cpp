// File signatures, in the record form and raw.
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <fstream>

#include <twinseal/file_signature.hpp>

#include "record/fixture.hpp"
#include "record/record.hpp"
#include "support/random.hpp"

namespace twinseal::test {
namespace {

constexpr std::string_view kAbcDigest =  // FIPS 180-4's example.
    "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a"
    "2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f";

Time noon() { return parse_time("2026-01-02T12:00:00Z").value(); }
Bytes context(std::string_view text) { return {text.begin(), text.end()}; }

// A pipe that is given its next byte only when the last has been read, through `progress`.
class Trickle {
 public:
  explicit Trickle(std::string_view text) : text_(text) {
    EXPECT_EQ(pipe(ends_.data()), 0);
    file_ = InputFile::open(fmt::format("/dev/fd/{}", ends_[0])).value();
    feed(0);
  }
  Trickle(const Trickle&) = delete;
  Trickle& operator=(const Trickle&) = delete;
  ~Trickle() {
    for (const int end : ends_) close(end);
  }

  InputFile& file() { return *file_; }
  Progress progress() {
    return [this](std::uint64_t read) { feed(read); };
  }

 private:
  void feed(std::size_t place) {
    EXPECT_TRUE(place < text_.size() ? write(ends_[1], &text_[place], 1) == 1
                                     : close(std::exchange(ends_[1], -1)) == 0);
  }

  std::string_view text_;
  std::array<int, 2> ends_{};
  std::optional<InputFile> file_;
};

class Files : public EachPlatform {
 public:
  Files() {
    std::string name = testing::TempDir() + "twinseal-XXXXXX";
    folder_ = mkdtemp(name.data());
  }
  ~Files() override { std::filesystem::remove_all(folder_); }

 protected:
  // A file with these bytes, open until the next call.
  InputFile& file(std::string_view bytes) {
    std::ofstream(folder_ / "input", std::ios::binary) << bytes;
    return file_.emplace(InputFile::open(folder_ / "input").value());
  }

  // Every read of it fails.
  InputFile& unreadable() {
    InputFile& broken = file("");
    std::array<int, 2> ends{};
    EXPECT_EQ(pipe(ends.data()), 0);
    EXPECT_EQ(dup2(ends[1], broken.descriptor()), broken.descriptor());
    for (const int end : ends) close(end);
    return broken;
  }

 private:
  std::filesystem::path folder_;
  std::optional<InputFile> file_;
};
TWINSEAL_SUITE_ON_EACH_PLATFORM(Files);

TEST_P(Files, ASignatureStatesTheFileAndNoticesARenaming) {
  for (const SecretKey& key : {hybrid_key(1, 2), classical_key(3)}) {
    const std::string signature = sign_file(key, file("abc"), "some/folder/é \"1\".txt",
                                            {.comment = "two\nlines", .issued_at = noon()})
                                      .value();
    EXPECT_EQ(verify_record(signature, trusting(key), policy(), record::file_domain())->content,
              fmt::format(R"({{"comment":"two\nlines","issued_at":"2026-01-02T12:00:00Z",)"
                          R"("name":"é \"1\".txt","sha512":"{}","size":3}})",
                          kAbcDigest));
    const VerifiedFile verified =
        verify_file(file("abc"), "\xef\xbb\xbf" + signature + "\r\n", trusting(key), policy())
            .value();
    EXPECT_EQ(verified.signer, key.public_key());
    EXPECT_EQ(verified.statement.comment, "two\nlines");
    EXPECT_EQ(verified.statement.issued_at, noon());
    EXPECT_FALSE(verified.renamed("elsewhere/é \"1\".txt"));
    EXPECT_TRUE(verified.renamed("some/folder/other.txt"));
  }
}

TEST_P(Files, AnEmptyFileIsSignedNowAndWithoutAComment) {
  const SecretKey key = hybrid_key(1, 2);
  const Time before = now();
  const std::string signature = sign_file(key, file(""), "empty").value();
  const FileStatement statement =
      verify_file(file(""), signature, trusting(key), policy()).value().statement;
  EXPECT_EQ(statement.size, 0U);
  EXPECT_EQ(statement.comment, std::nullopt);
  EXPECT_TRUE(before <= statement.issued_at && statement.issued_at <= now());
}

TEST_P(Files, ALongFileIsReadInPiecesAndAnyChangeIsRefused) {
  const SecretKey key = hybrid_key(1, 2);
  const std::string bytes(text_of(Random(6).bytes(1'000'003)));
  std::vector<std::uint64_t> seen;
  const Progress note = [&seen](std::uint64_t read) { seen.push_back(read); };
  const std::string signature = sign_file(key, file(bytes), "long", {.progress = note}).value();
  EXPECT_GT(seen.size(), 3U);
  EXPECT_EQ(seen.back(), bytes.size());
  EXPECT_EQ(verify_file(file(bytes), signature, trusting(key), policy()).value().statement.sha512,
            Sha512::of(bytes_of(bytes)));

  std::string flipped = bytes;
  flipped.back() ^= 1;
  for (const std::string& other :
       {flipped, bytes.substr(1), bytes + '\n', std::string(), bytes + bytes}) {
    EXPECT_EQ(outcome(verify_file(file(other), signature, trusting(key), policy(), note)),
              "refused:content_mismatch");
    EXPECT_LE(seen.back(), bytes.size());
  }
}

TEST_P(Files, TheSignatureAndItsSignerAreCheckedBeforeTheFileIsRead) {
  const SecretKey key = classical_key(1);
  const std::string signature = sign_file(key, file("abc"), "a").value();
  const auto verdict = [&](std::string_view text, const Trust& trust, const Policy& chosen) {
    return outcome(verify_file(unreadable(), text, trust, chosen));
  };
  Policy strict = policy();
  strict.require_hybrid = true;
  EXPECT_EQ(verdict(signature, trusting(key), policy()), "unconfirmed:io_error");
  EXPECT_EQ(verdict(signature, trusting(classical_key(2)), policy()), "unconfirmed:unknown_key");
  EXPECT_EQ(verdict(signature, trusting(hybrid_key(1, 2)), policy()), "refused:hybrid_downgrade");
  EXPECT_EQ(verdict(signature, trusting(key), strict), "refused:hybrid_required");
  EXPECT_EQ(verdict(replaced(signature, ":3}", ":4}"), trusting(key), policy()),
            "refused:bad_signature");
  EXPECT_EQ(verdict("", trusting(key), policy()), "refused:record_malformed");

  const std::string as_record =
      sign_record(key, read_unverified_record(signature)->content).value();
  EXPECT_EQ(verdict(as_record, trusting(key), policy()), "refused:bad_signature");
}

TEST_P(Files, AValidSignatureOverOtherMembersIsMalformed) {
  const SecretKey key = hybrid_key(1, 2);
  const std::string good = fmt::format(
      R"({{"issued_at":"2026-01-02T12:00:00Z","name":"a","sha512":"{}","size":3}})", kAbcDigest);
  const auto verdict = [&](std::string_view from, std::string_view to) {
    const auto prepared = record::prepare(key.public_key(), replaced(good, from, to),
                                          record::file_domain(), kDefaultMaxRecordSize)
                              .value();
    const std::string signature =
        prepared.attach(key.sign(bytes_of(prepared.message())).value()).value();
    return outcome(verify_file(file("abc"), signature, Trust::keys({}), policy()));
  };
  EXPECT_EQ(verdict("{", R"({"comment":"",)"), "unconfirmed:unknown_key");
  const std::vector<std::pair<std::string_view, std::string_view>> changes = {
      {"{", R"({"extra":1,)"},
      {"{", R"({"comment":null,)"},
      {R"("name":"a",)", ""},
      {R"("a")", "1"},
      {R"("a")", R"("../a")"},
      {R"(,"size":3)", ""},
      {":3}", R"(:"3"})"},
      {":3}", ":-3}"},
      {":3}", ":3.5}"},
      {":3}", ":1e20}"},
      {"ddaf", "DDAF"},
      {"ddaf", "af"},
      {"00Z", "00+00:00"},
      {"01-02", "02-30"},
      {R"("issued_at")", R"("comment")"}};
  for (const auto& [from, to] : changes) {
    EXPECT_EQ(verdict(from, to), "refused:record_malformed") << from << " to " << to;
  }
}

TEST_P(Files, BadRequestsFailBeforeTheFileIsRead) {
  const SecretKey key = hybrid_key(1, 2);
  EXPECT_EQ(outcome(sign_file(key, unreadable(), "a")), "io_error");
  EXPECT_EQ(outcome(sign_file(key, unreadable(), "caf\xe9")), "invalid_argument");
  EXPECT_EQ(outcome(sign_file(key, unreadable(), "a", {.comment = "\xff"})), "invalid_argument");
  EXPECT_EQ(outcome(sign_file(key, unreadable(), "a", {.issued_at = Time::max()})),
            "invalid_argument");
  EXPECT_EQ(outcome(sign_file(key, unreadable(), "a", {.max_size = 5000})), "limit_exceeded");

  EXPECT_EQ(outcome(sign_raw(key, unreadable())), "io_error");
  EXPECT_EQ(outcome(sign_raw(classical_key(3), unreadable())), "key_unsupported");
  EXPECT_EQ(outcome(sign_raw(key, unreadable(), {.context = Bytes(256)})), "invalid_argument");

  const Bytes raw(kHybridSignatureSize);
  const auto verdict = [&](ByteView signature, const Trust& trust, const RawOptions& options = {}) {
    return outcome(verify_raw(unreadable(), signature, trust, policy(), options));
  };
  EXPECT_EQ(verdict(raw, trusting(key)), "unconfirmed:io_error");
  EXPECT_EQ(verdict(raw, Trust::any_signer()), "unconfirmed:invalid_argument");
  EXPECT_EQ(verdict(raw, trusting(classical_key(1))), "unconfirmed:key_unsupported");
  EXPECT_EQ(verdict(raw, trusting(key), {.context = Bytes(256)}), "unconfirmed:invalid_argument");
  for (const std::size_t size :
       {std::size_t{0}, kEd25519SignatureSize, raw.size() - 1, raw.size() + 1}) {
    EXPECT_EQ(verdict(Bytes(size), trusting(key)), "refused:malformed");
  }
}

TEST_P(Files, BothFormsCanBeSignedElsewhere) {
  const SecretKey key = hybrid_key(1, 2);
  const auto prepared = prepare_file_signature(key.public_key(), file("abc"), "a").value();
  const auto offline = PreparedRecord::parse(prepared.message()).value();
  EXPECT_EQ(to_hex(FileStatement::parse(offline.content()).value().sha512), kAbcDigest);
  const std::string signature =
      prepared.attach(key.sign(bytes_of(offline.message())).value()).value();
  EXPECT_EQ(outcome(verify_file(file("abc"), signature, trusting(key), policy())), "accepted");

  const auto raw =
      PreparedRaw::prepare(key.public_key(), file("abc"), {.context = context("c")}).value();
  EXPECT_EQ(to_hex(raw.digest()), kAbcDigest);
  const Bytes made = key.sign_digest(raw.digest(), {.context = raw.context()}).value();
  EXPECT_EQ(raw.attach(made).value(), made);
  EXPECT_EQ(outcome(raw.attach(key.sign_digest(raw.digest()).value())), "bad_signature");
  EXPECT_EQ(outcome(raw.attach({})), "malformed");
}

TEST_P(Files, ARawSignatureIsTheCompositeValueUnderItsContext) {
  const SecretKey key = hybrid_key(1, 2);
  const Trust trust = Trust::keys({hybrid_key(4, 5).public_key(), hybrid_key(1, 9).public_key(),
                                   classical_key(3).public_key(), key.public_key()});
  for (const Bytes& chosen : {Bytes(), Bytes(kMaxContextSize, 'c')}) {
    const RawOptions options = {.context = chosen, .signing = Signing::deterministic};
    Bytes signature = sign_raw(key, file("abc"), options).value();
    EXPECT_EQ(signature,
              key.sign(bytes_of("abc"), {.context = chosen, .signing = options.signing}).value());
    EXPECT_EQ(verify_raw(file("abc"), signature, trust, policy(), options).value(),
              key.public_key());

    EXPECT_EQ(outcome(verify_raw(file("abd"), signature, trust, policy(), options)),
              "refused:bad_signature");
    EXPECT_EQ(
        outcome(verify_raw(file("abc"), signature, trust, policy(), {.context = context("x")})),
        "refused:bad_signature");
    signature.front() ^= 1;
    EXPECT_EQ(outcome(verify_raw(file("abc"), signature, trust, policy(), options)),
              "refused:pq_signature_invalid");
  }
}

TEST_P(Files, RawInputThatOpensLikeARecordNeedsAContext) {
  const SecretKey key = hybrid_key(1, 2);
  for (const std::string_view text :
       {"wai:", "wai:record\x01{}", "moq-jwp:", "moq-jwp:claim\x01{}"}) {
    const Bytes signature = key.sign(bytes_of(text)).value();
    EXPECT_EQ(outcome(sign_raw(key, file(text))), "reserved_prefix");
    EXPECT_EQ(outcome(verify_raw(file(text), signature, trusting(key), policy())),
              "refused:reserved_prefix");
    Trickle to_sign(text);
    EXPECT_EQ(outcome(sign_raw(key, to_sign.file(), {.progress = to_sign.progress()})),
              "reserved_prefix");
    Trickle to_verify(text);
    EXPECT_EQ(outcome(verify_raw(to_verify.file(), signature, trusting(key), policy(),
                                 {.progress = to_verify.progress()})),
              "refused:reserved_prefix");

    const RawOptions options = {.context = context("c")};
    const Bytes with_context = sign_raw(key, file(text), options).value();
    EXPECT_EQ(outcome(verify_raw(file(text), with_context, trusting(key), policy(), options)),
              "accepted");
  }
  for (const std::string_view text : {"", "wai", "moq-jwp", " wai:", "WAI:", "12345678wai:"}) {
    Trickle slowly(text);
    const Bytes signature = sign_raw(key, slowly.file(), {.progress = slowly.progress()}).value();
    EXPECT_EQ(outcome(verify_raw(file(text), signature, trusting(key), policy())), "accepted");
  }
}

TEST_P(Files, StoredSamplesStillVerifyAndAreStillMadeTheSame) {
  const SecretKey key = hybrid_key(1, 2);
  const Trust trust = Trust::keys({PublicKey::load(sample_path("hybrid.pub")).value()});
  const std::string bytes = sample("notes.txt");

  const std::string stored = sample("notes.txt.sig");
  const FileOptions options = {
      .comment = "a sample", .issued_at = noon(), .signing = Signing::deterministic};
  EXPECT_EQ(outcome(verify_file(file(bytes), stored, trust, policy())), "accepted");
  EXPECT_EQ(sign_file(key, file(bytes), "notes.txt", options).value() + '\n', stored);

  const std::string raw = sample("notes.txt.raw");
  const RawOptions raw_options = {.context = context("sample"), .signing = Signing::deterministic};
  EXPECT_EQ(outcome(verify_raw(file(bytes), bytes_of(raw), trust, policy(), raw_options)),
            "accepted");
  EXPECT_EQ(text_of(sign_raw(key, file(bytes), raw_options).value()), raw);
}

}  // namespace
}  // namespace twinseal::test
