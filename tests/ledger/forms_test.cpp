// The binary and JSON forms, and what a genesis may hold.
#include "ledger/chain.hpp"

namespace twinseal::settle::ledger::tests {
namespace {

// Classical keys keep the forms short enough to cut at every byte.
struct EveryKind : Market {
  EveryKind() : Market(a_charter(Mode::off)) {
    const Hash sale = settle(selling(5, {2, 3}, kNow + 1));
    const Hash purchase = settle(buying(5, {7, 3}));
    KeyRecord bound = record("dave", "dave.1");
    bound.dekyx_binding = "credential";
    settle_all({Fill{"pit", sale, purchase, 2, {5, 3}}, Cancel{"bob", purchase}, a_dvp(),
                Issue{"mint", "mint", "CASH", kMost - 2000}, Redeem{"mint", "CASH", 3},
                rotation("carol.1", "carol.2"), enrolment(bound), Revoke{"carol.1", kMost},
                RemoveIssuer{"BOND", "mint"}, next_epoch()});
    ++time;
    Transaction refused = draft(a_transfer(kMost));
    refused.reference = "\"caf\xc3\xa9\" \\ </b>";
    submit({sign(refused)});
  }
};

const EveryKind& every_kind() {
  static const EveryKind chain;
  return chain;
}

template <class T>
void expect_forms(const T& value, std::string_view kind) {
  SCOPED_TRACE(kind);
  const std::string form = page::form(value);
  EXPECT_EQ(to_hex(encode(value)), to_hex(bytes_of(form)));
  EXPECT_TRUE(must(decode<T>(bytes_of(form))) == value);
  EXPECT_TRUE(fails_with(decode<T>(bytes_of(form + '\0')), invalid_encoding));
  EXPECT_TRUE(fails_with(decode<T>(bytes_of("X" + form.substr(1))), invalid_encoding));
  for (const unsigned version : {0U, 2U, 0x101U}) {
    const std::string other = form.substr(0, 8) + page::u16(version) + form.substr(10);
    EXPECT_TRUE(fails_with(decode<T>(bytes_of(other)), unknown_version));
  }
  for (std::size_t size = 0; size < form.size(); ++size) {
    ASSERT_FALSE(decode<T>(bytes_of(form).first(size))) << size;
  }

  const std::string json = json_of(value);
  const std::string opening =
      R"({"kind":"twinseal.ledger-)" + std::string(kind) + R"(","version":1,)";
  EXPECT_TRUE(json.starts_with(opening)) << json;
  EXPECT_TRUE(must(parse<T>(json)) == value);
  EXPECT_TRUE(must(parse<T>("\xef\xbb\xbf\r\n" + json + "\r\n\r\n")) == value);
  EXPECT_TRUE(
      fails_with(parse<T>(replaced(json, R"("version":1)", R"("version":2)")), unknown_version));
  for (const std::string& bad :
       {json + "{}", replaced(json, kind, "other"), replaced(json, R"("version":1,)", ""),
        replaced(json, "{", R"({"version":1,)"), replaced(json, "{", R"({"extra":1,)")}) {
    EXPECT_FALSE(parse<T>(bad)) << bad.substr(0, 80);
  }
}

TEST(Forms, AreThePagesForEveryKindOfTransaction) {
  const EveryKind& chain = every_kind();
  std::map<std::size_t, SignedTransaction> kinds;
  for (const Block& block : chain.blocks) {
    for (const Entry& entry : block.entries)
      kinds[entry.request.transaction.body.index()] = entry.request;
  }
  kinds[16] = {{chain.genesis.hash(), 1, "", {}, Note{{1, 2, "memo", {notes::Fill{}}}}},
               {},
               {{3, 4, 5}, {}}};
  const Names names = {
      "enrol",          "rotate",    "revoke", "register_asset", "add_issuer", "remove_issuer",
      "register_venue", "new_epoch", "issue",  "redeem",         "transfer",   "dvp",
      "reserve",        "fill",      "cancel", "refund",         "note"};
  ASSERT_EQ(kinds.size(), names.size());
  for (const auto& [index, request] : kinds) {
    SCOPED_TRACE(names[index]);
    expect_forms(request, "request");
    expect_forms(request.transaction, "transaction");
    EXPECT_EQ(request.transaction.id(), page::id(request.transaction));
    EXPECT_TRUE(json_of(request).contains(R"("type":")" + names[index] + '"'));
  }
}

TEST(Forms, AreThePagesForEveryOtherValue) {
  const EveryKind& chain = every_kind();
  const Charter& charter = chain.genesis.charter();
  const Block block = chain.certified(chain.blocks.size());
  expect_forms(charter, "genesis");
  expect_forms(charter.profile, "profile");
  expect_forms(block.header, "header");
  expect_forms(block, "block");
  expect_forms(chain.receipt(block.header.height, 1), "receipt");
  Receipt placed = chain.receipt(1, 0);
  placed.outcome.placement = {5, kMost};
  expect_forms(NotePage{7, {placed}}, "notes");
  EXPECT_EQ(chain.genesis.hash(), page::hash("GENESIS", page::form(charter)));
  EXPECT_EQ(charter.profile.hash(), page::hash("PROFILE", page::form(charter.profile)));
  EXPECT_EQ(block.header.hash(), page::hash("HEADER", page::form(block.header)));
  EXPECT_EQ(must(Genesis::parse(json_of(charter))).hash(), chain.genesis.hash());
}

// Whatever else decodes is another value, and is spelt just so.
template <class T>
void expect_one_spelling(const T& value) {
  Bytes bytes = encode(value);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    for (const std::uint8_t flip : Bytes{0x01, 0x02, 0x80}) {
      bytes[at] ^= flip;
      const Result<T> other = decode<T>(bytes);
      ASSERT_TRUE(!other || encode(*other) == bytes) << "byte " << at;
      bytes[at] ^= flip;
    }
  }
}

TEST(Forms, HaveOneBinarySpelling) {
  const EveryKind& chain = every_kind();
  expect_one_spelling(chain.genesis.charter());
  expect_one_spelling(chain.blocks.back());
  const Transaction note{.body = Note{{1, 2, "", {notes::Transfer{}, notes::Fill{}}}}};
  expect_one_spelling(Block{.entries = {{{note, {}, {{3}}}, {.placement = Placement{4, 5}}}}});
  for (const Body& body :
       {Body(selling(1)), Body(chain.enrolment("erin")), Body(chain.rotation("bob.1", "bob.2"))}) {
    expect_one_spelling(Transaction{.body = body});
  }
}

TEST(Forms, RefuseWhatThePageDoesNotList) {
  const auto refuses = [](const Transaction& transaction, std::string_view from,
                          std::string_view to) {
    return !decode<Transaction>(bytes_of(replaced(page::form(transaction), from, to)));
  };
  const Transaction order{.reference = "ref", .body = selling(1)};
  const std::string kind = page::u16(13) + page::lp("alice");
  EXPECT_TRUE(refuses(order, kind, page::u16(0) + page::lp("alice")));
  EXPECT_TRUE(refuses(order, kind, page::u16(18) + page::lp("alice")));
  EXPECT_TRUE(refuses(order, "pit" + page::u8(0), "pit" + page::u8(2)));
  EXPECT_TRUE(refuses(order, "ref", "r\xc0\xaf"));
  EXPECT_TRUE(refuses(order, "ref" + page::u32(0), "ref" + page::u32(0xffffffff)));

  SignedTransaction crowded{order, std::vector<Signature>(256)};
  EXPECT_TRUE(decode<SignedTransaction>(bytes_of(page::form(crowded))));
  crowded.signatures.emplace_back();
  EXPECT_FALSE(decode<SignedTransaction>(bytes_of(page::form(crowded))));
  EXPECT_FALSE(parse<SignedTransaction>(json_of(crowded)));

  const std::string charter = page::form(a_charter());
  EXPECT_FALSE(decode<Charter>(bytes_of(replaced(charter, "venue\x01", "venue\x02"))));
  EXPECT_TRUE(fails_with(decode<Charter>(bytes_of(replaced(charter, "\x74\x01" + page::u16(1),
                                                           "\x74\x01" + page::u16(2)))),
                         unknown_version));
  Block block = every_kind().blocks.back();
  block.entries[0].outcome.refusal = static_cast<Reason>(999);
  EXPECT_FALSE(decode<Block>(bytes_of(page::form(block))));
}

TEST(Forms, JsonHasExactNumbersAndLowercaseHex) {
  const std::string json = json_of(Transaction{.genesis = {0xab}, .body = selling(kMost)});
  for (const char* number : {"18446744073709551616", "-1", "1.5", "1e2", "\"1\"", "01", "null"}) {
    EXPECT_FALSE(parse<Transaction>(replaced(json, "18446744073709551615", number))) << number;
  }
  for (const char* hex : {"\"AB00", "\"ab0", "\"ab", "\"ab0000", "\"0xab00"}) {
    EXPECT_FALSE(parse<Transaction>(replaced(json, "\"ab00", hex))) << hex;
  }
  EXPECT_FALSE(parse<Transaction>(replaced(json, R"("sell")", "0")));
  EXPECT_FALSE(parse<Transaction>(replaced(json, R"("sell")", R"("Sell")")));
  const std::string asset = json_of(Transaction{.body = RegisterAsset{"GOLD", 18}});
  EXPECT_FALSE(parse<Transaction>(replaced(asset, R"("decimals":18)", R"("decimals":274)")));

  const std::string block = json_of(every_kind().blocks.back());
  EXPECT_TRUE(block.contains(R"("refusal":null)"));
  EXPECT_TRUE(block.contains(R"("refusal":"insufficient_funds")"));
}

TEST(Forms, AGenesisKeepsToThePagesBounds) {
  const auto fit = [](void (*change)(Profile&)) {
    return Genesis::create(with(a_charter(), [&](Charter& c) { change(c.profile); })).has_value();
  };
  EXPECT_TRUE(fit([](Profile& p) { p.limits = {1, 8 << 20}; }));
  EXPECT_TRUE(fit([](Profile& p) { p.limits = {65'536, 64 << 20}; }));
  EXPECT_TRUE(fit([](Profile& p) { p.validators = a_roster("v", 3, 4); }));
  const std::vector<void (*)(Profile&)> faults = {
      [](Profile& p) { p.epoch = 1; }, [](Profile& p) { p.suites = {}; },
      [](Profile& p) { p.suites = {Suite::composite, Suite::composite}; },
      [](Profile& p) { p.suites = {Suite::composite, Suite::ml_dsa_65}; },
      [](Profile& p) { p.suites = {Suite::ml_kem_768, Suite::composite}; },
      [](Profile& p) { p.proof_systems = {{1}, {1}}; },
      [](Profile& p) { p.proof_systems = {{2}, {1}}; },
      [](Profile& p) { p.limits.block_transactions = 0; },
      [](Profile& p) { p.limits.block_transactions = 65'537; },
      [](Profile& p) { p.limits.block_bytes = (8 << 20) - 1; },
      [](Profile& p) { p.limits.block_bytes = (64 << 20) + 1; },
      [](Profile& p) { p.validators.threshold = 3; },
      [](Profile& p) { p.validators = a_roster("v", 2, 3); },
      [](Profile& p) { p.validators.threshold = 6; },
      [](Profile& p) { p.governance.threshold = 0; },
      [](Profile& p) { p.governance.seats.clear(); },
      [](Profile& p) { p.validators.seats[1].name = "v1"; },
      [](Profile& p) { p.validators.seats[1].name = "v/2"; },
      [](Profile& p) { p.validators.seats[1].key.pop_back(); },
      // A key is ML-DSA's half, and then Ed25519's.
      [](Profile& p) {
        std::copy_n(p.validators.seats[0].key.begin(), 1952, p.validators.seats[1].key.begin());
      },
      [](Profile& p) {
        std::copy_n(p.validators.seats[0].key.rbegin(), 32, p.validators.seats[1].key.rbegin());
      },
      [](Profile& p) {
        p.suites = {Suite::ml_dsa_65, Suite::composite};
        p.governance = a_roster("g", 1, 1, Suite::ml_dsa_65);
      }};
  for (std::size_t i = 0; i < faults.size(); ++i) EXPECT_FALSE(fit(faults[i])) << i;

  const auto founds = [](std::size_t network, std::size_t deployment, Seconds time) {
    return Genesis::create({std::string(network, 'n'), std::string(deployment, 'd'), Mode::on, time,
                            a_charter().profile})
        .has_value();
  };
  EXPECT_TRUE(founds(256, 191, 1));
  EXPECT_FALSE(founds(257, 1, 1) || founds(1, 192, 1) || founds(0, 1, 1) || founds(1, 0, 1) ||
               founds(1, 1, 0));

  Profile crowded = a_charter(Mode::off).profile;
  crowded.governance = a_roster("g", 1, 257, Suite::ed25519);
  EXPECT_FALSE(crowded.check(Mode::off));
  crowded.governance.seats.pop_back();
  EXPECT_TRUE(crowded.check(Mode::off));
}

}  // namespace
}  // namespace twinseal::settle::ledger::tests
