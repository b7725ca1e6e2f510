#include "ledger_market.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <thread>

#include "ledger_load.hpp"

namespace twinseal::bench {
namespace {

constexpr settle::Seconds kNever = std::numeric_limits<std::uint32_t>::max();

std::vector<settle::SuiteSecret> fresh_secrets(settle::Suite suite, std::size_t count) {
  std::vector<settle::SuiteSecret> secrets;
  secrets.reserve(count);
  while (secrets.size() < count) secrets.push_back(must(settle::SuiteSecret::generate(suite)));
  return secrets;
}

Bytes raw_key(const settle::SigningKey& key) {
  const ByteView bytes = key.public_key().bytes();
  return {bytes.begin(), bytes.end()};
}

ledger::Genesis found(settle::Mode mode, std::span<const settle::SuiteSecret> validators,
                      const settle::SigningKey& governor) {
  const settle::Suite suite = governor.public_key().suite();
  ledger::Profile profile{.suites = {suite},
                          .validators = {suite, ledger::quorum_of(validators.size()), {}},
                          .governance = {suite, 1, {{"governor", raw_key(governor)}}}};
  std::vector<ledger::Seat>& seats = profile.validators.seats;
  seats.reserve(validators.size());
  for (const settle::SuiteSecret& secret : validators) {
    seats.push_back(
        {fmt::format("v{}", seats.size() + 1), raw_key(must(settle::SigningKey::from(secret)))});
  }
  return must(ledger::Genesis::create({"bench", "market", mode, 1, std::move(profile)}));
}

// Even accounts sell, and odd ones buy. The one after the last is the issuer.
std::string account_name(std::size_t number) { return fmt::format("account-{:05}", number); }
std::string key_name(std::size_t number) { return account_name(number) + ".1"; }

void on_all_cores(std::size_t count, const std::function<void(std::size_t)>& work) {
  share_out(count, std::max(1U, std::thread::hardware_concurrency()),
            [&](std::size_t /*thread*/, std::size_t item) { work(item); });
}

}  // namespace

Market::Market(settle::Mode mode, std::size_t validators, std::size_t accounts)
    : suite_(mode == settle::Mode::on ? settle::Suite::composite : settle::Suite::ed25519),
      validators_(fresh_secrets(suite_, validators)),
      governor_(must(settle::SigningKey::generate(suite_))),
      genesis_(found(mode, validators_, governor_)),
      accounts_(fresh_secrets(suite_, accounts + 1)) {}

ledger::SignedTransaction Market::draft(ledger::Body body,
                                        std::vector<std::uint64_t> sequences) const {
  std::vector<ledger::Signature> blanks(sequences.size());
  return {{genesis_.hash(), kNever, "", std::move(sequences), std::move(body)}, std::move(blanks)};
}

// `SignedTransaction::sign` would verify it too.
ledger::Signature Market::signature(const ledger::Transaction& transaction,
                                    const ledger::Signer& signer,
                                    const settle::SigningKey& key) const {
  const settle::SigningInput input = must(instruction_for(genesis_, transaction, signer, suite_));
  return {signer, must(key.sign(input.kind, must(input.encode())))};
}

Requests Market::enrolments() const {
  const std::string issuer = account_name(accounts_.size() - 1);
  const std::vector<ledger::Body> assets = {
      ledger::RegisterAsset{"BOND", 0}, ledger::AddIssuer{"BOND", issuer},
      ledger::RegisterAsset{"CASH", 2}, ledger::AddIssuer{"CASH", issuer}};
  const auto enrol = [&](std::size_t number) -> ledger::Body {
    const ledger::Charter& charter = genesis_.charter();
    const settle::SigningKey key = must(settle::SigningKey::from(accounts_[number]));
    const std::string id = charter.deployment + '/' + key_name(number);
    settle::Enrolment request{charter.network,
                              charter.deployment,
                              {.participant_id = account_name(number),
                               .key_id = id,
                               .suite = suite_,
                               .public_key = raw_key(key),
                               .not_after = kNever},
                              id};
    expect(request.sign(key).has_value());
    return ledger::Enrol{std::move(request)};
  };

  Requests requests(accounts_.size() + assets.size());
  on_all_cores(requests.size(), [&](std::size_t i) {
    requests[i] = draft(i < accounts_.size() ? enrol(i) : assets[i - accounts_.size()], {i + 1});
    requests[i].signatures[0] = signature(
        requests[i].transaction, {std::string(ledger::kGovernance), "governor"}, governor_);
  });
  return requests;
}

Requests Market::issues() const {
  const std::size_t issuer = accounts_.size() - 1;
  const ledger::Signer signer{account_name(issuer), key_name(issuer)};
  const settle::SigningKey key = must(settle::SigningKey::from(accounts_[issuer]));
  Requests requests(issuer);
  on_all_cores(issuer, [&](std::size_t i) {
    const char* asset = i % 2 == 0 ? "BOND" : "CASH";
    requests[i] =
        draft(ledger::Issue{signer.party, account_name(i), asset, 1'000'000'000}, {i + 1});
    requests[i].signatures[0] = signature(requests[i].transaction, signer, key);
  });
  return requests;
}

Requests Market::trades(std::size_t count) {
  const std::size_t pairs = accounts_.size() / 2;
  Requests requests(count);
  std::vector<std::vector<std::size_t>> requests_of(2 * pairs);
  for (std::size_t i = 0; i < count; ++i, ++traded_) {
    const std::size_t round = traded_ / pairs;
    // A prime stride scatters neighbouring trades over the state.
    const std::size_t place = traded_ * 7919 % pairs;
    const std::size_t seller = 2 * place;
    const std::size_t buyer = 2 * ((place + 1237 * round) % pairs) + 1;
    requests[i] = draft(ledger::Dvp{account_name(seller), account_name(buyer), "BOND", 1 + i % 100,
                                    "CASH", 9950 + i % 100},
                        {round + 1, round + 1});
    requests_of[seller].push_back(i);
    requests_of[buyer].push_back(i);
  }
  on_all_cores(requests_of.size(), [&](std::size_t number) {
    if (requests_of[number].empty()) return;
    const settle::SigningKey key = must(settle::SigningKey::from(accounts_[number]));
    for (const std::size_t i : requests_of[number]) {
      requests[i].signatures[number % 2] =
          signature(requests[i].transaction, {account_name(number), key_name(number)}, key);
    }
  });
  return requests;
}

}  // namespace twinseal::bench
