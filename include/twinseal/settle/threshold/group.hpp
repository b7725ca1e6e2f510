// Who shares a key, and what is public about it. EXPERIMENTAL. Nothing here is secret, and the
// formats are in docs/threshold-format.md.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/keys.hpp>
#include <twinseal/result.hpp>
#include <twinseal/settle/keys.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle::threshold {

/// The most that any parser here reads. More is `limit_exceeded`. Each also fails with
/// `unknown_version`, and with `invalid_encoding` for another kind of file or a damaged one.
inline constexpr std::size_t kMaxFileSize = std::size_t{64} << 20;

enum class FileKind : std::uint8_t {
  member = 1,
  plan,
  group,
  dealing,
  proposal,
  ceremony_message,
  signing_message,
  // These are encrypted, and stay in a party's folder.
  share,
  usage,
  state,
};

/// What a file says that it is, from its first 32 bytes.
[[nodiscard]] std::optional<FileKind> kind_of(ByteView contents);

/// For people: "ceremony message".
[[nodiscard]] std::string_view name_of(FileKind kind) noexcept;

/// The hash that names a ceremony, a group or an attempt.
using Id = std::array<std::uint8_t, 48>;

/// A member's place in its plan, from 0.
using Seat = std::size_t;

/// A size of committee that can sign. A slot is one try within an attempt to sign.
struct Size {
  std::size_t threshold;
  std::size_t parties;
  /// With so many slots, one attempt in two gives a signature.
  std::uint32_t even_slots;
  /// With so many, 99 in 100 do. This is the default, and the most allowed.
  std::uint32_t most_slots;
};

[[nodiscard]] std::span<const Size> sizes() noexcept;

/// Any other size is `invalid_argument`: use a quorum certificate for it.
[[nodiscard]] Result<Size> find_size(std::size_t threshold, std::size_t parties);

/// A party's card. Anyone can write one, so compare fingerprints with its owner.
struct Member {
  /// Matches `[a-z0-9][a-z0-9_-]{0,31}`.
  std::string name;
  /// A hybrid key, which signs its messages.
  PublicKey identity;
  /// Of the suite `x25519_ml_kem_768`, for what is sent to it alone.
  SuiteKey inbox;

  [[nodiscard]] static Result<Member> parse(ByteView contents);
  [[nodiscard]] Bytes encode() const;

  /// "sha256:" and the hex SHA-256 of the encoding, which covers all three fields.
  [[nodiscard]] std::string fingerprint() const;

  friend bool operator==(const Member&, const Member&) = default;
};

/// A committee, and a random label that makes this try at a key differ from every other. Immutable.
class Plan {
 public:
  /// Fails as `find_size` does, with `invalid_argument` for a member that is not as described
  /// above, and with `duplicate_key` if two share a name or a key.
  [[nodiscard]] static Result<Plan> create(std::size_t threshold, std::vector<Member> members);

  [[nodiscard]] static Result<Plan> parse(ByteView contents);
  [[nodiscard]] Bytes encode() const;

  /// Also that of its ceremony.
  [[nodiscard]] const Id& id() const noexcept { return id_; }
  [[nodiscard]] const Size& size() const noexcept { return size_; }
  /// By seat.
  [[nodiscard]] const std::vector<Member>& members() const noexcept { return members_; }

 private:
  using Label = std::array<std::uint8_t, 32>;

  Plan() = default;
  static Result<Plan> assemble(std::size_t threshold, std::vector<Member> members,
                               const Label& label);

  Size size_{};
  std::vector<Member> members_;
  Label label_{};
  Id id_{};
};

/// A shared key's public values, which proposing and combining need. Verifiers need only
/// `public_key`. Anyone can write one, with any members and origin, so compare `id` with the
/// members. Immutable: copies are cheap, and threads may share one.
class Group {
 public:
  /// Also fails with `invalid_key` unless the values agree with each other.
  [[nodiscard]] static Result<Group> parse(ByteView contents);
  [[nodiscard]] const Bytes& encode() const noexcept;

  [[nodiscard]] const Id& id() const noexcept;
  [[nodiscard]] const Plan& plan() const noexcept;
  /// An ordinary hybrid key.
  [[nodiscard]] const PublicKey& public_key() const noexcept;
  /// Whether a dealer made the key, and so could have kept it.
  [[nodiscard]] bool dealt() const noexcept;

  struct Impl;
  [[nodiscard]] const Impl& impl() const noexcept { return *impl_; }

 private:
  explicit Group(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<const Impl> impl_;
};

/// A key that one machine made, with each member's share sealed to that member. THAT MACHINE COULD
/// SIGN ALONE, so this is for tests, and for those who knowingly accept it. Use a `Ceremony`.
struct Dealing {
  Group group;
  /// By seat.
  std::vector<Bytes> sealed_shares;

  /// Fails with `unavailable` in a build without OpenSSL 3.5.
  [[nodiscard]] static Result<Dealing> deal_knowing_the_key(const Plan& plan);

  [[nodiscard]] static Result<Dealing> parse(ByteView contents);
  [[nodiscard]] Bytes encode() const;
};

}  // namespace settle::threshold
}  // namespace TWINSEAL_EXPORT twinseal
