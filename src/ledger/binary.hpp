// The binary form of whatever has `fields`.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "authority/encoding.hpp"
#include "authority/key_record_codec.hpp"
#include "ledger/fields.hpp"

namespace twinseal::settle::ledger {

inline constexpr std::size_t kMaxSeats = 256;

// Is added to an outcome's reason if a placement follows, so that other outcomes spend no byte on
// it.
inline constexpr std::uint16_t kPlaced = 0x8000;

// An empty body of the kind at that place in `Body`, if there is one.
[[nodiscard]] std::optional<Body> body_at(std::size_t index);

[[nodiscard]] inline bool is_known(Reason reason) { return name_of(reason) != "unknown"; }

class BinaryWriter {
 public:
  explicit BinaryWriter(std::string& out) : out_(out) {}

  BinaryWriter& operator()(std::string_view /*name*/, const auto& value) {
    put(value);
    return *this;
  }

  template <class T>
  void put(const T& value) {
    if constexpr (std::unsigned_integral<T>) {
      out_.number<T>(value);
    } else if constexpr (std::is_enum_v<T>) {
      put(std::to_underlying(value));
    } else {
      fields(*this, value);
    }
  }
  template <class T>
  void put(const std::vector<T>& values) {
    put(static_cast<std::uint32_t>(values.size()));
    for (const T& value : values) put(value);
  }
  template <std::size_t N>
  void put(const std::array<std::uint8_t, N>& bytes) {
    out_.bytes(bytes);
  }
  template <class T>
  void put(const std::optional<T>& value) {
    put(static_cast<std::uint8_t>(value.has_value()));
    if (value) put(*value);
  }
  void put(const Outcome& outcome) {
    const std::uint16_t reason = std::to_underlying(outcome.refusal.value_or(Reason{}));
    put(static_cast<std::uint16_t>(outcome.placement ? reason | kPlaced : reason));
    put(outcome.movements);
    if (outcome.placement) put(*outcome.placement);
  }
  void put(const notes::Bundle& bundle) { put(bundle.encode()); }
  void put(const Bytes& bytes) { out_.sized(bytes); }
  void put(const std::string& text) { out_.string(text); }
  void put(Suite suite) { write_suite(out_, suite); }
  void put(const KeyRecord& record) { out_.string(encode_record(record)); }
  void put(const Body& body) {
    put(static_cast<std::uint16_t>(body.index() + 1));
    std::visit([this](const auto& kind) { put(kind); }, body);
  }

 private:
  Writer out_;
};

// As with `Reader`, the values are not to be used unless `finish` succeeds.
class BinaryReader {
 public:
  explicit BinaryReader(Reader& in) : in_(&in) {}

  BinaryReader& operator()(std::string_view /*name*/, auto& value) {
    get(value);
    return *this;
  }

  template <class T>
  void get(T& value) {
    if constexpr (std::unsigned_integral<T>) {
      value = in_->number<T>();
    } else {
      fields(*this, value);
    }
  }
  // Each element takes some input, so a false count costs nothing. A submitter's own lists have a
  // limit too, since an empty element takes far more memory than input.
  template <class T>
  void get(std::vector<T>& values) {
    values.clear();
    auto left = in_->number<std::uint32_t>();
    if ((std::same_as<T, Signature> || std::same_as<T, Seat>) && left > kMaxSeats) {
      refuse({Reason::limit_exceeded,
              fmt::format("there are over {} seats or signatures", kMaxSeats)});
    }
    if (std::same_as<T, Bytes> && left > notes::kMaxActions) {
      refuse({Reason::limit_exceeded, fmt::format("there are over {} proofs", notes::kMaxActions)});
    }
    for (; left > 0 && in_->ok() && !error_; --left) {
      get(values.emplace_back());
    }
  }
  template <std::size_t N>
  void get(std::array<std::uint8_t, N>& bytes) {
    bytes = in_->array<N>();
  }
  template <class T>
  void get(std::optional<T>& value) {
    if (flag()) get(value.emplace());
  }
  void get(Mode& mode) { mode = flag() ? Mode::on : Mode::off; }
  void get(Side& side) { side = flag() ? Side::buy : Side::sell; }
  void get(Bytes& bytes) { bytes = copy_of(in_->sized()); }
  void get(Outcome& outcome);
  void get(notes::Bundle& bundle);
  void get(std::string& text);
  void get(Suite& suite);
  void get(KeyRecord& record);
  void get(Body& body);

  // More may follow what was read.
  [[nodiscard]] Result<void> finish(std::string_view what) const;

 private:
  bool flag();
  void refuse(const Error& error);

  Reader* in_;
  std::optional<Error> error_;
};

// A value's fields alone, as it stands inside another or in a table.
[[nodiscard]] std::string packed(const auto& value) {
  std::string bytes;
  BinaryWriter(bytes).put(value);
  return bytes;
}

template <class T>
[[nodiscard]] Result<T> unpacked(std::string_view bytes, std::string_view what) {
  Reader in(bytes_of(bytes));
  BinaryReader reader(in);
  T value{};
  reader.get(value);
  if (const Result<void> read = reader.finish(what); !read) return pass_on(read);
  if (const Result<void> whole = check_end(in, what); !whole) return pass_on(whole);
  return value;
}

// Binary forms that stand end to end, of which there may be `most`.
[[nodiscard]] Result<std::vector<SignedTransaction>> decode_requests(ByteView bytes,
                                                                     std::size_t most);

}  // namespace twinseal::settle::ledger
