#include "hash/shake.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/secret.hpp"
#include "hash/kernels/hash_kernels.hpp"
#include "hash/lanes.hpp"

namespace twinseal::hash {
namespace {

class Sponges {
 public:
  explicit Sponges(const HashKernels& kernels) : permute_(kernels.keccak) {
    secrets_.expose().states.words = {};
  }

  void start(std::size_t lane, const ShakeJob& job) {
    lanes_[lane].input.start(job.input);
    lanes_[lane].output = job.output;
    lanes_[lane].rate = rate_of(job.xof);
    lanes_[lane].squeezing = false;
    if (!stepped_) return;
#pragma GCC unroll 25
    for (auto& word : states().words) word[lane] = 0;
  }

  void feed(std::size_t lane) {
    Lane& job = lanes_[lane];
    sources_[lane] = job.squeezing ? kZeroBlock.data() : next_block(lane);
    sinks_[lane] = job.squeezing && job.output.size() >= job.rate ? job.output.data() : spare(lane);
    any_output_ |= job.squeezing;
  }

  void step(std::size_t busy) {
    for (std::size_t lane = busy; lane < kMaxLanes; ++lane) {
      sources_[lane] = kZeroBlock.data();
      sinks_[lane] = spare(lane);
    }
    permute_(states(), busy, any_input_ ? &sources_ : nullptr, any_output_ ? &sinks_ : nullptr);
    any_input_ = any_output_ = false;
    stepped_ = true;
  }

  // Whether the lane's job is done.
  bool drain(std::size_t lane) {
    Lane& job = lanes_[lane];
    if (!job.squeezing) return false;
    std::uint8_t* block = sinks_[lane];
    const std::size_t size = std::min(job.rate, job.output.size());
    for (std::size_t i = kMovedWords; 8 * i < size; ++i) {
      std::memcpy(block + 8 * i, &states().words[i][lane], 8);
    }
    if (size < job.rate) std::copy_n(block, size, job.output.data());
    job.output = job.output.subspan(size);
    return job.output.empty();
  }

  void move(std::size_t from, std::size_t to) {
    lanes_[to] = lanes_[from];
    states().copy_lane(from, to);
  }

 private:
  struct Lane {
    BlockCursor input;
    std::span<std::uint8_t> output;
    std::size_t rate = 0;
    bool squeezing = false;
  };

  struct Secrets {
    KeccakStates states;
    std::array<std::array<std::uint8_t, rate_of(Xof::shake128)>, kMaxLanes> spares;
  };

  KeccakStates& states() { return secrets_.expose().states; }
  std::uint8_t* spare(std::size_t lane) { return secrets_.expose().spares[lane].data(); }

  // Absorbs the end of the block, which the kernel leaves out.
  const std::uint8_t* next_block(std::size_t lane) {
    Lane& job = lanes_[lane];
    const std::span<std::uint8_t> padded(spare(lane), job.rate);
    const ByteView block = job.input.next(padded);
    if (block.size() < job.rate) {
      // SHAKE's suffix 1111, then pad10*1 (FIPS 202, sections 5.1 and 6.2).
      std::ranges::fill(padded.subspan(block.size()), std::uint8_t{0});
      padded[block.size()] = 0x1f;
      padded.back() |= 0x80;
      job.squeezing = true;
    }
    for (std::size_t i = kMovedWords; 8 * i < job.rate; ++i) {
      std::uint64_t word = 0;
      std::memcpy(&word, block.data() + 8 * i, sizeof word);
      states().words[i][lane] ^= word;
    }
    any_input_ = true;
    return block.data();
  }

  Secret<Secrets> secrets_;
  std::array<Lane, kMaxLanes> lanes_;
  Sources sources_{};
  Sinks sinks_{};
  bool any_input_ = false;
  bool any_output_ = false;
  bool stepped_ = false;
  decltype(HashKernels::keccak) permute_;
};

}  // namespace

void shake(std::span<const ShakeJob> jobs) {
  const HashKernels& kernels = hash_kernels();
  Sponges sponges(kernels);
  run_on_lanes(sponges, jobs, kernels.lanes);
}

std::size_t shake_lanes() { return hash_kernels().lanes; }

}  // namespace twinseal::hash
