// Making groups, keeping their chain, and the lines of a log.
#include <cstdlib>
#include <fstream>

#include <twinseal/receipt_log.hpp>
#include <twinseal/receipt_state.hpp>

#include "receipt/fixture.hpp"
#include "support/each_isa.hpp"
#include "support/random.hpp"

namespace twinseal::test {
namespace {

using enum ReceiptForm;

GroupOptions sample_options() {
  return {.track_alias = 7,
          .end = must(parse_time("2026-06-01T12:00:00Z")),
          .signer_id = "example.org"};
}

GroupObjects sample_objects() {
  GroupObjects objects;
  for (const char* line : {"first", "  second, indented", "third: caf\xc3\xa9"}) {
    must(objects.add(hash_of(line)));
  }
  return objects;
}

TWINSEAL_SUITE_ON_EACH_ISA(IssuedGroups);

TEST_P(IssuedGroups, OfEverySizeVerifyInBothForms) {
  for (const std::size_t size : {1, 2, 3, 4, 5, 8, 9, 17, 33, 255, 256, 257, 600}) {
    const SignedGroup group = must(sign_group(sample_key(), numbered_objects(size)));
    ASSERT_EQ(outcomes(written(group, json_lines)), accepted(size + 1)) << size;
    ASSERT_EQ(outcomes(written(group, binary)), accepted(size + 1)) << size;
  }
}

TEST_P(IssuedGroups, MatchTheSamplesByteForByte) {
  const SignedGroup group =
      must(sign_group(sample_key(KeyKind::classical), sample_objects(), sample_options()));
  EXPECT_EQ(written(group), receipt_sample("classical.jsonl"));
  EXPECT_EQ(written(group, binary), receipt_sample("classical.wjr"));
}

TEST_P(IssuedGroups, HashContentAlikeAloneTogetherAndAsAStream) {
  Random random(1);
  std::vector<Bytes> objects = {{}, random.bytes(600'000)};
  while (objects.size() < 300) objects.push_back(random.bytes(random.below(1500)));
  const auto hashes = content_hashes(std::vector<ByteView>(objects.begin(), objects.end()));
  for (std::size_t i = 0; i < objects.size(); ++i) {
    InputFile file = file_holding(text_of(objects[i]));
    ASSERT_EQ(hashes.at(i), content_hash(objects[i]));
    ASSERT_EQ(hashes.at(i), must(content_hash(file)));
  }
}

TEST(Issuing, AHybridGroupIsExactly5261BytesLongerThanAClassicalOne) {
  for (const std::size_t objects : {1, 3, 60}) {
    const auto size = [&](KeyKind kind) {
      return written(must(sign_group(sample_key(kind), numbered_objects(objects))), binary).size();
    };
    EXPECT_EQ(size(KeyKind::hybrid) - size(KeyKind::classical), 5261U);
  }
}

TEST(Issuing, KeepsEachObjectsEnergyAndOriginAndTheGreatestNumbers) {
  const std::vector<std::pair<std::uint64_t, std::string>> given = {
      {0, "a"}, {UINT64_MAX - 1, "a"}, {0, "\"\\\n\x01\xe2\x80\xa8"}, {1, ""}, {0, "a"}};
  GroupObjects objects;
  for (const auto& [joules, origin] : given) must(objects.add({}, joules, origin));
  EXPECT_TRUE(fails_with(objects.add({}, 1), Reason::limit_exceeded));
  EXPECT_TRUE(fails_with(objects.add({}, 0, "\xff"), Reason::malformed));
  EXPECT_TRUE(fails_with(objects.add({}, 0, std::string(4097, 'x')), Reason::limit_exceeded));

  const SignedGroup group = must(sign_group(sample_key(), std::move(objects),
                                            {.track_alias = UINT64_MAX, .group_id = UINT64_MAX}));
  EXPECT_EQ(group.receipt().joules_total, UINT64_MAX);
  EXPECT_TRUE(fails_with(group.object(5), Reason::invalid_argument));
  for (const ReceiptForm form : {json_lines, binary}) {
    const auto items = items_of(written(group, form));
    ASSERT_EQ(outcomes(items), accepted(6));
    EXPECT_EQ(std::get<GroupReceipt>(items[0].receipt), group.receipt());
    for (std::size_t i = 0; i < given.size(); ++i) {
      const auto& object = std::get<ObjectReceipt>(items[i + 1].receipt);
      EXPECT_EQ(std::pair(object.joules_micro, object.origin), given[i]);
    }
  }
}

TEST(Issuing, WritesInPiecesWhatItWritesWhole) {
  const SignedGroup group = must(sign_group(sample_key(), numbered_objects(9)));
  std::string joined;
  std::size_t pieces = 0;
  for (std::optional<std::size_t> next = 0; next; ++pieces) {
    next = group.append_to(joined, binary, *next, 0);
  }
  EXPECT_EQ(pieces, 10U);
  EXPECT_EQ(joined, written(group, binary));
}

TEST(Issuing, RefusesWhatAVerifierWould) {
  const auto prepare = [](const GroupOptions& options, std::size_t count = 1) {
    return PreparedGroup::prepare(sample_key().public_key(), numbered_objects(count), options);
  };
  EXPECT_TRUE(fails_with(prepare({}, 0), Reason::invalid_argument));
  EXPECT_TRUE(fails_with(prepare({.energy_class = ""}), Reason::group_label_invalid));
  EXPECT_TRUE(fails_with(prepare({.coverage = std::string(65, 'x')}), Reason::group_label_invalid));
  EXPECT_TRUE(fails_with(prepare({.coverage = "\xff"}), Reason::malformed));
  EXPECT_TRUE(fails_with(prepare({.signer_id = "\xff"}), Reason::malformed));
  EXPECT_TRUE(fails_with(prepare({.end = Time::max()}), Reason::invalid_argument));
  EXPECT_TRUE(
      fails_with(prepare({.start = now() + std::chrono::hours(1)}), Reason::invalid_argument));
}

TEST(PreparedGroups, AttachOnlyTheirOwnSignature) {
  const PreparedGroup first =
      must(PreparedGroup::prepare(sample_key().public_key(), sample_objects()));
  const PreparedGroup prepared = must(PreparedGroup::parse(first.message(), sample_objects()));
  Bytes signature = must(sample_key().sign(first.message()));
  EXPECT_EQ(outcomes(written(must(prepared.attach(signature)))), accepted(4));

  EXPECT_TRUE(
      fails_with(prepared.attach(ByteView(signature).last(64)), Reason::signature_verify_failed));
  signature.front() ^= 1;
  EXPECT_TRUE(fails_with(prepared.attach(signature), Reason::pq_signature_invalid));
  signature.back() ^= 1;
  EXPECT_TRUE(fails_with(prepared.attach(signature), Reason::signature_verify_failed));
}

TEST(PreparedGroups, NeedTheSameMessageAndObjects) {
  const std::string message = receipt_sample("classical.prepared");
  EXPECT_EQ(must(read_group_message(bytes_of(message))).signer_id, "example.org");
  const auto parse = [&](GroupObjects objects) {
    return PreparedGroup::parse(bytes_of(message), std::move(objects));
  };
  EXPECT_EQ(outcome(parse(sample_objects())), "done");
  EXPECT_TRUE(fails_with(parse(numbered_objects(3)), Reason::content_mismatch, "other objects"));

  // The last object twice gives the same root.
  GroupObjects longer = sample_objects();
  must(longer.add(hash_of("third: caf\xc3\xa9")));
  EXPECT_TRUE(fails_with(parse(std::move(longer)), Reason::content_mismatch, "3 objects, not 4"));
  GroupObjects metered;
  for (const char* line : {"first", "  second, indented", "third: caf\xc3\xa9"}) {
    must(metered.add(hash_of(line), 1));
  }
  EXPECT_TRUE(fails_with(parse(std::move(metered)), Reason::content_mismatch, "microjoules"));

  EXPECT_TRUE(
      fails_with(read_group_message(bytes_of(message + "\n")), Reason::malformed, "altered"));
  for (std::size_t size = 0; size < message.size(); ++size) {
    ASSERT_TRUE(fails_with(read_group_message(bytes_of(message).first(size)), Reason::malformed));
  }
}

class StateFile : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = std::filesystem::temp_directory_path() / "twinseal-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder_ = name;
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  [[nodiscard]] std::filesystem::path path() const { return folder_ / "state"; }

  [[nodiscard]] Result<ReceiptStateFile> open(KeyKind kind = KeyKind::hybrid) const {
    return ReceiptStateFile::open(path(), sample_key(kind).public_key());
  }

  static SignedGroup next_group(const ReceiptStateFile& file, std::size_t size = 3) {
    GroupOptions options;
    must(file.state().continue_in(options));
    return must(sign_group(sample_key(), numbered_objects(size, "somewhere"), options));
  }

  static std::string undelivered(const ReceiptStateFile& file) {
    std::string text;
    must(file.for_each_undelivered([&](const SignedGroup& group) -> Result<void> {
      text += written(group);
      return {};
    }));
    return text;
  }

 private:
  std::filesystem::path folder_;
};

TEST_F(StateFile, ForgetsWhatWasNeverCommitted) {
  {
    ReceiptStateFile file = must(open());
    must(file.add(next_group(file)));
  }
  EXPECT_TRUE(std::filesystem::is_empty(path().parent_path()));
}

TEST_F(StateFile, KeepsCommittedGroupsUntilTheyAreDelivered) {
  std::string receipts;
  {
    ReceiptStateFile file = must(open());
    for (const std::size_t size : {7000, 1}) {
      const SignedGroup group = next_group(file, size);
      must(file.add(group, 42));
      receipts += written(group);
    }
    must(file.commit({"out", 5, binary}));
  }
  {
    ReceiptStateFile file = must(open());
    EXPECT_EQ(file.state().destination, (ReceiptDestination{"out", 5, binary}));
    EXPECT_TRUE(fails_with(file.add(next_group(file)), Reason::invalid_argument, "delivered"));
    must(file.redirect({"elsewhere"}));
  }
  {
    ReceiptStateFile file = must(open());
    EXPECT_EQ(file.state().undelivered_groups, 2U);
    EXPECT_EQ(file.state().destination.path, "elsewhere");
    EXPECT_TRUE(undelivered(file) == receipts);
    must(file.mark_delivered({"elsewhere", 9}));
  }
  const ReceiptStateFile file = must(open());
  EXPECT_LT(std::filesystem::file_size(path()), 256U);
  EXPECT_EQ(undelivered(file), "");
  EXPECT_EQ(file.state().head->input_objects, 42U);
  EXPECT_EQ(file.state().head->last_object, hash_of("0"));
  EXPECT_EQ(outcomes(receipts + written(next_group(file))), accepted(7001 + 2 + 4));
}

TEST_F(StateFile, TakesNoGroupThatWouldForkItsChain) {
  {
    ReceiptStateFile file = must(open());
    const SignedGroup rival = next_group(file);
    must(file.add(next_group(file)));
    EXPECT_TRUE(fails_with(file.add(rival), Reason::chain_broken));

    const ReceiptHash head = file.state().head->link_hash;
    const auto add = [&](const GroupOptions& options, KeyKind kind = KeyKind::hybrid) {
      return outcome(file.add(must(sign_group(sample_key(kind), numbered_objects(1), options))));
    };
    EXPECT_EQ(add({.group_id = 1, .parent = link_hash(rival.receipt())}), "chain_broken");
    EXPECT_EQ(add({.group_id = 0, .parent = head}), "chain_broken");
    EXPECT_EQ(add({.track_alias = 1, .group_id = 1, .parent = head}), "chain_broken");
    EXPECT_EQ(add({.group_id = 1, .parent = head}, KeyKind::classical), "chain_broken");
    EXPECT_EQ(add({.group_id = UINT64_MAX, .parent = head}), "done");
    GroupOptions options;
    EXPECT_TRUE(fails_with(file.state().continue_in(options), Reason::limit_exceeded));
    must(file.commit({}));
  }
  EXPECT_TRUE(fails_with(open(KeyKind::classical), Reason::invalid_argument, "its own state file"));
}

TEST_F(StateFile, NeverTakesDoubtForANewChain) {
  std::ofstream(path()).close();
  EXPECT_TRUE(fails_with(open(), Reason::malformed));
  std::filesystem::remove(path());
  std::filesystem::create_symlink("unmounted", path());
  EXPECT_TRUE(fails_with(open(), Reason::io_error));
}

TEST_F(StateFile, SamplesStillOpen) {
  InputFile delivered = must(InputFile::open(receipt_sample_path("delivered.state")));
  const ReceiptState state = must(ReceiptState::read(delivered));
  const auto last = std::get<GroupReceipt>(items_of(receipt_sample("hybrid.jsonl")).at(3).receipt);
  EXPECT_EQ(state.head, (ChainHead{7, 1, link_hash(last), 3, hash_of("third: caf\xc3\xa9")}));
  EXPECT_EQ(state.destination,
            (ReceiptDestination{"hybrid.jsonl", receipt_sample("hybrid.jsonl").size()}));

  std::filesystem::copy_file(receipt_sample_path("undelivered.state"), path());
  EXPECT_EQ(undelivered(must(open(KeyKind::classical))), receipt_sample("classical.jsonl"));
}

TEST_F(StateFile, AnyDamageIsFound) {
  const std::string whole = receipt_sample("undelivered.state");
  const auto read = [](std::string_view contents) {
    InputFile file = file_holding(contents);
    return ReceiptState::read(file);
  };
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] ^= 1;
    ASSERT_TRUE(fails_with(read(changed), Reason::malformed)) << at;
    ASSERT_TRUE(fails_with(read(whole.substr(0, at)), Reason::malformed)) << at;
  }
  EXPECT_TRUE(fails_with(read(whole + '\n'), Reason::malformed));
  EXPECT_TRUE(
      fails_with(read(replaced(whole, "state\x01", "state\x02")), Reason::malformed, "version 2"));
}

// "NUMBER:OBJECT" for each line, and then any fault's reason.
Strings read_log(std::string_view contents, std::size_t max_size = kDefaultMaxRecordSize) {
  InputFile file = file_holding(contents);
  LogReader reader(file, max_size);
  Strings found;
  while (!reader.ended()) {
    const auto lines = reader.next();
    if (!lines) {
      found.push_back(outcome(lines));
      break;
    }
    for (const LogLine& line : *lines) {
      EXPECT_EQ(line.content_hash, hash_of(line.object));
      found.push_back(std::to_string(line.number) + ':' + std::string(line.object));
    }
  }
  return found;
}

TEST(LogLines, LoseOnlyTheirEndingAndAByteOrderMark) {
  EXPECT_EQ(
      read_log(
          "\xef\xbb\xbf one \r\n\n \t\r\r\n\xef\xbb\xbf\ntwo\r\r\n\xff\r3\n\xef\xbb\xbflast\r"),
      (Strings{"1: one ", "5:two\r", "6:\xff\r3", "7:last"}));
  EXPECT_EQ(object_of_line("a\r\n"), "a");
}

TEST(LogLines, AreRefusedWhereTheyWouldBeCutWrongly) {
  using namespace std::string_view_literals;
  EXPECT_EQ(read_log("\xff\xfex\0\n\0"sv), Strings{"malformed"});
  EXPECT_EQ(read_log("one\rtwo\r"), Strings{"malformed"});
}

TEST(LogLines, UpToTheLimitAreGivenBeforeOneThatPassesIt) {
  EXPECT_EQ(read_log("\xef\xbb\xbfwxyz\r\nvwxyz\nx\n", 4), (Strings{"1:wxyz", "limit_exceeded"}));
  const std::string long_line(700'000, 'x');
  EXPECT_TRUE(read_log("a\n" + long_line + "\nb") == (Strings{"1:a", "2:" + long_line, "3:b"}));
}

TEST(LogLines, GiveAnEnergyFigureExactly) {
  EXPECT_EQ(must(energy_of_line(R"({"a":{"u\"j":1}, "u\"j": 9007199254740993})", "u\"j")),
            9007199254740993U);
  EXPECT_TRUE(fails_with(energy_of_line(R"({"a":1})", "uj"), Reason::missing_required_field));
  for (const char* line :
       {R"({"uj":1.5})", R"({"uj":-1})", R"({"uj":"1"})", R"({"uj":1,"uj":2})", "uj=1"}) {
    EXPECT_TRUE(fails_with(energy_of_line(line, "uj"), Reason::malformed)) << line;
  }
}

TEST(Vouching, CountsOnlyAcceptedObjectsAndPrefersAHybridKey) {
  const PublicKey& hybrid = sample_key().public_key();
  const PublicKey& classical = sample_key(KeyKind::classical).public_key();
  VouchedObjects vouched;
  const auto add = [&](const std::string& receipts, const PublicKey& trusted) {
    ReceiptReader reader(bytes_of(receipts));
    ReceiptVerifier verifier(Trust::keys({trusted}));
    const auto counts = must(vouched.add(reader, verifier));
    return std::array{counts.accepted, counts.refused, counts.unconfirmed};
  };
  using Counts = std::array<std::uint64_t, 3>;
  EXPECT_EQ(add(receipt_sample("hybrid.jsonl"), classical), (Counts{0, 0, 5}));
  EXPECT_EQ(vouched.voucher_of_line("first"), nullptr);

  EXPECT_EQ(add(receipt_sample("classical.wjr"), classical), (Counts{4, 0, 0}));
  const std::string forged =
      replaced(receipt_sample("hybrid.jsonl"), to_hex(hash_of("first")), to_hex(hash_of("forged")));
  EXPECT_EQ(add(forged, hybrid), (Counts{4, 1, 0}));
  EXPECT_EQ(vouched.voucher_of_line("forged"), nullptr);
  EXPECT_EQ(vouched.voucher_of_line("second, indented"), nullptr);
  EXPECT_EQ(*vouched.voucher_of_line("first\r\n"), classical);
  EXPECT_EQ(*vouched.voucher_of_line("  second, indented"), hybrid);
}

TEST(LongGroups, TheLargestIsIssuedAndNoLarger) {
  GroupObjects objects;
  for (std::size_t i = 0; i < kMaxGroupSize; ++i) {
    must(objects.add({static_cast<std::uint8_t>(i), static_cast<std::uint8_t>(i >> 16)}));
  }
  EXPECT_TRUE(fails_with(objects.add({}), Reason::limit_exceeded));
  const SignedGroup group = must(sign_group(sample_key(), std::move(objects)));
  EXPECT_EQ(outcomes(std::array{ReceiptItem{.receipt = group.receipt()},
                                ReceiptItem{.receipt = must(group.object(0))},
                                ReceiptItem{.receipt = must(group.object(kMaxGroupSize - 1))}}),
            accepted(3));
}

}  // namespace
}  // namespace twinseal::test
