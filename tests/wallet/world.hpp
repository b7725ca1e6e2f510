// A model of a ledger, and wallets that follow it.
#pragma once

#include <gtest/gtest.h>

#include <deque>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <twinseal/settle/notes/wallet.hpp>

#include "note/wallet/book.hpp"
#include "note/wallet/drafter.hpp"
#include "support/results.hpp"

namespace twinseal::settle::notes::world {

using test::fails_with;
using test::must;
using enum Reason;

inline constexpr Net kNet = {7};

inline std::string text_in(const SecretBytes& secret) {
  return std::string(text_of(secret.expose()));
}

// What a ledger checks besides proofs and signatures.
class Ledger {
 public:
  Result<void> apply(const Bundle& bundle);

  const Hashes hashes{kNet};
  Tree tree{hashes};
  Seconds now = 1000;
  std::map<std::string, Amount> supply;
  std::vector<Settled> chain;

 private:
  std::set<Word> anchors_ = {tree.root()};
  std::set<Word> nullifiers_;
};

struct User {
  Overview seen() { return must(wallet.overview()); }
  Address address(std::uint32_t index = 0) { return must(wallet.address(index)); }
  Balance balance(const std::string& asset);
  // Of its unspent notes, smallest first.
  std::vector<Amount> values();
  // Its one unspent reservation.
  HeldNote reservation();
  std::vector<Bundle> drafts();

  // What is encrypted in its file.
  [[nodiscard]] SecretBytes book_bytes() const;

  Wallet wallet;
  std::filesystem::path file;
  // A master secret or a viewing key.
  std::string text;
};

class World : public testing::Test {
 public:
  void SetUp() override;
  void TearDown() override;

  std::filesystem::path new_path() { return folder_ / std::to_string(files_++); }

  // Each has scanned the ledger, and follows it from then on.
  User& user();
  User& recovered(const User& original);
  User& viewer(User& original, View view, std::uint32_t index = 0);

  [[nodiscard]] Framing framing() const { return {ledger.now, ledger.now + 5}; }

  // If the world is `proving`, it takes a bundle only with these wallets' proofs.
  Result<void> submit(const Bundle& bundle, const std::vector<User*>& provers = {});
  void settle(User& user, const Result<Bundle>& draft) { must(submit(must(draft), {&user})); }

  // A note of each value. These need no proof.
  void fund(const Address& to, const std::string& asset, const std::vector<Amount>& values);

  // What someone without a wallet can make. The envelope need not say what is committed to.
  [[nodiscard]] Note note_for(const Address& to, const std::string& asset, Amount value) const;
  [[nodiscard]] Output output_of(const Note& committed, const Opening& said,
                                 const Address& to) const;
  // A transfer that spends unknown notes. Nobody can prove it.
  [[nodiscard]] Bundle from_a_stranger(const Output& output) const;
  // Issues the output's note, and returns what discloses it.
  Disclosure issue(const Note& note, const std::string& asset, const Output& output);

  // The first rule that a spend of the note breaks with these keys, or nothing.
  std::string rule_broken_by(const User& holder, const Entry& entry, std::uint64_t position,
                             const Word& sk, const Word& nk);

  Ledger ledger;
  bool proving = false;

 private:
  User& join(Result<Wallet> wallet, const std::filesystem::path& file, std::string text);
  Result<void> append(const Bundle& bundle);

  std::filesystem::path folder_;
  std::size_t files_ = 0;
  std::deque<User> users_;
};

// All that the ledger and a secret determine.
void expect_same_holdings(User& one, User& other);

}  // namespace twinseal::settle::notes::world
