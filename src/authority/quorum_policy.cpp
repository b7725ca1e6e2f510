// A committee's policy: its rules, its hash and its JSON forms.
#include <algorithm>
#include <set>

#include <twinseal/settle/quorum.hpp>

#include "authority/encoding.hpp"
#include "authority/key_record_codec.hpp"
#include "authority/quorum_kind.hpp"
#include "authority/scheme.hpp"
#include "hash/shake.hpp"

namespace twinseal::settle {
namespace {

Result<void> check_policy_fields(const QuorumPolicy& policy) {
  const auto refuse = [](std::string_view rule) {
    return fail(Reason::invalid_encoding, "a policy {}", rule);
  };
  if (policy.kind > QuorumKind::classical) return refuse("must be of a known kind");
  if (policy.epoch == 0) return refuse("counts its epoch from 1");
  if (policy.context.empty() || policy.context.size() > 1024) {
    return refuse("has a context of 1 to 1024 bytes");
  }
  if (is_zero(policy.classical_binding) == (policy.kind == QuorumKind::zkfmi)) {
    return refuse("has a classical binding that is not zero if it is zkFMI's, and only then");
  }
  if (const std::size_t most = traits_of(policy.kind).max_members; policy.members.size() > most) {
    return refuse(fmt::format("of this kind has at most {} members", most));
  }
  if (policy.threshold == 0 || policy.threshold > policy.members.size()) {
    return refuse(fmt::format("of {} members cannot have the threshold {}", policy.members.size(),
                              policy.threshold));
  }
  return check_purpose(policy.purpose);
}

// What no two members may share. A half of a key counts, since one holder could pass for two.
class SeenMembers {
 public:
  Result<void> add(const Member& member, const QuorumPolicy& policy) {
    const KeyRecord& key = member.key;
    const Suite suite = traits_of(policy.kind).suite;
    if (const Result<void> shaped = key.check_shape(); !shaped) return shaped;
    if (member.node <= last_node_) return fail(Reason::invalid_key, "nodes must rise, from 1");
    last_node_ = member.node;
    if (key.suite != suite || key.purpose != policy.purpose) {
      return fail(Reason::invalid_key, "the key is {} for {}, and must be {} for {}",
                  name_of(key.suite), name_of(key.purpose), name_of(suite),
                  name_of(policy.purpose));
    }
    if (!participants_.insert(key.participant_id).second) return repeated("participant");
    if (!key_ids_.insert(key.key_id).second) return repeated("key id");
    for (const ByteView half : components_of(suite, key.public_key)) {
      if (!halves_.insert(text_of(half)).second) return repeated("key, or a half of it");
    }
    if (const auto fit = SuiteKey::from_bytes(suite, key.public_key); !fit) return pass_on(fit);
    return {};
  }

 private:
  static std::unexpected<Error> repeated(std::string_view what) {
    return fail(Reason::invalid_key, "an earlier member has the same {}", what);
  }

  std::uint16_t last_node_ = 0;
  std::set<std::string_view> participants_;
  std::set<std::string_view> key_ids_;
  std::set<std::string_view> halves_;
};

Bytes policy_hash(const QuorumPolicy& policy) {
  const bool zkfmi = policy.kind == QuorumKind::zkfmi;
  std::string bytes;
  Writer out(bytes);
  out.literal(zkfmi ? "ZKFMI:PQ-QUORUM-POLICY:v1" : "TWINSEAL:QUORUM-ROSTER:v1")
      .number<std::uint16_t>(kVersion)
      .number<std::uint64_t>(policy.epoch)
      .number<std::uint16_t>(std::to_underlying(policy.purpose))
      .sized(policy.context);
  if (zkfmi) out.bytes(policy.classical_binding);
  out.number<std::uint16_t>(policy.threshold);
  out.number<std::uint16_t>(static_cast<std::uint16_t>(policy.members.size()));
  for (const Member& member : policy.members) {
    write_member_key(out.number<std::uint16_t>(member.node), member.key);
  }
  if (zkfmi) return copy_of(sha256(bytes_of(bytes)));
  Bytes digest(traits_of(policy.kind).hash_size);
  hash::shake({.input = {bytes_of(bytes)}, .output = digest});
  return digest;
}

}  // namespace

Result<Committee> Committee::create(QuorumPolicy policy) {
  if (const Result<void> valid = check_policy_fields(policy); !valid) return pass_on(valid);
  SeenMembers seen;
  for (const Member& member : policy.members) {
    const Result<void> fits = seen.add(member, policy);
    if (!fits) return about(fmt::format("member {}", member.node), fits.error());
  }
  Bytes digest = policy_hash(policy);
  return Committee(std::move(policy), std::move(digest));
}

Result<Committee> Committee::parse(std::string_view json) {
  QuorumPolicy policy{.kind = quorum_kind_of(json)};
  Form form(json, traits_of(policy.kind).policy_form);
  form.version();
  policy.epoch = form.number<std::uint64_t>("epoch");
  policy.purpose = form.purpose("purpose");
  policy.context = form.bytes("context");
  if (policy.kind == QuorumKind::zkfmi) {
    policy.classical_binding = form.array<sizeof(Sha256Digest)>("classical_binding");
  }
  policy.threshold = form.number<std::uint16_t>("threshold");
  policy.members = form.objects("members", [](Form& inner) {
    return Member{inner.number<std::uint16_t>("node"), inner.object("key", read_record_members)};
  });
  if (const Result<void> whole = form.finish(); !whole) return pass_on(whole);
  return create(std::move(policy));
}

Result<std::string> Committee::json() const {
  const bool zkfmi = policy_.kind == QuorumKind::zkfmi;
  const FormKind& kind = traits_of(policy_.kind).policy_form;
  FormWriter out(kind);
  if (zkfmi) out.number("version", kVersion);
  out.number("epoch", policy_.epoch).text("purpose", name_of(policy_.purpose));
  out.bytes("context", policy_.context);
  if (zkfmi) out.bytes("classical_binding", policy_.classical_binding);
  out.number("threshold", policy_.threshold);
  out.objects("members", policy_.members, [](FormWriter& inner, const Member& member) {
    inner.number("node", member.node).object("key", member.key, write_record_members);
  });
  return within_limit(out.finish(), kind);
}

Suite Committee::suite() const noexcept { return traits_of(policy_.kind).suite; }

Result<const Member*> Committee::member(std::uint16_t node) const {
  const auto found = std::ranges::lower_bound(policy_.members, node, {}, &Member::node);
  if (found != policy_.members.end() && found->node == node) return &*found;
  return fail(Reason::not_found, "the committee has no member {}", node);
}

Result<const Member*> Committee::member(const SuiteKey& key) const {
  for (const Member& candidate : policy_.members) {
    if (check_holder(candidate.key, key)) return &candidate;
  }
  return fail(Reason::not_found, "no member of the committee has the {} key {}",
              name_of(key.suite()), key.fingerprint());
}

}  // namespace twinseal::settle
