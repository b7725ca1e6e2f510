#include <fmt/core.h>

#include <algorithm>

#include <twinseal/audit.hpp>
#include <twinseal/key_log.hpp>
#include <twinseal/receipt_issue.hpp>

#include "record/fixture.hpp"
#include "support/results.hpp"

namespace twinseal {

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name.
void PrintTo(const AuditCounts& c, std::ostream* out) {
  *out << fmt::format("{} hybrid, {} classical, {} downgraded, {} unconfirmed, {} refused, {}/{}",
                      c.hybrid, c.classical, c.downgraded, c.unconfirmed, c.refused, c.vouched,
                      c.unvouched);
}

namespace test {
namespace {

using Strings = std::vector<std::string>;

std::string record_by(const SecretKey& key, int n = 0, std::string_view domain = "record") {
  return must(sign_record(key, fmt::format(R"({{"issued_at":"2026-0{}-01T00:00:00Z"}})", n + 1),
                          {.domain = must(Domain::parse(domain))}));
}

// The objects that one group, signed by `key`, vouches for.
std::shared_ptr<VouchedObjects> vouched_by(const SecretKey& key, const Strings& objects) {
  GroupObjects group;
  for (const std::string& object : objects) must(group.add(content_hash(bytes_of(object))));
  std::string receipts;
  must(sign_group(key, std::move(group))).append_to(receipts, ReceiptForm::binary);
  ReceiptReader reader(bytes_of(receipts));
  ReceiptVerifier verifier(trusting(key));
  auto vouched = std::make_shared<VouchedObjects>();
  EXPECT_EQ(must(vouched->add(reader, verifier)).accepted, 1 + objects.size());
  return vouched;
}

AuditReport audit(const Strings& records, const Trust& trust, const AuditOptions& options = {},
                  AuditReport report = {}) {
  const std::vector<std::string_view> views(records.begin(), records.end());
  for (const Finding& finding : Auditor(trust, options).examine(views)) report.add(finding);
  return report;
}

// Throws if the key has no row.
const SignerCounts& row_of(const AuditReport& report, const SecretKey& key) {
  const auto rows = report.signers();
  const auto found = std::ranges::find(rows, key.public_key(), &SignerCounts::signer);
  if (found == rows.end()) throw std::runtime_error("the key has no row");
  return *found;
}

class Audit : public EachPlatform {
 protected:
  const SecretKey owner_ = hybrid_key(1, 2);
  // What someone who has broken Ed25519 can make of that key.
  const SecretKey stripped_ = classical_key(1);
  const SecretKey impostor_ = hybrid_key(1, 9);
  const SecretKey old_ = classical_key(3);
  const SecretKey stranger_ = hybrid_key(4, 5);
  const Trust trust_ = Trust::keys({owner_.public_key(), old_.public_key()});
};
// Nothing here depends on the instruction set.
INSTANTIATE_TEST_SUITE_P(On, Audit, testing::Values(Platform{active_isa(), Backend::native}),
                         platform_name);

TEST_P(Audit, CountsEachRecordOnceUnderItsSigner) {
  const AuditReport report =
      audit({record_by(stripped_), record_by(owner_), record_by(owner_), record_by(impostor_),
             record_by(old_), record_by(hybrid_key(3, 9)), record_by(stranger_), "{"},
            trust_);
  ASSERT_EQ(report.signers().size(), 3U);
  EXPECT_EQ(row_of(report, owner_).counts,
            (AuditCounts{.hybrid = 2, .downgraded = 1, .refused = 1, .unvouched = 1}));
  EXPECT_EQ(row_of(report, old_).counts,
            (AuditCounts{.classical = 1, .refused = 1, .unvouched = 1}));
  EXPECT_EQ(row_of(report, stranger_).counts, AuditCounts{.unconfirmed = 1});
  EXPECT_TRUE(row_of(report, owner_).listed);
  EXPECT_FALSE(row_of(report, stranger_).listed);
  EXPECT_EQ(report.unattributed(), AuditCounts{.refused = 1});
  EXPECT_EQ(report.total().records(), 8U);
  EXPECT_EQ(report.reasons(), (std::map<Reason, std::uint64_t>{{Reason::record_malformed, 1},
                                                               {Reason::unknown_key, 1},
                                                               {Reason::hybrid_downgrade, 1},
                                                               {Reason::pq_key_mismatch, 2}}));
}

TEST_P(Audit, AForgedRecordCountsUnderNobody) {
  std::string half = record_by(owner_);
  char& digit = half[half.find("pq_sig") + 20];
  digit = digit == '0' ? '1' : '0';
  const Strings forged = {half, replaced(record_by(owner_), "2026", "2025"),
                          replaced(record_by(old_), "2026", "2025")};
  for (const Trust& trust : {trust_, Trust::any_signer()}) {
    const AuditReport report = audit(forged, trust, {.vouched = vouched_by(owner_, forged)});
    EXPECT_TRUE(report.signers().empty());
    EXPECT_EQ(report.unattributed(), AuditCounts{.refused = 3});
  }
}

TEST_P(Audit, WithoutTrustAKeyGetsNoCreditForThoseThatShareAHalf) {
  const AuditReport report =
      audit({record_by(owner_), record_by(impostor_), record_by(stripped_)}, Trust::any_signer());
  EXPECT_EQ(report.signers().size(), 3U);
  EXPECT_EQ(row_of(report, owner_).counts, AuditCounts{.hybrid = 1});
  EXPECT_FALSE(row_of(report, owner_).listed);
}

TEST_P(Audit, StrangersTakeNoMoreThanTheirRows) {
  Strings records;
  for (std::uint8_t seed = 10; seed < 20; ++seed) {
    records.push_back(record_by(hybrid_key(seed, seed)));
    records.push_back(record_by(hybrid_key(3, seed)));
  }
  records.insert(records.end(), {records.front(), record_by(owner_)});
  const AuditReport report = audit(records, trust_, {}, AuditReport(2));
  EXPECT_EQ(report.signers().size(), 4U);
  EXPECT_EQ(report.signers().front().counts, AuditCounts{.unconfirmed = 2});
  EXPECT_EQ(report.other_signers(), AuditCounts{.unconfirmed = 8});
  EXPECT_EQ(row_of(report, old_).counts, AuditCounts{.refused = 10});
  EXPECT_EQ(row_of(report, owner_).counts, AuditCounts{.hybrid = 1});
}

TEST_P(Audit, EachDomainIsTried) {
  Strings records;
  for (std::size_t i = 0; i < 90; ++i) {
    records.push_back(record_by(old_, 0, std::array{"a", "b", "record"}[i % 3]));
  }
  const AuditReport report =
      audit(records, trust_, {.domains = {must(Domain::parse("b")), must(Domain::parse("a"))}});
  EXPECT_EQ(row_of(report, old_).counts.classical, 60U);
  EXPECT_EQ(report.unattributed().refused, 30U);
}

TEST_P(Audit, OnlyAHybridReceiptOverItsVeryBytesVouchesForARecord) {
  const Strings records = {record_by(old_, 0) + "\r", record_by(old_, 1) + "\n",
                           record_by(old_, 2) + " ", record_by(owner_)};
  // A line, a file, a line that has since gained a space, and a record that needs no vouching.
  const Strings objects = {record_by(old_, 0), records[1], record_by(old_, 2), records[3]};
  AuditOptions options = {.vouched = vouched_by(owner_, objects)};
  EXPECT_EQ(audit(records, trust_, options).total(),
            (AuditCounts{.hybrid = 1, .classical = 3, .vouched = 2, .unvouched = 1}));
  EXPECT_EQ(audit(records, trusting(owner_), options).total(),
            (AuditCounts{.hybrid = 1, .unconfirmed = 3, .vouched = 2, .unvouched = 1}));
  options.policy.require_hybrid = true;
  EXPECT_EQ(row_of(audit(records, trust_, options), old_).counts,
            (AuditCounts{.classical = 2, .refused = 1, .vouched = 2, .unvouched = 1}));
  EXPECT_EQ(audit(records, trust_, {.vouched = vouched_by(old_, objects)}).total().vouched, 0U);
}

TEST_P(Audit, AKeyLogJudgesEachRecordAtItsTime) {
  const SecretKey root = hybrid_key(20, 21);
  const Time start = must(parse_typed_time("2026-01-01"));
  const PreparedRevision first = must(PreparedRevision::first(
      "example.org", {root.public_key(), hybrid_key(22, 23).public_key()},
      {{owner_.public_key(), start, {}}, {old_.public_key(), start, start + std::chrono::days(7)}},
      start));
  const KeyLog log =
      must(KeyLog::parse(must(first.attach(must(root.sign(bytes_of(first.message())))))));
  const RevisionHash pin = log.revisions().at(0)->hash;
  const Strings records = {record_by(old_, 0), record_by(old_, 1), record_by(hybrid_key(3, 9)),
                           record_by(stripped_), record_by(owner_)};

  const AuditReport report = audit(records, log.walk({.pin = pin}).trust);
  EXPECT_EQ(report.signers().size(), 2U);
  EXPECT_EQ(row_of(report, old_).counts,
            (AuditCounts{.classical = 1, .refused = 2, .unvouched = 2}));
  EXPECT_EQ(row_of(report, owner_).counts,
            (AuditCounts{.hybrid = 1, .downgraded = 1, .unvouched = 1}));

  const AuditReport strict = audit(records, log.walk({.pin = pin, .requires_hybrid = true}).trust);
  EXPECT_EQ(row_of(strict, old_).counts,
            (AuditCounts{.unconfirmed = 2, .refused = 1, .unvouched = 2}));
  EXPECT_EQ(audit(records, log.walk({}).trust).total().unconfirmed, records.size());
}

}  // namespace
}  // namespace test
}  // namespace twinseal
