// Approvals by k members of a committee of n, each of whom signs alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/digest.hpp>
#include <twinseal/result.hpp>
#include <twinseal/settle/instruction.hpp>
#include <twinseal/settle/key_record.hpp>
#include <twinseal/settle/keys.hpp>
#include <twinseal/settle/suite.hpp>
#include <twinseal/verifier.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle {

/// Of an approval's binary form.
inline constexpr std::size_t kMaxApprovalSize = std::size_t{1} << 20;
/// Of the JSON form of a policy or an approval.
inline constexpr std::size_t kMaxQuorumFormSize = std::size_t{16} << 20;

enum class QuorumKind : std::uint8_t {
  certificate,  ///< Up to 256 members, who sign with the composite.
  zkfmi,        ///< Up to 64, who sign with ML-DSA-65 alone.
};

struct Member {
  /// These rise through a policy, from 1, and may have gaps.
  std::uint16_t node = 0;
  KeyRecord key;

  friend bool operator==(const Member&, const Member&) = default;
};

struct QuorumPolicy {
  QuorumKind kind = QuorumKind::certificate;
  std::uint64_t epoch = 1;
  /// Every member's key has it too.
  Purpose purpose = Purpose::settlement_instruction;
  /// 1 to 1024 bytes that tell this committee from others with the same members.
  Bytes context;
  /// For zkFMI, the hash of a classical committee, whose signature is the application's to check. A
  /// certificate has none, and leaves it zero.
  Sha256Digest classical_binding{};
  std::uint16_t threshold = 0;
  std::vector<Member> members;

  friend bool operator==(const QuorumPolicy&, const QuorumPolicy&) = default;
};

struct MemberSignature {
  std::uint16_t node = 0;
  /// In zkFMI's approvals alone.
  std::optional<KeyName> key;
  Bytes signature;

  friend bool operator==(const MemberSignature&, const MemberSignature&) = default;
};

/// Signatures in order of node. One member's share is an approval with one. Nothing in it is to be
/// believed until a `Committee` has verified it.
struct Approval {
  QuorumKind kind = QuorumKind::certificate;
  std::uint64_t epoch = 0;
  /// As `Committee::hash` gives it.
  Bytes committee;
  std::vector<MemberSignature> signatures;

  [[nodiscard]] Result<Bytes> encode() const;
  [[nodiscard]] static Result<Approval> decode(ByteView bytes);

  /// zkFMI's JSON form, or ours for a certificate.
  [[nodiscard]] Result<std::string> json() const;
  [[nodiscard]] static Result<Approval> parse(std::string_view json);

  friend bool operator==(const Approval&, const Approval&) = default;
};

/// A policy that is fit for use. It is the verifier's own: an approval never carries one. Messages
/// have 1 to `kMaxMessageSize` bytes, and a `now` of zero is `invalid_argument`. An immutable
/// value, which threads may share.
class Committee {
 public:
  /// Fails with `invalid_encoding` for the policy's own fields, and with `invalid_key` for a member
  /// that is out of order, of the wrong suite or purpose, or shares anything with another.
  [[nodiscard]] static Result<Committee> create(QuorumPolicy policy);

  /// zkFMI's JSON form, or ours for a certificate.
  [[nodiscard]] static Result<Committee> parse(std::string_view json);
  [[nodiscard]] Result<std::string> json() const;

  [[nodiscard]] const QuorumPolicy& policy() const noexcept { return policy_; }
  [[nodiscard]] Suite suite() const noexcept;
  /// Of the whole policy: 48 bytes of SHAKE256, or zkFMI's SHA-256. Valid while this object lives.
  [[nodiscard]] ByteView hash() const noexcept { return hash_; }

  /// Valid while this object lives. Fail with `not_found`.
  [[nodiscard]] Result<const Member*> member(std::uint16_t node) const;
  [[nodiscard]] Result<const Member*> member(const SuiteKey& key) const;

  /// Has `verifier` prepare every member's key now, instead of step by step as it meets them.
  void prepare_keys(const Verifier& verifier) const;

  /// What that member signs, under the policy's purpose.
  [[nodiscard]] Result<Bytes> prepare_share(std::uint16_t node, ByteView message) const;
  /// Verifies the signature first.
  [[nodiscard]] Result<Approval> attach_share(std::uint16_t node, ByteView signature,
                                              ByteView message, Seconds now) const;
  /// Both steps. A key that is not that member's is `invalid_key`.
  [[nodiscard]] Result<Approval> sign_share(std::uint16_t node, const SigningKey& key,
                                            ByteView message, Seconds now,
                                            Signing signing = Signing::hedged) const;

  /// As `verify`, but there may be too few signatures.
  [[nodiscard]] Result<void> verify_share(const Approval& share, ByteView message,
                                          Seconds now) const;

  /// Joins shares that are in order of node, and verifies the result.
  [[nodiscard]] Result<Approval> assemble(std::span<const Approval> shares, ByteView message,
                                          Seconds now) const;

  /// Whether enough members signed `message`, all of whose keys are live. Every signature must
  /// hold, surplus ones too. By default, the process's own verifier is used.
  [[nodiscard]] Result<void> verify(const Approval& approval, ByteView message, Seconds now,
                                    const std::optional<Verifier>& verifier = {}) const;

  /// The same without a clock. It shows what was once approved, and authorises nothing now.
  [[nodiscard]] Result<void> verify_archived(const Approval& approval, ByteView message,
                                             const std::optional<Verifier>& verifier = {}) const;

  /// `verify`, where the message is a signing input. An approval has no expiry or scope but what
  /// its message gives it, so prefer this.
  [[nodiscard]] Result<SigningInput> verify_instruction(const Approval& approval, ByteView message,
                                                        const Expectation& expected) const;

  /// The signing input that `message` is, if its kind is this committee's purpose.
  [[nodiscard]] Result<SigningInput> read_instruction(ByteView message) const;

  friend bool operator==(const Committee&, const Committee&) = default;

 private:
  Committee(QuorumPolicy policy, Bytes hash) : policy_(std::move(policy)), hash_(std::move(hash)) {}
  QuorumPolicy policy_;
  Bytes hash_;
};

}  // namespace settle
}  // namespace TWINSEAL_EXPORT twinseal
