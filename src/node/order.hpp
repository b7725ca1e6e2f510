// The order of proposals at one height, as etcd has it. Nothing but progress depends on its being
// true, or the same for every validator.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <twinseal/settle/ledger/genesis.hpp>

#include "node/bell.hpp"
#include "node/etcd.hpp"

namespace twinseal::settle::ledger {

// For one thread at a time, but for `stop`.
class Order {
 public:
  Order(const Hash& genesis, const std::vector<http::Address>& members);

  // Forgets what it knows, and turns to that height.
  void turn_to(std::uint64_t height);

  // By round, as last heard.
  [[nodiscard]] std::span<const Hash> digests() const { return digests_; }
  [[nodiscard]] Clock::duration age() const { return Clock::now() - heard_; }
  // Empty if the last call was answered.
  [[nodiscard]] const std::string& trouble() const { return trouble_; }

  void refresh();
  // Tries for the first round that it has not heard of, and so hears of it.
  void claim(const Hash& digest);
  void erase_below(std::uint64_t height);

  void stop() { etcd_.stop(); }

 private:
  [[nodiscard]] std::string key_of(std::uint64_t height) const;
  bool answered(const auto& result);

  etcd::Client etcd_;
  std::string prefix_;
  std::uint64_t height_ = 0;
  std::vector<Hash> digests_;
  Clock::time_point heard_;
  std::string trouble_;
};

}  // namespace twinseal::settle::ledger
