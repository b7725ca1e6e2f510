#include "json/output.hpp"

#include <algorithm>
#include <utility>

namespace twinseal::json {

void Output::copy(std::string_view token) {
  if (verbatim_) {
    verbatim_ = false;
    copied_.reserve(input_.size());
    copied_.assign(input_.begin(), input_.begin() + size_);
  }
  copied_.insert(copied_.end(), token.begin(), token.end());
  size_ += token.size();
}

void Output::reorder(Range body, std::vector<Range> members) {
  reorderings_.push_back({.body = body, .members = std::move(members)});
}

std::string_view Output::finish(std::vector<char>& storage) {
  const std::string_view text(verbatim_ ? input_.data() : copied_.data(), size_);
  if (reorderings_.empty()) {
    storage = std::move(copied_);
    return text;
  }
  std::ranges::sort(reorderings_, {}, [](const Reordering& each) { return each.body.begin; });
  storage.reserve(size_);
  write_in_order(text, {.begin = 0, .end = size_}, storage);
  return {storage.data(), storage.size()};
}

void Output::write_in_order(std::string_view text, Range range, std::vector<char>& out) const {
  while (true) {
    // A body that starts where `range` does is the one that `range` is a member of.
    const auto next = std::ranges::upper_bound(
        reorderings_, range.begin, {}, [](const Reordering& each) { return each.body.begin; });
    const bool inside = next != reorderings_.end() && next->body.begin < range.end;
    out.insert(out.end(), text.begin() + range.begin,
               text.begin() + (inside ? next->body.begin : range.end));
    if (!inside) return;
    for (const Range& member : next->members) {
      if (&member != next->members.data()) out.push_back(',');
      write_in_order(text, member, out);
    }
    range.begin = next->body.end;
  }
}

}  // namespace twinseal::json
