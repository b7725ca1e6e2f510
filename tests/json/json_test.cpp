// Canonical JSON. simdjson's own tree parser and the C library's strtod and printf are the oracles.
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <twinseal/json.hpp>

#include "json/object.hpp"
#include "json/string.hpp"
#include "support/each_isa.hpp"
#include "support/random.hpp"
#include "support/vectors.hpp"

namespace twinseal {
namespace {

using namespace std::string_view_literals;
using Pairs = std::vector<std::pair<std::string, std::string>>;

// The canonical form, or the reason and the message.
std::string canon(std::string_view json, std::size_t max_size = kDefaultMaxRecordSize) {
  const auto result = canonical_json(json, max_size);
  if (result) return *result;
  return fmt::format("{}: {}", name_of(result.error().reason), result.error().message);
}

void expect_forms(const Pairs& cases) {
  for (const auto& [input, output] : cases) EXPECT_EQ(canon(input), output) << input.substr(0, 80);
}

void expect_refusals(const Pairs& cases) {
  for (const auto& [input, words] : cases) {
    const std::string outcome = canon(input);
    EXPECT_TRUE(outcome.starts_with("malformed: ") && outcome.contains(words))
        << input.substr(0, 80) << " gave " << outcome.substr(0, 200);
  }
}

std::string repeat(std::string_view text, std::size_t count) {
  std::string out;
  while (count-- > 0) out += text;
  return out;
}

// Makes random values, each in its canonical form and in another spelling.
class Generator {
 public:
  struct Spellings {
    std::string canonical;
    std::string other;
  };

  explicit Generator(std::uint64_t seed) : random_(seed) {}

  Spellings value(int depth) {
    static const std::vector<Spellings> scalars = {
        {"true", "true"}, {"false", "false"}, {"null", "null"},       {"0", "-0.0"},
        {"-17", "-17"},   {"1500", "1.5E+3"}, {"0.000001", "1.0e-6"}, {"1e+21", "10e20"}};
    switch (random_.below(depth > 0 ? 5 : 2)) {
      case 0:
        return scalars[random_.below(scalars.size())];
      case 1:
        return string().second;
      case 2:
        return array(depth);
      default:
        return object(depth);
    }
  }

 private:
  std::pair<std::u16string, Spellings> string() {
    static const std::vector<std::pair<std::u16string, Spellings>> characters = {
        {u"a", {"a", "\\u0061"}},
        {u"B", {"B", "\\u0042"}},
        {u"/", {"/", "\\/"}},
        {u"\n", {"\\n", "\\u000A"}},
        {u"\x1f", {"\\u001f", "\\u001F"}},
        {u"\"", {"\\\"", "\\u0022"}},
        {u"\\", {"\\\\", "\\u005c"}},
        {u"\x7f", {"\x7f", "\\u007f"}},
        {u"\u00e9", {"\u00e9", "\\u00e9"}},
        {u"\ud7ff", {"\ud7ff", "\\ud7ff"}},
        {u"\ue000", {"\ue000", "\\uE000"}},
        {u"\ufb33", {"\ufb33", "\\ufb33"}},
        {u"\U0001f600", {"\U0001f600", "\\ud83d\\uDE00"}},
        {u"\U0010ffff", {"\U0010ffff", "\\udbff\\udfff"}}};
    std::u16string units;
    Spellings text = {"\"", "\""};
    for (std::size_t count = random_.below(4); count > 0; --count) {
      const auto& [unit, spelt] = characters[random_.below(characters.size())];
      units += unit;
      text.canonical += spelt.canonical;
      text.other += random_.below(2) == 0 ? spelt.canonical : spelt.other;
    }
    return {units, {text.canonical + '"', text.other + '"'}};
  }

  Spellings array(int depth) {
    std::vector<Spellings> elements(random_.below(4));
    for (Spellings& element : elements) element = value(depth - 1);
    return join('[', elements, ']', false);
  }

  Spellings object(int depth) {
    std::map<std::u16string, Spellings> by_name;
    for (std::size_t count = random_.below(6); count > 0; --count) {
      const auto [units, name] = string();
      const Spellings member = value(depth - 1);
      by_name[units] = {name.canonical + ':' + member.canonical,
                        name.other + space() + ':' + space() + member.other};
    }
    std::vector<Spellings> members;
    members.reserve(by_name.size());
    for (const auto& [units, member] : by_name) members.push_back(member);
    return join('{', members, '}', random_.below(2) == 0);
  }

  Spellings join(char open, std::vector<Spellings> parts, char close, bool shuffle) {
    for (std::size_t i = 1; shuffle && i < parts.size(); ++i) {
      std::swap(parts[i].other, parts[random_.below(i + 1)].other);
    }
    Spellings text = {{open}, open + space()};
    for (std::size_t i = 0; i < parts.size(); ++i) {
      text.canonical += (i > 0 ? "," : "") + parts[i].canonical;
      text.other += (i > 0 ? "," : "") + space() + parts[i].other + space();
    }
    return {text.canonical + close, text.other + close};
  }

  std::string space() {
    return random_.below(8) == 0 ? std::string(1, " \t\r\n"[random_.below(4)]) : "";
  }

  test::Random random_;
};

TWINSEAL_SUITE_ON_EACH_ISA(JsonVectors);

TEST_P(JsonVectors, MatchThoseOfRfc8785) {
  TWINSEAL_NEEDS_VECTORS();
  for (const char* name : {"arrays", "french", "structures", "unicode", "values", "weird"}) {
    const std::string output = test::read_vector_file(fmt::format("jcs/{}.output.json", name));
    EXPECT_EQ(canon(test::read_vector_file(fmt::format("jcs/{}.input.json", name))), output);
    EXPECT_EQ(canon(output), output);
  }
}

TEST(Json, AnyValueMayStandAlone) {
  expect_forms({{" true ", "true"},
                {"null\r\n", "null"},
                {"1.0", "1"},
                {R"("\u0041")", R"("A")"},
                {"[ ]", "[]"},
                {"{ }", "{}"},
                {R"({"":{"":[]}})", R"({"":{"":[]}})"},
                {"\xef\xbb\xbf\r\n{\r\n\"b\": 1,\r\n\r\n\"a\": 2\r\n}\r\n", R"({"a":2,"b":1})"}});
}

TEST(Json, NumbersAreSpeltAsInEcmaScript) {
  expect_forms({{"-0", "0"},
                {"-0.0e5", "0"},
                {"0e999999999999999999999", "0"},
                {"1E2", "100"},
                {"-1.50", "-1.5"},
                {"1e20", "100000000000000000000"},
                {"1e21", "1e+21"},
                {"1e-6", "0.000001"},
                {"1e-7", "1e-7"},
                {"123.456e-9", "1.23456e-7"},
                {"1e23", "1e+23"},
                {"4.9e-324", "5e-324"},
                {"2.4e-324", "0"},
                {"-1e-400", "0"},
                {"1.7976931348623157e308", "1.7976931348623157e+308"},
                {"-1.2345678901234567e-6", "-0.0000012345678901234567"},
                {"9007199254740993.0", "9007199254740992"},
                {"9007199254740993e0", "9007199254740992"},
                {"1e00000000000000000000000002", "100"}});
}

TEST(Json, IntegersKeepTheirValueOrAreRefused) {
  expect_forms({{"999999999999999", "999999999999999"},
                {"9007199254740992", "9007199254740992"},
                {"-9007199254740994", "-9007199254740994"},
                {"18446744073709552000", "18446744073709552000"},
                {"100000000000000000000", "100000000000000000000"},
                {"1" + repeat("0", 21), "1e+21"},
                {"-12" + repeat("0", 300), "-1.2e+301"}});
  expect_refusals({{R"({"a":[0,{"id":9007199254740993}]})", "at $.a[1].id; write it as a string"},
                   {"-9007199254740993", "as a string"},
                   {"18446744073709551616", "as a string"},  // A double, but not its spelling.
                   {"99999999999999999999", "as a string"},
                   {"1" + repeat("0", 30) + "1", "as a string"}});
}

TEST(Json, LongNumbersRoundCorrectly) {
  const std::string zeros = repeat("0", 1'000'000);
  expect_forms({{"0." + zeros + "1e1000001", "1"},
                {"1" + zeros + "e-1000000", "1"},
                {"0." + zeros + "1", "0"},
                {"1" + zeros + "e-2000000", "0"},
                {"1e-" + repeat("9", 1000), "0"},
                {"9007199254740993." + zeros, "9007199254740992"},
                {"9007199254740993." + zeros + "1", "9007199254740994"}});
  expect_refusals({{"1" + zeros, "beyond the range"},
                   {"0." + zeros + "1e2000000", "beyond the range"},
                   {"1e" + repeat("9", 1000), "beyond the range"}});
}

TEST(Json, EveryDoubleReadsBackFromTheFewestDigits) {
  test::Random random(1);
  for (int round = 0; round < 50'000; ++round) {
    const double value = round % 2 == 0 ? std::bit_cast<double>(random.next())
                                        : std::ldexp(static_cast<double>(random.next() >> 11),
                                                     static_cast<int>(random.below(120)) - 90);
    if (!std::isfinite(value)) continue;
    const std::string form = canon(fmt::format("{:.17e}", value));
    ASSERT_EQ(std::strtod(form.c_str(), nullptr), value) << form;
    ASSERT_EQ(canon(form), form);
    ASSERT_EQ(form.contains('e'), std::abs(value) >= 1e21 || std::abs(value) < 1e-6) << form;

    std::string digits = form.substr(0, form.find('e'));
    std::erase_if(digits, [](char c) { return c == '.' || c == '-'; });
    const auto count =
        static_cast<int>(digits.find_last_not_of('0') - digits.find_first_not_of('0')) + 1;
    if (count == 1) continue;
    std::array<char, 40> shorter{};
    std::snprintf(shorter.data(), shorter.size(), "%.*e", count - 2, value);
    ASSERT_NE(std::strtod(shorter.data(), nullptr), value) << form;
  }
}

TEST(Json, RefusalsNameThePath) {
  expect_refusals({
      {"{\"a\":{\"b\":[\"\u00e9\",\"\xff\"]}}", "a string is not valid UTF-8 at $.a.b[1]"},
      {"{\"a\":{\"\xc3\":1}}", "name is not valid UTF-8 at $.a"},
      {"{\"a\":\"\xed\xa0\x80\"}", "not valid UTF-8 at $.a"},
      {"{\"a\":\"\xc0\xaf\"}", "not valid UTF-8 at $.a"},
      {"[1,\xff]", "not valid"},
      {"{\"a\":\n\"x\ty\"}", "control character that is not escaped at $.a"},
      {R"({"a":["\ud800"]})", "lone surrogate or an unknown escape at $.a[0]"},
      {R"({"a":"\udc00"})", "lone surrogate or an unknown escape at $.a"},
      {R"({"a":"\ud800\u0041"})", "lone surrogate"},
      {R"({"a":"\ud800\udbff"})", "lone surrogate"},
      {R"({"a":"\ud800\ue000"})", "lone surrogate"},
      {R"({"a":"\udc00\ud800"})", "lone surrogate"},
      {R"({"a":"\ud800\uzzzz"})", "lone surrogate"},
      {R"({"a":{"\ud800":1}})", "name holds a lone surrogate or an unknown escape at $.a"},
      {R"({"a":{"b":1,}})", "at $.a, from column 11: a comma, colon, quote or bracket"},
      {R"({"a":NaN})", "at $.a, from column 6: a value should be here"},
      {R"({"a":1,"a":1})", "duplicate member at $.a"},
      {R"([{"x":{"k":1,"b":2,"\u006b":3}}])", "duplicate member at $[0].x.k"},
      {R"({"two words":-1e309})", R"(range of a double at $["two words"])"},
      {R"({"\u001b[2J\u009b":1e999})", R"($["\u001b[2J\u009b"])"},
      {"{\n  \"a\": 1,\n  \"b\": tru\n}", "not valid JSON at $.b, from line 3, column 8"},
  });
}

TEST(Json, MessagesStayShortAndQuoteNothingThatIsNotJson) {
  EXPECT_LT(canon(repeat("{\"" + repeat("n", 1000) + "\":", 300)).size(), 1200U);
  EXPECT_LT(canon(repeat("7", 100'000)).size(), 200U);
  EXPECT_EQ(canon("-----BEGIN PRIVATE KEY-----\nc2VjcmV0\n"),
            "malformed: not valid JSON, from line 1, column 1: a value should be here, and JSON "
            "has no comments, bare words, NaN or trailing commas");
}

TEST(Json, BadGrammarIsRefused) {
  for (const std::string_view text : {"",
                                      " \n",
                                      "\xef\xbb\xbf",
                                      "{",
                                      "[",
                                      "]",
                                      "}",
                                      ",",
                                      "[1",
                                      "[[1]",
                                      "1]",
                                      "1],[2",
                                      "],[",
                                      "1,2",
                                      "1,",
                                      "[1,]",
                                      "[,1]",
                                      "[1 2]",
                                      "{}}",
                                      "{}{}",
                                      "{} x",
                                      "{,}",
                                      "[1}",
                                      "{1:2}",
                                      "01",
                                      "-",
                                      "+1",
                                      "1.",
                                      ".5",
                                      "1e",
                                      "1e+",
                                      "1e+-1",
                                      "0x10",
                                      "NaN",
                                      "Infinity",
                                      "tru",
                                      "truex",
                                      "True",
                                      "'a'",
                                      "\"a",
                                      "\"a\\",
                                      R"("\x41")",
                                      R"("\u12")",
                                      R"("a""b")",
                                      R"("a"1)",
                                      R"(1"a")",
                                      R"(["a":1])",
                                      R"(["a":1]])",
                                      R"({"a"})",
                                      R"({"a":})",
                                      R"({"a":1,})",
                                      R"({"a":1])",
                                      R"({"a" 1})",
                                      R"({"a":"b":1}})",
                                      "[1\f2]",
                                      "[1\x1a]",
                                      "\v1",
                                      "[1]//",
                                      "[\xef\xbb\xbf]"}) {
    EXPECT_TRUE(canon(text).starts_with("malformed: ")) << text << " gave " << canon(text);
  }
  expect_refusals({{std::string("[1]\0"sv), "more text"},
                   {"{}\n{}", "more text follows"},
                   {"[[1]", "never closed"},
                   {std::string("\xff\xfe{\0}\0"sv), "must be UTF-8"},
                   {std::string("\0{\0}"sv), "must be UTF-8"}});
}

TEST(Json, DepthIsLimited) {
  for (const auto& [open, close] : Pairs{{"[", "]"}, {"{\"a\":", "}"}}) {
    const std::string deepest = repeat(open, kMaxJsonDepth) + "1" + repeat(close, kMaxJsonDepth);
    EXPECT_EQ(canon(deepest), deepest);
    expect_refusals({{"[" + deepest + "]", "limit of 256 levels"},
                     {repeat(open, 1'000'000), "limit of 256 levels"}});
  }
}

TEST(Json, SizeIsLimitedAsWrittenAndAsCanonical) {
  EXPECT_EQ(canon("\xef\xbb\xbf[1,2]\r\n", 5), "[1,2]");
  EXPECT_EQ(canon("[1, 2]", 5), "limit_exceeded: the JSON passes the size limit of 5 bytes");
  EXPECT_EQ(canon("1e4", 5), "10000");
  EXPECT_EQ(canon("1e5", 5), "limit_exceeded: the canonical form passes the size limit of 5 bytes");

  std::string largest = '"' + std::string(kDefaultMaxRecordSize - 2, 'x') + '"';
  EXPECT_TRUE(canon(largest) == largest);
  EXPECT_EQ(canon(largest.insert(1, "x")).substr(0, 100),
            "limit_exceeded: the JSON passes the size limit of 16777216 bytes");
}

TEST(Json, ManyMembersAndDeepDisorderAreSorted) {
  constexpr int kCount = 200'000;
  std::string ascending;
  std::string descending;
  for (int i = 0; i < kCount; ++i) {
    ascending += fmt::format(R"("{:06}":{{"a":0,"b":1}},)", i);
    descending += fmt::format(R"("{:06}":{{"b":1,"a":0}},)", kCount - 1 - i);
  }
  ascending.back() = descending.back() = '}';
  EXPECT_TRUE(canon(repeat(R"({"z":)", 250) + '{' + descending + repeat(R"(,"a":0})", 250)) ==
              repeat(R"({"a":0,"z":)", 250) + '{' + ascending + repeat("}", 250));
}

TEST(Json, EverySpellingGivesOneFormAndThatFormIsNotCopied) {
  Generator generator(2);
  for (int round = 0; round < 20'000; ++round) {
    const auto [canonical, other] = generator.value(4);
    ASSERT_EQ(canon(other), canonical) << other;
    const auto again = json::canonicalize(canonical, kDefaultMaxRecordSize);
    ASSERT_TRUE(again) << canonical;
    ASSERT_EQ(again->text, canonical);
    if (canonical != "0") {
      ASSERT_EQ(static_cast<const void*>(again->text.data()), canonical.data()) << canonical;
    }
  }
}

TEST(Json, DamagedTextIsRefusedJustWhenATreeParserRefusesIt) {
  constexpr std::string_view kBytes = "{}[],:\"\\ \n0-.eEud8t\f\x1a\xc3\x80\0"sv;
  Generator generator(3);
  test::Random random(4);
  simdjson::dom::parser oracle;
  int accepted = 0;
  for (int round = 0; round < 100'000; ++round) {
    std::string text = generator.value(2).other;
    for (std::size_t edits = 1 + random.below(2); edits > 0; --edits) {
      text.replace(random.below(text.size() + 1), random.below(2), random.below(2),
                   kBytes[random.below(kBytes.size())]);
    }
    const std::string ours = canon(text);
    if (ours.contains("duplicate member")) continue;
    // simdjson overlooks a zero byte after a scalar that stands alone.
    const bool valid = oracle.parse(text).error() == simdjson::SUCCESS && !text.contains('\0');
    ASSERT_EQ(!ours.starts_with("malformed"), valid) << text << " gave " << ours;
    if (!valid) continue;
    ASSERT_EQ(canon(ours), ours);
    ++accepted;
  }
  EXPECT_GT(accepted, 10'000);
}

TEST(Json, StringsAreEscapedAndReadBack) {
  EXPECT_EQ(json_string("a\"\\/\b\f\n\r\t\0\x1f\x7f\u00e9"sv).value(),
            "\"a\\\"\\\\/\\b\\f\\n\\r\\t\\u0000\\u001f\x7f\u00e9\"");
  EXPECT_EQ(json_string({}).value(), "\"\"");
  EXPECT_EQ(json_string("caf\xe9").error().reason, Reason::malformed);
  std::string ascii;
  for (int code = 0; code < 128; ++code) ascii += static_cast<char>(code);
  const std::string quoted = json_string(ascii).value();
  EXPECT_EQ(canon(quoted), quoted);
  EXPECT_EQ(json::unescape(quoted.substr(1, quoted.size() - 2)), ascii);
}

TEST(Json, LinesAreToldFromOneDocument) {
  EXPECT_TRUE(looks_like_json_lines("{}\n{}"));
  EXPECT_TRUE(looks_like_json_lines("\xef\xbb\xbf\r\n{\"a\":1}\r\n\r\n{\"a\""));
  for (const char* text : {"", "{}", "{}\r\n\r\n", "{\n}\n", "{} {}", "text\nmore"}) {
    EXPECT_FALSE(looks_like_json_lines(text)) << text;
  }
}

json::Object object_of(std::string_view text) {
  return json::Object::parse(text, kDefaultMaxRecordSize, Reason::malformed).value();
}

TEST(JsonObject, GivesItsOwnMembersInOrder) {
  const json::Object object =
      object_of(R"({"c": {"z":1, "x":2.0}, "\u0061": "\u000a", "\n": [{"q":0}]})");
  ASSERT_EQ(object.members().size(), 3U);
  EXPECT_EQ(object.members()[0].name, "\\n");
  EXPECT_EQ(object.find("a")->spelt_string(), "\\n");
  EXPECT_EQ(object.find("c")->value, R"({"x":2,"z":1})");
  EXPECT_EQ(object.find("c")->spelt_string(), std::nullopt);
  EXPECT_EQ(object.find("x"), nullptr);
  EXPECT_EQ(json::Object::parse("[{}]", 100, Reason::record_malformed).error().reason,
            Reason::record_malformed);
}

TEST(JsonObject, AnySubsetComesOutAndGoesBackIn) {
  // Unescaped, the first name comes before "A", although a backslash does not.
  const json::Object whole = object_of(R"({"\n":0,"A":{"b":1},"b":"x","c":[2],"é":null})");
  for (unsigned subset = 0; subset < 32; ++subset) {
    std::vector<json::Member> taken;
    std::vector<std::string_view> names;
    std::string expected;
    for (unsigned i = 0; i < 5; ++i) {
      const json::Member& member = whole.members()[i];
      if ((subset >> i & 1) == 0) {
        expected +=
            fmt::format("{}\"{}\":{}", expected.empty() ? "" : ",", member.name, member.value);
      } else {
        taken.insert(taken.begin(), member);
        names.push_back(member.name);
      }
    }
    std::string without;
    whole.append_without(without, names);
    EXPECT_EQ(without, '{' + expected + '}');
    std::string with = "prefix";
    object_of(without).append_with(with, taken);
    EXPECT_EQ(with, fmt::format("prefix{}", whole.text()));
  }
}

}  // namespace
}  // namespace twinseal
