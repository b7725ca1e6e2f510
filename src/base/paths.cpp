#include "base/paths.hpp"

#include <charconv>
#include <string>
#include <system_error>

#include <twinseal/digest.hpp>

namespace twinseal {

namespace fs = std::filesystem;

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

std::optional<int> descriptor_named_by(const fs::path& path) {
  std::error_code absent;
  if (!fs::equivalent(folder_of(path), "/dev/fd", absent)) return std::nullopt;
  const std::string digits = path.filename();
  int number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (error != std::errc() || *end != '\0') return std::nullopt;
  return number;
}

fs::path follow_links(fs::path path) {
  constexpr int kMostLinks = 40;  // The kernel's own limit, which `stat` has already applied.
  for (int links = 0; links < kMostLinks && !descriptor_named_by(path); ++links) {
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = folder_of(path) / next;
  }
  return path;
}

std::string draft_prefix(const fs::path& target) {
  // The name itself may be too long to add to.
  const Sha512Digest digest = Sha512::of(bytes_of(target.filename().native()));
  return ".twinseal-" + to_hex(ByteView(digest).first(8)) + '-';
}

}  // namespace twinseal
