// The client of etcd, against a server that answers as it is told to.
#include "node/etcd.hpp"

#include <gtest/gtest.h>

#include <mutex>
#include <string>
#include <vector>

#include "node/serving.hpp"

namespace twinseal::etcd {
namespace {

using test::fails_with;
using test::kLong;
using test::must;

// In base64, "a" is YQ==, "b" is Yg==, "c" is Yw==, and "d" is ZA==.
class Member {
 public:
  void say(unsigned status, std::string body) {
    const std::scoped_lock lock(mutex_);
    response_ = {status, "application/json", std::move(body)};
  }

  void say(const std::string& members) {
    say(200, R"({"header":{"revision":"2"})" + members + '}');
  }

  // What it has been asked since the last call.
  std::string heard() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(heard_, {});
  }

  [[nodiscard]] http::Address address() const { return server_->address(); }

 private:
  std::mutex mutex_;
  http::Response response_;
  std::string heard_;
  std::unique_ptr<http::Server> server_ = test::serve([this](const http::Request& request) {
    const std::scoped_lock lock(mutex_);
    heard_ += request.path + ' ' + request.body;
    return response_;
  });
};

std::string taken(const std::string& pairs) {
  return R"(,"responses":[{"response_range":{"kvs":[)" + pairs + "]}}]";
}

TEST(Etcd, AClaimGivesWhatTheKeyHolds) {
  Member member;
  Client client({member.address()}, kLong);
  member.say(R"(,"succeeded":true,"responses":[{"response_put":{}}])");
  EXPECT_EQ(must(client.claim("a", "b")), "b");
  EXPECT_EQ(member.heard(),
            R"(/v3/kv/txn {"compare":[{"key":"YQ==","target":"CREATE","result":"EQUAL",)"
            R"("create_revision":"0"}],"success":[{"request_put":{"key":"YQ==","value":"Yg=="}}],)"
            R"("failure":[{"request_range":{"key":"YQ=="}}]})");
  member.say(taken(R"({"key":"YQ==","value":"Yw=="})"));
  EXPECT_EQ(must(client.claim("a", "b")), "c");
  member.say(taken(R"({"key":"YQ=="})"));
  EXPECT_EQ(must(client.claim("a", "b")), "");

  for (const std::string& answer :
       {std::string(), std::string(R"(,"succeeded":true)"), taken(""), taken(R"({"key":"Yg=="})"),
        taken(R"({"key":"YQ==","value":"!"})"), taken(R"({"key":"YQ==","value":1})"),
        R"(,"succeeded":true)" + taken(R"({"key":"YQ=="})")}) {
    member.say(answer);
    EXPECT_TRUE(fails_with(client.claim("a", "b"), Reason::io_error, "does not fit")) << answer;
  }
}

TEST(Etcd, ARangeIsInOrderAndWithinWhatWasAsked) {
  Member member;
  Client client({member.address()}, kLong);
  member.say(R"(,"kvs":[{"key":"Yg==","value":"YQ=="},{"key":"Yw=="}],"more":true)");
  const std::vector<Pair> pairs = must(client.range("b", "d", 2));
  EXPECT_EQ(member.heard(), R"(/v3/kv/range {"key":"Yg==","range_end":"ZA==","limit":"2"})");
  ASSERT_EQ(pairs.size(), 2U);
  EXPECT_EQ(pairs[0].key + '=' + pairs[0].value + pairs[1].key + '=' + pairs[1].value, "b=ac=");
  EXPECT_FALSE(client.range("b", "d", 1));
  member.say("");
  EXPECT_TRUE(must(client.range("b", "d", 2)).empty());

  for (const char* list : {"{}", "[1]", "[{}]", R"([{"key":"YQ=="}])", R"([{"key":"ZA=="}])",
                           R"([{"key":"Yw=="},{"key":"Yg=="}])",
                           R"([{"key":"Yg=="},{"key":"Yg=="}])", R"([],"more":true)"}) {
    member.say(std::string(R"(,"kvs":)") + list);
    EXPECT_TRUE(fails_with(client.range("b", "d", 2), Reason::io_error, "does not fit")) << list;
  }
  for (const char* body : {"", "{}", "[]", R"({"header":{})"}) {
    member.say(200, body);
    EXPECT_TRUE(fails_with(client.range("b", "d", 2), Reason::io_error, "not etcd's")) << body;
  }
}

TEST(Etcd, NothingIsAskedThatItWouldTakeForEverything) {
  Member member;
  member.say("");
  Client client({member.address()}, kLong);
  EXPECT_TRUE(must(client.range("a", "b", 0)).empty());
  must(client.erase("a", ""));
  must(client.erase("", std::string(1, '\0')));
  EXPECT_EQ(member.heard(), "");
  must(client.erase("", "b"));
  EXPECT_EQ(member.heard(), R"(/v3/kv/deleterange {"key":"AA==","range_end":"Yg=="})");
}

TEST(Etcd, StaysWithTheMemberThatAnswers) {
  Member first;
  Member second;
  first.say(503, R"({"message":"etcdserver: no leader\u001b","code":14})");
  second.say("");
  Client client({first.address(), second.address()}, kLong);
  must(client.erase("a", "b"));
  EXPECT_EQ(first.heard(), second.heard());
  must(client.erase("a", "b"));
  EXPECT_EQ(first.heard(), "");

  second.say(404, "");
  EXPECT_TRUE(fails_with(client.erase("a", "b"), Reason::io_error, R"(no leader\u001)"));
  client.stop();
  EXPECT_TRUE(fails_with(client.erase("a", "b"), Reason::io_error, "stopped"));
  EXPECT_TRUE(fails_with(Client({}).erase("a", "b"), Reason::invalid_argument));
}

}  // namespace
}  // namespace twinseal::etcd
