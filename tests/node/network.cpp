#include "node/network.hpp"

#include <algorithm>
#include <thread>

#include "node/answers.hpp"
#include "support/results.hpp"

namespace twinseal::settle::ledger::tests {
namespace {

using test::await;
using test::must;

constexpr Seconds kDay = 86'400;

std::string seat_name(std::size_t seat) { return fmt::format("v{}", seat); }

}  // namespace

Seconds seconds_now() { return static_cast<Seconds>(now().time_since_epoch().count()); }

std::string trader(std::size_t number) { return fmt::format("t{}", number); }

Seat seat_for(const std::string& name, const SigningKey& key) {
  const ByteView bytes = key.public_key().bytes();
  return {name, Bytes(bytes.begin(), bytes.end())};
}

Proposal proposal_of(const Block& block) {
  const Bytes bytes = encode(block);
  return {block.header.height, hash_of(domain::kProposal, bytes), std::string(text_of(bytes))};
}

Header header_of(const Proposal& proposal) {
  return must(decode<Block>(bytes_of(proposal.bytes))).header;
}

void write_file(const std::filesystem::path& path, ByteView contents) {
  std::filesystem::remove(path);
  AtomicFile file = must(AtomicFile::create(path, {.secret = true}));
  must(file.write(contents));
  must(file.commit());
}

Network::Network(Shape shape)
    : etcd(place, "etcd", shape.etcd_members),
      authority_key_(must(SuiteSecret::generate(Suite::ml_dsa_65))),
      authority_(must(TlsCertificate::make_authority(authority_key_, "venue", now(),
                                                     now() + std::chrono::days(1)))),
      validators_(make_validators()),
      genesis(found(shape.founders)) {
  for (const std::size_t seat : kAll) {
    const std::filesystem::path home = folder(seat);
    std::filesystem::create_directory(home);
    write_file(home / "genesis.json", bytes_of(json_of(genesis.charter())));
    write_file(home / "validator.key", at(seat).secret.encode().expose());
    write_file(home / "tls.key", at(seat).tls_key.encode().expose());
    write_file(home / "tls.crt", bytes_of(at(seat).certificate.pem()));
    write_file(home / "ca.crt", bytes_of(authority_.pem()));
    configure(seat, etcd.addresses());
  }
}

std::vector<std::unique_ptr<Network::Validator>> Network::make_validators() {
  std::vector<std::unique_ptr<Validator>> made;
  made.reserve(kAll.size());
  for (const std::size_t seat : kAll) {
    SuiteSecret key = must(SuiteSecret::generate(Suite::ml_dsa_65));
    TlsTerms terms = authority_.terms();
    terms.name = seat_name(seat);
    terms.ip_addresses = {"127.0.0.1"};
    terms.server = terms.client = true;
    TlsCertificate certificate =
        must(authority_.issue(authority_key_, must(SigningKey::from(key)).public_key(), terms));
    made.push_back(std::make_unique<Validator>(must(SuiteSecret::generate(Suite::composite)),
                                               std::move(key), std::move(certificate),
                                               place.reserve_address(), place.reserve_address()));
  }
  return made;
}

Roster Network::roster(std::size_t size) {
  Roster made{.threshold = quorum_of(size), .seats = std::vector<Seat>(size)};
  for (std::size_t seat = 1; seat <= size; ++seat)
    made.seats[seat - 1] = seat_for(seat_name(seat), must(SigningKey::from(at(seat).secret)));
  return made;
}

Genesis Network::found(std::size_t founders) {
  const Roster governance{.threshold = 1,
                          .seats = {seat_for("chair", key_of(std::string(kGovernance)))}};
  return must(Genesis::create({"net",
                               "venue",
                               Mode::on,
                               seconds_now() - kDay,
                               {.validators = roster(founders), .governance = governance}}));
}

void Network::configure(std::size_t seat, const std::vector<http::Address>& members) {
  std::string json =
      fmt::format(R"({{"kind":"twinseal.node","version":1,"listen":"{}")", address(seat).text());
  if (!members.empty()) {
    std::string peers;
    for (const std::size_t peer : kAll) {
      peers += fmt::format(R"(,{{"name":"{}","address":"{}","fingerprint":"{}"}})", seat_name(peer),
                           at(peer).secure.text(), to_hex(at(peer).certificate.fingerprint()));
    }
    std::string listed;
    for (const http::Address& member : members) listed += fmt::format(R"(,"{}")", member.text());
    json += fmt::format(R"(,"tls":{{"listen":"{}","key":"tls.key","certificate":"tls.crt",)"
                        R"("authority":"ca.crt"}},"peers":[{}],"etcd":[{}])",
                        at(seat).secure.text(), peers.substr(1), listed.substr(1));
  }
  write_file(folder(seat) / "node.json", bytes_of(json + '}'));
}

void Network::start(const Seats& seats) {
  for (const std::size_t seat : seats) {
    kill({seat});
    at(seat).process.emplace(std::vector<std::string>{TWINSEAL_COMMAND, "node", folder(seat)},
                             place.log(seat_name(seat)));
  }
}

void Network::kill(const Seats& seats) {
  for (const std::size_t seat : seats) {
    at(seat).process.reset();
    at(seat).impostor.reset();
  }
}

void Network::lose_disk(std::size_t seat) {
  kill({seat});
  for (const char* const name : {"ledger.db", "ledger.db-wal", "ledger.db-shm"})
    std::filesystem::remove(folder(seat) / name);
}

void Network::impersonate(const Seats& seats, const Proposal& echo, bool with_vote) {
  const Header header = header_of(echo);
  const Validators committee = must(Validators::of(genesis, genesis.charter().profile));
  kill(seats);
  for (const std::size_t seat : seats) {
    Validator& validator = at(seat);
    Bulletin bulletin{1, {.height = echo.height, .echo = echo.digest}};
    if (with_vote) {
      bulletin.stance.vote =
          Vote{echo.digest, header,
               must(committee.sign(header, must(SigningKey::from(validator.secret))))};
    }
    validator.impostor = must(http::Server::listen(
        {.address = validator.secure,
         .tls =
             must(TlsContext::server(validator.tls_key, {{validator.certificate}, {authority_}})),
         .max_body = 1U << 20U,
         .max_connections = 32,
         .max_bodies_in_all = 1U << 24U,
         .refusal = problem_response},
        [stance = packed(bulletin)](const http::Request& request) {
          if (request.path != "/v1/peer/stance")
            return problem_response(404, {Reason::not_found, "it has nothing"});
          // The real one would hold the request too.
          if (request.query.contains("after"))
            std::this_thread::sleep_for(std::chrono::milliseconds(100));
          return binary_response(stance);
        }));
  }
}

std::filesystem::path Network::folder(std::size_t seat) const {
  return place.path(seat_name(seat));
}

std::string Network::said_by(std::size_t seat) const { return place.said_by(seat_name(seat)); }

Client Network::client(std::size_t seat) {
  return must(Client::create({.address = address(seat).text()}));
}

const SigningKey& Network::key_of(const std::string& party) {
  if (!keys_.contains(party)) keys_.emplace(party, must(SigningKey::generate()));
  return keys_.at(party);
}

SignedTransaction Network::request(Body body) {
  const std::scoped_lock lock(mutex_);
  SignedTransaction made{{genesis.hash(), seconds_now() + kDay, "", {}, std::move(body)}};
  const std::vector<std::string_view> signers = signers_of(made.transaction.body);
  made.transaction.sequences.reserve(signers.size());
  for (const std::string_view party : signers)
    made.transaction.sequences.push_back(++sequences_[std::string(party)]);
  for (const std::string_view signer : signers) {
    const std::string party(signer);
    must(made.sign(genesis, {party, party == kGovernance ? "chair" : party}, key_of(party)));
  }
  return made;
}

std::uint64_t Network::settle(std::size_t seat, const SignedTransaction& request) {
  Submission result;
  await(fmt::format("v{} to settle", seat), [&] {
    const auto results = client(seat).submit({&request, 1}, std::chrono::seconds(5));
    if (results) result = results->at(0);
    return result.fate != Fate::pending;
  });
  if (result.fate != Fate::settled)
    throw std::runtime_error("it did not settle: " + result.message);
  return result.height;
}

Enrol Network::enrolment(const std::string& party) {
  const KeyRecord record{.participant_id = party,
                         .key_id = "venue/" + party,
                         .public_key = seat_for(party, key_of(party)).key,
                         .not_after = seconds_now() + kDay};
  Enrolment made{"net", "venue", record, record.key_id};
  must(made.sign(key_of(party)));
  return {made};
}

void Network::open_market(const Seats& seats) {
  start(seats);
  std::vector<SignedTransaction> governed;
  std::vector<SignedTransaction> issues;
  for (std::size_t i = 0; i < kTraders; ++i) {
    governed.push_back(request(enrolment(trader(i))));
    issues.push_back(request(Issue{"t0", trader(i), "BOND", kEndowment}));
    issues.push_back(request(Issue{"t0", trader(i), "CASH", kEndowment}));
  }
  for (const char* const asset : {"BOND", "CASH"}) {
    governed.push_back(request(RegisterAsset{asset}));
    governed.push_back(request(AddIssuer{asset, "t0"}));
  }
  governed.push_back(
      request(RegisterVenue{"pit", {.threshold = 1, .seats = {seat_for("pit", key_of("pit"))}}}));
  await_health(seats);
  for (const auto* const requests : {&governed, &issues}) {
    for (const Submission& result : must(client(seats.front()).submit(*requests))) {
      if (result.fate != Fate::settled) throw std::runtime_error("no market: " + result.message);
    }
  }
  agree(seats);
}

Audit Network::agree(const Seats& seats) {
  await("the validators to reach one height", [&] {
    const Result<Status> first = client(seats.front()).status();
    return first && std::ranges::all_of(seats, [&](std::size_t seat) {
             const Result<Status> status = client(seat).status();
             return status && status->height == first->height && status->queued == 0;
           });
  });
  Client first = client(seats.front());
  Audit audited = must(audit(genesis, blocks_of(first)));
  for (const std::size_t seat : seats) {
    // A header binds the state root, and every header before it.
    EXPECT_EQ(to_hex(must(client(seat).block(audited.height)).header.hash()), to_hex(audited.tip));
  }
  return audited;
}

void Network::await_health(const Seats& seats) {
  for (const std::size_t seat : seats) {
    await(fmt::format("v{} to be healthy", seat), [&] {
      const Result<Status> status = client(seat).status();
      return status && status->trouble.empty();
    });
  }
}

void Network::await_trouble(const Seats& seats, std::string_view words) {
  for (const std::size_t seat : seats) {
    await(fmt::format("v{} to say '{}'", seat, words), [&] {
      const Result<Status> status = client(seat).status();
      return status && status->trouble.contains(words);
    });
  }
}

Block Network::next_block(std::size_t seat, const SignedTransaction& request, Seconds time) {
  Machine machine = must(Machine::start(genesis, must(Verifier::shared())));
  Client node = client(seat);
  const BlockSource blocks = blocks_of(node);
  while (const std::optional<Block> block = must(blocks())) must(machine.follow(*block));
  must(machine.propose(std::array{&request}, time).at(0));
  return machine.pending()->block;
}

std::string Network::ask_as_peer(std::size_t seat, const http::Request& request) {
  const Validator& asker = at(seat % kAll.size() + 1);
  const TlsContext tls =
      must(TlsContext::client(asker.tls_key, {{asker.certificate}, {authority_}}, "127.0.0.1"));
  Result<http::Response> response;
  await(fmt::format("v{} to answer a peer", seat), [&] {
    response = http::Client(at(seat).secure, tls, 1U << 20U).send(request, std::chrono::seconds(5));
    return response.has_value();
  });
  return must(body_of(response));
}

void Network::store(const Seats& seats, const Proposal& proposal) {
  for (const std::size_t seat : seats) {
    ask_as_peer(seat, {.method = "POST",
                       .path = "/v1/peer/proposals",
                       .query = {{"height", std::to_string(proposal.height)}},
                       .content_type = std::string(kBinaryType),
                       .body = proposal.bytes});
  }
}

Stance Network::stance(std::size_t seat) {
  return must(unpacked<Bulletin>(ask_as_peer(seat, {.path = "/v1/peer/stance"}), "it")).stance;
}

void Network::order(const Proposal& proposal, std::size_t round) {
  const std::string key =
      fmt::format("twinseal/{}/{:016x}/{:04x}", to_hex(genesis.hash()), proposal.height, round);
  await("etcd to take a claim", [&] {
    return etcd::Client(etcd.addresses()).claim(key, to_hex(proposal.digest)) ==
           to_hex(proposal.digest);
  });
}

void Network::have_signed(const Seats& signers, const Proposal& proposal) {
  Seats others = kAll;
  std::erase_if(others, [&](std::size_t seat) { return std::ranges::count(signers, seat) > 0; });
  impersonate(others, proposal);
  start(signers);
  store(signers, proposal);
  order(proposal);
  for (const std::size_t seat : signers) {
    await(fmt::format("v{} to sign", seat), [&] {
      const std::optional<Vote> vote = stance(seat).vote;
      return vote && vote->digest == proposal.digest;
    });
  }
  kill(kAll);
}

void Network::back_up(std::size_t seat) {
  test::Process command(
      {TWINSEAL_COMMAND, "ledger", "backup", "--genesis", folder(seat) / "genesis.json", "--node",
       address(seat).text(), "-o", place.path("backup")},
      place.log("backup"));
  EXPECT_EQ(command.exit_status(), 0);
}

void Network::restore(std::size_t seat) {
  lose_disk(seat);
  test::Process command({TWINSEAL_COMMAND, "ledger", "restore", "--genesis",
                         folder(seat) / "genesis.json", place.path("backup"), folder(seat)},
                        place.log("restore"));
  EXPECT_EQ(command.exit_status(), 0);
}

}  // namespace twinseal::settle::ledger::tests
