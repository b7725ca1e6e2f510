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

// Every limit is applied here, before any line is parsed.
Result<void> split(const std::shared_ptr<const std::string>& storage, KeyLog::Impl& log) {
  const KeyLogOptions& limits = log.options;
  std::map<std::string_view, std::size_t> places;
  std::size_t counted = 0;
  std::string_view rest = *storage;
  for (std::uint64_t number = 1; !rest.empty(); ++number) {
    const std::string_view padded = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), padded.size() + 1));
    // Logs that were joined end to end may each bring a byte-order mark. One that does not come
    // first keeps what is before it, or the JSON reader would pass over it too.
    std::string_view text = trimmed(padded);
    if (text.starts_with(kByteOrderMark)) text = padded;
    if (text.empty()) continue;
    if (text.size() > limits.max_revision_size) {
      return fail(Reason::limit_exceeded, "line {} is longer than a revision's limit of {} bytes",
                  number, limits.max_revision_size);
    }
    const auto [place, fresh] = places.emplace(text, log.lines.size());
    // Short repeats count too, or a log could have a hundred million of them.
    if ((fresh || text.size() < kShortestRevision) && ++counted > limits.max_revisions) {
      return fail(Reason::limit_exceeded, "the key log has more than the limit of {} revisions",
                  limits.max_revisions);
    }
    if (fresh) log.lines.push_back({.number = number, .text = text, .storage = storage});
    log.order.push_back({.number = number, .line = place->second});
  }
  return {};
}

Result<void> judge_alone(KeyLog::Impl& log) {
  std::vector<std::string_view> texts(log.lines.size());
  std::ranges::transform(log.lines, texts.begin(), &Line::text);
  const Policy policy = {.verifier = log.options.verifier};
  const RevisionRules rules = {.max_size = log.options.max_revision_size};
  auto outcomes = signed_item::BatchCheck(kFamily, policy, rules).run(texts);
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    if (outcomes[i]) {
      log.lines[i].revision = std::move(*outcomes[i]);
    } else if (outcomes[i].error().verdict == Verdict::refused) {
      log.lines[i].revision = std::unexpected<Error>(std::move(outcomes[i].error()));
    } else {
      return std::unexpected<Error>(std::move(outcomes[i].error()));
    }
  }
  return {};
}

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

Result<std::string> read_text(InputFile& file, std::size_t limit) {
  if (file.size() > limit) return too_large(limit);
  std::string text;
  text.reserve(file.size().value_or(0));
  Bytes piece(std::size_t{64} << 10);
  while (true) {
    const auto count = file.read(piece);
    if (!count) return pass_on(count);
    if (*count == 0) return text;
    if (*count > limit - text.size()) return too_large(limit);
    text += text_of(piece).substr(0, *count);
  }
}

Result<void> write_text(const std::filesystem::path& path, std::string_view text) {
  auto file = AtomicFile::create(path);
  if (!file) return pass_on(file);
  if (auto written = file->write(bytes_of(text)); !written) return written;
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

Result<KeyLog> KeyLog::parse(std::string text, const KeyLogOptions& options) {
  if (text.size() > options.max_size) return key_log::too_large(options.max_size);
  if (const auto utf8 = skip_byte_order_mark(text); !utf8) {
    return fail(Reason::key_log_malformed, "{}", utf8.error().message);
  }
  auto log = std::make_shared<Impl>(Impl{.options = options});
  auto read = key_log::split(std::make_shared<const std::string>(std::move(text)), *log);
  if (read) read = key_log::judge_alone(*log);
  if (!read) return pass_on(read);
  return KeyLog(std::move(log));
}

Result<KeyLog> KeyLog::read(InputFile& file, const KeyLogOptions& options) {
  auto text = key_log::read_text(file, options.max_size);
  if (!text) return pass_on(text);
  return parse(std::move(*text), options);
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
