// Reading and verifying receipts, in both forms.
#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <tuple>

#include <twinseal/key_log.hpp>
#include <twinseal/text.hpp>

#include "base/wire.hpp"
#include "receipt/fixture.hpp"
#include "receipt/group.hpp"
#include "receipt/json_form.hpp"

namespace twinseal::test {
namespace {

using simdjson::dom::element;
using enum ReceiptForm;

Strings lines_of(std::string_view text) {
  Strings lines;
  for (; !text.empty(); text.remove_prefix(lines.back().size())) {
    lines.emplace_back(text.substr(0, text.find('\n') + 1));
  }
  return lines;
}

std::string converted(std::string_view receipts, ReceiptForm form) {
  const std::vector<ReceiptItem> items = items_of(receipts);
  std::string out;
  GroupReceipt group;
  for (const ReceiptItem& item : items) {
    if (const auto* object = std::get_if<ObjectReceipt>(&item.receipt)) {
      must(append_receipt(out, form, *object, group));
    } else {
      group = std::get<GroupReceipt>(item.receipt);
      must(append_receipt(out, form, group, group.leaf_count));
    }
  }
  return out;
}

// A group as another issuer might sign it.
GroupReceipt signed_classically(GroupReceipt group) {
  const Bytes signature =
      must(sample_key(KeyKind::classical).sign(bytes_of(receipt::payload_of(group))));
  std::ranges::copy(signature, group.sig.begin());
  return group;
}

GroupReceipt first_group_of(std::string_view sample) {
  return std::get<GroupReceipt>(items_of(receipt_sample(sample)).at(0).receipt);
}

TEST(Wire, WritesAndReadsBigEndian) {
  std::string out;
  Writer(out)
      .number<std::uint8_t>(1)
      .number<std::uint32_t>(0x02030405)
      .string("ab")
      .number<std::uint64_t>(UINT64_MAX - 1);
  EXPECT_EQ(to_hex(bytes_of(out)), "0102030405000000026162fffffffffffffffe");
  Reader reader(bytes_of(out));
  EXPECT_EQ(reader.number<std::uint8_t>(), 1);
  EXPECT_EQ(reader.number<std::uint32_t>(), 0x02030405U);
  EXPECT_EQ(reader.string(), "ab");
  EXPECT_FALSE(reader.at_end());
  EXPECT_EQ(reader.number<std::uint64_t>(), UINT64_MAX - 1);
  EXPECT_TRUE(reader.ok() && reader.at_end());
}

TEST(Wire, AFailedReadStaysFailedAndSaysWhatItNeeded) {
  const Bytes bytes = unhex("0000000561626364");
  Reader reader(bytes);
  EXPECT_EQ(reader.string(), "");
  EXPECT_EQ(reader.number<std::uint8_t>(), 0);
  EXPECT_FALSE(reader.ok() || reader.at_end());
  EXPECT_EQ(reader.wanted(), 9U);

  Reader greedy(bytes);
  EXPECT_EQ(greedy.bytes(1).size(), 1U);
  EXPECT_TRUE(greedy.bytes(SIZE_MAX).empty());
  EXPECT_FALSE(greedy.ok());
}

class ReceiptCorpus : public EachPlatform {
 protected:
  static bool has(element parent, const char* name) {
    return parent[name].error() == simdjson::SUCCESS;
  }

  static std::string input_of(element each) {
    if (has(each, "input")) return std::string(std::string_view(each["input"]));
    return std::string(text_of(unhex(std::string_view(each["input_hex"]))));
  }

  static Trust trust_of(element options) {
    if (!has(options, "key_log")) return Trust::any_signer();
    return must(KeyLog::parse(std::string_view(options["key_log"])))
        .walk({.pin = must(parse_typed_hash(std::string_view(options["pin"]))),
               .requires_hybrid = has(options, "anchor_requires_hybrid")})
        .trust;
  }

  static ReceiptVerifier verifier_for(element options) {
    Policy chosen = policy();
    chosen.require_hybrid = has(options, "require_hybrid");
    if (has(options, "at")) chosen.at = must(parse_time(std::string_view(options["at"])));
    return ReceiptVerifier(trust_of(options), chosen,
                           has(options, "no_chain") ? ChainCheck::skip : ChainCheck::follow);
  }

  std::vector<element> cases() {
    std::vector<element> all;
    const element corpus = parser_.parse(read_vector_file("records/corpus.json"));
    for (const element each : simdjson::dom::array(corpus["cases"])) {
      if (std::string_view(each["type"]) == "receipt") all.push_back(each);
    }
    return all;
  }

 private:
  simdjson::dom::parser parser_;
};
TWINSEAL_SUITE_ON_EACH_PLATFORM(ReceiptCorpus);

TEST_P(ReceiptCorpus, EachItemGetsItsVerdictAloneAndTogether) {
  TWINSEAL_NEEDS_VECTORS();
  const std::vector<element> all = cases();
  EXPECT_EQ(all.size(), 38U);
  for (const element each : all) {
    Strings expected;
    for (const element verdict : simdjson::dom::array(each["expect"])) {
      expected.emplace_back(std::string_view(verdict));
    }
    for (const std::size_t stride : {1UZ, 3UZ, SIZE_MAX}) {
      ReceiptVerifier verifier = verifier_for(each["options"]);
      EXPECT_EQ(outcomes(items_of(input_of(each)), verifier, stride), expected)
          << std::string_view(each["name"]);
    }
  }
}

TEST_P(ReceiptCorpus, WholeGroupsGoToTheOtherFormAndBackByteForByte) {
  TWINSEAL_NEEDS_VECTORS();
  std::size_t count = 0;
  for (const element each : cases()) {
    const std::string_view name = each["name"];
    const bool is_binary =
        name.ends_with("binary-two-groups") || name.ends_with("binary-classical");
    if (!is_binary && !name.contains("/hybrid-") && !name.ends_with("u64-members")) continue;
    const std::string input = input_of(each);
    EXPECT_EQ(converted(converted(input, is_binary ? json_lines : binary),
                        is_binary ? binary : json_lines),
              input)
        << name;
    ++count;
  }
  EXPECT_EQ(count, 6U);
}

TEST(ReceiptSamples, StillVerify) {
  EXPECT_EQ(outcomes(receipt_sample("hybrid.jsonl")), accepted(5));
  EXPECT_EQ(outcomes(receipt_sample("hybrid.wjr")), accepted(5));
  for (const char* name : {"classical.jsonl", "classical.wjr", "version1.jsonl"}) {
    EXPECT_EQ(outcomes(receipt_sample(name)), accepted(4)) << name;
  }
  EXPECT_EQ(converted(receipt_sample("hybrid.jsonl"), binary), receipt_sample("hybrid.wjr"));
  EXPECT_EQ(converted(receipt_sample("hybrid.wjr"), json_lines), receipt_sample("hybrid.jsonl"));

  const auto last =
      std::get<ObjectReceipt>(items_of(receipt_sample("hybrid.jsonl")).back().receipt);
  EXPECT_EQ(last.joules_micro, 18446744073709551000U);
  EXPECT_EQ(outcome(check_content(last, hash_of("third: caf\xc3\xa9"))), "accepted");
  EXPECT_EQ(outcome(check_content(last, hash_of("third: cafe"))), "refused:content_mismatch");
}

struct Edit {
  std::string from;
  std::string to;
  std::string reason;  // Empty if the item is still accepted.

  [[nodiscard]] std::string expected() const {
    return reason.empty() ? "accepted" : "refused:" + reason;
  }
};

// Each edit joins those before it, and its check comes before theirs.
TEST(GroupChecks, ComeInOrder) {
  std::string line = lines_of(receipt_sample("hybrid.jsonl")).at(0);
  const std::string key = to_hex(sample_key().public_key().ed25519());
  const std::string pq_sig = to_hex(first_group_of("hybrid.jsonl").pq_sig);
  for (const Edit& edit :
       std::vector<Edit>{{pq_sig, std::string(pq_sig.size(), '0'), "pq_signature_invalid"},
                         {"example.org", "example.com", "signature_verify_failed"},
                         {key, std::string(64, '0'), "bad_signer_key"},
                         {R"("leaf_count":2)", R"("leaf_count":16777217)", "limit_exceeded"},
                         {R"("group_id":0)", R"("group_id":"0")", "malformed"},
                         {"{", R"({"pq_suite":1,)", "unknown_member"},
                         {R"("rapl")", R"("")", "group_label_invalid"},
                         {R"("pq_key":")", R"("pq_key":"00)", "pq_malformed"},
                         {"root_hash", "root", "missing_required_field"},
                         {R"("group")", R"("Group")", "malformed"}}) {
    line = replaced(line, edit.from, edit.to);
    EXPECT_EQ(outcomes(line), Strings{edit.expected()}) << edit.to;
  }
}

TEST(GroupChecks, HoldEachMemberToItsType) {
  const std::string line = lines_of(receipt_sample("classical.jsonl")).at(0);
  std::vector<Edit> edits = {
      {R"("sign_version":2)", R"("sign_version":2.0)", "group_label_invalid"},
      {R"("sign_version":2)", R"("sign_version":"2")", "group_label_invalid"},
      {R"("sign_version":2)", R"("sign_version":1)", "group_label_invalid"},
      {R"("sign_version":2)", R"("sign_version":258)", "group_label_invalid"},
      {R"("none")", "null", "group_label_invalid"},
      {"none", std::string(64, 'x'), "signature_verify_failed"},
      {"none", std::string(63, 'x') + "\xc3\xa9", "group_label_invalid"},
      {"null", R"("")", "malformed"},
      {"{", R"({"group_\u0069d":0,)", "malformed"},
      {"example.org", "example\xff", "malformed"},
      {"example.org", R"(\ud800)", "malformed"},
      {R"("example.org")", "1", "malformed"},
      {"example.org", R"(\u0065xample.org)", ""},
      {R"("track_alias":7)", " \"track_\\u0061lias\"\t: 7 ", ""}};
  for (const char* number : {"7.0", "7e0", "07", "-7", "\"7\"", "18446744073709551623", "1e999"}) {
    edits.push_back({":7,", fmt::format(":{},", number), "malformed"});
  }
  edits.push_back({R"("group_id":0)", R"("group_id":-0)", "malformed"});
  for (const char* time : {"2026-06-01", "2026-06-01 12:00:00Z", " 2026-06-01T12:00:00Z",
                           "2026-06-01T12:00:00", "2026-02-30T12:00:00Z", ""}) {
    edits.push_back({"2026-06-01T12:00:00Z", time, "malformed"});
  }
  for (const Edit& edit : edits) {
    EXPECT_EQ(outcomes(replaced(line, edit.from, edit.to)), Strings{edit.expected()}) << edit.to;
  }
}

TEST(GroupChecks, HoldForAGroupThatNoReaderMade) {
  const auto verdict = [](GroupReceipt group, auto change) {
    change(group);
    return outcomes(std::array{ReceiptItem{.receipt = group}}).at(0);
  };
  const GroupReceipt hybrid = first_group_of("hybrid.jsonl");
  EXPECT_EQ(verdict(hybrid, [](auto& g) { g.pq_sig.clear(); }), "refused:pq_malformed");
  EXPECT_EQ(verdict(hybrid, [](auto& g) { g.version = 2; }), "refused:pq_malformed");
  // Version 1 signs no label, so it must not be accepted with one.
  const GroupReceipt first = first_group_of("version1.jsonl");
  EXPECT_EQ(verdict(first, [](auto& g) { g.coverage = "all"; }), "refused:group_label_invalid");
  EXPECT_EQ(verdict(first, [](auto& g) { g.version = 0; }), "refused:group_label_invalid");
}

TEST(GroupChecks, TakeAnyRfc3339Time) {
  GroupReceipt group = first_group_of("classical.jsonl");
  for (const char* time : {"2026-06-01t21:00:00.25+09:00", "2016-12-31T23:59:60z",
                           "9999-12-31T23:59:59-01:00", "0000-01-01T00:00:00+01:00"}) {
    group.group_end = time;
    EXPECT_EQ(outcomes(std::array{ReceiptItem{.receipt = signed_classically(group)}}), accepted(1))
        << time;
  }
}

TEST(GroupChecks, AGroupMayBeEmptyOrAtTheLimit) {
  GroupReceipt group = first_group_of("classical.jsonl");
  const ReceiptItem object = {.receipt = ObjectReceipt{.track_alias = 7}};
  for (const std::uint64_t count : {0UZ, kMaxGroupSize}) {
    group.leaf_count = count;
    EXPECT_EQ(outcomes(std::array{ReceiptItem{.receipt = signed_classically(group)}, object}),
              (Strings{"accepted", "refused:merkle_proof_invalid"}));
  }
}

TEST(ObjectChecks, GiveEachFaultItsReason) {
  const Strings lines = lines_of(receipt_sample("classical.jsonl"));
  const std::string content = to_hex(hash_of("  second, indented"));
  for (const Edit& edit :
       std::vector<Edit>{{R"("origin":"",)", "", "malformed"},
                         {R"("origin":"")", R"("origin":null)", "malformed"},
                         {R"("origin":"")", R"("origin":"","origin":"")", "malformed"},
                         {R"("origin":"")", "\"origin\":\"\xc0\x80\"", "malformed"},
                         {R"("origin":"")", R"("origin":"","sig":"")", "malformed"},
                         {R"("leaf_index":1)", R"("leaf_index":1,"depth":2)", "malformed"},
                         {R"("leaf_index":1)", R"("leaf_index":01)", "malformed"},
                         {R"("leaf_index":1)", R"("leaf_index":1.0)", "malformed"},
                         {R"("leaf_index":1)", R"("leaf_index":18446744073709551617)", "malformed"},
                         {"}}", "}}}", "malformed"},
                         {R"("],)", R"(",],)", "malformed"},
                         {R"("],)", R"(",1],)", "malformed"},
                         {content, content.substr(2), "malformed"},
                         {content, "A" + content.substr(1), "malformed"},
                         {R"("track_alias":7)", R"("track_alias":8)", "group_mismatch"},
                         {R"("group_id":0)", R"("group_id":1)", "group_mismatch"},
                         {R"("object_id":1)", R"("object_id":0)", "merkle_proof_invalid"},
                         {R"("leaf_index":1)", R"("leaf_index":0)", "merkle_proof_invalid"},
                         {R"("direction_bits":1)", R"("direction_bits":5)", "merkle_proof_invalid"},
                         {content, to_hex(hash_of("first")), "merkle_proof_invalid"},
                         {R"("origin":"")", R"("origin":"not \"signed\"")", ""},
                         {R"("joules_micro":0)", R"("joules_micro":18446744073709551615)", ""},
                         {R"(",")", R"(" , ")", ""}}) {
    EXPECT_EQ(outcomes(lines[0] + lines[1] + replaced(lines[2], edit.from, edit.to) + lines[3]),
              (Strings{"accepted", "accepted", edit.expected(), "accepted"}))
        << edit.to;
  }
}

TEST(ObjectChecks, GoByTheLastLineThatSaysItIsAGroup) {
  const Strings lines = lines_of(receipt_sample("classical.jsonl"));
  EXPECT_EQ(outcomes(lines[0] + "{\"kind\":\"group\"\n" + lines[1] + "{\"kind\":\"group\"}\n" +
                     lines[2] + "{}"),
            (Strings{"accepted", "refused:malformed", "accepted", "refused:missing_required_field",
                     "refused:group_not_accepted", "refused:malformed"}));

  ReceiptVerifier stranger(trusting(sample_key()));
  EXPECT_EQ(outcomes(items_of(lines[0] + lines[1]), stranger),
            (Strings{"unconfirmed:unknown_key", "unconfirmed:group_not_accepted"}));
}

TEST(ObjectChecks, TheShortCutReadsNothingThatTheJsonReaderReadsOtherwise) {
  std::string line = lines_of(receipt_sample("hybrid.jsonl")).at(2);
  line.pop_back();
  std::size_t taken = 0;
  const auto compare = [&](const std::string& text) {
    ObjectReceipt quick;
    if (!receipt::read_as_written(text, quick)) return;
    ++taken;
    const receipt::AnyReceipt full = receipt::read_json(text, kDefaultMaxRecordSize);
    const auto* object = std::get_if<ObjectReceipt>(&full);
    ASSERT_TRUE(object != nullptr && *object == quick) << text;
  };
  for (std::size_t at = 0; at < line.size(); ++at) {
    compare(line.substr(0, at));
    compare(std::string(line).erase(at, 1));
    for (int byte = 0; byte < 256; ++byte) {
      compare(std::string(line).insert(at, 1, static_cast<char>(byte)));
      compare(std::string(line).replace(at, 1, 1, static_cast<char>(byte)));
    }
  }
  EXPECT_GT(taken, 2 * 64 * 16U);
}

TEST(Completeness, CountsWhatIsMissingRepeatedOrOutOfOrder) {
  const Strings lines = lines_of(receipt_sample("hybrid.jsonl"));
  const auto after = [&](std::initializer_list<std::size_t> picked) {
    std::string text;
    for (const std::size_t i : picked) text += lines[i];
    ReceiptVerifier verifier(trusting(sample_key()));
    EXPECT_EQ(outcomes(items_of(text), verifier), accepted(picked.size()));
    const Completeness found = verifier.completeness();
    return std::tuple(found.missing, found.misplaced, found.first_place.value_or(0));
  };
  EXPECT_EQ(after({0, 1, 2, 3, 4}), std::tuple(0, 0, 0));
  EXPECT_EQ(after({0, 1, 2, 3}), std::tuple(1, 0, 4));
  EXPECT_EQ(after({0, 3}), std::tuple(3, 0, 1));
  EXPECT_EQ(after({0, 2, 2, 3, 4}), std::tuple(1, 1, 1));
  EXPECT_EQ(after({0, 2, 1, 3, 4}), std::tuple(0, 1, 1));
}

TEST(BinaryForm, CutAnywhereGivesItsWholeItemsAndThenOneFault) {
  const std::string whole = receipt_sample("classical.wjr");
  constexpr std::size_t kObjectSize = 8 + 32 + 8 + 4 + 1 + 2 * 32;
  const std::size_t group_size = whole.size() - 3 * kObjectSize;
  for (std::size_t size = 1; size < whole.size(); ++size) {
    Strings expected = accepted(size < group_size ? 0 : 1 + (size - group_size) / kObjectSize);
    expected.emplace_back("refused:malformed");
    ASSERT_EQ(outcomes(whole.substr(0, size)), expected) << size;
  }
  EXPECT_EQ(outcomes(whole + "\n").at(4), "refused:malformed");
}

TEST(BinaryForm, OnlyAnObjectsEnergyCanChangeUnnoticed) {
  const std::string whole = receipt_sample("classical.wjr");
  std::size_t unnoticed = 0;
  for (std::size_t at = 0; at < whole.size(); ++at) {
    for (const char mask : {'\x01', '\x80'}) {
      std::string changed = whole;
      changed[at] ^= mask;
      const Strings verdicts = outcomes(changed);
      unnoticed += verdicts == accepted(verdicts.size()) ? 1 : 0;
    }
  }
  EXPECT_EQ(unnoticed, 2 * 3 * sizeof(std::uint64_t));
}

TEST(BinaryForm, RefusesWhatItCannotHold) {
  const auto items = items_of(receipt_sample("classical.jsonl"));
  const auto& group = std::get<GroupReceipt>(items[0].receipt);
  const auto refuses = [&](Reason reason, auto change) {
    ObjectReceipt object = std::get<ObjectReceipt>(items[1].receipt);
    change(object);
    std::string out;
    EXPECT_TRUE(fails_with(append_receipt(out, binary, object, group, 10'000), reason));
    EXPECT_EQ(out, "");
  };
  refuses(Reason::group_mismatch, [](auto& o) { o.group_id = 1; });
  refuses(Reason::merkle_proof_invalid, [](auto& o) { o.direction_bits = 1; });
  refuses(Reason::merkle_proof_invalid, [](auto& o) { o.siblings.resize(258); });
  refuses(Reason::malformed, [](auto& o) { o.origin = "\xff"; });
  refuses(Reason::limit_exceeded, [](auto& o) { o.origin.resize(10'000, 'x'); });
  std::string out;
  EXPECT_TRUE(fails_with(append_receipt(out, binary, first_group_of("version1.jsonl"), 0),
                         Reason::group_label_invalid, "version 1"));
}

TEST(Reading, AFileGivesWhatItsBytesDoHoweverTheReadsFall) {
  const SignedGroup group = must(sign_group(sample_key(), numbered_objects(1500, "an origin")));
  for (const ReceiptForm form : {json_lines, binary}) {
    InputFile file = file_holding(written(group, form));
    const auto items = items_of(ReceiptReader(file));
    ASSERT_EQ(outcomes(items), accepted(1501));
    for (std::size_t i = 1; i < items.size(); ++i) {
      ASSERT_EQ(items[i].place, i + 1);
      ASSERT_EQ(std::get<ObjectReceipt>(items[i].receipt), must(group.object(i - 1)));
    }
  }
}

TEST(Reading, TakesLinesAsEditorsSaveThem) {
  std::string text = "\xef\xbb\xbf\r\n";
  for (const std::string& line : lines_of(receipt_sample("classical.jsonl"))) {
    text += "\xef\xbb\xbf " + replaced(line, "\n", " \r\n \t\n");
  }
  const auto items = items_of(text);
  EXPECT_EQ(outcomes(items), accepted(4));
  EXPECT_EQ(items.back().place, 8U);
}

TEST(Reading, AnItemPastTheLimitIsRefusedAndTheLinesAfterItGoOn) {
  const Strings lines = lines_of(receipt_sample("classical.jsonl"));
  const std::size_t limit = lines[0].size() - 1;
  const auto padded = [&](std::size_t size) {
    return replaced(lines[1], R"("origin":")",
                    R"("origin":")" + std::string(size + 1 - lines[1].size(), 'x'));
  };
  InputFile file =
      file_holding(lines[0] + padded(limit) + padded(limit + 1) + padded(1 << 20) + lines[2]);
  const auto items = items_of(ReceiptReader(file, limit));
  EXPECT_EQ(outcomes(items), (Strings{"accepted", "accepted", "refused:limit_exceeded",
                                      "refused:limit_exceeded", "accepted"}));
  EXPECT_EQ(items.back().place, 5U);

  const std::string hybrid = receipt_sample("hybrid.wjr");
  const auto cut = items_of(ReceiptReader(bytes_of(hybrid), 5000));
  ASSERT_EQ(cut.size(), 1U);
  EXPECT_TRUE(std::get<UnreadableReceipt>(cut[0].receipt).error.message.contains("limit of 5000"));
}

}  // namespace
}  // namespace twinseal::test
