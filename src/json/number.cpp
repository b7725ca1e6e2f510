#include "json/number.hpp"

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <optional>

namespace twinseal::json {
namespace {

// Every integer of this many digits is a double, and is printed as it is written.
constexpr std::size_t kExactDigits = 15;

struct Literal {
  bool negative = false;
  std::string_view whole;
  std::string_view fraction;
  bool negative_exponent = false;
  std::string_view exponent;

  [[nodiscard]] bool is_integer() const { return fraction.empty() && exponent.empty(); }
};

bool take(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

std::string_view take_digits(std::string_view& text) {
  const auto* end = std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; });
  const std::string_view digits(text.begin(), end);
  text.remove_prefix(digits.size());
  return digits;
}

// RFC 8259, section 6.
std::optional<Literal> split(std::string_view text) {
  Literal literal;
  literal.negative = take(text, '-');
  literal.whole = take_digits(text);
  if (literal.whole.empty() || (literal.whole.size() > 1 && literal.whole[0] == '0')) return {};
  if (take(text, '.')) {
    literal.fraction = take_digits(text);
    if (literal.fraction.empty()) return {};
  }
  if (take(text, 'e') || take(text, 'E')) {
    literal.negative_exponent = !take(text, '+') && take(text, '-');
    literal.exponent = take_digits(text);
    if (literal.exponent.empty()) return {};
  }
  if (!text.empty()) return {};
  return literal;
}

// Saturates far beyond the length of any literal.
std::int64_t exponent_of(const Literal& literal) {
  constexpr std::int64_t kCeiling = std::int64_t{1} << 48;
  std::int64_t value = 0;
  for (const char digit : literal.exponent) value = std::min(value * 10 + (digit - '0'), kCeiling);
  return literal.negative_exponent ? -value : value;
}

// For a literal that is not zero.
bool is_below_one(const Literal& literal) {
  const auto order = literal.whole == "0"
                         ? -static_cast<std::int64_t>(literal.fraction.find_first_not_of('0'))
                         : static_cast<std::int64_t>(literal.whole.size());
  return order + exponent_of(literal) <= 0;
}

// The fewest digits that read back as a positive double, whose value is 0.digits * 10^point.
class Decimal {
 public:
  explicit Decimal(double value) {
    const char* end =
        std::to_chars(text_.begin(), text_.end(), value, std::chars_format::scientific).ptr;
    const char* mark = std::find(text_.cbegin(), end, 'e');
    std::from_chars(mark + (mark[1] == '+' ? 2 : 1), end, point_);
    ++point_;
    size_ = static_cast<int>(
        std::remove(text_.begin(), text_.begin() + (mark - text_.cbegin()), '.') - text_.begin());
  }

  [[nodiscard]] bool equals_integer(std::string_view whole) const {
    return static_cast<std::int64_t>(whole.size()) == point_ &&
           whole.substr(0, whole.find_last_not_of('0') + 1) == digits();
  }

  // ECMA-262, Number::toString, in which `size_` is k and `point_` is n.
  std::string_view spell(bool negative, NumberBuffer& buffer) const {
    char* out = buffer.data();
    const auto put = [&out](std::string_view text) { out = std::ranges::copy(text, out).out; };
    if (negative) put("-");
    if (size_ <= point_ && point_ <= 21) {
      put(digits());
      out = std::fill_n(out, point_ - size_, '0');
    } else if (0 < point_ && point_ <= 21) {
      put(digits().substr(0, point_));
      put(".");
      put(digits().substr(point_));
    } else if (-6 < point_ && point_ <= 0) {
      put("0.");
      out = std::fill_n(out, -point_, '0');
      put(digits());
    } else {
      put(digits().substr(0, 1));
      if (size_ > 1) put(".");
      put(digits().substr(1));
      put(point_ > 0 ? "e+" : "e");
      out = std::to_chars(out, buffer.end(), point_ - 1).ptr;
    }
    return {buffer.data(), out};
  }

 private:
  [[nodiscard]] std::string_view digits() const { return {text_.data(), text_.data() + size_}; }

  NumberBuffer text_{};
  int size_ = 0;
  int point_ = 0;
};

}  // namespace

std::expected<std::string_view, NumberFault> canonical_number(std::string_view literal,
                                                              NumberBuffer& buffer) {
  const auto parts = split(literal);
  if (!parts) return std::unexpected(NumberFault::not_a_number);
  if (parts->is_integer() && parts->whole.size() <= kExactDigits) {
    return literal == "-0" ? "0" : literal;
  }

  double magnitude = 0;
  if (std::from_chars(parts->whole.begin(), literal.end(), magnitude).ec != std::errc{}) {
    // What is too small for a double rounds to zero, as any other fraction rounds.
    if (is_below_one(*parts)) return "0";
    return std::unexpected(NumberFault::out_of_range);
  }
  if (magnitude == 0) return "0";

  const Decimal decimal(magnitude);
  if (parts->is_integer() && !decimal.equals_integer(parts->whole)) {
    return std::unexpected(NumberFault::inexact_integer);
  }
  const std::string_view spelling = decimal.spell(parts->negative, buffer);
  return spelling == literal ? literal : spelling;
}

}  // namespace twinseal::json
