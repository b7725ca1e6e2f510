// Pairs object receipts with the content that the user gave.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <twinseal/receipt.hpp>

namespace twinseal::cli {

// Told of content that no object receipt stands for: its place, how many lines or files it is, and
// its verdict.
using Uncovered = std::function<void(const std::string&, std::uint64_t, const Rejection&)>;

class Content {
 public:
  Content() = default;
  Content(const Content&) = delete;
  Content& operator=(const Content&) = delete;
  Content(Content&&) = delete;
  Content& operator=(Content&&) = delete;
  virtual ~Content() = default;

  // Called for every object receipt in order, whatever its verdict. Gives whether the object's
  // bytes were among the content, unless the content contradicts it.
  [[nodiscard]] virtual Checked<bool> check(const ObjectReceipt& object) = 0;

  // Reports what is left over.
  virtual void finish() = 0;
};

// Files, in any order. Each must be some object, and one whose path is an object's origin must be
// that object.
[[nodiscard]] std::unique_ptr<Content> file_content(const std::vector<std::string>& paths,
                                                    Uncovered uncovered);

// The lines of a log, which must be the objects, in their order.
[[nodiscard]] std::unique_ptr<Content> log_content(const std::string& path, std::size_t max_size,
                                                   Uncovered uncovered);

}  // namespace twinseal::cli
