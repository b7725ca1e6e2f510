// OpenSSL running out of memory, which it reports as it does a bad signature or a damaged key.
#include <openssl/crypto.h>

#include <cerrno>
#include <cstdlib>

#include <twinseal/runtime.hpp>

#include "c_api/fixture.hpp"
#include "support/results.hpp"

namespace twinseal::test {
namespace {

// OpenSSL's allocation of this number, counted from 1, fails as `malloc` does.
std::size_t& allocations_until_failure() {
  static std::size_t left = 0;
  return left;
}

void* reallocate(void* block, std::size_t size, const char* /*file*/, int /*line*/) {
  std::size_t& left = allocations_until_failure();
  if (left == 0 || --left != 0) return std::realloc(block, size);
  errno = ENOMEM;
  return nullptr;
}

void* allocate(std::size_t size, const char* file, int line) {
  return reallocate(nullptr, size, file, line);
}

void release(void* block, const char* /*file*/, int /*line*/) { std::free(block); }

// OpenSSL takes these only before its first allocation.
const bool kAllocatorReplaced = CRYPTO_set_mem_functions(allocate, reallocate, release) == 1;

// With each allocation failing in turn, `call` gives `expected` or no answer at all.
void expect_or_unavailable(std::string_view expected, const auto& call) {
  ASSERT_TRUE(kAllocatorReplaced);
  // The first call also fills OpenSSL's own tables, which it would not try again.
  ASSERT_EQ(call(), expected);
  std::size_t unanswered = 0;
  for (std::size_t nth = 1;; ++nth) {
    allocations_until_failure() = nth;
    const std::string outcome = call();
    if (std::exchange(allocations_until_failure(), 0) != 0) break;
    if (outcome == expected) continue;
    EXPECT_EQ(outcome, "none unavailable") << nth;
    ++unanswered;
  }
  EXPECT_GT(unanswered, 0);
}

using OpensslMemory = WithSamples;

TEST_F(OpensslMemory, RunningOutIsNoVerdict) {
  if (!must(runtime()).has_openssl_backend) GTEST_SKIP() << "needs OpenSSL 3.5";
  const twinseal_verifier_options options = {sizeof options, TWINSEAL_BACKEND_OPENSSL};
  const auto verifier = make<twinseal_verifier>(twinseal_verifier_create, &options);
  expect_or_unavailable("accepted none", [&] {
    twinseal_status status = kStale;
    std::ignore = twinseal_verify_raw(verifier.get(), &raw, &status);
    return brief(status);
  });
}

TEST_F(OpensslMemory, RunningOutIsNoFaultOfAKeyOrItsPassphrase) {
  const std::string encrypted = sample("keys/classical-scrypt.key");
  expect_or_unavailable("none none", [&] {
    twinseal_secret_key* opened = nullptr;
    twinseal_status status = kStale;
    std::ignore = twinseal_secret_key_parse(in(encrypted), in("sample passphrase"),
                                            TWINSEAL_BACKEND_NATIVE, &opened, &status);
    twinseal_secret_key_free(opened);
    return brief(status);
  });
}

}  // namespace
}  // namespace twinseal::test
