#include "json/object.hpp"

#include <algorithm>
#include <vector>

#include "base/fail.hpp"
#include "json/string.hpp"

namespace twinseal::json {
namespace {

// Neighbouring members of a parsed object, with the commas between them.
std::string_view text_of(std::span<const Member> run) {
  if (run.empty()) return {};
  return {run.front().name.begin() - 1, run.back().value.end()};
}

// Writes an object from members and runs of members.
class ObjectWriter {
 public:
  explicit ObjectWriter(std::string& out) : out_(out) { out_ += '{'; }

  void add(std::span<const Member> run) {
    if (!run.empty()) separate().append(text_of(run));
  }

  void add(const Member& member) {
    separate().append(1, '"').append(member.name).append("\":").append(member.value);
  }

  void close() { out_ += '}'; }

 private:
  std::string& separate() {
    if (!std::exchange(empty_, false)) out_ += ',';
    return out_;
  }

  std::string& out_;
  bool empty_ = true;
};

bool member_precedes(const Member& left, const Member& right) {
  return name_precedes(unescape(left.name), unescape(right.name));
}

}  // namespace

Result<Object> Object::parse(std::string_view json, std::size_t max_size, Reason malformed,
                             Numbers numbers) {
  auto canonical = canonicalize(json, max_size, numbers);
  if (!canonical) {
    if (canonical.error().reason == Reason::malformed) canonical.error().reason = malformed;
    return pass_on(canonical);
  }
  if (!canonical->text.starts_with('{')) return fail(malformed, "the JSON is not an object");
  return Object(std::move(*canonical));
}

const Member* Object::find(std::string_view name) const {
  const auto found = std::ranges::find(canonical_.members, name, &Member::name);
  return found == canonical_.members.end() ? nullptr : &*found;
}

void Object::append_without(std::string& out, std::span<const std::string_view> names) const {
  const auto is_dropped = [names](const Member& member) {
    return std::ranges::find(names, member.name) != names.end();
  };
  std::size_t size = text().size() + 1;
  for (const Member& member : members()) {
    if (is_dropped(member)) size -= text_of({&member, 1}).size() + 1;
  }
  out.reserve(out.size() + size);

  ObjectWriter writer(out);
  for (std::span<const Member> rest = members(); !rest.empty();) {
    const auto dropped = std::ranges::find_if(rest, is_dropped);
    writer.add({rest.begin(), dropped});
    if (dropped == rest.end()) break;
    rest = {dropped + 1, rest.end()};
  }
  writer.close();
}

void Object::append_with(std::string& out, std::span<const Member> added) const {
  std::vector<Member> sorted(added.begin(), added.end());
  std::ranges::sort(sorted, member_precedes);
  std::size_t size = text().size();
  for (const Member& member : sorted) size += member.name.size() + member.value.size() + 4;
  out.reserve(out.size() + size);

  ObjectWriter writer(out);
  std::span<const Member> rest = members();
  for (const Member& member : sorted) {
    const auto place = std::ranges::lower_bound(rest, member, member_precedes);
    writer.add({rest.begin(), place});
    writer.add(member);
    rest = {place, rest.end()};
  }
  writer.add(rest);
  writer.close();
}

}  // namespace twinseal::json
