// Five validators as processes of the real command, with etcd and a market on them.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include <twinseal/settle/ledger/audit.hpp>

#include "node/peers.hpp"
#include "node/processes.hpp"

namespace twinseal::settle::ledger::tests {

// Validators go by their seats.
using Seats = std::vector<std::size_t>;
inline const Seats kAll = {1, 2, 3, 4, 5};

// Of each asset, for each of the traders t0 to t5.
inline constexpr Amount kEndowment = 1'000'000;
inline constexpr std::size_t kTraders = 6;

[[nodiscard]] Seconds seconds_now();
[[nodiscard]] std::string trader(std::size_t number);
[[nodiscard]] Seat seat_for(const std::string& name, const SigningKey& key);
[[nodiscard]] Proposal proposal_of(const Block& block);
[[nodiscard]] Header header_of(const Proposal& proposal);

struct Shape {
  // How many have a seat in epoch 0.
  std::size_t founders = 5;
  std::size_t etcd_members = 1;
};

class Network {
 public:
  // Only etcd is started.
  explicit Network(Shape shape = {});

  // Writes a validator's node.json, with these members of etcd. With none, it has no peers either.
  void configure(std::size_t seat, const std::vector<http::Address>& members);
  void start(const Seats& seats);
  void kill(const Seats& seats);
  // Kills it, and removes its database.
  void lose_disk(std::size_t seat);
  // Takes the place of a validator that is down. It shows this stance, and does nothing else.
  void impersonate(const Seats& seats, const Proposal& echo, bool with_vote = false);

  [[nodiscard]] std::filesystem::path folder(std::size_t seat) const;
  [[nodiscard]] std::string said_by(std::size_t seat) const;
  [[nodiscard]] test::Process& process(std::size_t seat) { return at(seat).process.value(); }
  [[nodiscard]] const http::Address& address(std::size_t seat) { return at(seat).plain; }
  [[nodiscard]] Client client(std::size_t seat);
  [[nodiscard]] Roster roster(std::size_t size);

  // Threads may share these three.
  [[nodiscard]] SignedTransaction request(Body body);
  [[nodiscard]] SignedTransaction payment() { return request(Transfer{"t0", "t1", "CASH", 1}); }
  // Submits until it has an answer, throws unless that is `settled`, and gives the height.
  std::uint64_t settle(std::size_t seat, const SignedTransaction& request);
  // Starts these validators, and enrols and endows the traders. The venue is "pit".
  void open_market(const Seats& seats = kAll);

  // Waits until they have the same height, checks that their chains are one, and audits it.
  Audit agree(const Seats& seats = kAll);
  void await_health(const Seats& seats);
  void await_trouble(const Seats& seats, std::string_view words);

  // What would follow the chain that `seat` has.
  [[nodiscard]] Block next_block(std::size_t seat, const SignedTransaction& request,
                                 Seconds time = seconds_now());
  // These two go through the routes for peers.
  void store(const Seats& seats, const Proposal& proposal);
  [[nodiscard]] Stance stance(std::size_t seat);
  // Claims that round in etcd.
  void order(const Proposal& proposal, std::size_t round = 0);
  // Has just these sign it, with others' places taken to echo it. Leaves every validator down.
  void have_signed(const Seats& signers, const Proposal& proposal);

  void back_up(std::size_t seat);
  void restore(std::size_t seat);

  test::Workplace place;
  test::Etcd etcd;

 private:
  struct Validator {
    SuiteSecret secret;
    SuiteSecret tls_key;
    TlsCertificate certificate;
    http::Address plain;
    http::Address secure;
    std::optional<test::Process> process;
    std::unique_ptr<http::Server> impostor;
  };

  Validator& at(std::size_t seat) { return *validators_.at(seat - 1); }
  std::vector<std::unique_ptr<Validator>> make_validators();
  Genesis found(std::size_t founders);
  const SigningKey& key_of(const std::string& party);
  Enrol enrolment(const std::string& party);
  std::string ask_as_peer(std::size_t seat, const http::Request& request);

  SuiteSecret authority_key_;
  TlsCertificate authority_;
  std::vector<std::unique_ptr<Validator>> validators_;
  std::mutex mutex_;
  std::map<std::string, SigningKey> keys_;
  std::map<std::string, std::uint64_t> sequences_;

 public:
  const Genesis genesis;
};

void write_file(const std::filesystem::path& path, ByteView contents);

}  // namespace twinseal::settle::ledger::tests
