#include "node/order.hpp"

#include <fmt/core.h>

#include "base/hex.hpp"

namespace twinseal::settle::ledger {
namespace {

constexpr std::size_t kMaxRounds = 1024;

// Anything else takes up its round as a proposal that nobody has.
Hash digest_in(std::string_view value) {
  Hash digest;
  return decode_hex(value, digest) ? digest : Hash();
}

}  // namespace

Order::Order(const Hash& genesis, const std::vector<http::Address>& members)
    : etcd_(members), prefix_(fmt::format("twinseal/{}/", to_hex(genesis))) {}

std::string Order::key_of(std::uint64_t height) const {
  return fmt::format("{}{:016x}/", prefix_, height);
}

bool Order::answered(const auto& result) {
  heard_ = Clock::now();
  trouble_ = result ? "" : result.error().message;
  return result.has_value();
}

void Order::turn_to(std::uint64_t height) {
  height_ = height;
  digests_.clear();
}

void Order::refresh() {
  const auto pairs = etcd_.range(key_of(height_), key_of(height_ + 1), kMaxRounds);
  if (!answered(pairs)) return;
  digests_.clear();
  for (const etcd::Pair& pair : *pairs) digests_.push_back(digest_in(pair.value));
}

void Order::claim(const Hash& digest) {
  if (digests_.size() >= kMaxRounds) {
    trouble_ =
        fmt::format("etcd has {} proposals for block {}, none of them valid", kMaxRounds, height_);
    return;
  }
  const auto holder =
      etcd_.claim(fmt::format("{}{:04x}", key_of(height_), digests_.size()), to_hex(digest));
  if (answered(holder)) digests_.push_back(digest_in(*holder));
}

void Order::erase_below(std::uint64_t height) { answered(etcd_.erase(key_of(0), key_of(height))); }

}  // namespace twinseal::settle::ledger
