// Moving a chain's state on, under its lock.
#include <limits>
#include <utility>

#include <twinseal/receipt_state.hpp>
#include <twinseal/text.hpp>

#include "base/fail.hpp"
#include "base/paths.hpp"
#include "receipt/objects.hpp"
#include "receipt/state_format.hpp"

namespace twinseal {
namespace {

using receipt::load_state;
using receipt::StateWriter;
using receipt::TakeGroup;

Result<void> check_continues(const ReceiptState& state, const GroupReceipt& group) {
  // A signed group's key is valid.
  if (claimed_signer(group).value().fingerprint() != state.signer) {
    return fail(Reason::chain_broken, "the group is not signed by the chain's key, {}",
                state.signer);
  }
  if (!state.head) return {};
  const ChainHead& head = *state.head;
  if (group.parent != head.link_hash || group.group_id <= head.group_id ||
      group.track_alias != head.track_alias) {
    return fail(Reason::chain_broken,
                "group {} on track {} does not continue the chain, which has reached group {} on "
                "track {}",
                group.group_id, group.track_alias, head.group_id, head.track_alias);
  }
  return {};
}

Result<void> check_destination(const ReceiptDestination& destination) {
  if (destination.path.size() > kMaxReceiptTextSize) {
    return fail(Reason::limit_exceeded, "the output's path passes the limit of {} bytes",
                kMaxReceiptTextSize);
  }
  return {};
}

}  // namespace

Result<void> ReceiptState::continue_in(GroupOptions& options) const {
  if (!head) return {};
  if (head->group_id == std::numeric_limits<std::uint64_t>::max()) {
    return fail(Reason::limit_exceeded, "the chain has reached the last number of a group");
  }
  options.track_alias = head->track_alias;
  options.group_id = head->group_id + 1;
  options.parent = head->link_hash;
  return {};
}

struct ReceiptStateFile::Impl {
  FileLock lock;
  std::filesystem::path path;
  ReceiptState state;
  std::optional<StateWriter> draft;
  std::uint64_t added_groups = 0;
  // Once a write has failed, `state` may not be what the file says.
  Result<void> health;

  Result<void> open_draft() {
    if (!health || draft) return health;
    auto created = StateWriter::create(path);
    if (!created) return health = pass_on(created);
    draft = std::move(*created);
    return {};
  }

  [[nodiscard]] Result<void> check_delivery(const ReceiptDestination& destination) const {
    if (state.undelivered_groups > 0) return check_destination(destination);
    return fail(Reason::invalid_argument, "no group awaits delivery");
  }

  Result<void> finish_draft(const ReceiptDestination& destination) {
    if (open_draft()) health = draft->finish(state.signer, *state.head, destination);
    if (!health) return health;
    draft.reset();
    state.destination = destination;
    state.undelivered_groups = std::exchange(added_groups, 0);
    return {};
  }
};

ReceiptStateFile::ReceiptStateFile(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
ReceiptStateFile::ReceiptStateFile(ReceiptStateFile&& other) noexcept = default;
ReceiptStateFile& ReceiptStateFile::operator=(ReceiptStateFile&& other) noexcept = default;
ReceiptStateFile::~ReceiptStateFile() = default;

Result<ReceiptStateFile> ReceiptStateFile::open(const std::filesystem::path& path,
                                                const PublicKey& signer,
                                                const std::function<void()>& before_waiting) {
  auto lock = FileLock::try_acquire(path);
  if (!lock && lock.error().reason == Reason::unavailable) {
    if (before_waiting) before_waiting();
    lock = FileLock::acquire(path);
  }
  if (!lock) return pass_on(lock);

  // A link that leads nowhere must not begin a second chain.
  const auto is_new = is_absent(path);
  if (!is_new) return pass_on(is_new);
  auto state = *is_new ? ReceiptState{.signer = signer.fingerprint()} : load_state(path);
  if (!state) return pass_on(state);
  if (state->signer != signer.fingerprint()) {
    return fail(Reason::invalid_argument,
                "{} is the chain of the key {}, not of {}; each key needs its own state file",
                printable(path.native()), printable(state->signer), signer.fingerprint());
  }
  return ReceiptStateFile(std::make_unique<Impl>(
      Impl{.lock = std::move(*lock), .path = path, .state = std::move(*state)}));
}

const ReceiptState& ReceiptStateFile::state() const noexcept { return impl_->state; }

Result<void> ReceiptStateFile::add(const SignedGroup& group, std::uint64_t input_objects) {
  if (impl_->state.undelivered_groups > 0) {
    return fail(Reason::invalid_argument, "the chain's last groups have yet to be delivered");
  }
  const GroupReceipt& receipt = group.receipt();
  if (auto continues = check_continues(impl_->state, receipt); !continues) return continues;
  if (impl_->open_draft()) impl_->health = impl_->draft->add(group);
  if (!impl_->health) return impl_->health;
  impl_->state.head = {.track_alias = receipt.track_alias,
                       .group_id = receipt.group_id,
                       .link_hash = link_hash(receipt),
                       .input_objects = input_objects,
                       .last_object = group.objects().impl().content_hashes().back()};
  ++impl_->added_groups;
  return {};
}

Result<void> ReceiptStateFile::commit(const ReceiptDestination& destination) {
  if (impl_->added_groups == 0) return fail(Reason::invalid_argument, "no group was added");
  if (auto valid = check_destination(destination); !valid) return valid;
  return impl_->finish_draft(destination);
}

Result<void> ReceiptStateFile::for_each_undelivered(const TakeGroup& take) const {
  if (!impl_->health || impl_->state.undelivered_groups == 0) return impl_->health;
  if (auto state = load_state(impl_->path, take); !state) return pass_on(state);
  return {};
}

Result<void> ReceiptStateFile::redirect(const ReceiptDestination& destination) {
  if (auto valid = impl_->check_delivery(destination); !valid) return valid;
  if (auto opened = impl_->open_draft(); !opened) return opened;
  impl_->health =
      for_each_undelivered([this](const SignedGroup& group) { return impl_->draft->add(group); });
  impl_->added_groups = impl_->state.undelivered_groups;
  return impl_->finish_draft(destination);
}

Result<void> ReceiptStateFile::mark_delivered(const ReceiptDestination& end) {
  if (auto valid = impl_->check_delivery(end); !valid) return valid;
  return impl_->finish_draft(end);
}

}  // namespace twinseal
