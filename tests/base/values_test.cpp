// Text, times, hex, digests and secret buffers.
#include <gtest/gtest.h>
#include <sodium.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <string>
#include <utility>

#include <twinseal/digest.hpp>
#include <twinseal/secret.hpp>
#include <twinseal/text.hpp>
#include <twinseal/time.hpp>

#include "base/hex.hpp"
#include "base/kernels/hex_kernels.hpp"
#include "support/each_isa.hpp"
#include "support/random.hpp"
#include "support/results.hpp"

namespace twinseal::test {
namespace {

using namespace std::string_view_literals;

TEST(Printable, KeepsOrdinaryText) {
  for (const std::string_view text :
       {"", R"(plain "text" \n ~)", "Zoë, 東京, שלום, 🙂", "\u00a0\ud7ff\ue000\U0010ffff"}) {
    EXPECT_EQ(printable(text), text);
  }
}

TEST(Printable, EscapesWhatSteersATerminal) {
  EXPECT_EQ(printable("a\0b\t\r\n\x1b[2J\x1f\x7f"sv),
            R"(a\u0000b\u0009\u000d\u000a\u001b[2J\u001f\u007f)");
  EXPECT_EQ(printable("\xc2\x80\xc2\x9b\xc2\x9f"), R"(\u0080\u009b\u009f)");
  EXPECT_EQ(printable("\u2028\u2029"), R"(\u2028\u2029)");
  EXPECT_EQ(printable("\u061c\u200e\u200f\u202a\u202e\u202c\u202c\u2066\u2069"),
            R"(\u061c\u200e\u200f\u202a\u202e\u202c\u202c\u2066\u2069)");
}

TEST(Printable, EscapesEachByteThatIsNotUtf8) {
  EXPECT_EQ(printable("\x80z\xff"), R"(\x80z\xff)");
  EXPECT_EQ(printable("\xc0\x9b"), R"(\xc0\x9b)");                  // An overlong escape.
  EXPECT_EQ(printable("\xe0\x9f\xbf"), R"(\xe0\x9f\xbf)");          // Overlong.
  EXPECT_EQ(printable("\xf0\x8f\xbf\xbf"), R"(\xf0\x8f\xbf\xbf)");  // Overlong.
  EXPECT_EQ(printable("\xed\xa0\x80"), R"(\xed\xa0\x80)");          // A surrogate.
  EXPECT_EQ(printable("\xf4\x90\x80\x80"), R"(\xf4\x90\x80\x80)");  // Past U+10FFFF.
  EXPECT_EQ(printable("\xe2\x82"), R"(\xe2\x82)");                  // Cut short.
  EXPECT_EQ(printable("\xe2\xc3\xa9"), R"(\xe2é)");
}

TEST(Printable, MeasuresWhatCannotSteerATerminal) {
  EXPECT_EQ(displayable_size(""), 0);
  EXPECT_EQ(displayable_size("Zoë"), 4);
  EXPECT_EQ(displayable_size("a\u200db"), 5);
  for (const char* text : {"é\nz", "é\x1b", "é\u2028z", "é\xff", "é\xe2\x82"}) {
    EXPECT_EQ(displayable_size(text), 2) << printable(text);
  }
}

TEST(Printable, LeavesNothingToEscape) {
  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    const std::string shown = printable(text_of(random.bytes(random.below(40))));
    ASSERT_EQ(printable(shown), shown);
    ASSERT_TRUE(std::ranges::none_of(bytes_of(shown), [](int byte) { return byte < ' '; }));
  }
}

TEST(ByteOrderMark, IsSkippedOnceInUtf8) {
  EXPECT_EQ(must(skip_byte_order_mark("\ufeff{}")), "{}");
  EXPECT_EQ(must(skip_byte_order_mark("\ufeff")), "");
  EXPECT_EQ(must(skip_byte_order_mark("\ufeff\ufeff")), "\ufeff");
  for (const std::string_view text : {""sv, "1"sv, "{}"sv, "é"sv, "\xef\xbb"sv, "\0\0\0\0"sv}) {
    EXPECT_EQ(must(skip_byte_order_mark(text)), text);
  }
}

TEST(ByteOrderMark, WideTextIsNamed) {
  for (const auto text : {"\xff\xfe{\0"sv, "\xfe\xff\0{"sv, "{\0}\0"sv, "\0{\0}"sv, "\xff\xfe"sv}) {
    EXPECT_TRUE(fails_with(skip_byte_order_mark(text), Reason::malformed,
                           "UTF-16 text, but the input must be UTF-8"));
  }
  for (const auto text : {"\xff\xfe\0\0"sv, "\0\0\xfe\xff"sv, "{\0\0\0"sv, "\0\0\0{"sv}) {
    EXPECT_TRUE(fails_with(skip_byte_order_mark(text), Reason::malformed, "UTF-32"));
  }
}

constexpr std::int64_t kYearZero = -62'167'219'200;
constexpr std::int64_t kYearTenThousand = 253'402'300'800;

Time at(std::int64_t seconds) { return Time(std::chrono::seconds(seconds)); }

TEST(Times, AgreeWithTheCLibraryAndRoundTrip) {
  Random random(2);
  for (int round = 0; round < 5000; ++round) {
    const std::time_t seconds =
        kYearZero + static_cast<std::int64_t>(random.below(kYearTenThousand - kYearZero));
    std::tm fields = {};
    ASSERT_NE(gmtime_r(&seconds, &fields), nullptr);
    std::array<char, 32> expected{};
    ASSERT_NE(std::strftime(expected.data(), expected.size(), "-%m-%dT%H:%M:%SZ", &fields), 0);

    const std::string text = must(format_time(at(seconds)));
    ASSERT_EQ(std::stoi(text), fields.tm_year + 1900);
    ASSERT_EQ(text.substr(4), expected.data());
    ASSERT_TRUE(must(parse_time(text)) == at(seconds)) << text;
  }
}

TEST(Times, SpanFourDigitYears) {
  EXPECT_EQ(must(format_time(at(kYearZero))), "0000-01-01T00:00:00Z");
  EXPECT_EQ(must(format_time(at(kYearTenThousand - 1))), "9999-12-31T23:59:59Z");
  for (const Time time : {at(kYearZero - 1), at(kYearTenThousand), Time::min(), Time::max()}) {
    EXPECT_TRUE(fails_with(format_time(time), Reason::invalid_argument, "0000 to 9999"));
  }
  for (const char* text : {"9999-12-31T23:59:59-00:01", "0000-01-01T00:00:00+00:01"}) {
    EXPECT_TRUE(fails_with(parse_typed_time(text), Reason::invalid_argument, "0000 to 9999"));
  }
}

TEST(Times, HaveOneSignedForm) {
  for (const char* text :
       {"", "2030-01-31", "2030-01-31t12:00:00Z", "2030-01-31T12:00:00z", "2030-01-31 12:00:00Z",
        "2030-01-31T12:00:00.0Z", "2030-01-31T12:00:00+00:00", " 2030-01-31T12:00:00Z",
        "2030-01-31T12:00:00Z\n", "+030-01-31T12:00:00Z", "####-##-##T##:##:##Z"}) {
    EXPECT_TRUE(fails_with(parse_time(text), Reason::invalid_argument, "YYYY-MM-DD")) << text;
  }
  for (const char* text : {"2100-02-29T00:00:00Z", "2030-04-31T00:00:00Z", "2030-00-01T00:00:00Z",
                           "2030-13-01T00:00:00Z", "2030-01-00T00:00:00Z", "2030-01-01T24:00:00Z",
                           "2030-01-01T00:60:00Z", "2016-12-31T23:59:60Z"}) {
    EXPECT_TRUE(fails_with(parse_time(text), Reason::invalid_argument, "not a real")) << text;
  }
}

TEST(Times, TypedFormsAreNormalised) {
  for (const auto& [typed, normal] : std::initializer_list<std::pair<const char*, const char*>>{
           {"2000-02-29", "2000-02-29T00:00:00Z"},
           {" 2030-01-31\r\n", "2030-01-31T00:00:00Z"},
           {"2030-01-31t12:00:00z", "2030-01-31T12:00:00Z"},
           {"2030-01-31 12:00:00.999999999999999999999Z", "2030-01-31T12:00:00Z"},
           {"1969-12-31T23:59:59.5-00:00", "1969-12-31T23:59:59Z"},
           {"2030-01-01T00:15:00+05:45", "2029-12-31T18:30:00Z"},
           {"2030-01-31T22:00:00-03:30", "2030-02-01T01:30:00Z"},
           {"1990-12-31T15:59:60-08:00", "1990-12-31T23:59:59Z"}}) {
    EXPECT_EQ(must(format_time(must(parse_typed_time(typed)))), normal);
  }
}

TEST(Times, AmbiguousOrImpossibleFormsAreRefused) {
  EXPECT_TRUE(
      fails_with(parse_typed_time("2030-01-31 12:00:00"), Reason::invalid_argument, "time zone"));
  for (const char* text :
       {"", " ", "01/02/2030", "2030-02-30", "2030-1-31", "2030-01-31T", "2030-01-31T12:00Z",
        "2030-01-31T12:00:00.Z", "2030-01-31T12:00:60Z", "2030-01-31T12:00:00+24:00",
        "2030-01-31T12:00:00+0100", "2030-01-31T12:00:00*01:00", "2030-01-31T12:00:00Zx"}) {
    EXPECT_TRUE(fails_with(parse_typed_time(text), Reason::invalid_argument, "2030-01-31")) << text;
  }
  EXPECT_TRUE(fails_with(parse_typed_time("\x1b"), Reason::invalid_argument, R"("\u001b")"));
  EXPECT_LT(parse_typed_time(std::string(100'000, '9')).error().message.size(), 200);
}

TEST(Times, NowIsTheSystemClock) {
  const auto before = std::chrono::system_clock::now();
  const Time time = now();
  EXPECT_TRUE(time > before - std::chrono::seconds(1) && time <= std::chrono::system_clock::now());
}

TWINSEAL_SUITE_ON_EACH_ISA(Hex);

// More than three of the widest vectors.
constexpr std::size_t kLongestHex = 200;

TEST_P(Hex, AgreesWithLibsodiumAndStaysInBounds) {
  Random random(3);
  for (std::size_t size = 0; size <= kLongestHex; ++size) {
    const Bytes bytes = random.bytes(size);
    std::string expected(2 * size + 1, '\0');
    sodium_bin2hex(expected.data(), expected.size(), bytes.data(), size);
    expected.pop_back();

    std::string text(2 * size + 2, '#');
    hex_kernels().encode(bytes.data(), size, text.data() + 1);
    ASSERT_EQ(text, '#' + expected + '#');

    Bytes decoded(size + 2, '#');
    ASSERT_TRUE(hex_kernels().decode(text.data() + 1, size, decoded.data() + 1));
    ASSERT_EQ(text_of(decoded), '#' + std::string(text_of(bytes)) + '#');
  }
}

TEST_P(Hex, JudgesEveryCharacterInEveryPosition) {
  Random random(4);
  for (std::size_t size = 1; size <= kLongestHex; ++size) {
    const Bytes bytes = random.bytes(size);
    const std::string clean = to_hex(bytes);
    std::string text = clean;
    Bytes ours(size);
    Bytes portable(size);
    for (std::size_t trial = 0; trial < 256 * text.size(); ++trial) {
      const std::size_t position = trial / 256;
      text[position] = static_cast<char>(trial % 256);
      const bool is_digit = "0123456789abcdef"sv.contains(text[position]);
      const bool right =
          decode_hex(text, ours) == is_digit &&
          (!is_digit || (hex_kernels(Isa::portable).decode(text.data(), size, portable.data()) &&
                         ours == portable));
      if (!right) FAIL() << printable(text);
      text[position] = clean[position];
    }
  }
}

TEST_P(Hex, NeedsWholeBytesOfTheRightCount) {
  EXPECT_EQ(from_hex(""), Bytes());
  EXPECT_EQ(from_hex("00ff1a"), (Bytes{0x00, 0xff, 0x1a}));
  EXPECT_FALSE(from_hex("00f"));
  Bytes two(2);
  EXPECT_FALSE(decode_hex("00", two));
  EXPECT_FALSE(decode_hex("000000", two));

  std::string text = "key=";
  append_hex(text, Bytes{0xab, 0x01});
  EXPECT_EQ(text, "key=ab01");
}

TEST(Digests, AgreeWithLibsodiumHoweverTheInputIsCut) {
  Random random(5);
  Sha512 stream;
  for (std::size_t size = 0; size < 400; ++size) {
    const Bytes message = random.bytes(size);
    Sha512Digest expected{};
    crypto_hash_sha512(expected.data(), message.data(), size);
    ASSERT_EQ(Sha512::of(message), expected);

    const std::size_t cut = random.below(size + 1);
    stream.update(ByteView(message).first(cut));
    stream.update(ByteView(message).subspan(cut));
    ASSERT_EQ(stream.finish(), expected);
  }
}

TEST(SecretBuffers, TruncateAndMove) {
  SecretBytes secret(bytes_of("passphrase\r\n"));
  secret.truncate(100);
  EXPECT_EQ(secret.size(), 12);
  secret.truncate(10);
  SecretBytes other(3);
  other = std::move(secret);
  EXPECT_EQ(text_of(other.expose()), "passphrase");
}

}  // namespace
}  // namespace twinseal::test
