// Issuing groups: prepare, sign, and attach, which verifies first.
#include <algorithm>
#include <iterator>
#include <limits>
#include <utility>

#include <twinseal/receipt_issue.hpp>

#include "base/fail.hpp"
#include "json/string.hpp"
#include "merkle/tree.hpp"
#include "receipt/binary_form.hpp"
#include "receipt/group.hpp"
#include "receipt/hashes.hpp"
#include "receipt/json_form.hpp"
#include "receipt/objects.hpp"
#include "signed/signatures.hpp"

namespace twinseal {
namespace {

using Tree = merkle::Tree<receipt::TreeHash>;

Result<void> check_text(std::string_view name, std::string_view text) {
  if (text.size() > kMaxReceiptTextSize) {
    return fail(Reason::limit_exceeded, "the {} has {} bytes, which passes the limit of {}", name,
                text.size(), kMaxReceiptTextSize);
  }
  if (!receipt::is_utf8(text)) {
    return fail(Reason::malformed, "the {} {} is not valid UTF-8", name, json::excerpt(text));
  }
  return {};
}

// What an issuer asks of a group, which is more than a verifier does.
Result<void> check_issuable(const GroupReceipt& group) {
  if (auto valid = check_text("signer's name", group.signer_id); !valid) return valid;
  if (auto checked = receipt::check_members(group); !checked) return pass_on(checked);
  const auto start = parse_time(group.group_start);
  const auto end = parse_time(group.group_end);
  if (!start || !end) return fail(Reason::malformed, "{}", (start ? end : start).error().message);
  if (*start > *end) return fail(Reason::invalid_argument, "the group would end before it starts");
  return {};
}

Result<Tree> tree_of(const GroupObjects& objects) {
  if (objects.size() == 0) return fail(Reason::invalid_argument, "a group needs an object");
  std::vector<ReceiptHash> leaves;
  leaves.reserve(objects.size() + 1);  // The tree repeats an odd last leaf.
  leaves.resize(objects.size());
  receipt::TreeHash::leaves(objects.impl().content_hashes(), leaves);
  return Tree(std::move(leaves));
}

void make_room_for_signature(GroupReceipt& group) {
  group.pq_sig.resize(group.version == 3 ? kMlDsa65SignatureSize : 0);
}

}  // namespace

Result<void> GroupObjects::Impl::add(const ReceiptHash& content_hash, std::uint64_t joules_micro,
                                     std::string_view origin) {
  const std::size_t index = content_hashes_.size();
  if (index == kMaxGroupSize) {
    return fail(Reason::limit_exceeded, "a group has at most {} objects", kMaxGroupSize);
  }
  if (joules_micro > std::numeric_limits<std::uint64_t>::max() - joules_total_) {
    return fail(Reason::limit_exceeded, "a group's energy is at most 2^64 - 1 microjoules");
  }
  if (origins_.empty() || origins_.back().origin != origin) {
    if (auto valid = check_text("origin", origin); !valid) return valid;
    origins_.push_back({index, std::string(origin)});
  }
  if (joules_micro > 0) {
    joules_.resize(index);
    joules_.push_back(joules_micro);
    joules_total_ += joules_micro;
  }
  content_hashes_.push_back(content_hash);
  return {};
}

const std::string& GroupObjects::Impl::origin(std::size_t index) const {
  return std::prev(std::ranges::upper_bound(origins_, index, {}, &OriginRun::first))->origin;
}

GroupObjects::GroupObjects() : impl_(std::make_unique<Impl>()) {}
GroupObjects::GroupObjects(GroupObjects&& other) noexcept = default;
GroupObjects& GroupObjects::operator=(GroupObjects&& other) noexcept = default;
GroupObjects::~GroupObjects() = default;

Result<void> GroupObjects::add(const ReceiptHash& content_hash, std::uint64_t joules_micro,
                               std::string_view origin) {
  return impl_->add(content_hash, joules_micro, origin);
}

std::size_t GroupObjects::size() const noexcept { return impl_->content_hashes().size(); }

struct PreparedGroup::Impl {
  PublicKey signer;
  GroupReceipt group;  // Its signatures are zeros.
  std::string payload;
  GroupObjects objects;
  Tree tree;

  PreparedGroup share() && { return PreparedGroup(std::make_shared<Impl>(std::move(*this))); }
};

struct SignedGroup::Impl {
  GroupReceipt group;
  std::shared_ptr<const PreparedGroup::Impl> prepared;

  SignedGroup share() && { return SignedGroup(std::make_shared<Impl>(std::move(*this))); }

  void describe(std::size_t index, ObjectReceipt& object) const {
    const GroupObjects::Impl& objects = prepared->objects.impl();
    object.track_alias = group.track_alias;
    object.group_id = group.group_id;
    object.object_id = object.direction_bits = object.leaf_index = index;
    object.content_hash = objects.content_hashes()[index];
    object.joules_micro = objects.joules_micro(index);
    object.origin = objects.origin(index);
    prepared->tree.prove(index, object.siblings);
  }
};

Result<PreparedGroup> PreparedGroup::prepare(const PublicKey& signer, GroupObjects objects,
                                             const GroupOptions& options) {
  const Time end_time = options.end ? *options.end : now();
  auto start = format_time(options.start.value_or(end_time));
  auto end = format_time(end_time);
  if (!start || !end) return pass_on(start ? end : start);
  auto tree = tree_of(objects);
  if (!tree) return pass_on(tree);

  GroupReceipt group = {
      .version = static_cast<std::uint8_t>(signer.kind() == KeyKind::hybrid ? 3 : 2),
      .track_alias = options.track_alias,
      .group_id = options.group_id,
      .root_hash = tree->root(),
      .leaf_count = objects.size(),
      .joules_total = objects.impl().joules_total(),
      .group_start = std::move(*start),
      .group_end = std::move(*end),
      .signer_id = options.signer_id ? *options.signer_id : signer.fingerprint(),
      .energy_class = options.energy_class,
      .coverage = options.coverage,
      .parent = options.parent,
      .pq_key = Bytes(signer.ml_dsa().begin(), signer.ml_dsa().end())};
  std::ranges::copy(signer.ed25519(), group.signer_pubkey.begin());
  make_room_for_signature(group);
  if (auto valid = check_issuable(group); !valid) return pass_on(valid);
  std::string payload = receipt::payload_of(group);
  return Impl{signer, std::move(group), std::move(payload), std::move(objects), std::move(*tree)}
      .share();
}

Result<PreparedGroup> PreparedGroup::parse(ByteView message, GroupObjects objects) {
  auto group = read_group_message(message);
  if (!group) return pass_on(group);
  if (objects.size() != group->leaf_count) {
    return fail(Reason::content_mismatch, "the group was prepared over {} objects, not {}",
                group->leaf_count, objects.size());
  }
  auto tree = tree_of(objects);
  if (!tree) return pass_on(tree);
  if (tree->root() != group->root_hash) {
    return fail(Reason::content_mismatch,
                "the group was prepared over other objects, or over these in another order");
  }
  if (objects.impl().joules_total() != group->joules_total) {
    return fail(Reason::content_mismatch, "the group was prepared with {} microjoules, not {}",
                group->joules_total, objects.impl().joules_total());
  }
  // Reading the message has checked the key.
  return Impl{claimed_signer(*group).value(), std::move(*group), std::string(text_of(message)),
              std::move(objects), std::move(*tree)}
      .share();
}

ByteView PreparedGroup::message() const noexcept { return bytes_of(impl_->payload); }

Result<SignedGroup> PreparedGroup::attach(ByteView signature) const {
  const auto verifier = Verifier::shared();
  if (!verifier) return pass_on(verifier);
  const auto halves =
      signed_item::split_signature(impl_->signer, message(), signature, receipt::kFamily);
  if (!halves) return pass_on(halves);
  const auto valid = signed_item::judge(verifier->verify_batch(std::span(&*halves, 1)).front(),
                                        impl_->group.version == 3, receipt::kFamily);
  if (!valid) return pass_on(valid);

  GroupReceipt group = impl_->group;
  std::ranges::copy(halves->ed25519_signature, group.sig.begin());
  std::ranges::copy(halves->ml_dsa_signature, group.pq_sig.begin());
  return SignedGroup::Impl{std::move(group), impl_}.share();
}

const GroupReceipt& SignedGroup::receipt() const noexcept { return impl_->group; }
const GroupObjects& SignedGroup::objects() const noexcept { return impl_->prepared->objects; }

Result<ObjectReceipt> SignedGroup::object(std::size_t object_id) const {
  if (object_id >= impl_->group.leaf_count) {
    return fail(Reason::invalid_argument, "the group has no object {}", object_id);
  }
  ObjectReceipt object;
  impl_->describe(object_id, object);
  return object;
}

std::optional<std::size_t> SignedGroup::append_to(std::string& out, ReceiptForm form,
                                                  std::size_t first, std::size_t enough) const {
  const GroupReceipt& group = impl_->group;
  const bool binary = form == ReceiptForm::binary;
  ObjectReceipt object;
  for (std::size_t number = first; number <= group.leaf_count; ++number) {
    if (number > first && out.size() >= enough) return number;
    if (number > 0) {
      impl_->describe(number - 1, object);
      binary ? receipt::append_binary(out, object) : receipt::append_json(out, object);
    } else if (binary) {
      receipt::append_binary(out, group, static_cast<std::uint32_t>(group.leaf_count));
    } else {
      receipt::append_json(out, group);
    }
  }
  return std::nullopt;
}

bool is_group_message(ByteView message) noexcept {
  return text_of(message).starts_with(receipt::kPayloadPrefix);
}

Result<GroupReceipt> read_group_message(ByteView message) {
  GroupReceipt group;
  Reader reader(message);
  const auto read = receipt::read_payload(reader, group);
  if (!is_group_message(message)) return fail(Reason::malformed, "this is no prepared group");
  if (!read && reader.ok()) return pass_on(read);
  if (!reader.at_end()) {
    return fail(Reason::malformed,
                "the prepared group was altered: it must stay byte for byte as it was made, with "
                "no line break added");
  }
  make_room_for_signature(group);
  if (auto valid = check_issuable(group); !valid) return pass_on(valid);
  if (group.leaf_count == 0) return fail(Reason::malformed, "the prepared group has no object");
  if (auto signer = claimed_signer(group); !signer) return pass_on(signer);
  return group;
}

Result<SignedGroup> sign_group(const SecretKey& key, GroupObjects objects,
                               const GroupOptions& options, Signing signing) {
  const auto prepared = PreparedGroup::prepare(key.public_key(), std::move(objects), options);
  if (!prepared) return pass_on(prepared);
  const auto signature = key.sign(prepared->message(), {.signing = signing});
  if (!signature) return pass_on(signature);
  return prepared->attach(*signature);
}

}  // namespace twinseal
