#include "threshold/holdings.hpp"

#include <twinseal/settle/threshold/party.hpp>

#include "base/paths.hpp"
#include "suite/key_file.hpp"
#include "threshold/files.hpp"

namespace twinseal::settle::threshold {

Result<const Share*> Holdings::share(const Id& group) {
  if (const auto found = loaded_.find(group); found != loaded_.end()) return found->second.get();
  const Result<std::optional<SecretBytes>> contents = vault_->read(FileKind::share, group);
  if (!contents) return pass_on(contents);
  if (!*contents) {
    return fail(Reason::not_found, "{} holds no share of the group {}", vault_->member().name,
                to_hex(group));
  }
  Result<std::unique_ptr<Share>> decoded = Share::decode((*contents)->expose());
  if (!decoded) return suite::in_file(vault_->path(FileKind::share, group), decoded.error());
  return (loaded_[group] = std::move(*decoded)).get();
}

// The count comes first, so that no crash leaves a share without one. So a share that has none has
// lost it, and does not get a new one.
Result<void> Holdings::store(const Share& share) const {
  const Id& group = share.group.id();
  const Result<FileLock> lock = vault_->lock(FileKind::usage, group);
  if (!lock) return pass_on(lock);
  const Result<bool> is_new = is_absent(vault_->path(FileKind::share, group));
  if (!is_new) return pass_on(is_new);
  const Result<std::optional<SecretBytes>> counted = vault_->read(FileKind::usage, group);
  if (!counted) return pass_on(counted);
  if (*is_new && !*counted) {
    if (const Result<void> stored = store_count(group, 0); !stored) return stored;
  }
  return vault_->write(FileKind::share, group, share.encode().expose());
}

Result<std::uint64_t> Holdings::slots_answered(const Id& group) const {
  const Result<std::optional<SecretBytes>> contents = vault_->read(FileKind::usage, group);
  if (!contents) return pass_on(contents);
  if (!*contents) {
    return suite::in_file(vault_->path(FileKind::usage, group),
                          {Reason::io_error, "the share's usage counter is missing"});
  }
  Reader in((*contents)->expose());
  const auto slots = in.number<std::uint64_t>();
  if (!in.at_end()) return damaged(FileKind::usage);
  return slots;
}

Result<void> Holdings::check_room(const Id& group, std::uint32_t slots) const {
  const Result<std::uint64_t> total = count_after(group, slots);
  return total ? Result<void>() : pass_on(total);
}

Result<void> Holdings::count(const Id& group, std::uint32_t slots) const {
  const Result<FileLock> lock = vault_->lock(FileKind::usage, group);
  if (!lock) return pass_on(lock);
  const Result<std::uint64_t> total = count_after(group, slots);
  return total ? store_count(group, *total) : pass_on(total);
}

Result<std::uint64_t> Holdings::count_after(const Id& group, std::uint32_t slots) const {
  const Result<std::uint64_t> answered = slots_answered(group);
  if (!answered) return answered;
  if (*answered <= kMaxSlotsAnswered - slots) return *answered + slots;
  return fail(Reason::limit_exceeded,
              "this share has answered {} of the {} slots that it safely can: make a new key",
              *answered, kMaxSlotsAnswered);
}

Result<void> Holdings::store_count(const Id& group, std::uint64_t slots) const {
  std::string bytes;
  Writer(bytes).number<std::uint64_t>(slots);
  return vault_->write(FileKind::usage, group, bytes_of(bytes));
}

}  // namespace twinseal::settle::threshold
