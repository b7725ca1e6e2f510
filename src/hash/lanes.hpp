// What the hashes share: cutting messages into blocks, and keeping every lane busy.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "hash/job.hpp"

namespace twinseal::hash {

static_assert(std::endian::native == std::endian::little);

// What a lane with nothing to take in is given.
inline constexpr std::array<std::uint8_t, 128> kZeroBlock{};

class BlockCursor {
 public:
  void start(const Pieces& pieces) {
    pieces_ = pieces;
    current_ = {};
  }

  // The next `spare.size()` bytes, in place where one piece holds them all and otherwise gathered
  // in `spare`. A shorter result is the end of the message, and is always in `spare`.
  ByteView next(std::span<std::uint8_t> spare) {
    if (current_.size() >= spare.size()) return take(spare.size());
    std::size_t filled = 0;
    while (filled < spare.size() && !(current_.empty() && pieces_.empty())) {
      if (current_.empty()) {
        current_ = pieces_.front();
        pieces_ = pieces_.subspan(1);
      }
      const ByteView part = take(std::min(current_.size(), spare.size() - filled));
      std::ranges::copy(part, spare.data() + filled);
      filled += part.size();
    }
    return spare.first(filled);
  }

 private:
  ByteView take(std::size_t size) {
    const ByteView taken = current_.first(size);
    current_ = current_.subspan(size);
    return taken;
  }

  ByteView current_;
  std::span<const ByteView> pieces_;
};

// Runs `jobs` on up to `width` lanes of `engine`. A lane that finishes takes the next job at once.
// When none is left the busy lanes close ranks, so that the kernel can use narrower vectors.
template <class Engine, class AnyJob>
void run_on_lanes(Engine& engine, std::span<const AnyJob> jobs, std::size_t width) {
  std::size_t started = 0;
  std::size_t busy = 0;
  while (busy < width && started < jobs.size()) engine.start(busy++, jobs[started++]);

  while (busy > 0) {
    for (std::size_t lane = 0; lane < busy; ++lane) engine.feed(lane);
    engine.step(busy);
    for (std::size_t lane = busy; lane-- > 0;) {
      if (!engine.drain(lane)) continue;
      if (started < jobs.size()) {
        engine.start(lane, jobs[started++]);
      } else if (--busy != lane) {
        engine.move(busy, lane);
      }
    }
  }
}

}  // namespace twinseal::hash
