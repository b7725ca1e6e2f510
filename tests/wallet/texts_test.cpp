// Secrets, keys and addresses as text, and the samples that every release must read.
#include <algorithm>
#include <cctype>
#include <fstream>

#include "note/wallet/text.hpp"
#include "seal/age/bech32.hpp"
#include "support/vectors.hpp"
#include "wallet/world.hpp"

namespace twinseal::settle::notes::world {
namespace {

std::filesystem::path sample_path(std::string_view name) {
  return std::filesystem::path(TWINSEAL_SOURCE_DIR) / "tests/samples/wallet" / name;
}

std::string sample(std::string_view name) { return test::read_file(sample_path(name)); }

std::string sample_line(std::string_view name) {
  const std::string text = sample(name);
  return text.substr(0, text.find('\n'));
}

MasterSecret sample_secret() {
  return must(MasterSecret::parse(bytes_of(sample("master.secret"))));
}

PassphraseSource passphrase(std::string_view words) {
  return [words] { return Result<SecretBytes>(SecretBytes(bytes_of(words))); };
}

const std::map<TextKind, std::string_view>& samples_by_kind() {
  static const std::map<TextKind, std::string_view> names = {
      {TextKind::master_secret, "master.secret"},
      {TextKind::viewing_key, "full.view"},
      {TextKind::address, "second.address"},
      {TextKind::disclosure, "payment.disclosure"},
      {TextKind::ticket, "order.ticket"}};
  return names;
}

// The text that the kind's own parser and writer make of it.
Result<std::string> read_back(TextKind kind, std::string_view text) {
  const auto secret_text = [](const auto& parsed) { return text_in(parsed.text()); };
  const auto written = [](const auto& parsed, const auto& write) -> Result<std::string> {
    if (!parsed) return std::unexpected(parsed.error());
    return std::invoke(write, *parsed);
  };
  switch (kind) {
    case TextKind::master_secret:
      return written(MasterSecret::parse(bytes_of(text)), secret_text);
    case TextKind::viewing_key:
      return written(ViewingKey::parse(text), secret_text);
    case TextKind::address:
      return written(Address::parse(text), &Address::text);
    case TextKind::disclosure:
      return written(Disclosure::parse(text), &Disclosure::text);
    case TextKind::ticket:
      break;
  }
  return written(decode_text(kind, text), [&](const SecretBytes& bytes) {
    return text_in(encode_text(kind, {bytes.expose()}));
  });
}

TEST(WalletTexts, ReadTheSameInAnyCaseAndLayout) {
  for (const auto& [kind, name] : samples_by_kind()) {
    const std::string text = sample_line(name);
    std::string mixed;
    std::string wrapped = "\xef\xbb\xbf\r\n  ";
    for (std::size_t i = 0; i < text.size(); ++i) {
      mixed += static_cast<char>(i % 2 == 0 ? std::toupper(text[i]) : std::tolower(text[i]));
      wrapped += text[i] + std::string(i % 13 == 12 ? "\r\n\t" : "");
    }
    for (const std::string& variant : {text, mixed, wrapped + "\n\n"}) {
      EXPECT_EQ(kind_of(variant), kind);
      EXPECT_EQ(must(read_back(kind, variant)), text);
    }
  }
}

// The checksum is linear, so the longer texts need not try every character in every place.
TEST(WalletTexts, RefuseEveryChangeOfOneCharacter) {
  constexpr std::string_view kCharacters = "0123456789abcdefghijklmnopqrstuvwxyz-\x80";
  for (const auto& [kind, name] : samples_by_kind()) {
    const std::string text = sample_line(name);
    const std::size_t tries = kind == TextKind::master_secret ? kCharacters.size() : 1;
    for (std::size_t at = 0; at < text.size() * tries; ++at) {
      std::string changed = text;
      char& character = changed[at / tries];
      const char other = kCharacters[at % kCharacters.size()];
      character = std::tolower(character) != other ? other : '!';
      ASSERT_TRUE(fails_with(read_back(kind, changed), invalid_encoding)) << changed;
    }
  }
  const std::string text = sample_line("master.secret");
  for (std::size_t at = 0; at < text.size(); ++at) {
    EXPECT_FALSE(read_back(TextKind::master_secret, std::string(text).erase(at, 1)));
    EXPECT_FALSE(read_back(TextKind::master_secret, std::string(text).insert(at, "Q")));
    EXPECT_FALSE(read_back(TextKind::master_secret, text.substr(0, at)));
  }
}

TEST(WalletTexts, NameAnotherKindAndQuoteNothing) {
  for (const auto& [kind, name] : samples_by_kind()) {
    const std::string text = sample_line(name);
    for (const auto& [wanted, unused] : samples_by_kind()) {
      if (wanted != kind) {
        EXPECT_TRUE(fails_with(read_back(wanted, text), invalid_encoding, name_of(kind)));
      }
      for (const std::string& bad : {text + "Q", text.substr(1), "-----BEGIN " + text}) {
        const Result<std::string> refused = read_back(wanted, bad);
        ASSERT_FALSE(refused);
        EXPECT_FALSE(refused.error().message.contains(text.substr(text.find('1') + 1, 8)));
      }
    }
  }
}

TEST(WalletTexts, RefuseOtherVersionsLengthsAndEncodings) {
  for (const auto& [kind, name] : samples_by_kind()) {
    const std::string text = sample_line(name);
    const std::string later =
        text_in(age::bech32::encode(text.substr(0, text.find('1') + 1), Bytes(33, 2)));
    EXPECT_TRUE(fails_with(read_back(kind, later), unknown_version));
    EXPECT_TRUE(read_back(kind, text + std::string(kMaxTextSize - text.size(), ' ')));
    EXPECT_TRUE(fails_with(read_back(kind, text + std::string(kMaxTextSize, ' ')), limit_exceeded));
    EXPECT_TRUE(fails_with(read_back(kind, "\xff\xfe" + text), invalid_encoding, "UTF-16"));
    if (kind == TextKind::ticket) continue;
    const SecretBytes bytes = must(decode_text(kind, text));
    for (const SecretBytes& wrong : {encode_text(kind, {bytes.expose().first(bytes.size() - 1)}),
                                     encode_text(kind, {bytes.expose(), Bytes(1)})}) {
      EXPECT_TRUE(fails_with(read_back(kind, text_in(wrong)), invalid_encoding, "length"));
    }
  }
}

TEST(WalletTexts, RefuseAViewingKeyThatWouldHideSpends) {
  SecretBytes bytes = must(decode_text(TextKind::viewing_key, sample("full.view")));
  bytes.expose()[sizeof(Net) + offsetof(AddressKeys, nk)] ^= 1;
  EXPECT_TRUE(
      fails_with(ViewingKey::parse(text_in(encode_text(TextKind::viewing_key, {bytes.expose()}))),
                 invalid_key));
}

TEST(WalletTexts, KeepASecretUnderAPassphrase) {
  const std::string stored = sample("master-encrypted.secret");
  const auto parse = [](const std::string& text, const PassphraseSource& source) {
    return MasterSecret::parse(bytes_of(text), source);
  };
  EXPECT_EQ(text_in(must(parse(stored, passphrase("sample passphrase"))).text()),
            sample_line("master.secret"));
  EXPECT_TRUE(fails_with(parse(stored, {}), passphrase_required));
  EXPECT_TRUE(fails_with(parse(sample("../keys/hybrid.key"), {}), key_unsupported));
  EXPECT_TRUE(fails_with(sample_secret().encrypt({}), invalid_argument));
}

TEST(LongWalletTexts, EncryptASecretThatOnlyItsPassphraseOpens) {
  const MasterSecret secret = MasterSecret::generate();
  const SecretBytes stored = must(secret.encrypt(SecretBytes(bytes_of("right"))));
  EXPECT_EQ(text_in(must(MasterSecret::parse(stored.expose(), passphrase("right"))).text()),
            text_in(secret.text()));
  EXPECT_TRUE(
      fails_with(MasterSecret::parse(stored.expose(), passphrase("wrong")), passphrase_incorrect));
  EXPECT_FALSE(SecretKey::parse(stored.expose(), passphrase("right")));
}

using WalletSamples = World;

// The hex was computed apart from this code.
TEST_F(WalletSamples, HaveTheSameKeys) {
  Keyring keyring(sample_secret().expose(), std::nullopt, kNet);
  must(keyring.extend(2));
  const AddressKeys& keys = keyring.keys(1);
  EXPECT_EQ(to_hex(keys.sk), "e2a022b150eb150ee7f45bc5dc2964807c27e3d636901519c0ee188efe1c00ae");
  EXPECT_EQ(to_hex(keys.nk), "8ea300fa96476a88c323f3a7975eb3efab84cde70d9a8343bf28030d7a0f36d9");
  EXPECT_EQ(to_hex(keys.ovk), "2ccf44459c56a9aedf22ca1049fa2d26aa1e0a9f4216205b875ec4ac6b6edcd0");
  EXPECT_EQ(to_hex(sha256(keys.delivery)),
            "b387cadf5272bc0b75ff848846aa8383cc52edd2a169857c62721ddb5bfb9d96");
  EXPECT_EQ(to_hex(keys.owner), "a380f425a372258908595b39411c94e3e1ae5f3c6505015cfa9fc0718e19f834");
  EXPECT_EQ(to_hex(keyring.venue_key()),
            "93d93418c313264828f1e4b87e6886c44662f79de38a1a98b1530d66d90e7bdc");

  Wallet wallet = must(Wallet::create(new_path(), sample_secret(), kNet));
  must(wallet.new_address());
  EXPECT_EQ(must(wallet.address(1)).text(), sample_line("second.address"));
  EXPECT_EQ(must(wallet.venue_address()), must(Address::parse(sample("venue.address"))));
  EXPECT_EQ(text_in(must(wallet.viewing_key(1, View::full)).text()), sample_line("full.view"));
  EXPECT_EQ(text_in(must(wallet.viewing_key(1, View::incoming)).text()),
            sample_line("incoming.view"));

  const Address abroad = must(must(Wallet::create(new_path(), sample_secret(), Net{8})).address());
  EXPECT_NE(abroad.owner, must(wallet.address()).owner);
  EXPECT_NE(abroad.delivery, must(wallet.address()).delivery);
}

TEST_F(WalletSamples, StillOpenScanAndProve) {
  for (const char* name : {"0.bundle", "1.bundle", "2.bundle", "3.bundle"}) {
    must(ledger.apply(must(Bundle::decode(bytes_of(sample(name))))));
  }
  const std::filesystem::path file = new_path();
  std::ofstream(file, std::ios::binary) << sample("wallet.db");
  User stored = {must(Wallet::open(file, sample_secret())), file, sample("master.secret")};
  EXPECT_TRUE(text_in(stored.book_bytes()) == sample("book.bin"));
  const Overview seen = stored.seen();
  EXPECT_EQ(seen.balances, (std::vector<Balance>{{"EUR", 200, 500}}));
  EXPECT_EQ(seen.notes.at(0).address, 1U);
  EXPECT_EQ(seen.withdrawals, (std::vector<Withdrawal>{{6, {"EUR", 50}, "bank", "rent", 1000}}));

  User& again = recovered(stored);
  expect_same_holdings(stored, again);
  EXPECT_EQ(std::vector{must(again.wallet.take_ticket(sample("order.ticket"), ledger.now))},
            seen.orders);
  const Disclosure told = must(Disclosure::parse(sample("payment.disclosure")));
  EXPECT_EQ(told, must(again.wallet.disclose(seen.payments.at(0).position)));
  EXPECT_TRUE(told.check(ledger.chain[1].bundle, 2));
  for (const auto& [name, balance] : {std::pair("full.view", Balance{"EUR", 200, 500}),
                                      {"incoming.view", Balance{"EUR", 2200}}}) {
    Wallet viewing = must(Wallet::create(new_path(), must(ViewingKey::parse(sample(name)))));
    must(viewing.scan(ledger.chain));
    EXPECT_EQ(must(viewing.overview()).balances, std::vector{balance});
  }

  proving = true;
  const auto& [bundle, intent] = seen.drafts.at(0);
  EXPECT_EQ(intent, (Intent{DraftKind::payment, {"EUR", 100}, {}, seen.payments.at(0).owner}));
  settle(stored, bundle);
  EXPECT_EQ(again.balance("EUR").available, 100U);
}

}  // namespace
}  // namespace twinseal::settle::notes::world
