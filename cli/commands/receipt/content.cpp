#include "commands/receipt/content.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include <twinseal/text.hpp>

#include "commands/receipt/objects.hpp"
#include "input.hpp"

namespace twinseal::cli {
namespace {

Rejection mismatch(std::string message, Verdict verdict = Verdict::refused) {
  return {{Reason::content_mismatch, std::move(message)}, verdict};
}

class FileContent final : public Content {
 public:
  FileContent(const std::vector<std::string>& paths, Uncovered uncovered)
      : uncovered_(std::move(uncovered)) {
    for (const std::string& path : paths) {
      if (files_.contains(path)) continue;
      InputFile input = open_input(path);
      const ReceiptHash hash = must(content_hash(input));
      files_.emplace(path, File{.name = input.name(), .content_hash = hash});
      matched_.emplace(hash, false);
    }
  }

  Checked<bool> check(const ObjectReceipt& object) override {
    if (const auto named = files_.find(object.origin); named != files_.end()) {
      File& file = named->second;
      file.named = true;
      if (!check_content(object, file.content_hash)) {
        return std::unexpected(mismatch(file.name + " is not what was signed"));
      }
    }
    const auto same = matched_.find(object.content_hash);
    if (same == matched_.end()) return false;
    same->second = true;
    return true;
  }

  void finish() override {
    for (const auto& [path, file] : files_) {
      if (file.named || matched_.at(file.content_hash)) continue;
      uncovered_(file.name, 1, mismatch("no receipt is for this file's bytes"));
    }
  }

 private:
  struct File {
    std::string name;
    ReceiptHash content_hash;
    // An object has its path for an origin, so that object's verdict is the file's too.
    bool named = false;
  };

  Uncovered uncovered_;
  std::map<std::string, File> files_;
  std::map<ReceiptHash, bool> matched_;
};

// An object is matched only by a line with its bytes, later than the last that matched, and every
// line that is passed over is reported. So nothing is reported only if the lines are the objects.
// After a difference it looks ahead, so that one edit does not fail the rest of the log.
class LogContent final : public Content {
 public:
  LogContent(const std::string& path, std::size_t max_size, Uncovered uncovered)
      : log_(path, max_size), uncovered_(std::move(uncovered)) {}

  Checked<bool> check(const ObjectReceipt& object) override {
    const std::pair place(object.group_id, object.object_id);
    const bool follows =
        std::exchange(expected_, {place.first, place.second + 1}) == place && object.object_id > 0;
    if (read_ahead(1) && check_content(object, ahead_.front().content_hash)) return match(0);
    // Between two neighbours in a group, the signer vouched that there was no other line.
    if (!follows || blamed_ > 0) {
      if (const auto distance = find(object.content_hash)) return match(*distance);
    }
    last_refused_ = object.content_hash;
    return std::unexpected(blame());
  }

  void finish() override {
    drop(blamed_);
    if (!read_ahead(1)) return;
    const std::uint64_t first = ahead_.front().number;
    std::uint64_t last = ahead_.back().number;
    std::uint64_t count = ahead_.size();
    for (const LogLine* line = log_.next(); line != nullptr; line = log_.next(), ++count) {
      last = line->number;
    }
    report(first, last, count);
  }

 private:
  static constexpr std::size_t kLookAhead = std::size_t{1} << 16;

  struct Line {
    ReceiptHash content_hash;
    std::uint64_t number;
  };

  // Whether there are so many.
  bool read_ahead(std::size_t count) {
    while (ahead_.size() < count) {
      const LogLine* line = log_.next();
      if (line == nullptr) return false;
      ahead_.push_back({line->content_hash, line->number});
    }
    return true;
  }

  // How far ahead the first such line is, unless that may well be the wrong one.
  std::optional<std::size_t> find(const ReceiptHash& content_hash) {
    read_ahead(kLookAhead);
    for (std::size_t i = index_.size(); i < ahead_.size(); ++i) {
      index_.emplace(ahead_[i].content_hash, dropped_ + i);
    }
    const auto found = index_.lower_bound({content_hash, 0});
    if (found == index_.end() || found->first != content_hash) return std::nullopt;
    const std::size_t distance = found->second - dropped_;
    // A line that the log repeats does not show where it agrees again, unless one edit explains it.
    const bool repeated =
        std::next(found) != index_.end() && std::next(found)->first == content_hash;
    const bool one_edit = blamed_ == 1 && distance <= 2;
    if (blamed_ > 0 && repeated && !one_edit) return std::nullopt;
    return distance;
  }

  bool match(std::size_t distance) {
    // Where lines were added, the object that was refused for them has its own line after them.
    const bool displaced =
        blamed_ > 0 && distance > 0 && ahead_[distance - 1].content_hash == last_refused_;
    const std::size_t end = displaced ? distance - 1 : distance;
    if (end > blamed_) report(ahead_[blamed_].number, ahead_[end - 1].number, end - blamed_);
    blamed_ = 0;
    drop(distance + 1);
    return true;
  }

  // The line stays, in case it is a later object and this one's line was removed.
  Rejection blame() {
    const std::string& name = log_.file().name();
    if (!read_ahead(blamed_ + 1)) return mismatch(name + " has no line left for this object");
    const std::uint64_t number = ahead_[blamed_].number;
    if (blamed_ < kLookAhead / 2) {
      ++blamed_;
    } else {
      drop(1);
    }
    return mismatch(fmt::format(
        "{}:{} is not what was signed: a line was changed, removed or added", name, number));
  }

  void drop(std::size_t count) {
    for (; count > 0; --count, ++dropped_) {
      if (!index_.empty()) index_.erase({ahead_.front().content_hash, dropped_});
      ahead_.pop_front();
    }
  }

  void report(std::uint64_t first, std::uint64_t last, std::uint64_t count) const {
    uncovered_(
        fmt::format("{}:{}", log_.file().name(), first), count,
        mismatch(first == last ? "no receipt covers this line"
                               : fmt::format("no receipt covers lines {} to {}", first, last),
                 Verdict::unconfirmed));
  }

  LineCursor log_;
  Uncovered uncovered_;
  // The lines that were read and not yet matched. So many at its front have had an object refused.
  std::deque<Line> ahead_;
  std::size_t blamed_ = 0;
  ReceiptHash last_refused_{};
  // The hash and position of each of the first few of them, counted from the start of the log.
  std::set<std::pair<ReceiptHash, std::uint64_t>> index_;
  std::uint64_t dropped_ = 0;
  // The group and number of the last object's neighbour.
  std::pair<std::uint64_t, std::uint64_t> expected_;
};

}  // namespace

std::unique_ptr<Content> file_content(const std::vector<std::string>& paths, Uncovered uncovered) {
  return std::make_unique<FileContent>(paths, std::move(uncovered));
}

std::unique_ptr<Content> log_content(const std::string& path, std::size_t max_size,
                                     Uncovered uncovered) {
  return std::make_unique<LogContent>(path, max_size, std::move(uncovered));
}

}  // namespace twinseal::cli
