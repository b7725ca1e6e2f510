// Reading values that are in their shortest spelling, without the JSON reader.
#include <algorithm>
#include <charconv>

#include "base/kernels/hex_kernels.hpp"
#include "merkle/tree.hpp"
#include "receipt/group.hpp"
#include "receipt/json_form.hpp"
#include "receipt/object_line.hpp"

namespace twinseal::receipt {
namespace {

// Takes values from the front of a text.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  bool skip(std::string_view text) {
    if (rest_.size() < text.size() || !std::equal(text.begin(), text.end(), rest_.begin())) {
      return false;
    }
    rest_.remove_prefix(text.size());
    return true;
  }

  bool number(std::uint64_t& value) {
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), value);
    if (error != std::errc() || (rest_[0] == '0' && end != rest_.begin() + 1)) return false;
    rest_ = {end, rest_.end()};
    return true;
  }

  bool hash(ReceiptHash& hash) {
    if (rest_.size() < kQuotedHashSize || rest_[0] != '"' || rest_[kQuotedHashSize - 1] != '"' ||
        !hex_.decode(&rest_[1], hash.size(), hash.data())) {
      return false;
    }
    rest_.remove_prefix(kQuotedHashSize);
    return true;
  }

  bool hashes(std::vector<ReceiptHash>& hashes) {
    hashes.clear();
    hashes.reserve(merkle::depth_of(kMaxGroupSize));
    if (!skip("[")) return false;
    while (!skip("]")) {
      if ((!hashes.empty() && !skip(",")) || !hash(hashes.emplace_back())) return false;
    }
    return true;
  }

  bool string_without_escapes(std::string& text) {
    if (!skip("\"")) return false;
    const auto* end = std::ranges::find_if(
        rest_, [](char c) { return static_cast<std::uint8_t>(c) < 0x20 || c == '"' || c == '\\'; });
    text.assign(rest_.begin(), end);
    rest_ = {end, rest_.end()};
    return skip("\"") && is_utf8(text);
  }

 private:
  std::string_view rest_;
  const HexKernels& hex_ = hex_kernels();
};

}  // namespace

// Inlined, each of the fixed texts is compared in a few instructions.
[[gnu::flatten]] bool read_as_written(std::string_view line, ObjectReceipt& object) {
  Scanner scanner(line);
  return scanner.skip(kBeforeTrack) && scanner.number(object.track_alias) &&
         scanner.skip(kBeforeGroup) && scanner.number(object.group_id) &&
         scanner.skip(kBeforeObject) && scanner.number(object.object_id) &&
         scanner.skip(kBeforeContent) && scanner.hash(object.content_hash) &&
         scanner.skip(kBeforeJoules) && scanner.number(object.joules_micro) &&
         scanner.skip(kBeforeOrigin) && scanner.string_without_escapes(object.origin) &&
         scanner.skip(kBeforeSiblings) && scanner.hashes(object.siblings) &&
         scanner.skip(kBeforeDirections) && scanner.number(object.direction_bits) &&
         scanner.skip(kBeforeIndex) && scanner.number(object.leaf_index) &&
         scanner.skip(kAfterIndex) && scanner.at_end();
}

bool read_hashes(std::string_view array, std::vector<ReceiptHash>& hashes) {
  Scanner scanner(array);
  return scanner.hashes(hashes) && scanner.at_end();
}

}  // namespace twinseal::receipt
