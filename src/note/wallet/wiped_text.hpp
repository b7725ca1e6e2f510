// Somewhere for a `Writer` to put secrets.
#pragma once

#include <cstddef>
#include <string>

#include "base/secret.hpp"
#include "base/wire.hpp"

namespace twinseal::settle::notes {

// It leaves no copy behind, as long as no more than `most` bytes are written.
class WipedText {
 public:
  explicit WipedText(std::size_t most) { text_.reserve(most); }
  WipedText(const WipedText&) = delete;
  WipedText(WipedText&&) = delete;
  WipedText& operator=(const WipedText&) = delete;
  WipedText& operator=(WipedText&&) = delete;
  ~WipedText() { wipe(text_.data(), text_.size()); }

  [[nodiscard]] Writer writer() { return Writer(text_); }
  [[nodiscard]] ByteView bytes() const { return bytes_of(text_); }

 private:
  std::string text_;
};

}  // namespace twinseal::settle::notes
