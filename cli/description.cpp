#include "description.hpp"

#include <fmt/core.h>

#include <twinseal/text.hpp>
#include <twinseal/time.hpp>

#include "failure.hpp"
#include "settings.hpp"
#include "verdicts.hpp"

namespace twinseal::cli {

Description& Description::add(std::string_view name, std::string_view text, std::string_view json) {
  text_ += fmt::format("{:<12} {}\n", std::string(name) + ':', text);
  members_ += fmt::format(R"({}"{}":{})", members_.empty() ? "" : ",", name, json);
  return *this;
}

Description& Description::add_text(std::string_view name, std::string_view value) {
  return add(name, printable(value), json_text(value));
}

Description& Description::add_number(std::string_view name, std::uint64_t value) {
  const std::string digits = std::to_string(value);
  return add(name, digits, digits);
}

Description& Description::add_flag(std::string_view name, bool value) {
  return add(name, value ? "yes" : "no", value ? "true" : "false");
}

Description& Description::add_json(std::string_view name, std::string_view canonical) {
  const std::string escaped = printable(canonical);
  return add(name, escaped, escaped);
}

Description& Description::add_list(std::string_view name, std::span<const Element> elements) {
  text_ += fmt::format("{:<12} {}\n", std::string(name) + ':', elements.size());
  std::string json;
  for (const Element& element : elements) {
    text_ += "  ";
    for (const char c : element.text) text_ += c == '\n' ? "\n  " : std::string(1, c);
    text_ += '\n';
    json += (json.empty() ? "" : ",") + element.json;
  }
  members_ += fmt::format(R"({}"{}":[{}])", members_.empty() ? "" : ",", name, json);
  return *this;
}

Description& Description::add_key(std::string_view name, const PublicKey& key) {
  return add_text(name, key.fingerprint()).add_text("kind", kind_of(key));
}

Description& Description::add_statement(const FileStatement& statement) {
  add_text("name", statement.name);
  add_number("size", statement.size);
  add_text("sha512", to_hex(statement.sha512));
  add_text("issued_at", must(format_time(statement.issued_at)));
  if (statement.comment) add_text("comment", *statement.comment);
  return *this;
}

Description& Description::add_claim(const Claim& claim) {
  add_text("signer_id", claim.signer_id);
  add_text("issued_at", must(format_time(claim.issued_at)));
  claim.parent ? add_text("parent", to_hex(*claim.parent)) : add("parent", "none", "null");
  add_text("subject_type", name_of(claim.subject_type));
  add_text("subject", to_hex(claim.subject));
  return add_json("statement", claim.statement);
}

Description& Description::add_all(const Description& other) {
  text_ += other.text_;
  if (!members_.empty() && !other.members_.empty()) members_ += ',';
  members_ += other.members_;
  return *this;
}

}  // namespace twinseal::cli
