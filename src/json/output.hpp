// Where a canonical form is put together.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace twinseal::json {

// Takes tokens in the input's order. It copies nothing while they repeat the input, and moves
// members only at the end, so that no byte is copied once for each object around it.
class Output {
 public:
  // Positions in what has been put so far.
  struct Range {
    std::size_t begin;
    std::size_t end;
  };

  explicit Output(std::string_view input) : input_(input) {}

  [[nodiscard]] std::size_t size() const { return size_; }

  void put(char punctuation) {
    if (verbatim_ && size_ < input_.size() && input_[size_] == punctuation) {
      ++size_;
    } else {
      copy({&punctuation, 1});
    }
  }

  void put(std::string_view token) {
    if (verbatim_ && token.data() == input_.data() + size_) {
      size_ += token.size();
    } else {
      copy(token);
    }
  }

  // Has the members that fill `body`, between an object's braces, come out in this order.
  void reorder(Range body, std::vector<Range> members);

  // The finished text, which lies in the input or else in `storage`.
  [[nodiscard]] std::string_view finish(std::vector<char>& storage);

 private:
  struct Reordering {
    Range body;
    std::vector<Range> members;
  };

  void copy(std::string_view token);
  void write_in_order(std::string_view text, Range range, std::vector<char>& out) const;

  std::string_view input_;
  std::size_t size_ = 0;
  bool verbatim_ = true;
  std::vector<char> copied_;
  std::vector<Reordering> reorderings_;
};

}  // namespace twinseal::json
