// What a file is, as named facts, for people or as JSON.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <twinseal/claim.hpp>
#include <twinseal/file_signature.hpp>
#include <twinseal/keys.hpp>

namespace twinseal::cli {

// Both forms are safe to show, whatever they are given.
class Description {
 public:
  // One of a list, in both forms, which the caller has made safe. The text may have several lines.
  struct Element {
    std::string text;
    std::string json;
  };

  Description& add_text(std::string_view name, std::string_view value);
  Description& add_number(std::string_view name, std::uint64_t value);
  Description& add_flag(std::string_view name, bool value);
  Description& add_json(std::string_view name, std::string_view canonical);
  Description& add_list(std::string_view name, std::span<const Element> elements);

  // The key's fingerprint, under `name`, and its kind.
  Description& add_key(std::string_view name, const PublicKey& key);
  Description& add_statement(const FileStatement& statement);
  Description& add_claim(const Claim& claim);
  Description& add_all(const Description& other);

  // A line for each fact.
  [[nodiscard]] const std::string& text() const { return text_; }
  // The facts as the members of a JSON object, without braces.
  [[nodiscard]] const std::string& members() const { return members_; }

 private:
  Description& add(std::string_view name, std::string_view text, std::string_view json);

  std::string text_;
  std::string members_;
};

}  // namespace twinseal::cli
