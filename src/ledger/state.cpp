#include "ledger/state.hpp"

#include <algorithm>
#include <deque>

namespace twinseal::settle::ledger {
namespace {

constexpr std::size_t kBuckets = std::size_t{1} << 16U;

}  // namespace

State::State() : buckets_(kBuckets), tree_(std::vector(kBuckets, hash_of(domain::kBucket, {}))) {}

const std::string* State::find(std::string_view name) const {
  const auto row = rows_.find(name);
  return row != rows_.end() ? &row->second.value : nullptr;
}

const std::string* State::first(std::string_view prefix) const {
  const auto row = rows_.lower_bound(prefix);
  return row != rows_.end() && row->first.starts_with(prefix) ? &row->second.value : nullptr;
}

void State::set(std::string_view name, std::optional<std::string> value) {
  journal_.push_back({std::string(name), change(name, std::move(value))});
}

std::optional<std::string> State::change(std::string_view name, std::optional<std::string> value) {
  const auto place_in = [&](std::vector<Rows::iterator>& bucket) {
    return std::ranges::lower_bound(
        bucket, name, {}, [](Rows::iterator row) { return std::string_view(row->first); });
  };
  auto row = rows_.lower_bound(name);
  std::optional<std::string> before;
  if (row != rows_.end() && row->first == name) {
    before = std::move(row->second.value);
  } else {
    const Hash hash = hash_of(domain::kName, bytes_of(name));
    row = rows_.emplace_hint(row, name, Row{.bucket = Reader(hash).number<std::uint16_t>()});
    std::vector<Rows::iterator>& bucket = buckets_[row->second.bucket];
    bucket.insert(place_in(bucket), row);
  }

  stale_buckets_.push_back(row->second.bucket);
  if (value) {
    row->second.value = std::move(*value);
    row->second.hashed = false;
  } else {
    std::vector<Rows::iterator>& bucket = buckets_[row->second.bucket];
    bucket.erase(place_in(bucket));
    rows_.erase(row);
  }
  return before;
}

void State::undo_to(std::size_t mark) {
  for (; journal_.size() > mark; journal_.pop_back()) {
    change(journal_.back().name, std::move(journal_.back().value));
  }
}

std::vector<Change> State::keep() {
  std::vector<Change> changes = std::exchange(journal_, {});
  std::ranges::sort(changes, {}, &Change::name);
  changes.erase(std::ranges::unique(changes, {}, &Change::name).begin(), changes.end());
  for (Change& touched : changes) touched.value = get(touched.name).value();
  return changes;
}

void State::hash_stale_rows() {
  std::deque<std::string> lengths;
  Hashes hashes;
  for (const std::size_t bucket : stale_buckets_) {
    for (const auto entry : buckets_[bucket]) {
      auto& [name, row] = *entry;
      if (std::exchange(row.hashed, true)) continue;
      lengths.push_back(packed(static_cast<std::uint32_t>(name.size())));
      hashes.add(row.hash, domain::kRow, bytes_of(lengths.back()), bytes_of(name),
                 bytes_of(row.value));
    }
  }
  hashes.run();
}

const Hash& State::root() {
  std::ranges::sort(stale_buckets_);
  stale_buckets_.erase(std::ranges::unique(stale_buckets_).begin(), stale_buckets_.end());
  hash_stale_rows();

  std::vector<std::string> contents(stale_buckets_.size());
  std::vector<Hash> leaves(stale_buckets_.size());
  Hashes hashes;
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    for (const auto row : buckets_[stale_buckets_[i]]) contents[i] += text_of(row->second.hash);
    hashes.add(leaves[i], domain::kBucket, bytes_of(contents[i]));
  }
  hashes.run();
  tree_.replace(std::exchange(stale_buckets_, {}), std::move(leaves));
  return tree_.root();
}

Result<void> State::atomically(Access /*access*/, const std::function<Result<void>()>& work) {
  const std::size_t before = mark();
  Result<void> outcome = work();
  if (!outcome) undo_to(before);
  return outcome;
}

Result<std::optional<std::string>> State::get(std::string_view name) {
  const std::string* const row = find(name);
  return row != nullptr ? std::optional(*row) : std::nullopt;
}

Result<void> State::put(std::string_view name, std::string_view value) {
  set(name, std::string(value));
  return {};
}

Result<void> State::scan(std::string_view prefix,
                         const std::function<void(std::string_view)>& visit) {
  for (auto row = rows_.lower_bound(prefix); row != rows_.end() && row->first.starts_with(prefix);
       ++row) {
    visit(row->second.value);
  }
  return {};
}

}  // namespace twinseal::settle::ledger
