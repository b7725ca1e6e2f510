#include "receipt/hashes.hpp"

#include <algorithm>
#include <string_view>

#include "base/fail.hpp"
#include "base/input_buffer.hpp"
#include "hash/blake3.hpp"

namespace twinseal {
namespace {

constexpr std::string_view kObjectPrefix = "moq-jwp:object\x01";
constexpr std::string_view kLeafPrefix = "moq-jwp:merkle-leaf\x01";
constexpr std::string_view kNodePrefix = "moq-jwp:merkle-node\x01";

ByteView joined(std::span<const ReceiptHash> hashes) {
  return {reinterpret_cast<const std::uint8_t*>(hashes.data()), hashes.size_bytes()};
}

}  // namespace

void receipt::TreeHash::leaves(std::span<const Digest> content_hashes, std::span<Digest> out) {
  hash::blake3_slices(bytes_of(kLeafPrefix), joined(content_hashes), out);
}

void receipt::TreeHash::parents(std::span<const Digest> children, std::span<Digest> out) {
  hash::blake3_slices(bytes_of(kNodePrefix), joined(children), out);
}

ReceiptHash content_hash(ByteView object) {
  return hash::blake3_of({bytes_of(kObjectPrefix), object});
}

std::vector<ReceiptHash> content_hashes(std::span<const ByteView> objects) {
  constexpr std::size_t kJobsAtOnce = 128;
  std::vector<ReceiptHash> hashes(objects.size());
  std::vector<hash::Job> jobs(std::min(objects.size(), kJobsAtOnce),
                              {.input = {bytes_of(kObjectPrefix)}});
  for (std::size_t done = 0; done < objects.size(); done += jobs.size()) {
    jobs.resize(std::min(jobs.size(), objects.size() - done));
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      jobs[i].input[1] = objects[done + i];
      jobs[i].output = hashes[done + i];
    }
    hash::blake3(jobs);
  }
  return hashes;
}

Result<ReceiptHash> content_hash(InputFile& object) {
  hash::Blake3 hasher;
  hasher.update(bytes_of(kObjectPrefix));
  InputBuffer input(object);
  while (!input.ended()) {
    if (auto filled = input.fill(); !filled) return pass_on(filled);
    hasher.update(input.unread());
    input.consume(input.unread().size());
  }
  return hasher.digest();
}

}  // namespace twinseal
