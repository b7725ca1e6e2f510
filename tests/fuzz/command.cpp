// The command's reader, which cuts a stream into batches of lines.
#include <cstdint>
#include <tuple>

#include <twinseal/text.hpp>

#include "batch_reader.hpp"
#include "fuzz/fuzz.hpp"

namespace twinseal::fuzz {
namespace {

// A line's number, whether it is too long, and otherwise its text.
using Found = std::tuple<std::uint64_t, bool, std::string>;

// The bytes 0xff and n repeat the one before them 4n² times, so that a short input spans reads and
// batches.
std::string stretched(std::string_view input) {
  constexpr std::size_t kEnough = 1'200'000;
  std::string text;
  for (std::size_t i = 0; i < input.size() && text.size() < kEnough; ++i) {
    if (input[i] == '\xff' && i + 1 < input.size() && !text.empty() && text.back() != '\n') {
      const std::size_t n = static_cast<std::uint8_t>(input[++i]);
      text.append(4 * n * n, text.back());
    } else {
      text += input[i];
    }
  }
  return text;
}

std::vector<Found> items_among(const std::vector<std::string_view>& pieces, std::size_t limit) {
  std::vector<Found> items;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const std::size_t size = trimmed(pieces[i]).size();
    if (size > limit || pieces[i].size() > limit + kPaddingAllowance) {
      items.emplace_back(i + 1, true, "");
    } else if (size > 0) {
      items.emplace_back(i + 1, false, pieces[i]);
    }
  }
  return items;
}

std::vector<Found> items_read(const std::filesystem::path& path, cli::Framing framing,
                              std::size_t limit, unsigned threads) {
  InputFile file = InputFile::open(path).value();
  cli::BatchReader reader(file, framing, limit, threads);
  std::vector<Found> items;
  for (cli::Batch batch; reader.next(batch);) {
    std::vector<std::string_view> texts;
    for (const cli::Item& item : batch.items) {
      items.emplace_back(item.line, item.too_long, item.too_long ? "" : item.text);
      if (!item.too_long) texts.push_back(item.text);
    }
    require(texts == batch.texts, "the library is given each item that fits");
  }
  return items;
}

}  // namespace

// The length chooses the limit and the size of batches, so that the input can stay a file.
void command_input(std::string_view input) {
  const std::string text = stretched(input);
  const auto path = written(fresh_folder() / "input", text);
  const std::size_t limit = std::size_t{4} << (input.size() % 10 * 2);
  const unsigned threads = 1U << (input.size() / 10 % 7);
  require(
      items_read(path, cli::Framing::lines, limit, threads) == items_among(lines_of(text), limit),
      "each line is given once, with its number");
  require(items_read(path, cli::Framing::document, limit, threads) == items_among({text}, limit),
          "a document is given whole");
}

}  // namespace twinseal::fuzz
