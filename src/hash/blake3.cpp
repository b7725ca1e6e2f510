#include "hash/blake3.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>

#include "hash/kernels/blake3_kernels.hpp"
#include "hash/lanes.hpp"

namespace twinseal::hash {
namespace {

constexpr std::size_t kBlockSize = 64;
constexpr std::size_t kChunkSize = 1024;
// A stream is hashed this many chunks at a time, so that the lowest parents fill the lanes too.
constexpr std::size_t kSubtreeChunks = 64;
constexpr std::size_t kSubtreeSize = kSubtreeChunks * kChunkSize;

// A chunk, or the parent of two chaining values.
struct Node {
  Job job;
  std::size_t size;
  std::uint64_t counter;
  std::uint32_t first_flags;
  std::uint32_t last_flags;
};

Node chunk(const Job& job, std::size_t size, std::uint64_t index, bool root) {
  return {job, size, index, kChunkStart, kChunkEnd | (root ? kRoot : 0)};
}

Node parent(ByteView left, ByteView right, Blake3Digest& out, bool root) {
  return {{.input = {left, right}, .output = out}, kBlockSize, 0, kParent, root ? kRoot : 0};
}

void copy_digest(const Blake3Lanes& state, std::size_t lane, std::uint8_t* out) {
#pragma GCC unroll 8
  for (std::size_t i = 0; i < 8; ++i) std::memcpy(out + 4 * i, &state.chaining[i][lane], 4);
}

class Blake3Compressors {
 public:
  explicit Blake3Compressors(const Blake3Kernels& kernels) : compress_(kernels.compress) {
    blocks_.fill(kZeroBlock.data());
  }

  void start(std::size_t lane, const Node& node) {
    lanes_[lane] = {.node = &node, .left = node.size};
    lanes_[lane].input.start(node.job.input);
    state_.counter_low[lane] = static_cast<std::uint32_t>(node.counter);
    state_.counter_high[lane] = static_cast<std::uint32_t>(node.counter >> 32);
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kBlake3Iv.size(); ++i) state_.chaining[i][lane] = kBlake3Iv[i];
  }

  void feed(std::size_t lane) {
    auto& [node, left, input] = lanes_[lane];
    if (left < kBlockSize) spares_[lane] = {};
    const ByteView block = input.next(spares_[lane]);
    blocks_[lane] = block.data();
    state_.block_size[lane] = static_cast<std::uint32_t>(block.size());
    state_.flags[lane] = (left == node->size ? node->first_flags : 0) |
                         (left == block.size() ? node->last_flags : 0);
    left -= block.size();
  }

  void step(std::size_t busy) { compress_(state_, busy, blocks_); }

  // Whether the lane's node is done.
  bool drain(std::size_t lane) {
    if (lanes_[lane].left > 0) return false;
    copy_digest(state_, lane, lanes_[lane].node->job.output.data());
    return true;
  }

  void move(std::size_t from, std::size_t to) {
    lanes_[to] = lanes_[from];
    state_.counter_low[to] = state_.counter_low[from];
    state_.counter_high[to] = state_.counter_high[from];
    for (auto& word : state_.chaining) word[to] = word[from];
  }

 private:
  struct Lane {
    const Node* node = nullptr;
    std::size_t left = 0;
    BlockCursor input;
  };

  Blake3Lanes state_{};
  std::array<std::array<std::uint8_t, kBlockSize>, kBlake3MaxLanes> spares_;
  Blake3Blocks blocks_;
  std::array<Lane, kBlake3MaxLanes> lanes_;
  decltype(Blake3Kernels::compress) compress_;
};

void compress(std::span<const Node> nodes) {
  const Blake3Kernels& kernels = blake3_kernels();
  Blake3Compressors compressors(kernels);
  run_on_lanes(compressors, nodes, kernels.lanes);
}

// Pairing neighbours, and passing a level's odd value up, gives BLAKE3's left-heavy tree.
Blake3Digest hash_subtree(ByteView bytes, std::uint64_t first_chunk, bool root) {
  std::vector<Blake3Digest> level(std::max(1UZ, (bytes.size() + kChunkSize - 1) / kChunkSize));
  std::vector<Node> nodes;
  nodes.reserve(level.size());
  for (std::size_t i = 0; i < level.size(); ++i) {
    const ByteView rest = bytes.subspan(i * kChunkSize);
    const ByteView part = rest.first(std::min(kChunkSize, rest.size()));
    nodes.push_back(
        chunk({{part}, level[i]}, part.size(), first_chunk + i, root && level.size() == 1));
  }
  compress(nodes);
  // Each parent replaces its left child.
  for (std::size_t apart = 1; apart < level.size(); apart *= 2) {
    nodes.clear();
    for (std::size_t i = 0; i + apart < level.size(); i += 2 * apart) {
      nodes.push_back(
          parent(level[i], level[i + apart], level[i], root && 2 * apart >= level.size()));
    }
    compress(nodes);
  }
  return level.front();
}

Blake3Digest hash_parent(const Blake3Digest& left, const Blake3Digest& right, bool root) {
  Blake3Digest out{};
  compress(std::array{parent(left, right, out, root)});
  return out;
}

// Messages of one length, with one prefix, that go through the lanes in step.
class EqualMessages {
 public:
  static constexpr std::size_t kMaxSize = 2 * kBlockSize;

  EqualMessages(ByteView prefix, std::size_t slice_size, std::size_t lanes)
      : prefix_size_(prefix.size()), slice_size_(slice_size) {
    state_.counter_low = state_.counter_high = {};
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      messages_[lane] = {};
      std::ranges::copy(prefix, messages_[lane].begin());
    }
    blocks_.fill(kZeroBlock.data());
  }

  void hash(const Blake3Kernels& kernels, const std::uint8_t* slices, std::span<Blake3Digest> out) {
    for (std::size_t lane = 0; lane < out.size(); ++lane) {
      std::copy_n(slices + lane * slice_size_, slice_size_, &messages_[lane][prefix_size_]);
    }
    for (std::size_t i = 0; i < kBlake3Iv.size(); ++i) state_.chaining[i].fill(kBlake3Iv[i]);
    const std::size_t size = prefix_size_ + slice_size_;
    for (std::size_t done = 0; done < size; done += kBlockSize) {
      for (std::size_t lane = 0; lane < out.size(); ++lane) blocks_[lane] = &messages_[lane][done];
      state_.block_size.fill(static_cast<std::uint32_t>(std::min(kBlockSize, size - done)));
      state_.flags.fill((done == 0 ? kChunkStart : 0) |
                        (done + kBlockSize >= size ? kChunkEnd | kRoot : 0));
      kernels.compress(state_, out.size(), blocks_);
    }
    for (std::size_t lane = 0; lane < out.size(); ++lane)
      copy_digest(state_, lane, out[lane].data());
  }

 private:
  std::size_t prefix_size_;
  std::size_t slice_size_;
  Blake3Lanes state_;
  Blake3Blocks blocks_;
  alignas(kBlockSize) std::array<std::array<std::uint8_t, kMaxSize>, kBlake3MaxLanes> messages_;
};

}  // namespace

void blake3_slices(ByteView prefix, ByteView bytes, std::span<Blake3Digest> digests) {
  if (digests.empty()) return;
  const std::size_t slice_size = bytes.size() / digests.size();
  assert(slice_size * digests.size() == bytes.size());
  assert(slice_size > 0 && prefix.size() + slice_size <= EqualMessages::kMaxSize);
  const Blake3Kernels& kernels = blake3_kernels();
  if (digests.size() == 1) {
    std::array<std::uint8_t, EqualMessages::kMaxSize + kBlockSize> message;
    std::uint8_t* const end =
        std::ranges::copy(bytes, std::ranges::copy(prefix, message.data()).out).out;
    std::memset(end, 0, kBlockSize);
    kernels.hash_single(message.data(), prefix.size() + slice_size, digests.front().data());
    return;
  }
  EqualMessages messages(prefix, slice_size, std::min(kernels.lanes, digests.size()));
  for (std::size_t done = 0; done < digests.size(); done += kernels.lanes) {
    messages.hash(kernels, &bytes[done * slice_size],
                  digests.subspan(done, std::min(kernels.lanes, digests.size() - done)));
  }
}

void blake3(std::span<const Job> jobs) {
  std::vector<Node> single_chunks;
  single_chunks.reserve(jobs.size());
  for (const Job& job : jobs) {
    std::size_t size = 0;
    for (const ByteView piece : job.input) size += piece.size();
    if (size <= kChunkSize) {
      single_chunks.push_back(chunk(job, size, 0, true));
      continue;
    }
    Blake3 stream;
    for (const ByteView piece : job.input) stream.update(piece);
    std::ranges::copy(stream.digest(), job.output.begin());
  }
  compress(single_chunks);
}

Blake3Digest blake3_of(const Pieces& message) {
  Blake3Digest digest{};
  blake3(std::array{Job{.input = message, .output = digest}});
  return digest;
}

void Blake3::update(ByteView bytes) {
  while (!bytes.empty()) {
    if (pending_.size() == kSubtreeSize) {
      add_subtree(pending_);
      pending_.clear();
    }
    const ByteView part = bytes.first(std::min(bytes.size(), kSubtreeSize - pending_.size()));
    bytes = bytes.subspan(part.size());
    if (part.size() == kSubtreeSize && !bytes.empty()) {
      add_subtree(part);
    } else {
      pending_.insert(pending_.end(), part.begin(), part.end());
    }
  }
}

void Blake3::add_subtree(ByteView bytes) {
  Blake3Digest value = hash_subtree(bytes, chunks_, false);
  chunks_ += kSubtreeChunks;
  // Each trailing zero of the count is a pair of equal subtrees to join.
  for (std::uint64_t count = chunks_ / kSubtreeChunks; count % 2 == 0; count /= 2) {
    value = hash_parent(subtrees_.back(), value, false);
    subtrees_.pop_back();
  }
  subtrees_.push_back(value);
}

Blake3Digest Blake3::digest() const {
  Blake3Digest value = hash_subtree(pending_, chunks_, subtrees_.empty());
  for (std::size_t i = subtrees_.size(); i-- > 0;) value = hash_parent(subtrees_[i], value, i == 0);
  return value;
}

}  // namespace twinseal::hash
