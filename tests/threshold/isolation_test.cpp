// No process, file or message ever has more of the key than it should.
#include <algorithm>
#include <cstring>
#include <map>
#include <set>

#include "mldsa/sampling.hpp"
#include "threshold/ceremony.hpp"
#include "threshold/committee.hpp"
#include "threshold/faults.hpp"
#include "threshold/kernels/slot_kernels.hpp"
#include "threshold/masks.hpp"
#include "threshold/packets.hpp"
#include "threshold/state.hpp"

namespace twinseal::settle::threshold {
namespace {

using Names = std::set<std::string>;

// A folder's files, by their paths inside it.
using Snapshot = std::map<fs::path, Bytes>;

template <class T>
ByteView memory_of(const T& value) {
  return {reinterpret_cast<const std::uint8_t*>(&value), sizeof value};
}

LongVector secret_of(const mldsa::Hash& seed) {
  LongVector secret;
  mldsa::expand_secrets(kMlDsa, seed, secret);
  return secret;
}

void add_into(LongVector& sum, const LongVector& term) {
  for (std::size_t poly = 0; poly < sum.size(); ++poly) {
    for (std::size_t i = 0; i < mldsa::kN; ++i) sum[poly][i] += term[poly][i];
  }
}

// Looks for secrets, however they might have been written.
class Scanner {
 public:
  void add(const std::string& name, ByteView secret) {
    const ByteView start = secret.first(24);
    for (const Bytes& form :
         {copy_of(start), Bytes(start.rbegin(), start.rend()), copy_of(to_hex(start))}) {
      forms_.emplace(text_of(form), name);
    }
  }

  void add(const std::string& name, const LongVector& vector) {
    for (const mldsa::Poly& poly : {vector.front(), vector[kColumns], vector.back()}) {
      for (const unsigned bits : {8U, 16U, 32U}) add_packed(name, poly, bits, 0, 1);
      // Modulo q, and then as FIPS 204 packs a secret and a mask.
      for (const unsigned bits : {23U, 32U}) add_packed(name, poly, bits, mldsa::kQ, 1);
      add_packed(name, poly, 4, 4, -1);
      add_packed(name, poly, 20, kMlDsa.gamma1, -1);
    }
  }

  [[nodiscard]] Names found_in(ByteView bytes) const {
    Names names;
    for (const auto& [form, name] : forms_) {
      if (::memmem(bytes.data(), bytes.size(), form.data(), form.size()) != nullptr) {
        names.insert(name);
      }
    }
    return names;
  }

 private:
  // Its first values, as `offset + sign * value`, low bit first.
  void add_packed(const std::string& name, const mldsa::Poly& poly, unsigned bits,
                  std::int32_t offset, std::int32_t sign) {
    Bytes form(8 * bits);
    for (std::size_t i = 0; i < 64; ++i) {
      std::int32_t value = offset + sign * poly[i];
      if (offset == mldsa::kQ) value %= mldsa::kQ;
      for (std::size_t bit = 0, at = i * bits; bit < bits; ++bit, ++at) {
        form[at / 8] |= static_cast<std::uint8_t>((value >> bit & 1) << at % 8);
      }
    }
    forms_.emplace(text_of(form), name);
  }

  std::map<std::string, std::string> forms_;
};

// Two of three. Each step is a new process, and no other party's folder exists while it runs.
class Isolation : public NeedsMlKem {
 protected:
  void SetUp() override {
    NeedsMlKem::SetUp();
    if (IsSkipped()) return;
    std::vector<Member> members;
    for (const Seat seat : {kAlice, kBob, kCarol}) {
      const Messages card = alone(seat, [&] {
        return Messages{must(Party::create(home(), kNames[seat])).member().encode()};
      });
      members.push_back(must(Member::parse(card.at(0))));
    }
    ceremony_.emplace(must(Plan::create(2, members)));
    run(*ceremony_, {kAlice, kBob, kCarol});
    group_ = must(Group::parse(must(ceremony_->group()).encode()));
  }

  Attempt attempt_by(const Seats& signers, std::uint32_t slots) {
    Proposal proposal = must(Proposal::create(group(), signers, bytes_of(kText)));
    proposal.slots = slots;
    Attempt attempt = must(Attempt::open(group(), proposal));
    run(attempt, signers);
    return attempt;
  }

  // Gives away every secret that this party has ever had.
  void learn_secrets(Seat seat, const Attempt& attempt, Scanner& scanner) {
    for (const Snapshot& snapshot : history_[seat]) {
      restore(snapshot);
      const Vault vault = must(Vault::open(home(), {}));
      const auto making = must(State::load(vault, ceremony_->id()));
      if (making && making->stage == Stage::open && making->sent.size() <= 2) {
        learn_contribution(seat, making->secrets.expose().seed, scanner);
      }
      const auto signing = must(State::load(vault, attempt.id()));
      if (signing && signing->stage == Stage::open) {
        learn_attempt(*share_in(vault, group().id()), attempt, signing->secrets.expose(), scanner);
      }
    }
    const auto share = share_in(vault_of(seat), group().id());
    scanner.add("FROST share", share->secrets.scalar.expose());
    for (const auto& [set, seed] : share->secrets.seeds) {
      scanner.add("set seed", seed.expose());
      scanner.add("set secret", secret_of(seed.expose()));
    }
  }

  // Valid until the next call.
  Vault vault_of(Seat seat) {
    restore(history_[seat].back());
    return must(Vault::open(home(), {}));
  }

  // Every message, and every version of every file.
  [[nodiscard]] std::set<std::string> everything_stored() const {
    std::set<std::string> all = {std::string(text_of(group().encode()))};
    for (const Bytes& message : messages_) all.emplace(text_of(message));
    for (const std::vector<Snapshot>& snapshots : history_) {
      for (const Snapshot& snapshot : snapshots) {
        for (const auto& [path, contents] : snapshot) all.emplace(text_of(contents));
      }
    }
    return all;
  }

  [[nodiscard]] fs::path home() const { return scratch_ / "party"; }
  [[nodiscard]] const Group& group() const { return group_.value(); }
  [[nodiscard]] const CeremonyLog& ceremony() const { return CeremonyLog::of(*ceremony_); }
  [[nodiscard]] const Mask& last_mask() const { return *last_mask_; }

 private:
  void restore(const Snapshot& snapshot) const {
    fs::remove_all(home());
    for (const auto& [path, contents] : snapshot) put_file(home() / path, contents);
  }

  Messages alone(Seat seat, const std::function<Messages()>& work) {
    restore(history_[seat].empty() ? Snapshot() : history_[seat].back());
    Messages sent = Child(work).finish().value();
    Snapshot& snapshot = history_[seat].emplace_back();
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(home())) {
      if (entry.is_regular_file())
        snapshot[entry.path().lexically_relative(home())] = file_at(entry);
    }
    fs::remove_all(home());
    return sent;
  }

  // This process is the relay, and only ever has the messages.
  template <class Log>
  void run(Log& log, const Seats& seats) {
    for (std::size_t turn = 0; turn < Log::kRounds * seats.size(); ++turn) {
      const Messages sent = alone(seats[turn % seats.size()], [&] {
        Party party = must(Party::open(home()));
        must(party.approve(log));
        return all_from(party, log);
      });
      for (const Bytes& message : sent) must(log.add(message));
      messages_ = messages_ + sent;
    }
  }

  void learn_contribution(Seat seat, ByteView seed, Scanner& scanner) const {
    const Size& size = group().plan().size();
    const Contribution own(seed, size);
    EXPECT_EQ(must(own.public_polynomial()), ceremony().deal(seat).polynomial);
    scanner.add("ceremony seed", seed);
    for (const frost::Scalar& each : own.polynomial()) scanner.add("FROST coefficient", each);
    for (Seat to = 0; to < size.parties; ++to) {
      Packet packet;
      own.fill(to, sets_led(size, seat, to), packet);
      scanner.add("FROST value", packet.value.expose());
      for (const auto& [set, key] : packet.keys) scanner.add("set key", key.expose());
    }
  }

  void learn_attempt(const Share& share, const Attempt& attempt, const OneUseSecrets& secrets,
                     Scanner& scanner) {
    scanner.add("attempt seed", secrets.seed);
    scanner.add("FROST nonce", secrets.nonces.hiding);
    scanner.add("FROST nonce", secrets.nonces.binding);
    LongVector part;
    share.part(set_of(attempt.proposal().signers), part);
    scanner.add("part", part);

    Masks masks(secrets.seed, radii_of(group().plan().size()).mask, attempt.proposal().slots);
    for (std::size_t slot = 0; slot < attempt.proposal().slots; ++slot) {
      *last_mask_ = masks.next();
      scanner.add("mask", last_mask_->rounded);
      scanner.add("unrounded mask", memory_of(last_mask_->x));
      // These are the masks that were used, or the search would prove nothing.
      Transforms scratch;
      RowVector w;
      PackedRows packed;
      image(group().impl().ml_dsa, last_mask_->rounded, scratch, w);
      slot_kernels().pack(w, packed.data());
      EXPECT_TRUE(text_of(packed) ==
                  text_of(packed_rows_at(attempt.impl().payload(2, share.seat), slot)));
    }
  }

  test::Folder scratch_;
  std::array<std::vector<Snapshot>, 3> history_;
  Messages messages_;
  std::optional<Ceremony> ceremony_;
  std::optional<Group> group_;
  std::unique_ptr<Mask> last_mask_ = std::make_unique<Mask>();
};

TEST_F(Isolation, SeparateProcessesSignAndTheCombinerHasNoFolder) {
  for (const Seats& signers : {Seats{kAlice, kBob}, Seats{kAlice, kCarol}, Seats{kBob, kCarol}}) {
    EXPECT_TRUE(eventually_signs(group(), [&] {
      const Attempt attempt = attempt_by(signers, group().plan().size().most_slots);
      EXPECT_FALSE(fs::exists(home()));
      Result<Bytes> signature = attempt.combine();
      EXPECT_FALSE(signature && verifies(group(), *signature, "pay 15723"));
      return signature;
    }));
  }
}

TEST_F(Isolation, NoSecretIsInAMessageOrUnencryptedInAFile) {
  const Attempt attempt = attempt_by({kAlice, kBob}, 5);
  Scanner scanner;
  for (const Seat seat : {kAlice, kBob, kCarol}) learn_secrets(seat, attempt, scanner);
  for (const std::string& stored : everything_stored()) {
    EXPECT_EQ(scanner.found_in(bytes_of(stored)), Names());
  }

  // The same search, where something careless has been stored or sent.
  const Vault vault = vault_of(kBob);
  const auto share = share_in(vault, group().id());
  EXPECT_EQ(scanner.found_in(share->encode().expose()), (Names{"FROST share", "set seed"}));
  const auto found_when_sent = [&](ByteView payload) {
    return scanner.found_in(must(sign_message({FileKind::signing_message, attempt.id(), 3, kBob},
                                              {}, payload, vault.identity())));
  };
  EXPECT_EQ(found_when_sent(memory_of(last_mask())), (Names{"mask", "unrounded mask"}));
  LongVector part;
  share->part(set_of(attempt.proposal().signers), part);
  EXPECT_TRUE(found_when_sent(memory_of(part)).contains("part"));

  RowVector e{};
  PackedRows packed;
  slot_kernels().add(last_mask().rounded[kColumns], e[0]);
  slot_kernels().pack(e, packed.data());
  EXPECT_EQ(found_when_sent(packed), Names{"mask"});

  Packet packet;
  ASSERT_TRUE(open_packet(ceremony().deal(kAlice).packets[kBob], {ceremony().id(), kAlice, kBob},
                          std::array<Set, 1>{0b011}, must(vault.inbox()), packet));
  EXPECT_EQ(found_when_sent(packet.value.expose()), Names{"FROST value"});
  EXPECT_EQ(found_when_sent(bytes_of(to_hex(packet.keys.at(0b011).expose()))), Names{"set key"});
}

TEST_F(Isolation, AFolderHoldsNothingOfTheSetThatItsPartyIsNotIn) {
  for (const Seat seat : {kAlice, kBob, kCarol}) {
    const Set lacked = 0b111 ^ (Set{1} << seat);
    const Seat other = leader_of(lacked);
    const auto theirs = share_in(vault_of(other), group().id());
    Scanner scanner;
    scanner.add("set seed", theirs->secrets.seeds.at(lacked).expose());
    scanner.add("FROST share", theirs->secrets.scalar.expose());
    ASSERT_EQ(scanner.found_in(theirs->encode().expose()).size(), 2);

    const Vault vault = vault_of(seat);
    const auto own = share_in(vault, group().id());
    EXPECT_EQ(own->secrets.seeds.size(), 2);
    EXPECT_FALSE(own->secrets.seeds.contains(lacked));
    for (const FileKind kind : {FileKind::share, FileKind::usage, FileKind::state}) {
      for (const Id& id : must(vault.list(kind))) {
        EXPECT_EQ(scanner.found_in(must(vault.read(kind, id))->expose()), Names());
      }
    }

    // Nor does the packet that carried it open for anyone but its recipient.
    const Seat to = leader_of(lacked ^ (Set{1} << other));
    const auto opens_with = [&](const SealingKey& inbox) {
      Packet packet;
      return open_packet(ceremony().deal(other).packets[to], {ceremony().id(), other, to},
                         std::array{lacked}, inbox, packet);
    };
    EXPECT_FALSE(opens_with(must(vault.inbox())));
    EXPECT_TRUE(opens_with(must(vault_of(to).inbox())));
  }
}

// Three of four, with every share in one place, as only a test should have them.
class TooFew : public NeedsMlKem {
 protected:
  void SetUp() override {
    NeedsMlKem::SetUp();
    if (IsSkipped()) return;
    committee_.emplace(3, 4).make_key();
  }

  Committee& committee() { return *committee_; }
  std::unique_ptr<Share> share(Seat seat) {
    return share_in(committee().vault(seat), committee().group().id());
  }

  // Alice and Bob sign, and speak for Carol with this share, which nothing checks.
  Attempt attempt_with(const Share& carols) {
    Attempt attempt = committee().open(committee().propose({kAlice, kBob, kCarol}));
    AttemptLog& log = AttemptLog::of(attempt);
    OneUseSecrets secrets{};
    draw_attempt_secrets(carols, attempt.id(), secrets);
    for (std::size_t round = 1; round <= Attempt::kRounds; ++round) {
      const Bytes payload = round == 1   ? must(commit_to_attempt(log, kCarol, secrets))
                            : round == 2 ? must(reveal_to_attempt(log, kCarol, secrets)).bytes
                                         : must(respond_to_attempt(log, carols, secrets));
      must(attempt.add(
          committee().signed_by(kCarol, {FileKind::signing_message, attempt.id(), round, kCarol},
                                log.view(round), payload)));
      for (const Seat seat : {kAlice, kBob}) {
        must(committee()[seat].approve(attempt));
        next_of(committee()[seat], attempt);
      }
    }
    return attempt;
  }

 private:
  std::optional<Committee> committee_;
};

TEST_F(TooFew, CannotProposeOrGetPastTheFirstRound) {
  EXPECT_TRUE(fails_with(Proposal::create(committee().group(), {kAlice, kBob}, bytes_of(kText)),
                         Reason::invalid_argument, "exactly 3"));
  Attempt attempt = committee().open(committee().propose({kAlice, kBob, kCarol}, 2));
  Messages sent;
  for (const Seat seat : {kAlice, kBob, kAlice, kBob}) {
    must(committee()[seat].approve(attempt));
    sent = sent + all_from(committee()[seat], attempt);
  }
  EXPECT_EQ(sent.size(), 2);
  EXPECT_TRUE(fails_with(attempt.combine(), Reason::incomplete, "carol"));
}

// They are even given Carol's identity and her FROST share, so only the one set stands between.
TEST_F(TooFew, CannotSignByPoolingTheirShares) {
  std::map<Set, mldsa::Hash> pool;
  for (const Seat seat : {kAlice, kBob}) {
    const auto own = share(seat);
    for (const auto& [set, seed] : own->secrets.seeds) pool[set] = seed.expose();
  }
  constexpr Set kLacked = 0b1100;
  ASSERT_EQ(pool.size(), 5);
  ASSERT_FALSE(pool.contains(kLacked));

  const auto forged = share(kCarol);
  const mldsa::Hash real = forged->secrets.seeds.at(kLacked).expose();
  for (auto& [set, seed] : forged->secrets.seeds) seed.expose() = pool[set];
  for (const auto& [set, guess] : pool) {
    forged->secrets.seeds.at(kLacked).expose() = guess;
    EXPECT_TRUE(fails_with(forged->check(), Reason::invalid_key));
  }
  const Attempt attempt = attempt_with(*forged);
  EXPECT_TRUE(fails_with(attempt.combine(), Reason::misbehaved));
  EXPECT_EQ(must(attempt.blame()), Seats{kCarol});

  forged->secrets.seeds.at(kLacked).expose() = real;
  EXPECT_TRUE(
      eventually_signs(committee().group(), [&] { return attempt_with(*forged).combine(); }));
}

TEST_F(TooFew, ThePartsSumToTheKeyAndNoneIsTheKey) {
  std::vector<std::unique_ptr<Share>> shares;
  LongVector key{};
  for (const Seat seat : {kAlice, kBob, kCarol, kDave}) {
    for (const auto& [set, seed] : shares.emplace_back(share(seat))->secrets.seeds) {
      if (leader_of(set) == seat) add_into(key, secret_of(seed.expose()));
    }
  }
  for (const Set signers : {0b0111U, 0b1011U, 0b1101U, 0b1110U}) {
    LongVector sum{};
    for (const auto& each : shares) {
      if (!contains(signers, each->seat)) continue;
      LongVector part;
      each->part(signers, part);
      EXPECT_FALSE(part == key);
      EXPECT_FALSE(sum == key);
      add_into(sum, part);
    }
    EXPECT_TRUE(sum == key);
  }
}

}  // namespace
}  // namespace twinseal::settle::threshold
