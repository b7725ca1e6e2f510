#include "commands/wallet/typed.hpp"

#include <fmt/core.h>

#include <charconv>
#include <utility>

namespace twinseal::cli {
namespace {

std::pair<std::string_view, ledger::Amount> typed_pair(std::string_view text, std::string_view flag,
                                                       std::string_view form) {
  const std::size_t mark = text.find('=');
  if (mark == std::string_view::npos) {
    throw Failure(fmt::format("{}: \"{}\" is not {}", flag, printable(text), form));
  }
  return {text.substr(0, mark), typed_amount(text.substr(mark + 1), flag)};
}

WholeFile read_text(const std::string& path, ExitStatus status) {
  WholeFile file = read_whole(path, notes::kMaxTextSize, status);
  if (trimmed(file.contents).empty()) throw Failure(file.name + " is empty");
  return file;
}

}  // namespace

std::string typed_name(std::string_view text, std::string_view flag) {
  must(ledger::check_name(text, "a name"), flag);
  return std::string(text);
}

notes::Quantity typed_quantity(std::string_view text, std::string_view flag) {
  const auto [asset, amount] = typed_pair(text, flag, "ASSET=N");
  return {typed_name(asset, flag), amount};
}

std::uint64_t typed_position(std::string_view text, std::string_view flag) {
  std::uint64_t position = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), position);
  if (error == std::errc() && end == text.end()) return position;
  throw Failure(fmt::format("{}: \"{}\" is not a position", flag, printable(text)),
                R"("twinseal wallet orders" prints each order's first)");
}

notes::Take typed_take(std::string_view text, std::string_view flag) {
  const auto [position, amount] = typed_pair(text, flag, "POSITION=N");
  return {typed_position(position, flag), amount};
}

WholeFile read_wallet_text(const std::string& path) { return read_text(path, ExitStatus::refused); }

notes::Address load_address(const std::string& path) {
  if (path.size() > 255 && notes::kind_of(path) == notes::TextKind::address) {
    throw Failure("an address is given as a file", "save it in one, and give that file's name");
  }
  const WholeFile file = read_text(path, ExitStatus::trouble);
  return file.setting(notes::Address::parse(file.contents));
}

}  // namespace twinseal::cli
