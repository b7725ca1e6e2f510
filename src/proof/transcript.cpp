#include "proof/transcript.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

namespace twinseal::settle::proof {

void Transcript::write_zeros(std::size_t count) {
  static constexpr std::array<std::uint8_t, 4096> kZeros{};
  append(Type::bytes, count, {});
  for (std::size_t done = 0; done < count; done += kZeros.size()) {
    hash_.add(ByteView(kZeros).first(std::min(kZeros.size(), count - done)));
  }
}

void Transcript::append(Type type, std::optional<std::uint64_t> count, ByteView contents) {
  challenges_.reset();
  hash_.add(std::array{std::to_underlying(type)});
  if (count) hash_.add(memory_of(std::span(&*count, 1)));
  hash_.add(contents);
}

void Transcript::draw_bytes(std::span<std::uint8_t> out) {
  if (!challenges_) challenges_.emplace(hash_);
  challenges_->fill(out);
}

Elements Transcript::draw(std::size_t count) {
  Elements elements(count);
  draw_bytes(memory_of(std::span(elements)));
  return elements;
}

std::size_t Transcript::draw_below(std::size_t bound) {
  const auto bits = static_cast<std::size_t>(std::bit_width(bound));
  while (true) {
    std::uint64_t number = 0;
    draw_bytes(memory_of(std::span(&number, 1)).first((bits + 7) / 8));
    number &= (std::uint64_t{1} << bits) - 1;
    if (number < bound) return number;
  }
}

std::vector<std::size_t> Transcript::draw_distinct(std::size_t bound, std::size_t count) {
  std::vector<std::size_t> numbers(bound);
  std::iota(numbers.begin(), numbers.end(), std::size_t{0});
  for (std::size_t i = 0; i < count; ++i) std::swap(numbers[i], numbers[i + draw_below(bound - i)]);
  numbers.resize(count);
  return numbers;
}

}  // namespace twinseal::settle::proof
