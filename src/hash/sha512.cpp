#include "hash/sha512.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include <twinseal/digest.hpp>

#include "hash/kernels/hash_kernels.hpp"
#include "hash/lanes.hpp"

namespace twinseal::hash {
namespace {

constexpr std::size_t kSha512BlockSize = 128;
constexpr std::size_t kLengthFieldSize = 16;

using Block = std::array<std::uint8_t, kSha512BlockSize>;

// With fewer lanes busy than this, one tuned stream after another is faster.
constexpr std::size_t kFewestLanesWorthUsing = 3;

// FIPS 180-4, section 5.3.5.
constexpr std::array<std::uint64_t, 8> kInitialHash = {
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

class Sha512Compressors {
 public:
  explicit Sha512Compressors(const HashKernels& kernels) : compress_(kernels.sha512) {
    blocks_.fill(kZeroBlock.data());
  }

  void start(std::size_t lane, const Job& job) {
    lanes_[lane] = {.output = job.output};
    lanes_[lane].input.start(job.input);
    for (std::size_t i = 0; i < kInitialHash.size(); ++i) hashes_.words[i][lane] = kInitialHash[i];
  }

  void feed(std::size_t lane) {
    Lane& job = lanes_[lane];
    const ByteView block = job.input.next(spares_[lane]);
    job.size += block.size();
    if (block.size() < kSha512BlockSize) pad(job, spares_[lane], block.size());
    blocks_[lane] = block.data();
  }

  void step(std::size_t /*busy*/) { compress_(hashes_, blocks_); }

  // Whether the lane's job is done.
  bool drain(std::size_t lane) {
    if (lanes_[lane].stage != Stage::length_sent) return false;
    for (std::size_t i = 0; i < hashes_.words.size(); ++i) {
      const std::uint64_t word = std::byteswap(hashes_.words[i][lane]);
      std::memcpy(&lanes_[lane].output[8 * i], &word, sizeof word);
    }
    return true;
  }

  void move(std::size_t from, std::size_t to) {
    lanes_[to] = lanes_[from];
    hashes_.copy_lane(from, to);
  }

 private:
  enum class Stage : std::uint8_t { message, marker_sent, length_sent };

  struct Lane {
    BlockCursor input;
    std::span<std::uint8_t> output;
    std::uint64_t size = 0;
    Stage stage = Stage::message;
  };

  // FIPS 180-4, section 5.1.2. The length goes in a block of its own if this one has no room.
  static void pad(Lane& job, Block& block, std::size_t used) {
    std::ranges::fill(std::span(block).subspan(used), std::uint8_t{0});
    if (job.stage == Stage::message) block[used++] = 0x80;
    job.stage = Stage::marker_sent;
    if (used > kSha512BlockSize - kLengthFieldSize) return;
    const std::uint64_t bits = std::byteswap(8 * job.size);
    std::memcpy(&block[kSha512BlockSize - sizeof bits], &bits, sizeof bits);
    job.stage = Stage::length_sent;
  }

  LaneWords<8> hashes_{};
  std::array<Block, kMaxLanes> spares_;
  Sources blocks_;
  std::array<Lane, kMaxLanes> lanes_;
  decltype(HashKernels::sha512) compress_;
};

}  // namespace

void sha512_on_lanes(std::span<const Job> jobs) {
  const HashKernels& kernels = hash_kernels();
  Sha512Compressors compressors(kernels);
  run_on_lanes(compressors, jobs, kernels.lanes);
}

void sha512(std::span<const Job> jobs) {
  if (jobs.empty()) return;
  if (std::min(jobs.size(), hash_kernels().lanes) >= kFewestLanesWorthUsing) {
    sha512_on_lanes(jobs);
    return;
  }
  Sha512 stream;
  for (const Job& job : jobs) {
    for (const ByteView piece : job.input) stream.update(piece);
    std::ranges::copy(stream.finish(), job.output.begin());
  }
}

}  // namespace twinseal::hash
