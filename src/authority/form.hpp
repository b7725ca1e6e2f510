// The JSON forms of settle's objects. JSON is never signed here, so it is only a carrier: a strict
// one, in which unknown and repeated members are refused and integers keep all 64 bits.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <twinseal/bytes.hpp>
#include <twinseal/settle/suite.hpp>

#include "json/elements.hpp"
#include "json/object.hpp"

namespace twinseal::settle {

// zkFMI spells a byte string as an array of numbers. Our own forms spell it in hex, and open with
// their "kind" and "version".
struct FormKind {
  std::string_view what;  // For messages: "the policy".
  std::string_view kind;  // Empty for a form of zkFMI's.
  std::size_t max_size;
};

// Reads one object. As with `Reader`, every read after a failure gives nothing, so a codec reads
// all of its members and then asks `finish`, before it uses any. The text must outlive it.
class Form {
 public:
  Form(std::string_view text, const FormKind& kind);

  // Whether the member is there and not null. Only optional ones are asked about.
  [[nodiscard]] bool has(std::string_view name);

  [[nodiscard]] std::string text(std::string_view name);
  [[nodiscard]] Bytes bytes(std::string_view name);
  [[nodiscard]] Suite suite(std::string_view name);
  [[nodiscard]] Purpose purpose(std::string_view name);
  [[nodiscard]] std::vector<std::string> texts(std::string_view name);
  [[nodiscard]] std::vector<std::uint64_t> numbers(std::string_view name);
  void version(std::string_view name = "version");

  template <std::unsigned_integral T>
  [[nodiscard]] T number(std::string_view name) {
    return static_cast<T>(number_up_to(name, std::numeric_limits<T>::max()));
  }

  template <std::size_t N>
  [[nodiscard]] std::array<std::uint8_t, N> array(std::string_view name) {
    std::array<std::uint8_t, N> value{};
    const Bytes found = bytes(name);
    if (found.size() == N) std::copy_n(found.begin(), N, value.begin());
    if (found.size() != N) refuse(name, "must have " + std::to_string(N) + " bytes");
    return value;
  }

  // What `read` makes of the `Form&` of a member that is an object, or of each in an array.
  template <class Read>
  [[nodiscard]] auto object(std::string_view name, const Read& read) {
    return nested(value_of(name), std::string(name), read);
  }
  template <class Read>
  [[nodiscard]] auto objects(std::string_view name, const Read& read) {
    std::vector<std::invoke_result_t<Read, Form&>> values;
    json::Elements elements = elements_of(name);
    for (auto element = elements.next(); element && !error_; element = elements.next()) {
      const std::string place = std::string(name) + '[' + std::to_string(values.size()) + ']';
      values.push_back(nested(*element, place, read));
    }
    return values;
  }

  // The value of a result that was made from a member, whose failure becomes this form's.
  template <class T>
  [[nodiscard]] std::optional<T> take(std::string_view name, Result<T> result) {
    if (result) return std::move(*result);
    refuse(name, result.error());
    return std::nullopt;
  }

  // Fails the form because of a member. A rule reads on from its name: "must be text".
  void refuse(std::string_view name, const std::string& rule);
  void refuse(std::string_view name, const Error& error);

  // The first failure, or else a member that nobody read.
  [[nodiscard]] Result<void> finish();

 private:
  Form(std::string_view text, const Form& parent, const std::string& name);

  template <class Read>
  auto nested(std::string_view text, const std::string& name, const Read& read) {
    Form inner(text, *this, name);
    auto value = read(inner);
    if (const Result<void> whole = inner.finish(); !whole) error_ = whole.error();
    return value;
  }

  void parse(std::string_view text, std::size_t max_size);
  std::string_view value_of(std::string_view name);
  json::Elements elements_of(std::string_view name);
  std::string text_from(std::string_view name, std::string_view value);
  std::uint64_t number_up_to(std::string_view name, std::uint64_t most);

  std::string_view what_;
  bool hex_;
  std::string path_;  // Empty, or with a final dot.
  std::optional<json::Object> object_;
  std::vector<std::string_view> read_;
  std::optional<Error> error_;
};

// Writes one object on one line, with its members in the order given. Text must be UTF-8.
class FormWriter {
 public:
  explicit FormWriter(const FormKind& kind);

  FormWriter& text(std::string_view name, std::string_view value);
  FormWriter& bytes(std::string_view name, ByteView value);
  FormWriter& number(std::string_view name, std::uint64_t value);
  FormWriter& suite(std::string_view name, Suite value);
  FormWriter& texts(std::string_view name, const std::vector<std::string>& values);
  FormWriter& numbers(std::string_view name, const std::vector<std::uint64_t>& values);
  FormWriter& null(std::string_view name);

  // `write` is given this writer and a value, and adds the inner object's members.
  template <class T, class Write>
  FormWriter& object(std::string_view name, const T& value, const Write& write) {
    member(name) += '{';
    write(*this, value);
    out_ += '}';
    return *this;
  }
  template <class Values, class Write>
  FormWriter& objects(std::string_view name, const Values& values, const Write& write) {
    member(name) += '[';
    for (const auto& value : values) {
      separated() += '{';
      write(*this, value);
      out_ += '}';
    }
    out_ += ']';
    return *this;
  }

  [[nodiscard]] std::string finish() { return std::move(out_ += '}'); }

 private:
  std::string& separated();
  std::string& member(std::string_view name);

  bool hex_;
  std::string out_ = "{";
};

// A writer enforces the limit that its reader does.
[[nodiscard]] Result<std::string> within_limit(std::string json, const FormKind& kind);

}  // namespace twinseal::settle
