// An approval's binary and JSON forms.
#include <twinseal/settle/quorum.hpp>

#include "authority/encoding.hpp"
#include "authority/key_record_codec.hpp"
#include "authority/quorum_kind.hpp"

namespace twinseal::settle {
namespace {

std::unexpected<Error> bad_approval(std::string_view rule) {
  return fail(Reason::invalid_encoding, "an approval {}", rule);
}

// What writers and readers both demand.
Result<void> check_approval_form(const Approval& approval) {
  const QuorumTraits& traits = traits_of(approval.kind);
  if (approval.epoch == 0) return bad_approval("counts its epoch from 1");
  if (approval.committee.size() != traits.hash_size || is_zero(approval.committee)) {
    return bad_approval("must have its committee's hash");
  }
  if (approval.signatures.empty() || approval.signatures.size() > traits.max_members) {
    return bad_approval(fmt::format("has 1 to {} signatures", traits.max_members));
  }
  std::uint16_t previous = 0;
  for (const MemberSignature& entry : approval.signatures) {
    if (entry.node <= previous) return bad_approval("lists each signer once, in order of node");
    previous = entry.node;
    if (entry.signature.size() != traits.signature_size) {
      return bad_approval(fmt::format("has signatures of {} bytes", traits.signature_size));
    }
    if (entry.key.has_value() != (approval.kind == QuorumKind::zkfmi)) {
      return bad_approval("names its signers' keys if it is zkFMI's, and only then");
    }
    if (entry.key) {
      if (const Result<void> named = check_key_name(*entry.key); !named) return named;
    }
  }
  return {};
}

Result<void> check_approval_suite(Suite suite, QuorumKind kind) {
  if (suite == traits_of(kind).suite) return {};
  return fail(Reason::unsupported_suite, "an approval in this form has the suite {}, not {}",
              name_of(traits_of(kind).suite), name_of(suite));
}

}  // namespace

Result<Bytes> Approval::encode() const {
  if (const Result<void> valid = check_approval_form(*this); !valid) return pass_on(valid);
  std::string bytes;
  Writer out(bytes);
  out.literal(traits_of(kind).magic).number<std::uint16_t>(kVersion);
  write_suite(out, traits_of(kind).suite).number<std::uint64_t>(epoch).bytes(committee);
  out.number<std::uint16_t>(static_cast<std::uint16_t>(signatures.size()));
  for (const MemberSignature& entry : signatures) {
    out.number<std::uint16_t>(entry.node);
    if (entry.key) out.string(entry.key->id).number<std::uint32_t>(entry.key->version);
    out.bytes(entry.signature);
  }
  return copy_of(bytes);
}

Result<Approval> Approval::decode(ByteView bytes) {
  if (bytes.size() > kMaxApprovalSize) {
    return bad_approval(fmt::format("may have at most {} bytes", kMaxApprovalSize));
  }
  Approval approval;
  for (const QuorumKind kind : {QuorumKind::zkfmi, QuorumKind::classical}) {
    if (text_of(bytes).starts_with(traits_of(kind).magic)) approval.kind = kind;
  }
  const bool zkfmi = approval.kind == QuorumKind::zkfmi;
  const QuorumTraits& traits = traits_of(approval.kind);

  Reader in(bytes);
  if (!in.literal(traits.magic)) return fail(Reason::invalid_encoding, "this is no approval");
  const Result<void> known = check_version(in.number<std::uint16_t>(), "the approval");
  if (in.ok() && !known) return pass_on(known);
  const Result<SuiteInfo> suite = read_suite(in);
  if (!suite) return pass_on(suite);
  if (const auto fits = check_approval_suite(suite->suite, approval.kind); !fits) {
    return pass_on(fits);
  }

  approval.epoch = in.number<std::uint64_t>();
  approval.committee = copy_of(in.bytes(traits.hash_size));
  for (auto left = in.number<std::uint16_t>(); left > 0 && in.ok(); --left) {
    MemberSignature& entry = approval.signatures.emplace_back();
    entry.node = in.number<std::uint16_t>();
    if (zkfmi) entry.key = {std::string(in.string()), in.number<std::uint32_t>()};
    entry.signature = copy_of(in.bytes(traits.signature_size));
  }
  if (const Result<void> whole = check_end(in, "the approval"); !whole) return pass_on(whole);
  if (const Result<void> valid = check_approval_form(approval); !valid) return pass_on(valid);
  return approval;
}

Result<std::string> Approval::json() const {
  if (const Result<void> valid = check_approval_form(*this); !valid) return pass_on(valid);
  FormWriter out(traits_of(kind).approval_form);
  if (kind == QuorumKind::zkfmi) out.number("version", kVersion);
  out.suite("suite", traits_of(kind).suite).number("epoch", epoch).bytes("committee", committee);
  out.objects("signatures", signatures, [](FormWriter& inner, const MemberSignature& entry) {
    inner.number("node", entry.node);
    if (entry.key) inner.text("key_id", entry.key->id).number("key_version", entry.key->version);
    inner.bytes("signature", entry.signature);
  });
  return out.finish();
}

Result<Approval> Approval::parse(std::string_view json) {
  Approval approval{.kind = quorum_kind_of(json)};
  Form form(json, traits_of(approval.kind).approval_form);
  form.version();
  const Suite suite = form.suite("suite");
  approval.epoch = form.number<std::uint64_t>("epoch");
  approval.committee = form.bytes("committee");
  approval.signatures = form.objects("signatures", [&](Form& inner) {
    MemberSignature entry{.node = inner.number<std::uint16_t>("node")};
    if (approval.kind == QuorumKind::zkfmi) {
      entry.key = {inner.text("key_id"), inner.number<std::uint32_t>("key_version")};
    }
    entry.signature = inner.bytes("signature");
    return entry;
  });
  if (const Result<void> whole = form.finish(); !whole) return pass_on(whole);
  if (const auto fits = check_approval_suite(suite, approval.kind); !fits) return pass_on(fits);
  if (const Result<void> valid = check_approval_form(approval); !valid) return pass_on(valid);
  return approval;
}

}  // namespace twinseal::settle
