// The two exchanges of messages: the ceremony that makes a key, and an attempt to sign with it.
// EXPERIMENTAL. Every message goes to every party, by any means and in any order. Messages are
// signed and may be public, so whoever relays or combines them needs no secret and no trust.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>
#include <twinseal/settle/threshold/group.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle::threshold {

/// What a message claims, with no signature checked.
struct Heading {
  /// `ceremony_message` or `signing_message`.
  FileKind kind{};
  /// Of its ceremony or attempt.
  Id exchange{};
  /// From 1.
  std::size_t round = 0;
  Seat sender = 0;

  /// Reads only the first 128 bytes, and needs no more.
  [[nodiscard]] static Result<Heading> peek(ByteView message);
};

/// The first round that lacks a message, and whose it lacks. Once nothing is lacking, `round` is
/// the last and `awaited` is empty. To be awaited is no blame: a party that was cheated in private
/// falls silent.
struct Progress {
  std::size_t round = 1;
  std::vector<Seat> awaited;
};

/// The messages of a ceremony or an attempt that have come so far. For one thread at a time.
class Exchange {
 public:
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  [[nodiscard]] const Id& id() const noexcept;

  /// Verifies a message and keeps it. A second copy changes nothing, and nor does a refusal:
  /// `wrong_scope` for another exchange's, `not_authorised` if its sender has no part in this one,
  /// `invalid_signature`, and `misbehaved` if its sender signed something malformed, or two
  /// different messages for one round.
  [[nodiscard]] Result<void> add(ByteView message);

  [[nodiscard]] Progress progress() const;

  class Impl;
  [[nodiscard]] Impl& impl() const noexcept { return *impl_; }

 protected:
  explicit Exchange(std::unique_ptr<Impl> impl);
  Exchange(Exchange&& other) noexcept;
  Exchange& operator=(Exchange&& other) noexcept;
  ~Exchange();

 private:
  std::unique_ptr<Impl> impl_;
};

/// All the members make a key, in five rounds.
class Ceremony : public Exchange {
 public:
  static constexpr std::size_t kRounds = 5;

  explicit Ceremony(Plan plan);

  [[nodiscard]] const Plan& plan() const noexcept;

  /// The group that every member has confirmed. Fails with `incomplete`, with `misbehaved`, or with
  /// `diverged` if members saw different messages, which does not show whose fault it is.
  [[nodiscard]] Result<Group> group() const;
};

/// A request that some members of a group sign something. Anyone can write one.
struct Proposal {
  Id group{};
  /// Random, so that no two attempts are the same.
  std::array<std::uint8_t, 32> nonce{};
  /// Exactly as many as the threshold, in ascending order.
  std::vector<Seat> signers;
  /// From 1 to the size's `most_slots`. Fewer make shorter messages, and more attempts.
  std::uint32_t slots = 0;
  /// As for `SecretKey::sign`: a prepared record's `message()` and no context, for example.
  Bytes message;
  Bytes context;
  /// Travels with the message, such as a body whose hash it holds. It is NOT signed.
  Bytes annex;

  /// With a fresh nonce and the most slots. `signers` may be in any order. Fails as
  /// `Attempt::open`.
  [[nodiscard]] static Result<Proposal> create(const Group& group, std::vector<Seat> signers,
                                               ByteView message, ByteView context = {});

  [[nodiscard]] static Result<Proposal> parse(ByteView contents);
  /// Fails with `limit_exceeded` or `invalid_argument` rather than write what `parse` refuses.
  [[nodiscard]] Result<Bytes> encode() const;
};

/// The signers answer a proposal, in three rounds.
class Attempt : public Exchange {
 public:
  static constexpr std::size_t kRounds = 3;

  /// Fails with `wrong_scope` for another group's proposal, and with `invalid_argument` for
  /// signers, slots or a context that it cannot have.
  [[nodiscard]] static Result<Attempt> open(Group group, Proposal proposal);

  [[nodiscard]] const Group& group() const noexcept;
  [[nodiscard]] const Proposal& proposal() const noexcept;

  /// The signature, as `SecretKey::sign` would give it, once the ordinary verifier has accepted it.
  /// Fails as `Ceremony::group` does, or with `no_signature` if chance left no slot that works.
  /// After any failure but `incomplete`, start again from a new proposal.
  [[nodiscard]] Result<Bytes> combine() const;

  /// The signers whose responses no honest signer could have given, whether or not the others
  /// suffice. Fails as `Ceremony::group` does, for a fault before the responses.
  [[nodiscard]] Result<std::vector<Seat>> blame() const;

 private:
  using Exchange::Exchange;
};

}  // namespace settle::threshold
}  // namespace TWINSEAL_EXPORT twinseal
