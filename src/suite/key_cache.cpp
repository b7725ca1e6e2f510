#include "suite/key_cache.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace twinseal::suite {
namespace {

struct TierRule {
  // The uses that earn a place. Each is about where the work of preparing has paid for itself.
  std::size_t uses;
  std::size_t sixteenths_of_capacity;
  bool expands_ml_dsa;
  unsigned table_width;  // Zero for no table.
};

// Wider tables than the last save additions, but lose as much to cache misses among many signers.
constexpr std::array<TierRule, KeyCache::kTiers> kRules = {{
    {.uses = 0, .sixteenths_of_capacity = 1, .expands_ml_dsa = false, .table_width = 0},
    {.uses = 2, .sixteenths_of_capacity = 3, .expands_ml_dsa = true, .table_width = 0},
    {.uses = 8, .sixteenths_of_capacity = 6, .expands_ml_dsa = true, .table_width = 4},
    {.uses = 256, .sixteenths_of_capacity = 6, .expands_ml_dsa = true, .table_width = 6},
}};

// Covers an entry, its nodes, its control blocks and the allocator's headers.
constexpr std::size_t kBookkeepingSize = 1024;

constexpr std::uint64_t kAnyTime = std::numeric_limits<std::uint64_t>::max();

std::size_t size_in_tier(const WholeKey& key, std::size_t tier) {
  std::size_t size = kBookkeepingSize + key.ed25519.size() + key.ml_dsa.size();
  if (kRules[tier].expands_ml_dsa && !key.ml_dsa.empty()) {
    size += mldsa::PreparedKey::size_in_bytes(*key.params);
  }
  if (kRules[tier].table_width != 0 && !key.ed25519.empty()) {
    size += ed25519::Table::size_in_bytes(kRules[tier].table_width);
  }
  return size;
}

}  // namespace

std::strong_ordering operator<=>(const WholeKey& a, const WholeKey& b) {
  const std::strong_ordering order = text_of(a.ed25519) <=> text_of(b.ed25519);
  return std::is_neq(order) ? order : text_of(a.ml_dsa) <=> text_of(b.ml_dsa);
}

const ed25519::PreparedKey* Preparation::ed25519(const WholeKey& key) const {
  if (!ed25519_) return nullptr;
  return ed25519_->get([&] {
    return ed25519::PreparedKey::from(key.ed25519.first<ed25519::kKeySize>(), table_width_);
  });
}

const mldsa::PreparedKey* Preparation::ml_dsa(const WholeKey& key) const {
  if (!ml_dsa_) return nullptr;
  return ml_dsa_->get([&] { return mldsa::PreparedKey(*key.params, key.ml_dsa); });
}

std::vector<Preparation> KeyCache::use(std::span<const Use> uses) {
  std::vector<Preparation> preparations(uses.size());
  const std::scoped_lock lock(mutex_);
  for (std::size_t i = 0; i < uses.size(); ++i) {
    const auto found = find_or_add(uses[i].key);
    if (!found) continue;
    const auto entry = *found;
    entry->uses += uses[i].count;
    std::size_t earned = entry->tier;
    while (earned + 1 < kTiers && entry->uses >= kRules[earned + 1].uses) ++earned;
    if (earned > entry->tier) rise(entry, earned);
    preparations[i] = entry->preparation;
  }
  return preparations;
}

Preparation KeyCache::promote(const WholeKey& key) {
  const std::scoped_lock lock(mutex_);
  const auto entry = find_or_add(key);
  if (!entry) return {};
  (*entry)->counting_since = clock_;
  rise(*entry, kTiers - 1);
  return (*entry)->preparation;
}

std::size_t KeyCache::size_in_bytes() const {
  const std::scoped_lock lock(mutex_);
  std::size_t size = 0;
  for (const Tier& tier : tiers_) size += tier.size_in_bytes;
  return size;
}

std::optional<KeyCache::Entries::iterator> KeyCache::find_or_add(const WholeKey& key) {
  ++clock_;
  if (const auto found = index_.find(key); found != index_.end()) {
    const auto entry = found->second;
    Entries& entries = tiers_[entry->tier].entries;
    entries.splice(entries.begin(), entries, entry);
    entry->last_used = clock_;
    return entry;
  }

  const std::size_t size = size_in_tier(key, 0);
  if (!make_room(0, size, kAnyTime)) return std::nullopt;
  Entries added(1);
  Entry& entry = added.front();
  entry.storage.reserve(key.ed25519.size() + key.ml_dsa.size());
  entry.storage.assign(key.ed25519.begin(), key.ed25519.end());
  entry.storage.insert(entry.storage.end(), key.ml_dsa.begin(), key.ml_dsa.end());
  entry.key = {.ed25519 = ByteView(entry.storage).first(key.ed25519.size()),
               .ml_dsa = ByteView(entry.storage).last(key.ml_dsa.size()),
               .params = key.params};
  entry.counting_since = entry.last_used = clock_;
  index_.emplace(entry.key, added.begin());
  tiers_[0].entries.splice(tiers_[0].entries.begin(), added);
  tiers_[0].size_in_bytes += size;
  return tiers_[0].entries.begin();
}

// A key displaces only those that stayed idle while it earned its place. Otherwise more signers
// than fit, taking turns, would have their tables built and evicted for ever.
void KeyCache::rise(Entries::iterator entry, std::size_t highest_tier) {
  const WholeKey& key = entry->key;
  std::size_t tier = highest_tier;
  while (tier > entry->tier && !make_room(tier, size_in_tier(key, tier), entry->counting_since)) {
    --tier;
  }
  entry->uses = 0;
  entry->counting_since = clock_;
  if (tier == entry->tier) return;

  // A copy, so that if memory runs out the entry holds no more than its tier accounts for.
  Preparation preparation = entry->preparation;
  if (kRules[tier].expands_ml_dsa && !key.ml_dsa.empty() && !preparation.ml_dsa_) {
    preparation.ml_dsa_ = std::make_shared<Lazy<mldsa::PreparedKey>>();
  }
  if (kRules[tier].table_width != 0 && !key.ed25519.empty()) {
    preparation.ed25519_ = std::make_shared<Lazy<ed25519::PreparedKey>>();
    preparation.table_width_ = kRules[tier].table_width;
  }
  entry->preparation = std::move(preparation);
  Tier& from = tiers_[entry->tier];
  from.size_in_bytes -= size_in_tier(key, entry->tier);
  tiers_[tier].size_in_bytes += size_in_tier(key, tier);
  tiers_[tier].entries.splice(tiers_[tier].entries.begin(), from.entries, entry);
  entry->tier = tier;
}

bool KeyCache::make_room(std::size_t tier, std::size_t size, std::uint64_t idle_since) {
  const std::size_t share = capacity_ / 16 * kRules[tier].sixteenths_of_capacity;
  if (size > share) return false;
  auto& [entries, used] = tiers_[tier];
  while (used > share - size) {
    const Entry& victim = entries.back();
    if (victim.last_used >= idle_since) return false;
    used -= size_in_tier(victim.key, tier);
    index_.erase(victim.key);
    entries.pop_back();
  }
  return true;
}

}  // namespace twinseal::suite
