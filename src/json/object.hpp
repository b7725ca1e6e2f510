// A JSON object in canonical form, as every signed family reads and writes it.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <twinseal/result.hpp>

#include "json/canonical.hpp"

namespace twinseal::json {

// It may point into the text that it was parsed from, which must outlive it. Names are given as the
// canonical form spells them. To look inside a member that is an object, parse its value.
class Object {
 public:
  // Fails where `canonicalize` does or the value is no object, with the family's own reason for
  // what is `malformed`.
  [[nodiscard]] static Result<Object> parse(std::string_view json, std::size_t max_size,
                                            Reason malformed, Numbers numbers = Numbers::canonical);

  Object(Object&&) noexcept = default;
  Object& operator=(Object&&) noexcept = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  ~Object() = default;

  [[nodiscard]] std::string_view text() const { return canonical_.text; }
  [[nodiscard]] std::span<const Member> members() const { return canonical_.members; }

  // Null if there is no such member.
  [[nodiscard]] const Member* find(std::string_view name) const;

  // Empty if there is no such member, as no value is.
  [[nodiscard]] std::string_view value_of(std::string_view name) const {
    const Member* member = find(name);
    return member != nullptr ? member->value : std::string_view();
  }

  // Appends the canonical form without these members.
  void append_without(std::string& out, std::span<const std::string_view> names) const;

  // Appends the canonical form with these members too, none of which it may have already.
  void append_with(std::string& out, std::span<const Member> added) const;

 private:
  explicit Object(Canonical canonical) : canonical_(std::move(canonical)) {}
  Canonical canonical_;
};

}  // namespace twinseal::json
