// The HTTP server and client, against each other and against bytes written by hand.
#include "node/http/http.hpp"

#include <gtest/gtest.h>

#include <array>
#include <latch>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "base/openssl_keys.hpp"
#include "node/http/stream.hpp"
#include "node/serving.hpp"

namespace twinseal::http {
namespace {

using namespace std::chrono_literals;
using test::fails_with;
using test::kLong;
using test::must;
using test::serve;
using test::small_limits;

constexpr std::size_t kLarge = std::size_t{16} << 20;

Response echo(const Request& request) { return {200, request.content_type, request.body}; }

Request post(std::string body) { return {.method = "POST", .path = "/", .body = std::move(body)}; }

Client client_of(const Server& server) { return {server.address(), std::nullopt, kLarge}; }

std::string head(const std::string& fields) {
  return "POST / HTTP/1.1\r\nHost: localhost\r\n" + fields + "\r\n";
}

// One end of a connection that knows nothing of HTTP.
class Wire {
 public:
  explicit Wire(Descriptor socket) : socket_(std::move(socket)) {}
  explicit Wire(const Server& server) {
    must(connect_to(server.address(), after(kLong),
                    [this](Descriptor socket) { socket_ = std::move(socket); }));
  }

  void send(const std::string& bytes) { must(stream().write(bytes, {}, after(kLong))); }

  // Without `end`, all that comes.
  std::string receive(std::string_view end = {}) {
    std::string text;
    std::array<char, 1> letter{};
    while ((end.empty() || !text.ends_with(end)) && must(stream().read(letter, after(kLong))) > 0) {
      text += letter[0];
    }
    return text;
  }

  std::string status() { return receive("\r\n\r\n").substr(9, 3); }
  bool has_news() { return wait_until_ready(socket_.get(), POLLIN, after(5ms)); }

 private:
  Stream stream() { return must(Stream::open(socket_.get(), std::nullopt, after(kLong))); }

  Descriptor socket_;
};

TEST(Address, IsAHostAndAPort) {
  for (const char* text : {"127.0.0.1:7440", "[::1]:0", "node.example:65535"}) {
    EXPECT_EQ(must(Address::parse(text)).text(), text);
  }
  for (const char* text : {"", "a", "a:", ":1", "a:65536", "a:-1", "::1:1", "[a]:1", "a\r\nb:1"}) {
    EXPECT_TRUE(fails_with(Address::parse(text), Reason::invalid_argument)) << text;
  }
  for (const char* host : {"LocalHost", "127.9.9.9", "::1"}) {
    EXPECT_TRUE(Address{host}.is_loopback()) << host;
  }
  for (const char* host : {"", "0.0.0.0", "::", "128.0.0.1", "127.0.0.1.example", "localhost.a"}) {
    EXPECT_FALSE(Address{host}.is_loopback()) << host;
  }
}

TEST(Server, ListensOnlyOnLoopbackWithoutTlsAndOnlyAtAFreePort) {
  EXPECT_TRUE(fails_with(Server::listen({.address = {"0.0.0.0", 0}}, echo),
                         Reason::invalid_argument, "loopback"));
  const auto first = serve(echo);
  EXPECT_TRUE(
      fails_with(Server::listen({.address = first->address()}, echo), Reason::io_error, "in use"));
}

TEST(Server, GetsTheRequestThatWasSent) {
  const Request sent = {.method = "PUT",
                        .path = "/a b?%+\r\nOrigin: x",
                        .query = {{"a&=", "+ \r\n\xff"}, {"empty", ""}},
                        .content_type = "Text/Plain ; charset=utf-8",
                        .body = std::string(1000, '\0')};
  const auto server = serve([&](const Request& request) {
    EXPECT_EQ(request.method, sent.method);
    EXPECT_EQ(request.path, sent.path);
    EXPECT_EQ(request.query, sent.query);
    EXPECT_FALSE(request.peer);
    return echo(request);
  });
  Client client = client_of(*server);
  const Response response = must(client.send(sent, kLong));
  EXPECT_EQ(response.content_type, "text/plain");
  EXPECT_EQ(response.body, sent.body);
  EXPECT_TRUE(fails_with(client.send({.method = "GET /"}, kLong), Reason::invalid_argument));
  EXPECT_TRUE(fails_with(client.send({.content_type = "a\r\nb"}, kLong), Reason::invalid_argument));
}

TEST(Server, KeepsAConnectionThroughEveryKindOfBody) {
  const auto server =
      serve([](const Request& request) { return Response{200, "", request.body + '.'}; });
  Wire wire(*server);
  wire.send("HEAD / HTTP/1.1\r\nHost: [::1]\r\n\r\n" + head("Transfer-Encoding: chunked\r\n") +
            "1\r\na\r\n2;x=y\r\nbc\r\n0\r\nOrigin: late\r\n\r\n" +
            head("Content-Length: 1\r\nExpect: 100-continue\r\nConnection: close\r\n"));
  const std::string ok = "HTTP/1.1 200 OK\r\nX-Content-Type-Options: nosniff\r\nContent-Length: ";
  EXPECT_EQ(wire.receive("Continue\r\n\r\n"),
            ok + "1\r\n\r\n" + ok + "4\r\n\r\nabc.HTTP/1.1 100 Continue\r\n\r\n");
  wire.send("d");
  EXPECT_EQ(wire.receive(), ok + "2\r\nConnection: close\r\n\r\nd.");
}

TEST(Server, RefusesWhatItMust) {
  const std::string chunked = head("Transfer-Encoding: chunked\r\n");
  std::string many_fields;
  while (many_fields.size() < 17000) many_fields += "A: b\r\n";
  // A seat for each case, since one is given up only some time after its answer.
  ServerOptions options = small_limits();
  options.max_connections = 32;
  const auto server = serve(echo, options);
  for (const auto& [bytes, status] : std::vector<std::pair<std::string, std::string>>{
           {head("Origin: http://localhost\r\n"), "200"},
           {head("Origin: http://localhost:1\r\n"), "403"},
           {head("Origin: null\r\n"), "403"},
           {"GET / HTTP/1.1\r\nHost: 127.0.0.1.example\r\n\r\n", "403"},
           {"GET / HTTP/1.0\r\n\r\n", "403"},
           {head("Host: localhost\r\n"), "400"},
           {"GET /?a=1&%61=2 HTTP/1.1\r\nHost: localhost\r\n\r\n", "400"},
           {"GET /%a HTTP/1.1\r\nHost: localhost\r\n\r\n", "400"},
           {"GET * HTTP/1.1\r\nHost: localhost\r\n\r\n", "400"},
           {"\x16\x03\x01", "400"},
           {head("Transfer-Encoding: gzip\r\n"), "400"},
           {head("Content-Length: 1\r\nTransfer-Encoding: chunked\r\n"), "400"},
           {head("Content-Length: 1001\r\nExpect: 100-continue\r\n"), "413"},
           {chunked + "1\r\na\r\n3e8\r\n", "413"},
           {chunked + "1;" + std::string(17000, 'a'), "431"},
           {head(many_fields), "431"}}) {
    Wire wire(*server);
    wire.send(bytes);
    EXPECT_EQ(wire.status(), status) << bytes.substr(0, 100);
  }
}

TEST(Server, ARefusalReachesAClientThatIsStillSending) {
  ServerOptions options = small_limits();
  options.refusal = [](unsigned status, const Error& error) {
    return Response{status, "", std::string(name_of(error.reason))};
  };
  const auto server = serve(echo, options);
  Wire wire(*server);
  wire.send(head("Content-Length: 16777216\r\n") + std::string(kLarge, 'a'));
  EXPECT_EQ(wire.status(), "413");
  EXPECT_EQ(wire.receive(), "limit_exceeded");
}

TEST(Server, LimitsConnectionsAndBodiesInAll) {
  ServerOptions options = small_limits();
  options.max_connections = 2;
  const auto server = serve(echo, options);
  Wire first(*server);
  first.send(head("Content-Length: 1000\r\nExpect: 100-continue\r\n"));
  ASSERT_EQ(first.status(), "100");
  Wire second(*server);
  second.send(head("Content-Length: 500\r\n") + std::string(499, 'a') + '.');
  EXPECT_EQ(second.status(), "200");
  second.receive(".");
  EXPECT_EQ(server->connections(), 2U);

  Wire third(*server);
  third.send(head(""));
  EXPECT_TRUE(third.receive().contains("Retry-After: 1\r\n"));
  second.send(head("Transfer-Encoding: chunked\r\n") + "1\r\na\r\n1f4\r\n");
  EXPECT_TRUE(second.receive().starts_with("HTTP/1.1 429"));

  first.send(std::string(1000, 'a'));
  EXPECT_EQ(first.status(), "200");
  EXPECT_EQ(must(client_of(*server).send(post(std::string(1000, 'a')), kLong)).status, 200U);
}

TEST(Server, GivesUpOnASlowSender) {
  ServerOptions options = small_limits();
  options.patience = 200ms;
  const auto server = serve(echo, options);
  // A sender that the machine holds up before its first byte is idle, and gets no answer.
  std::string answer;
  for (int tries = 0; tries < 8 && answer.empty(); ++tries) {
    Wire wire(*server);
    wire.send(head("Content-Length: 1000\r\n"));
    for (int sent = 0; sent < 1000 && !wire.has_news(); ++sent) wire.send("a");
    answer = wire.receive("\r\n\r\n");
  }
  EXPECT_TRUE(answer.starts_with("HTTP/1.1 408")) << answer;
}

TEST(Server, AnswersForAHandlerThatFails) {
  const auto server = serve([](const Request& request) {
    if (request.body.empty()) throw std::runtime_error("private");
    return Response{200, request.body, ""};
  });
  Client client = client_of(*server);
  for (const char* body : {"", "a\r\nprivate: b"}) {
    const Response response = must(client.send(post(body), kLong));
    EXPECT_EQ(response.status, 500U);
    EXPECT_FALSE(response.body.contains("private"));
  }
}

TEST(Server, StopsOnceItsHandlersHaveAnswered) {
  std::latch entered(1);
  std::latch released(1);
  auto server = serve([&](const Request& /*request*/) {
    entered.count_down();
    released.wait();
    return Response{204};
  });
  Wire waiting(*server);
  waiting.send(head("Content-Length: 1\r\nExpect: 100-continue\r\n"));
  ASSERT_EQ(waiting.status(), "100");
  Wire answered(*server);
  answered.send(head(""));
  entered.wait();
  const std::jthread stopper([&] { server.reset(); });
  EXPECT_EQ(waiting.receive(), "");
  released.count_down();
  EXPECT_EQ(answered.status(), "204");
}

TEST(Client, ReconnectsToAServerThatWasRestarted) {
  auto server = serve(echo);
  ServerOptions options = small_limits();
  options.address = server->address();
  Client client = client_of(*server);
  EXPECT_EQ(must(client.send(post("a"), kLong)).body, "a");
  server.reset();
  server = serve(echo, options);
  EXPECT_EQ(must(client.send(post("b"), kLong)).body, "b");
  EXPECT_EQ(must(client.send({.method = "HEAD", .body = "c"}, kLong)).body, "");
  EXPECT_EQ(server->connections(), 1U);
}

TEST(Client, GivesUpWhenOutOfPatienceOrStopped) {
  std::latch released(1);
  std::latch entered(1);
  const auto server = serve([&](const Request& request) {
    if (request.body == "stop") entered.count_down();
    released.wait();
    return echo(request);
  });
  Client client = client_of(*server);
  const auto late = client.send(post("late"), 20ms);
  EXPECT_TRUE(fails_with(late, Reason::io_error, "timed out"));
  EXPECT_TRUE(fails_with(late, Reason::io_error, server->address().text()));
  const std::jthread stopper([&] {
    entered.wait();
    client.stop();
  });
  EXPECT_TRUE(fails_with(client.send(post("stop"), kLong), Reason::io_error, "stopped"));
  released.count_down();
  EXPECT_TRUE(fails_with(client.send(post(""), kLong), Reason::io_error, "stopped"));
}

TEST(Client, ReadsEveryFramingWithinItsLimit) {
  const auto answered_by = [](const std::string& bytes) {
    const Descriptor listener = must(listen_at({"127.0.0.1", 0}, false));
    const std::jthread peer([&] {
      ASSERT_TRUE(wait_until_ready(listener.get(), POLLIN, after(kLong)));
      Wire wire(accept_from(listener.get()));
      wire.receive("\r\n\r\n");
      wire.send(bytes);
    });
    return Client(must(local_address(listener.get())), std::nullopt, 2).send({}, kLong);
  };
  const std::string ok = "HTTP/1.1 200 OK\r\n";
  const std::string chunked = ok + "Transfer-Encoding: chunked\r\n\r\n2\r\nab\r\n";
  for (const auto& bytes : {"HTTP/1.1 103 Hint\r\n\r\n" + ok + "\r\nab", chunked + "0\r\n\r\n"}) {
    EXPECT_EQ(must(answered_by(bytes)).body, "ab");
  }
  for (const auto& bytes : {ok + "\r\nabc", ok + "Content-Length: 3\r\n\r\n", chunked + "1\r\n"}) {
    EXPECT_TRUE(fails_with(answered_by(bytes), Reason::limit_exceeded)) << bytes;
  }
  for (const auto& bytes : {ok, chunked, ok + "Content-Length: 2\r\n\r\na", "SSH-2.0 " + ok}) {
    EXPECT_TRUE(fails_with(answered_by(bytes), Reason::io_error)) << bytes;
  }
}

class OverTls : public testing::Test {
 protected:
  void SetUp() override {
    if (const auto there = openssl::require_post_quantum("hybrid TLS"); !there) {
      GTEST_SKIP() << there.error().message;
    }
  }

  struct Party {
    settle::TlsContext server;
    settle::TlsContext client;
    settle::TlsFingerprint fingerprint;
  };

  // It accepts itself alone, and its client accepts any server of the same authority.
  static Party new_party() {
    using namespace settle;
    static const SuiteSecret root = must(SuiteSecret::generate(Suite::ml_dsa_65));
    static const TlsCertificate authority =
        must(TlsCertificate::make_authority(root, "venue", now() - 24h, now() + 24h));
    const SuiteSecret key = must(SuiteSecret::generate(Suite::ml_dsa_65));
    const TlsCertificate own = must(authority.issue(root, must(SigningKey::from(key)).public_key(),
                                                    {.name = "node",
                                                     .ip_addresses = {"127.0.0.1"},
                                                     .server = true,
                                                     .client = true,
                                                     .not_before = now() - 1h,
                                                     .not_after = now() + 1h}));
    return {must(TlsContext::server(key, {{own}, {authority}, std::vector{own.fingerprint()}})),
            must(TlsContext::client(key, {{own}, {authority}}, "127.0.0.1")), own.fingerprint()};
  }
};

TEST_F(OverTls, OnlyAKnownPeerTakesASeat) {
  const Party party = new_party();
  const auto server = serve(
      [&](const Request& request) {
        EXPECT_EQ(request.peer, party.fingerprint);
        return echo(request);
      },
      {.address = {"127.0.0.1", 0},
       .tls = party.server,
       .max_body = kLarge,
       .max_connections = 1,
       .max_bodies_in_all = kLarge});
  std::vector<Wire> silent;
  silent.reserve(130);
  while (silent.size() < 130) silent.emplace_back(*server);
  EXPECT_TRUE(fails_with(Client(server->address(), new_party().client, 0).send({}, kLong),
                         Reason::handshake_failed));

  Client client(server->address(), party.client, kLarge);
  const Request large = post(std::string(kLarge, 'a'));
  EXPECT_TRUE(must(client.send(large, kLong)).body == large.body);
  EXPECT_EQ(must(Client(server->address(), party.client, 1000).send(large, kLong)).status, 429U);
  EXPECT_EQ(must(client.send(post("b"), kLong)).body, "b");
}

TEST_F(OverTls, APrivilegedPeerNeedsNoCommonSeatOrRoom) {
  const Party party = new_party();
  const auto server = serve(echo, {.address = {"127.0.0.1", 0},
                                   .tls = party.server,
                                   .privileged = {party.fingerprint},
                                   .max_privileged_body = 100});
  Client client(server->address(), party.client, 1000);
  EXPECT_EQ(must(client.send(post(std::string(100, 'a')), kLong)).status, 200U);
  EXPECT_EQ(must(client.send(post(std::string(101, 'a')), kLong)).status, 413U);
}

TEST_F(OverTls, EachCallHasItsOwnPatience) {
  const Party party = new_party();
  ServerOptions options = small_limits();
  options.tls = party.server;
  std::latch released(1);
  const auto server = serve(
      [&](const Request& request) {
        if (request.body == "late") released.wait();
        return echo(request);
      },
      options);
  Client client(server->address(), party.client, 1000);
  EXPECT_EQ(must(client.send(post("a"), kLong)).body, "a");
  EXPECT_TRUE(fails_with(client.send(post("late"), 20ms), Reason::io_error, "timed out"));
  released.count_down();
  EXPECT_EQ(must(client.send(post("b"), kLong)).body, "b");
}

}  // namespace
}  // namespace twinseal::http
