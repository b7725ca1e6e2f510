// simdjson finds the tokens and checks the grammar. Its on-demand interface leaves each scalar as
// written, which lets canonical ones pass untouched, and integers be longer than 64 bits.
#include "json/canonical.hpp"

#include <simdjson.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <new>
#include <span>
#include <utility>

#include <twinseal/json.hpp>
#include <twinseal/text.hpp>

#include "base/fail.hpp"
#include "base/lifetimes.hpp"
#include "json/number.hpp"
#include "json/output.hpp"
#include "json/string.hpp"

namespace twinseal::json {
namespace {

namespace ondemand = simdjson::ondemand;

// simdjson counts in 32 bits, and is given two brackets more than the text.
constexpr std::size_t kLargestText = simdjson::SIMDJSON_MAXSIZE_BYTES - 2;

// A thread keeps the buffers that it needed for a text up to this size.
constexpr std::size_t kLargestKept = std::size_t{256} << 10;

bool is_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }
bool is_control(char c) { return static_cast<std::uint8_t>(c) < 0x20; }

std::string_view trim_end(std::string_view text) {
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view trim(std::string_view text) {
  return trim_end({std::ranges::find_if_not(text, is_space), text.end()});
}

std::string path_step(std::string_view name) {
  const auto is_plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
  };
  if (name.empty() || name.size() > 48 || !std::ranges::all_of(name, is_plain)) {
    return fmt::format("[{}]", excerpt(name));
  }
  return fmt::format(".{}", name);
}

// A member of an object that is being read.
struct OpenMember {
  std::string_view name;  // Unescaped.
  std::size_t spelt_name_size;
  Output::Range range;
};

struct Workspace {
  ondemand::parser parser;
  // The text in brackets, so that a lone scalar is read as any other, and simdjson's padding.
  std::string padded;
  std::vector<OpenMember> members;
  // Each string that has escapes, without them, at the place where it is in `padded`.
  std::string unescaped;
  std::string respelt;
};

// One pass over one text. A step that returns false has left the cause in `fault_`, and each step
// above it adds its part of the path.
class Walker {
 public:
  // `text` is `input` without the white space around it.
  Walker(std::string_view input, std::string_view text, Numbers numbers, Workspace& workspace)
      : input_(input), text_(text), numbers_(numbers), workspace_(workspace), output_(text) {}

  Result<Canonical> run() {
    std::string& padded = workspace_.padded;
    padded.assign(1, '[').append(text_).append(1, ']').append(simdjson::SIMDJSON_PADDING, ' ');
    workspace_.members.clear();

    simdjson::error_code error = index();
    if (error == simdjson::UTF8_ERROR || error == simdjson::UNESCAPED_CHARS) {
      // simdjson doesn't say where. Hide the suspects from it, and look at each string instead.
      suspect_ = true;
      std::ranges::replace_if(padded, is_control, ' ');
      std::ranges::replace_if(padded, [](char c) { return (c & 0x80) != 0; }, '?');
      if (index() == simdjson::SUCCESS && !document() && bad_characters_found_) return failure();
    }
    if (error != simdjson::SUCCESS) return fail(Reason::malformed, "{}", describe(error));
    if (!document()) return failure();
    return finish();
  }

 private:
  simdjson::error_code index() {
    const std::string& padded = workspace_.padded;
    const simdjson::error_code error =
        workspace_.parser.iterate(padded.data(), text_.size() + 2, padded.size()).get(document_);
    if (error == simdjson::MEMALLOC) throw std::bad_alloc();
    return error;
  }

  static std::string_view describe(simdjson::error_code error) {
    if (error == simdjson::UTF8_ERROR) return "the text is not valid UTF-8";
    if (error == simdjson::UNCLOSED_STRING) return "not valid JSON: a string is never closed";
    if (error == simdjson::UNESCAPED_CHARS) {
      return "not valid JSON: a string is never closed, or holds a control character";
    }
    return "not valid JSON";
  }

  bool document() {
    ondemand::array brackets;
    if (document_.get_array().get(brackets) != simdjson::SUCCESS) return bad_syntax();
    bool seen = false;
    for (auto element : brackets) {
      if (seen) return refuse("more text follows the JSON value");
      if (!value(element, 0)) return false;
      if (text_.starts_with('[') && at_end())
        return refuse("not valid JSON: an array is never closed");
      seen = true;
    }
    if (!seen) return bad_syntax();
    // A bracket of the text's own may have closed ours.
    return at_end() || refuse("more text follows the JSON value");
  }

  bool at_end() { return document_.current_location().error() == simdjson::OUT_OF_BOUNDS; }

  bool value(simdjson::simdjson_result<ondemand::value> next, std::size_t depth) {
    ondemand::value value;
    if (std::move(next).get(value) != simdjson::SUCCESS) return bad_syntax();
    const std::string_view token = value.raw_json_token();
    if (offset_of(token.begin()) >= text_.size()) return bad_syntax();
    reached_ = offset_of(token.begin());
    if (token[0] == '{' || token[0] == '[') {
      if (depth == kMaxJsonDepth) {
        return refuse(fmt::format("the nesting passes the limit of {} levels", kMaxJsonDepth));
      }
      return token[0] == '{' ? object(value, depth + 1) : array(value, depth + 1);
    }
    const std::string_view written = trim_end(text_.substr(reached_, token.size()));
    if (token[0] != '"') return literal(written);

    ondemand::raw_json_string raw;
    if (!check_characters(written, "a string")) return false;
    if (value.get_raw_json_string().get(raw) != simdjson::SUCCESS) return bad_syntax();
    if (!written.contains('\\')) {
      output_.put(written);
      return true;
    }
    std::string_view unescaped;
    if (!unescape_into(unescaped, raw)) return bad_escape("a string");
    respell(written, unescaped);
    return true;
  }

  bool literal(std::string_view written) {
    if (written == "true" || written == "false" || written == "null") {
      output_.put(written);
      return true;
    }
    NumberBuffer buffer;
    const auto number = canonical_number(written, buffer);
    if (numbers_ == Numbers::as_written &&
        (number || number.error() == NumberFault::inexact_integer)) {
      output_.put(written);
      return true;
    }
    if (number) {
      output_.put(*number);
      return true;
    }
    if (number.error() == NumberFault::not_a_number) {
      return bad_syntax(
          "a value should be here, and JSON has no comments, bare words, NaN or trailing commas");
    }
    if (number.error() == NumberFault::out_of_range) {
      return refuse(fmt::format("the number {} is beyond the range of a double", excerpt(written)));
    }
    return refuse("an integer would be changed by its canonical form",
                  fmt::format("; write it as a string, {}", excerpt(written)));
  }

  bool array(ondemand::value value, std::size_t depth) {
    ondemand::array elements;
    if (value.get_array().get(elements) != simdjson::SUCCESS) return bad_syntax();
    output_.put('[');
    std::size_t count = 0;
    for (auto element : elements) {
      if (element.error() != simdjson::SUCCESS) return bad_syntax();
      if (count > 0) output_.put(',');
      if (!this->value(element, depth)) return within(fmt::format("[{}]", count));
      ++count;
    }
    output_.put(']');
    return true;
  }

  bool object(ondemand::value value, std::size_t depth) {
    ondemand::object fields;
    if (value.get_object().get(fields) != simdjson::SUCCESS) return bad_syntax();
    std::vector<OpenMember>& members = workspace_.members;
    const std::size_t first = members.size();
    output_.put('{');
    for (auto next : fields) {
      ondemand::field field;
      if (std::move(next).get(field) != simdjson::SUCCESS) return bad_syntax();
      if (members.size() > first) output_.put(',');
      const std::size_t begin = output_.size();
      std::string_view name;
      if (!member_name(field, name)) return false;
      const std::size_t spelt_name_size = output_.size() - begin - 2;
      output_.put(':');
      if (!this->value(ondemand::value(field.value()), depth)) return within(path_step(name));
      members.push_back({name, spelt_name_size, {.begin = begin, .end = output_.size()}});
    }
    if (!sort(std::span(members).subspan(first))) return false;
    output_.put('}');
    if (depth > 1) members.resize(first);  // The outermost object's stay, for `finish`.
    return true;
  }

  bool member_name(ondemand::field& field, std::string_view& name) {
    // simdjson gives the start of a name, and has made sure that it ends.
    const char* start = field.key().raw();
    const char* end = start;
    bool escaped = false;
    for (; *end != '"'; ++end) {
      if (*end != '\\') continue;
      escaped = true;
      ++end;
    }
    reached_ = offset_of(start) - 1;
    const std::string_view written = text_.substr(reached_, end - start + 2);
    if (!check_characters(written, "a member's name")) return false;
    if (!escaped) {
      name = written.substr(1, written.size() - 2);
      output_.put(written);
      return true;
    }
    if (!unescape_into(name, field.key())) return bad_escape("a member's name");
    respell(written, name);
    return true;
  }

  bool sort(std::span<OpenMember> members) {
    const auto out_of_order = [](const OpenMember& left, const OpenMember& right) {
      return !name_precedes(left.name, right.name);
    };
    if (std::ranges::adjacent_find(members, out_of_order) == members.end()) return true;

    const Output::Range body = {members.front().range.begin, members.back().range.end};
    std::ranges::sort(members, name_precedes, &OpenMember::name);
    const auto twice = std::ranges::adjacent_find(members, {}, &OpenMember::name);
    if (twice != members.end()) {
      refuse("a duplicate member");
      return within(path_step(twice->name));
    }
    std::vector<Output::Range> order(members.size());
    std::ranges::transform(members, order.begin(), &OpenMember::range);
    output_.reorder(body, std::move(order));
    return true;
  }

  // simdjson has a buffer for this, but does not notice if there was no memory for it.
  bool unescape_into(std::string_view& out, ondemand::raw_json_string raw) {
    workspace_.unescaped.resize(workspace_.padded.size());
    auto* place = reinterpret_cast<std::uint8_t*>(&workspace_.unescaped[offset_of(raw.raw())]);
    return workspace_.parser.unescape(raw, place).get(out) == simdjson::SUCCESS;
  }

  void respell(std::string_view written, std::string_view unescaped) {
    std::string& respelt = workspace_.respelt;
    respelt.clear();
    append_string(respelt, unescaped);
    output_.put(respelt == written ? written : respelt);
  }

  bool check_characters(std::string_view written, std::string_view what) {
    if (!suspect_) return true;
    const bool utf8 = simdjson::validate_utf8(written);
    if (utf8 && std::ranges::none_of(written, is_control)) return true;
    bad_characters_found_ = true;
    return refuse(
        fmt::format("{} {}", what,
                    utf8 ? "holds a control character that is not escaped" : "is not valid UTF-8"));
  }

  Canonical finish() {
    Canonical canonical;
    canonical.text = output_.finish(canonical.storage);
    canonical.members.reserve(workspace_.members.size());
    std::size_t begin = 1;
    for (const OpenMember& member : workspace_.members) {
      const std::string_view text =
          canonical.text.substr(begin, member.range.end - member.range.begin);
      canonical.members.push_back({.name = text.substr(1, member.spelt_name_size),
                                   .value = text.substr(member.spelt_name_size + 3)});
      begin += text.size() + 1;
    }
    return canonical;
  }

  [[nodiscard]] std::size_t offset_of(const char* in_padded) const {
    return in_padded - workspace_.padded.data() - 1;
  }

  bool refuse(std::string fault, std::string advice = {}) {
    fault_ = std::move(fault);
    advice_ = std::move(advice);
    return false;
  }

  bool bad_escape(std::string_view what) {
    return refuse(fmt::format("{} holds a lone surrogate or an unknown escape", what));
  }

  // It gives a place and quotes nothing, since what is not JSON may be a secret key.
  bool bad_syntax(std::string_view cause = "a comma, colon, quote or bracket is missing or extra") {
    const std::string_view before(input_.begin(), text_.begin() + reached_);
    const std::string line = before.contains('\n') || text_.contains('\n')
                                 ? fmt::format("line {}, ", std::ranges::count(before, '\n') + 1)
                                 : "";
    return refuse("not valid JSON", fmt::format(", from {}column {}: {}", line,
                                                before.size() - before.rfind('\n'), cause));
  }

  bool within(std::string step) {
    path_.push_back(std::move(step));
    return false;
  }

  [[nodiscard]] std::unexpected<Error> failure() const {
    constexpr std::size_t kStepsAtEachEnd = 8;
    std::string path;
    for (std::size_t i = path_.size(); i-- > 0;) {
      if (i < kStepsAtEachEnd || path_.size() - i <= kStepsAtEachEnd) {
        path += path_[i];
      } else if (i == kStepsAtEachEnd) {
        path += "...";
      }
    }
    return fail(Reason::malformed, "{}{}{}{}", fault_, path.empty() ? "" : " at $", path, advice_);
  }

  std::string_view input_;
  std::string_view text_;
  Numbers numbers_;
  Workspace& workspace_;
  ondemand::document document_;
  Output output_;
  std::size_t reached_ = 0;  // Where the last token began.
  bool suspect_ = false;
  bool bad_characters_found_ = false;
  std::string fault_;
  std::string advice_;
  std::vector<std::string> path_;  // Innermost first.
};

Result<Canonical> walk(std::string_view input, std::string_view text, Numbers numbers) {
  Workspace* const kept = text.size() <= kLargestKept ? kept_by_thread<Workspace>() : nullptr;
  if (kept != nullptr) return Walker(input, text, numbers, *kept).run();
  Workspace temporary;
  return Walker(input, text, numbers, temporary).run();
}

}  // namespace

Result<Canonical> canonicalize(std::string_view json, std::size_t max_size, Numbers numbers) {
  const auto unmarked = skip_byte_order_mark(json);
  if (!unmarked) return pass_on(unmarked);
  const std::string_view text = trim(*unmarked);
  const std::size_t limit = std::min(max_size, kLargestText);
  if (text.empty()) return fail(Reason::malformed, "the input holds no JSON");
  if (text.size() > limit) {
    return fail(Reason::limit_exceeded, "the JSON passes the size limit of {} bytes", limit);
  }
  auto canonical = walk(*unmarked, text, numbers);
  if (canonical && canonical->text.size() > limit) {
    return fail(Reason::limit_exceeded, "the canonical form passes the size limit of {} bytes",
                limit);
  }
  return canonical;
}

}  // namespace twinseal::json

twinseal::Result<std::string> twinseal::canonical_json(std::string_view json,
                                                       std::size_t max_size) {
  const auto canonical = json::canonicalize(json, max_size);
  if (!canonical) return pass_on(canonical);
  return std::string(canonical->text);
}

bool twinseal::looks_like_json_lines(std::string_view text) {
  text = json::trim(skip_byte_order_mark(text).value_or(""));
  const std::size_t end = text.find('\n');
  return end != std::string_view::npos &&
         json::canonicalize(text.substr(0, end), std::numeric_limits<std::size_t>::max())
             .has_value();
}
