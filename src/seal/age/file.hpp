// A whole encrypted file, in either encoding, whatever wraps its key.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "seal/age/header.hpp"
#include "seal/age/lookahead.hpp"

namespace twinseal::settle::age {

// How an encrypted file that begins so is encoded, or nothing if it is not one.
[[nodiscard]] std::optional<Encoding> encoding_of(std::string_view beginning);

[[nodiscard]] Result<void> write_file(std::span<const Stanza> stanzas, const FileKey& key,
                                      const Source& plaintext, const Sink& ciphertext,
                                      Encoding encoding);

// Its two steps are taken once each, in order.
class FileReader {
 public:
  explicit FileReader(Source ciphertext) : outer_(std::move(ciphertext)) {}
  FileReader(const FileReader&) = delete;
  FileReader(FileReader&&) = delete;
  FileReader& operator=(const FileReader&) = delete;
  FileReader& operator=(FileReader&&) = delete;
  ~FileReader() = default;

  [[nodiscard]] Result<Header> header();

  // Checks the header's MAC first.
  [[nodiscard]] Result<void> payload(const Header& header, const FileKey& key,
                                     const Sink& plaintext);

 private:
  [[nodiscard]] Lookahead& binary() { return within_armor_ ? *within_armor_ : outer_; }

  Lookahead outer_;
  std::optional<Lookahead> within_armor_;
};

}  // namespace twinseal::settle::age
