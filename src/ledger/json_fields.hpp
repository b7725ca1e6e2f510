// The JSON form of whatever has `fields`.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "authority/form.hpp"
#include "base/hex.hpp"
#include "json/string.hpp"
#include "ledger/binary.hpp"

namespace twinseal::settle::ledger {

// An enumeration's names, in order of value from 0.
constexpr std::array<std::string_view, 2> names_of(Mode /*any*/) { return {"off", "on"}; }
constexpr std::array<std::string_view, 2> names_of(Side /*any*/) { return {"sell", "buy"}; }
constexpr std::array<std::string_view, 4> names_of(Fate /*any*/) {
  return {"pending", "rejected", "refused", "settled"};
}

// Lists of these are lists of hex.
template <class T>
concept IsByteString =
    std::same_as<T, Hash> || std::same_as<T, notes::CircuitId> || std::same_as<T, Bytes>;

class JsonWriter {
 public:
  explicit JsonWriter(FormWriter& out) : out_(&out) {}

  JsonWriter& operator()(std::string_view name, const auto& value) {
    put(name, value);
    return *this;
  }

  template <class T>
  static void members(FormWriter& out, const T& value) {
    JsonWriter writer(out);
    fields(writer, value);
  }

 private:
  template <class T>
  void put(std::string_view name, const T& value) {
    if constexpr (std::unsigned_integral<T>) {
      out_->number(name, value);
    } else if constexpr (std::is_enum_v<T>) {
      out_->text(name, names_of(value).at(std::to_underlying(value)));
    } else {
      out_->object(name, value, members<T>);
    }
  }
  template <class T>
  void put(std::string_view name, const std::vector<T>& values) {
    out_->objects(name, values, members<T>);
  }

  void put(std::string_view name, const std::string& text) { out_->text(name, text); }
  void put(std::string_view name, const Bytes& bytes) { out_->bytes(name, bytes); }
  void put(std::string_view name, const Hash& hash) { out_->bytes(name, hash); }
  void put(std::string_view name, Suite suite) { out_->suite(name, suite); }
  void put(std::string_view name, const KeyRecord& record) {
    out_->object(name, record, write_record_members);
  }
  void put(std::string_view name, const std::vector<std::string>& texts) {
    out_->texts(name, texts);
  }
  void put(std::string_view name, const std::vector<std::uint64_t>& numbers) {
    out_->numbers(name, numbers);
  }
  void put(std::string_view name, const std::optional<Reason>& reason) {
    reason ? out_->text(name, name_of(*reason)) : out_->null(name);
  }
  void put(std::string_view name, const std::optional<Placement>& placement) {
    if (placement) put(name, *placement);
  }
  void put(std::string_view name, const notes::Bundle& bundle) { put(name, bundle.encode()); }
  template <IsByteString T>
  void put(std::string_view name, const std::vector<T>& values) {
    std::vector<std::string> texts(values.size());
    std::ranges::transform(values, texts.begin(), to_hex);
    out_->texts(name, texts);
  }
  void put(std::string_view name, const std::vector<Suite>& suites) {
    std::vector<std::string> texts(suites.size());
    std::ranges::transform(suites, texts.begin(), [](Suite suite) { return name_of(suite); });
    out_->texts(name, texts);
  }
  void put(std::string_view name, const Body& body) {
    out_->object(name, body, [](FormWriter& out, const Body& same) {
      out.text("type", kind_of(same));
      std::visit([&](const auto& kind) { members(out, kind); }, same);
    });
  }

  FormWriter* out_;
};

class JsonReader {
 public:
  explicit JsonReader(Form& form) : form_(&form) {}

  JsonReader& operator()(std::string_view name, auto& value) {
    get(name, value);
    return *this;
  }

  template <class T>
  static T members(Form& form) {
    T value;
    JsonReader reader(form);
    fields(reader, value);
    return value;
  }

 private:
  template <class T>
  void get(std::string_view name, T& value) {
    if constexpr (std::unsigned_integral<T>) {
      value = form_->number<T>(name);
    } else if constexpr (std::is_enum_v<T>) {
      const auto names = names_of(value);
      value = static_cast<T>(choice(name, names.size(), [&](std::size_t i) { return names[i]; }));
    } else {
      value = form_->object(name, members<T>);
    }
  }
  template <class T>
  void get(std::string_view name, std::vector<T>& values) {
    values = form_->objects(name, members<T>);
    // As in the binary form, which could not otherwise read back what this gave.
    if ((std::same_as<T, Signature> || std::same_as<T, Seat>) && values.size() > kMaxSeats) {
      form_->refuse(name,
                    Error{Reason::limit_exceeded, fmt::format("there are over {}", kMaxSeats)});
    }
  }

  void get(std::string_view name, std::string& text) { text = form_->text(name); }
  void get(std::string_view name, Bytes& bytes) { bytes = form_->bytes(name); }
  void get(std::string_view name, Hash& hash) { hash = form_->array<sizeof(Hash)>(name); }
  void get(std::string_view name, Suite& suite) { suite = form_->suite(name); }
  void get(std::string_view name, std::vector<std::string>& texts) { texts = form_->texts(name); }
  void get(std::string_view name, std::vector<std::uint64_t>& numbers) {
    numbers = form_->numbers(name);
  }
  void get(std::string_view name, KeyRecord& record) {
    record = form_->object(name, read_record_members);
    if (const Result<void> shaped = record.check_shape(); !shaped)
      form_->refuse(name, shaped.error());
  }
  void get(std::string_view name, std::optional<Reason>& reason) {
    constexpr std::size_t kPastTheLastReason = 1000;
    if (!form_->has(name)) return;
    reason = static_cast<Reason>(choice(
        name, kPastTheLastReason, [](std::size_t i) { return name_of(static_cast<Reason>(i)); }));
    if (!is_known(*reason)) form_->refuse(name, "must be a known reason");
  }
  void get(std::string_view name, std::optional<Placement>& placement) {
    if (form_->has(name)) get(name, placement.emplace());
  }
  void get(std::string_view name, notes::Bundle& bundle) {
    if (auto decoded = form_->take(name, notes::Bundle::decode(form_->bytes(name))))
      bundle = std::move(*decoded);
  }
  template <std::size_t N>
  void get(std::string_view name, std::vector<std::array<std::uint8_t, N>>& hashes) {
    for (const std::string& text : form_->texts(name)) {
      if (!decode_hex(text, hashes.emplace_back()))
        form_->refuse(name, fmt::format("must hold hashes of {} lowercase hex digits", 2 * N));
    }
  }
  void get(std::string_view name, std::vector<Bytes>& proofs) {
    const std::vector<std::string> texts = form_->texts(name);
    if (texts.size() > notes::kMaxActions) {
      form_->refuse(name, Error{Reason::limit_exceeded,
                                fmt::format("there are over {}", notes::kMaxActions)});
      return;
    }
    for (const std::string& text : texts) {
      std::optional<Bytes> proof = from_hex(text);
      if (!proof) form_->refuse(name, "must hold lowercase hex");
      proofs.push_back(std::move(proof).value_or(Bytes()));
    }
  }
  void get(std::string_view name, std::vector<Suite>& suites) {
    suites.clear();
    for (const std::string& text : form_->texts(name)) {
      if (const auto info = form_->take(name, find_suite(text))) suites.push_back(info->suite);
    }
  }
  void get(std::string_view name, Body& body) {
    body = form_->object(name, [](Form& form) {
      const auto kind_at = [](std::size_t i) { return kind_of(*body_at(i)); };
      return std::visit(
          [&]<class Kind>(const Kind& /*empty*/) { return Body(members<Kind>(form)); },
          *body_at(JsonReader(form).choice("type", std::variant_size_v<Body>, kind_at)));
    });
  }

  // The first number below `count` that has the member's text as its name.
  std::size_t choice(std::string_view name, std::size_t count, const auto& name_at) {
    const std::string text = form_->text(name);
    for (std::size_t i = 0; i < count; ++i) {
      if (name_at(i) == text) return i;
    }
    form_->refuse(name, "cannot be " + json::excerpt(text));
    return 0;
  }

  Form* form_;
};

}  // namespace twinseal::settle::ledger
