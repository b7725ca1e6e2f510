// ASCII armor: strict PEM (RFC 7468, figure 3), as a stream. Only its line ends, and the white
// space around it, may vary.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "seal/age/lookahead.hpp"

namespace twinseal::settle::age {

inline constexpr std::string_view kArmorBegin = "-----BEGIN AGE ENCRYPTED FILE-----";
inline constexpr std::string_view kArmorEnd = "-----END AGE ENCRYPTED FILE-----";
// What may surround it.
inline constexpr std::string_view kWhiteSpace = " \t\r\n";

// The sink must outlive it.
class ArmorWriter {
 public:
  explicit ArmorWriter(const Sink& sink) : sink_(&sink) {}

  [[nodiscard]] Result<void> write(ByteView bytes);
  [[nodiscard]] Result<void> finish();

 private:
  void add_line(ByteView bytes);
  [[nodiscard]] Result<void> flush();

  const Sink* sink_;
  Bytes pending_;  // Less than a line.
  std::string text_ = std::string(kArmorBegin) + '\n';
};

// The source of a `Lookahead` on what is inside. It reports the end only once it has seen the END
// line, and that nothing follows. `text` must outlive it.
class ArmorReader {
 public:
  explicit ArmorReader(Lookahead& text) : text_(&text) {}

  [[nodiscard]] Result<std::size_t> operator()(std::span<std::uint8_t> buffer);

 private:
  [[nodiscard]] Result<std::string_view> next_line();
  [[nodiscard]] Result<void> skip_white_space();
  [[nodiscard]] Result<void> read_begin();
  [[nodiscard]] Result<std::size_t> read_end();

  Lookahead* text_;
  std::uint64_t line_number_ = 0;
  bool begun_ = false;
  bool had_short_line_ = false;
};

}  // namespace twinseal::settle::age
