#include "authority/form.hpp"

#include "authority/encoding.hpp"
#include "base/decimal.hpp"
#include "base/hex.hpp"
#include "json/string.hpp"

namespace twinseal::settle {

Form::Form(std::string_view text, const FormKind& kind)
    : what_(kind.what), hex_(!kind.kind.empty()) {
  parse(text, kind.max_size);
  if (!hex_ || error_) return;
  if (!has("kind") || this->text("kind") != kind.kind) {
    refuse("kind", fmt::format("must be \"{}\"", kind.kind));
  }
  version();
}

Form::Form(std::string_view text, const Form& parent, const std::string& name)
    : what_(parent.what_), hex_(parent.hex_), error_(parent.error_) {
  path_ = parent.path_;
  if (!text.starts_with('{')) refuse(name, "must be an object");
  path_ += name + '.';
  if (!error_) parse(text, text.size());
}

void Form::parse(std::string_view text, std::size_t max_size) {
  auto object =
      json::Object::parse(text, max_size, Reason::invalid_encoding, json::Numbers::as_written);
  if (object) {
    object_ = std::move(*object);
  } else {
    error_ = about(what_, object.error()).error();
  }
}

void Form::refuse(std::string_view name, const std::string& rule) {
  if (error_) return;
  error_ = fail(Reason::invalid_encoding, "{}: {}{} {}", what_, path_, name, rule).error();
}

void Form::refuse(std::string_view name, const Error& error) {
  if (!error_) error_ = about(fmt::format("{}: {}{}", what_, path_, name), error).error();
}

bool Form::has(std::string_view name) {
  if (error_) return false;
  const json::Member* member = object_->find(name);
  if (member == nullptr) return false;
  read_.push_back(member->name);
  return member->value != "null";
}

std::string_view Form::value_of(std::string_view name) {
  if (has(name)) return object_->value_of(name);
  refuse(name, "is missing");
  return {};
}

json::Elements Form::elements_of(std::string_view name) {
  const std::string_view value = value_of(name);
  if (!value.starts_with('[')) refuse(name, "must be an array");
  return json::Elements(value);
}

std::string Form::text_from(std::string_view name, std::string_view value) {
  if (const auto spelt = json::Member{name, value}.spelt_string()) return json::unescape(*spelt);
  refuse(name, "must be text");
  return {};
}

std::string Form::text(std::string_view name) { return text_from(name, value_of(name)); }

std::vector<std::string> Form::texts(std::string_view name) {
  std::vector<std::string> values;
  json::Elements elements = elements_of(name);
  for (auto element = elements.next(); element && !error_; element = elements.next()) {
    values.push_back(text_from(name, *element));
  }
  return values;
}

std::uint64_t Form::number_up_to(std::string_view name, std::uint64_t most) {
  const std::optional<std::uint64_t> value = whole_number(value_of(name));
  if (value && *value <= most) return *value;
  refuse(name, fmt::format("must be a whole number from 0 to {}, in digits alone", most));
  return 0;
}

Bytes Form::bytes(std::string_view name) {
  if (hex_) {
    std::optional<Bytes> value = from_hex(text(name));
    if (!value) refuse(name, "must be lowercase hex");
    return std::move(value).value_or(Bytes());
  }
  Bytes value;
  json::Elements elements = elements_of(name);
  while (const auto element = elements.next()) {
    const std::optional<std::uint64_t> byte = whole_number(*element);
    if (!byte || *byte > 255) {
      refuse(name, "must hold only whole numbers from 0 to 255");
      return {};
    }
    value.push_back(static_cast<std::uint8_t>(*byte));
  }
  return value;
}

void Form::version(std::string_view name) {
  const Result<void> known = check_version(number<std::uint64_t>(name), "the form");
  if (!known) refuse(name, known.error());
}

Suite Form::suite(std::string_view name) {
  return object(name, [](Form& form) {
    const auto named = form.take("id", find_suite(form.text("id")));
    const auto version = form.number<std::uint16_t>("version");
    const auto found = named ? form.take("version", find_suite(named->suite, version)) : named;
    return found ? found->suite : Suite{};
  });
}

Purpose Form::purpose(std::string_view name) {
  return take(name, find_purpose(text(name))).value_or(Purpose{});
}

Result<void> Form::finish() {
  if (error_) return std::unexpected(*error_);
  for (const json::Member& member : object_->members()) {
    if (std::ranges::find(read_, member.name) == read_.end()) {
      return fail(Reason::invalid_encoding, "{}: {}{} is no member of this form", what_, path_,
                  json::excerpt(json::unescape(member.name)));
    }
  }
  return {};
}

FormWriter::FormWriter(const FormKind& kind) : hex_(!kind.kind.empty()) {
  if (hex_) text("kind", kind.kind).number("version", kVersion);
}

std::string& FormWriter::separated() {
  if (out_.back() != '{' && out_.back() != '[') out_ += ',';
  return out_;
}

std::string& FormWriter::member(std::string_view name) {
  json::append_string(separated(), name);
  return out_ += ':';
}

FormWriter& FormWriter::text(std::string_view name, std::string_view value) {
  json::append_string(member(name), value);
  return *this;
}

FormWriter& FormWriter::bytes(std::string_view name, ByteView value) {
  if (hex_) {
    append_hex(member(name) += '"', value);
    out_ += '"';
    return *this;
  }
  member(name) += '[';
  for (const std::uint8_t byte : value) separated() += std::to_string(byte);
  out_ += ']';
  return *this;
}

FormWriter& FormWriter::number(std::string_view name, std::uint64_t value) {
  member(name) += std::to_string(value);
  return *this;
}

FormWriter& FormWriter::suite(std::string_view name, Suite value) {
  return object(name, value, [](FormWriter& out, Suite suite) {
    out.text("id", name_of(suite)).number("version", kVersion);
  });
}

FormWriter& FormWriter::texts(std::string_view name, const std::vector<std::string>& values) {
  member(name) += '[';
  for (const std::string& value : values) json::append_string(separated(), value);
  out_ += ']';
  return *this;
}

FormWriter& FormWriter::null(std::string_view name) {
  member(name) += "null";
  return *this;
}

Result<std::string> within_limit(std::string json, const FormKind& kind) {
  if (json.size() <= kind.max_size) return json;
  return fail(Reason::limit_exceeded, "{} would be longer than the limit of {} bytes", kind.what,
              kind.max_size);
}

}  // namespace twinseal::settle
