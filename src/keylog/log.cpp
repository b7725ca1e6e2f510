#include "keylog/log.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <twinseal/text.hpp>

#include "base/fail.hpp"
#include "keylog/revision.hpp"
#include "keylog/rules.hpp"
#include "signed/batch.hpp"

namespace twinseal {
namespace key_log {
namespace {

// No revision is shorter than the hex of its root, its commitment and its signature.
constexpr std::size_t kShortestRevision = 256;

struct RevisionRules {
  using Body = Revision;
  using Value = SharedRevision;

  std::size_t max_size;

  [[nodiscard]] Result<Revision> read(std::string_view line, signed_item::Envelope& out) const {
    return read_revision(line, max_size, out);
  }

  [[nodiscard]] static Checked<SharedRevision> conclude(Revision revision,
                                                        const signed_item::Signer& /*root*/) {
    return std::make_shared<const Revision>(std::move(revision));
  }
};

std::unexpected<Error> too_large(std::size_t limit) {
  return fail(Reason::limit_exceeded, "the key log is larger than the limit of {} bytes", limit);
}

// Gathers a log's lines. Every limit is applied before any line is parsed.
class LogBuilder {
 public:
  LogBuilder(const KeyLogOptions& options, const KeyLog* known) : log_{.options = options} {
    if (known == nullptr) return;
    for (const Line& line : known->impl().lines) known_.emplace(line.text, &line);
  }

  Result<void> add(const InputLine& padded) {
    const KeyLogOptions& limits = log_.options;
    // Logs that were joined end to end may each bring a byte-order mark. One that does not come
    // first keeps what is before it, or the JSON reader would pass over it too.
    std::string_view text = trimmed(padded.text);
    if (text.starts_with(kByteOrderMark)) text = padded.text;
    if (padded.too_long || text.size() > limits.max_revision_size) {
      return fail(Reason::limit_exceeded, "line {} is longer than a revision's limit of {} bytes",
                  padded.number, limits.max_revision_size);
    }
    if (text.empty()) return {};
    const auto place = places_.find(text);
    const bool fresh = place == places_.end();
    // Short repeats count too, or a log could have a hundred million of them.
    if ((fresh || text.size() < kShortestRevision) && ++counted_ > limits.max_revisions) {
      return fail(Reason::limit_exceeded, "the key log has more than the limit of {} revisions",
                  limits.max_revisions);
    }
    log_.order.push_back(
        {.number = padded.number, .line = fresh ? keep(padded.number, text) : place->second});
    return {};
  }

  // Judges each line alone.
  Result<KeyLog::Impl> finish() && {
    std::vector<std::string_view> texts(unjudged_.size());
    std::ranges::transform(unjudged_, texts.begin(),
                           [this](std::size_t place) { return log_.lines[place].text; });
    const Policy policy = {.verifier = log_.options.verifier};
    const RevisionRules rules = {.max_size = log_.options.max_revision_size};
    auto outcomes = signed_item::BatchCheck(kFamily, policy, rules).run(texts);
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      Line& line = log_.lines[unjudged_[i]];
      if (outcomes[i]) {
        line.revision = std::move(*outcomes[i]);
      } else if (outcomes[i].error().verdict == Verdict::refused) {
        line.revision = std::unexpected<Error>(std::move(outcomes[i].error()));
      } else {
        return std::unexpected<Error>(std::move(outcomes[i].error()));
      }
    }
    return std::move(log_);
  }

 private:
  // Returns the new line's place.
  std::size_t keep(std::uint64_t number, std::string_view text) {
    const std::size_t place = log_.lines.size();
    if (const auto known = known_.find(text); known != known_.end()) {
      log_.lines.push_back(*known->second);
    } else {
      const auto storage = std::make_shared<const std::string>(text);
      log_.lines.push_back({.text = *storage, .storage = storage});
      unjudged_.push_back(place);
    }
    log_.lines.back().number = number;
    places_.emplace(log_.lines.back().text, place);
    return place;
  }

  KeyLog::Impl log_;
  std::map<std::string_view, const Line*> known_;
  std::map<std::string_view, std::size_t> places_;
  std::vector<std::size_t> unjudged_;
  std::size_t counted_ = 0;
};

Result<SharedRevision> judge_after(const Revision& parent, const Line& line, std::size_t max_size) {
  if (line.revision) {
    if (auto follows = check_succession(parent, **line.revision); !follows) return pass_on(follows);
  } else if (line.revision.error().reason == kFamily.bad_signature) {
    // Rule 2 comes before rule 3, and nothing was kept of a line that broke that.
    signed_item::Envelope unused;
    const auto claimed = read_revision(line.text, max_size, unused);
    if (!claimed) return pass_on(claimed);
    if (auto same = check_origin(parent, *claimed); !same) return pass_on(same);
  }
  return line.revision;
}

}  // namespace

std::size_t size_of(std::span<const Line* const> lines) {
  std::size_t size = 0;
  for (const Line* line : lines) size += line->text.size() + 1;
  return size;
}

Result<KeyLog> read_log(InputBuffer& input, const KeyLogOptions& options, const KeyLog* known) {
  constexpr std::size_t kLongestMark = 4;
  if (auto filled = input.fill_to(kLongestMark); !filled) return pass_on(filled);
  if (const auto utf8 = skip_byte_order_mark(text_of(input.unread())); !utf8) {
    return fail(Reason::key_log_malformed, "{}", utf8.error().message);
  }
  const std::uint64_t start = input.consumed();
  LineSplitter lines(with_padding(options.max_revision_size));
  LogBuilder builder(options, known);
  while (true) {
    if (input.consumed() - start + input.unread().size() > options.max_size) {
      return too_large(options.max_size);
    }
    while (const auto line = lines.next(input)) {
      if (auto added = builder.add(*line); !added) return pass_on(added);
    }
    if (input.ended()) break;
    if (auto filled = input.fill(); !filled) return pass_on(filled);
  }
  auto log = std::move(builder).finish();
  if (!log) return pass_on(log);
  return std::move(*log).share();
}

Result<void> write_log(const std::filesystem::path& path, const KeyLog& log, std::string opening) {
  constexpr std::size_t kPieceSize = std::size_t{1} << 20;
  auto file = AtomicFile::create(path);
  if (!file) return pass_on(file);
  std::string piece = std::move(opening);
  for (const auto& occurrence : log.impl().order) {
    piece.append(log.impl().lines[occurrence.line].text) += '\n';
    if (piece.size() < kPieceSize) continue;
    if (auto written = file->write(bytes_of(piece)); !written) return written;
    piece.clear();
  }
  if (auto written = file->write(bytes_of(piece)); !written) return written;
  return file->commit();
}

}  // namespace key_log

KeyLog KeyLog::Impl::of(std::span<const key_log::Line* const> lines, const KeyLogOptions& options) {
  auto log = std::make_shared<Impl>(Impl{.options = options});
  for (const key_log::Line* line : lines) {
    log->order.push_back({.number = log->lines.size() + 1, .line = log->lines.size()});
    log->lines.push_back(*line);
    log->lines.back().number = log->lines.size();
  }
  return KeyLog(std::move(log));
}

Result<KeyLog> KeyLog::parse(std::string_view text, const KeyLogOptions& options) {
  InputBuffer input(bytes_of(text));
  return key_log::read_log(input, options);
}

Result<KeyLog> KeyLog::read(InputFile& file, const KeyLogOptions& options) {
  if (file.size() > options.max_size) return key_log::too_large(options.max_size);
  InputBuffer input(file);
  return key_log::read_log(input, options);
}

std::vector<LineVerdict> KeyLog::check_in_order() const {
  std::vector<LineVerdict> verdicts;
  verdicts.reserve(impl_->order.size());
  SharedRevision last;
  for (const auto [number, place] : impl_->order) {
    const key_log::Line& line = impl_->lines[place];
    auto judged =
        last ? key_log::judge_after(*last, line, impl_->options.max_revision_size) : line.revision;
    if (judged) {
      last = *judged;
      verdicts.push_back({.line = number, .revision = last});
    } else {
      verdicts.push_back({.line = number, .revision = signed_item::refused(judged.error())});
    }
  }
  return verdicts;
}

std::vector<SharedRevision> KeyLog::revisions() const {
  std::vector<SharedRevision> all;
  std::set<RevisionHash> seen;
  for (const key_log::Line& line : impl_->lines) {
    if (line.revision && seen.insert((*line.revision)->hash).second) all.push_back(*line.revision);
  }
  std::ranges::stable_sort(all, {}, [](const SharedRevision& each) { return each->seq; });
  return all;
}

std::string KeyLog::text() const {
  std::size_t size = 0;
  for (const auto& occurrence : impl_->order) size += impl_->lines[occurrence.line].text.size() + 1;
  std::string text;
  text.reserve(size);
  for (const auto& occurrence : impl_->order) {
    text.append(impl_->lines[occurrence.line].text) += '\n';
  }
  return text;
}

}  // namespace twinseal
