// Published test vectors, which are kept outside the repository.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>

#include <twinseal/bytes.hpp>

namespace twinseal::test {

// Whether the vectors are there. Where they are expected but missing, this also fails the test.
bool have_vectors();

// For a set that is optional.
bool has_vector_file(const std::filesystem::path& relative);

std::string read_file(const std::filesystem::path& path);

// A file under the vectors' folder.
std::string read_vector_file(const std::filesystem::path& relative);

// Hex in either case. Throws on anything else.
Bytes unhex(std::string_view hex);

// Padded base64. Throws on anything else.
Bytes unbase64(std::string_view text);

}  // namespace twinseal::test

#define TWINSEAL_NEEDS_VECTORS() \
  if (!twinseal::test::have_vectors()) GTEST_SKIP() << "set TWINSEAL_VECTORS to run this test"
