#include "keylog/store_file.hpp"

#include <algorithm>
#include <utility>

#include <twinseal/text.hpp>

#include "base/fail.hpp"
#include "base/hex.hpp"
#include "hash/blake3.hpp"
#include "json/elements.hpp"
#include "json/object.hpp"
#include "keylog/log.hpp"

namespace twinseal::key_log {
namespace {

constexpr std::string_view kKind = R"("twinseal.trust")";
constexpr std::string_view kVersion = "1";
constexpr std::string_view kNamePrefix = "twinseal.trust-name\x01";
constexpr std::string_view kExtension = ".jsonl";
constexpr std::size_t kLongestState = 4096;

std::string state_line(const StoreState& state, std::size_t revisions) {
  std::string rivals;
  for (const RevisionHash& rival : state.rivals) {
    rivals += fmt::format(R"({}"{}")", rivals.empty() ? "" : ",", to_hex(rival));
  }
  return fmt::format(R"({{"forked":{},"head":"{}","kind":{},"pin":"{}","requires_hybrid":{},)"
                     R"("revisions":{},"rivals":[{}],"start":"{}","successor":{},"version":{}}})",
                     state.forked, to_hex(state.head), kKind, to_hex(state.anchor.pin),
                     state.anchor.requires_hybrid, revisions, rivals, to_hex(state.start),
                     state.successor ? '"' + to_hex(*state.successor) + '"' : "null", kVersion);
}

RevisionHash hash_in(std::string_view value) {
  RevisionHash hash{};
  const bool read = decode_hex(json::Member{.value = value}.spelt_string().value_or(""), hash);
  return read ? hash : RevisionHash{};
}

// Takes what it can. The caller then demands that the state is written the same way again.
StoreState state_in(const json::Object& object) {
  StoreState state = {.anchor = {.pin = hash_in(object.value_of("pin")),
                                 .requires_hybrid = object.value_of("requires_hybrid") == "true"},
                      .start = hash_in(object.value_of("start")),
                      .head = hash_in(object.value_of("head")),
                      .forked = object.value_of("forked") == "true"};
  if (object.value_of("successor") != "null")
    state.successor = hash_in(object.value_of("successor"));
  json::Elements rivals(object.value_of("rivals"));
  while (const auto rival = rivals.next()) state.rivals.push_back(hash_in(*rival));
  return state;
}

}  // namespace

std::string store_file_name(std::string_view origin) {
  return to_hex(hash::blake3_of({bytes_of(kNamePrefix), bytes_of(origin)})).append(kExtension);
}

bool is_store_file_name(std::string_view name) {
  hash::Blake3Digest digest{};
  return name.ends_with(kExtension) &&
         decode_hex(name.substr(0, name.size() - kExtension.size()), digest);
}

std::unexpected<Error> damaged(const std::filesystem::path& path, std::string_view how) {
  return fail(Reason::malformed, "the trust store's file {} is damaged: {}",
              printable(path.native()), how);
}

Result<StoreFile> read_store_file(const std::filesystem::path& path, const KeyLogOptions& options,
                                  const KeyLog* known) {
  auto file = InputFile::open(path);
  if (!file) return pass_on(file);
  InputBuffer input(*file);
  if (auto filled = input.fill_to(kLongestState + 1); !filled) return pass_on(filled);
  const auto opening = LineSplitter(kLongestState).next(input);

  const std::string first(opening ? opening->text : "");
  const auto object = json::Object::parse(first, kLongestState, Reason::malformed);
  if (!object || object->value_of("kind") != kKind) {
    return damaged(path, "its first line is not the state of an origin");
  }
  if (object->value_of("version") != kVersion) {
    return fail(Reason::unavailable,
                "{} is not in version {} of the trust store's format, which is "
                "the only one that this release reads",
                file->name(), kVersion);
  }

  auto log = read_log(input, options, known);
  if (!log) return pass_on(log);
  for (const Line& line : log->impl().lines) {
    if (!line.revision) {
      return damaged(path,
                     fmt::format("line {}: {}", line.number + 1, line.revision.error().message));
    }
  }
  StoreState state = state_in(*object);
  if (state_line(state, log->impl().lines.size()) != object->text()) {
    return damaged(path, "a revision is missing, or the first line was changed");
  }
  return StoreFile{.state = std::move(state), .log = std::move(*log)};
}

Result<void> write_store_file(const std::filesystem::path& path, const StoreFile& file) {
  return write_log(path, file.log, state_line(file.state, file.log.impl().lines.size()) + '\n');
}

bool operator==(const StoreFile& one, const StoreFile& other) {
  return state_line(one.state, 0) == state_line(other.state, 0) &&
         std::ranges::equal(one.log.impl().lines, other.log.impl().lines, {}, &Line::text,
                            &Line::text);
}

}  // namespace twinseal::key_log
