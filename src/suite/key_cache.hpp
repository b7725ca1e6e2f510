// Prepared keys for the signers that a verifier keeps meeting.
//
// A key climbs through tiers as it is used, and each tier has its own share of the memory. So keys
// only ever displace others that have earned as much as they have, and a flood of new ones stays in
// the lowest tier. The cache affects speed alone: a prepared key names the key that it was made
// from, and is ignored for any other.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include <twinseal/bytes.hpp>

#include "ed25519/ed25519.hpp"
#include "mldsa/prepared_key.hpp"

namespace twinseal::suite {

// Both halves of a key, borrowed. Each is empty or has its algorithm's length, which for ML-DSA
// also tells the parameter set.
struct WholeKey {
  ByteView ed25519;
  ByteView ml_dsa;
  const mldsa::Params* params = nullptr;

  friend std::strong_ordering operator<=>(const WholeKey& a, const WholeKey& b);
  friend bool operator==(const WholeKey& a, const WholeKey& b) { return std::is_eq(a <=> b); }
};

// A value that the first thread to need it makes, while any others wait.
template <class T>
class Lazy {
 public:
  template <class Make>
  const T* get(Make make) {
    const std::scoped_lock lock(mutex_);
    if (!made_) value_ = make();
    made_ = true;
    return value_ ? &*value_ : nullptr;
  }

 private:
  std::mutex mutex_;
  bool made_ = false;
  std::optional<T> value_;
};

// What a key has earned. The work is done on first use, outside the cache's lock, and the results
// live as long as this object even if the key is evicted.
class Preparation {
 public:
  // Null where the half is absent, is not valid or has earned nothing yet.
  [[nodiscard]] const ed25519::PreparedKey* ed25519(const WholeKey& key) const;
  [[nodiscard]] const mldsa::PreparedKey* ml_dsa(const WholeKey& key) const;

 private:
  friend class KeyCache;
  unsigned table_width_ = 0;
  std::shared_ptr<Lazy<ed25519::PreparedKey>> ed25519_;
  std::shared_ptr<Lazy<mldsa::PreparedKey>> ml_dsa_;
};

// Threads may share one.
class KeyCache {
 public:
  struct Use {
    WholeKey key;
    std::size_t count = 1;
  };

  explicit KeyCache(std::size_t capacity) : capacity_(capacity) {}

  // Counts the uses, and returns what each key has earned with them.
  std::vector<Preparation> use(std::span<const Use> uses);

  // Moves a key to the highest tier that can hold it.
  Preparation promote(const WholeKey& key);

  // Never more than the capacity.
  [[nodiscard]] std::size_t size_in_bytes() const;

  static constexpr std::size_t kTiers = 4;

 private:
  struct Entry {
    Bytes storage;
    WholeKey key;
    Preparation preparation;
    std::size_t tier = 0;
    // Its uses since it last tried to rise, and when those began and ended.
    std::size_t uses = 0;
    std::uint64_t counting_since = 0;
    std::uint64_t last_used = 0;
  };

  // Most recently used first.
  using Entries = std::list<Entry>;

  struct Tier {
    Entries entries;
    std::size_t size_in_bytes = 0;
  };

  std::optional<Entries::iterator> find_or_add(const WholeKey& key);
  void rise(Entries::iterator entry, std::size_t highest_tier);
  bool make_room(std::size_t tier, std::size_t size, std::uint64_t idle_since);

  const std::size_t capacity_;
  mutable std::mutex mutex_;
  std::uint64_t clock_ = 0;
  std::array<Tier, kTiers> tiers_;
  // Ordered, since strangers choose the keys and could make a hash table's collide.
  std::map<WholeKey, Entries::iterator> index_;
};

}  // namespace twinseal::suite
