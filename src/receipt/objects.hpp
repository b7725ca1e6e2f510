// What an issuer keeps of a group's objects.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/receipt_issue.hpp>

namespace twinseal {

class GroupObjects::Impl {
 public:
  [[nodiscard]] Result<void> add(const ReceiptHash& content_hash, std::uint64_t joules_micro,
                                 std::string_view origin);

  [[nodiscard]] std::span<const ReceiptHash> content_hashes() const { return content_hashes_; }
  [[nodiscard]] std::uint64_t joules_total() const { return joules_total_; }

  [[nodiscard]] std::uint64_t joules_micro(std::size_t index) const {
    return index < joules_.size() ? joules_[index] : 0;
  }

  [[nodiscard]] const std::string& origin(std::size_t index) const;

 private:
  // The origin of the objects from `first` up to the next run.
  struct OriginRun {
    std::size_t first;
    std::string origin;
  };

  std::vector<ReceiptHash> content_hashes_;
  std::vector<std::uint64_t> joules_;  // Up to the last that is not zero.
  std::uint64_t joules_total_ = 0;
  std::vector<OriginRun> origins_;
};

}  // namespace twinseal
