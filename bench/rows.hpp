// The rows of the speed table.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <twinseal/result.hpp>

namespace twinseal::bench {

// What one pass over a row's inputs did.
struct Pass {
  std::size_t items;
  // The seconds that each item took, if they were timed one by one.
  std::vector<double> latencies;
};

using Work = std::function<Pass()>;

enum class Bar : std::uint8_t { none, ours, peer };

// A row's place in the table of classical beside hybrid.
struct Comparison {
  std::string_view operation;
  bool hybrid;
  // What one item puts on the wire.
  std::size_t bytes;
};

struct Row {
  std::string name;
  // Makes the inputs, outside the timing. The work throws if it gets a wrong result.
  std::function<Work()> set_up;
  // The most that it should cost, in U. Zero for no target.
  double target = 0;
  Bar bar = Bar::none;
  // Most targets are set for a processor with AVX-512 IFMA, and say nothing about others.
  bool target_needs_ifma = true;
  // For work on two threads, the row that does the same on one.
  std::string on_one_thread{};
  // For work through the C API, the row that does the same in C++.
  std::string in_cpp{};
  // For work that OpenSSL does for us, the row that makes only its calls.
  std::string in_openssl{};
  std::optional<Comparison> compared{};
};

// The row that defines U.
inline constexpr std::string_view kUnitRow = "libsodium: Ed25519 verify";

std::vector<Row> signature_rows();
std::vector<Row> c_api_rows();
std::vector<Row> receipt_rows();
std::vector<Row> key_log_rows();
std::vector<Row> quorum_rows();
std::vector<Row> seal_rows();
std::vector<Row> tls_rows();
std::vector<Row> command_rows(const std::filesystem::path& command);

struct QuorumWork {
  // An item is one member's share, and then one whole approval.
  Work sign;
  Work verify;
  std::size_t share_size;
  std::size_t approval_size;
};
QuorumWork certificate_work(std::uint16_t threshold, std::uint16_t size);

template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return std::move(*result);
}

inline void expect(bool right) {
  if (!right) throw std::runtime_error("a benchmark got a wrong result");
}

}  // namespace twinseal::bench
