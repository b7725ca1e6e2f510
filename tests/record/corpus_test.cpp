// The cases that a separate implementation made.
#include <simdjson.h>

#include <map>
#include <sstream>
#include <tuple>

#include "record/fixture.hpp"

namespace twinseal::test {
namespace {

using simdjson::dom::element;

std::string_view text(element parent, const char* name, std::string_view otherwise = {}) {
  std::string_view value;
  return parent[name].get(value) == simdjson::SUCCESS ? value : otherwise;
}

bool has(element parent, const char* name) { return parent[name].error() == simdjson::SUCCESS; }

// Records that are verified under the same options, and what each must get.
struct Group {
  element options;
  std::vector<std::string> records;
  std::vector<std::string> expected;
  std::vector<std::string_view> names;
};

class Corpus : public EachPlatform {
 protected:
  element load(const char* part) {
    return parser_.parse(read_vector_file("records/corpus.json"))[part].value();
  }

  // Each `record` case without a key log.
  std::vector<Group> cases() {
    std::vector<Group> all;
    for (const element each : simdjson::dom::array(load("cases"))) {
      const element options = each["options"];
      if (text(each, "type") != "record" || has(options, "key_log")) continue;
      Group& group = all.emplace_back(Group{.options = options});
      std::istringstream lines{std::string(text(each, "input"))};
      for (std::string line; std::getline(lines, line);) {
        if (line.find_first_not_of(" \t\r") != std::string::npos) group.records.push_back(line);
      }
      for (const element verdict : simdjson::dom::array(each["expect"])) {
        group.expected.emplace_back(std::string_view(verdict));
        group.names.push_back(text(each, "name"));
      }
    }
    return all;
  }

  static std::tuple<Trust, Policy, Domain> demands(element options) {
    Policy chosen = policy();
    chosen.require_hybrid = has(options, "require_hybrid") && bool(options["require_hybrid"]);
    const Domain domain = Domain::parse(text(options, "domain", "record")).value();
    if (!has(options, "keys")) return {Trust::any_signer(), chosen, domain};
    std::vector<PublicKey> keys;
    for (const element key : simdjson::dom::array(options["keys"])) {
      keys.push_back(
          PublicKey::from_halves(unhex(text(key, "pubkey")), unhex(text(key, "pq_key"))).value());
    }
    return {Trust::keys(keys), chosen, domain};
  }

 private:
  simdjson::dom::parser parser_;
};
TWINSEAL_SUITE_ON_EACH_PLATFORM(Corpus);

TEST_P(Corpus, SigningMatchesByteForByte) {
  TWINSEAL_NEEDS_VECTORS();
  const simdjson::dom::array entries = load("signing");
  EXPECT_EQ(entries.size(), 3U);
  for (const element entry : entries) {
    const auto key =
        SecretKey::parse(bytes_of(text(entry, "private_key")), {}, GetParam().backend).value();
    EXPECT_EQ(key.public_key(), PublicKey::parse(bytes_of(text(entry, "public_key"))).value());
    const RecordOptions options = {.domain = Domain::parse(text(entry, "domain")).value(),
                                   .signing = Signing::deterministic};
    EXPECT_EQ(sign_record(key, text(entry, "input"), options).value(), text(entry, "output"));
  }
}

TEST_P(Corpus, EachRecordGetsItsVerdictAlone) {
  TWINSEAL_NEEDS_VECTORS();
  const std::vector<Group> all = cases();
  EXPECT_EQ(all.size(), 55U);
  for (const Group& group : all) {
    const auto [trust, chosen, domain] = demands(group.options);
    ASSERT_EQ(group.records.size(), group.expected.size()) << group.names.at(0);
    for (std::size_t i = 0; i < group.records.size(); ++i) {
      const auto checked = verify_record(group.records[i], trust, chosen, domain);
      EXPECT_EQ(outcome(checked), group.expected[i])
          << group.names[i] << ": " << message_of(checked);
    }
  }
}

// A batch has one set of options, so the whole corpus goes through under each set in turn.
TEST_P(Corpus, EachRecordGetsItsVerdictAmongAllTheOthers) {
  TWINSEAL_NEEDS_VECTORS();
  const std::vector<Group> all = cases();
  std::vector<std::string_view> records;
  for (const Group& group : all)
    records.insert(records.end(), group.records.begin(), group.records.end());

  std::map<std::string, std::vector<Checked<VerifiedRecord>>> by_options;
  std::size_t place = 0;
  for (const Group& group : all) {
    auto& results = by_options[simdjson::to_string(group.options)];
    if (results.empty()) {
      const auto [trust, chosen, domain] = demands(group.options);
      results = verify_records(records, trust, chosen, domain);
    }
    for (std::size_t i = 0; i < group.expected.size(); ++i) {
      EXPECT_EQ(outcome(results.at(place++)), group.expected[i]) << group.names[i];
    }
  }
  EXPECT_EQ(place, 63U);
}

}  // namespace
}  // namespace twinseal::test
