#include "support/vectors.hpp"

#include <sodium.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace twinseal::test {
namespace {

std::filesystem::path default_folder() {
  return std::filesystem::path(TWINSEAL_SOURCE_DIR).parent_path() / "shared" / "vectors";
}

std::filesystem::path vectors_folder() {
  const char* chosen = std::getenv("TWINSEAL_VECTORS");
  return chosen != nullptr ? chosen : default_folder();
}

}  // namespace

bool have_vectors() {
  if (std::filesystem::is_directory(vectors_folder())) return true;
  const char* ci = std::getenv("CI");
  if (ci != nullptr && std::string_view(ci) == "true" &&
      std::filesystem::exists(default_folder().parent_path())) {
    ADD_FAILURE() << "the test vectors are missing from " << vectors_folder();
  }
  return false;
}

bool has_vector_file(const std::filesystem::path& relative) {
  return std::filesystem::exists(vectors_folder() / relative);
}

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

std::string read_vector_file(const std::filesystem::path& relative) {
  return read_file(vectors_folder() / relative);
}

Bytes unhex(std::string_view hex) {
  Bytes bytes(hex.size() / 2);
  if (!hex.empty() && sodium_hex2bin(bytes.data(), bytes.size(), hex.data(), hex.size(), nullptr,
                                     nullptr, nullptr) != 0) {
    throw std::invalid_argument("not hex: " + std::string(hex));
  }
  return bytes;
}

Bytes unbase64(std::string_view text) {
  Bytes bytes(text.size());
  std::size_t size = 0;
  if (sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr, &size,
                        nullptr, sodium_base64_VARIANT_ORIGINAL) != 0) {
    throw std::invalid_argument("not base64: " + std::string(text));
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace twinseal::test
