// A participant's key for one purpose and one span of time, and the proofs that bring it into a
// registry.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>
#include <twinseal/settle/keys.hpp>
#include <twinseal/settle/suite.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle {

/// Of the JSON form of a key record or an enrolment.
inline constexpr std::size_t kMaxKeyRecordSize = std::size_t{1} << 20;
inline constexpr std::size_t kMaxBindingSize = std::size_t{64} * 1024;

struct RotationProof {
  std::string old_key_id;
  std::uint32_t old_key_version = 0;
  Bytes old_to_new;
  Bytes new_to_old;

  friend bool operator==(const RotationProof&, const RotationProof&) = default;
};

/// zkFMI's key record. An id is 1 to 256 bytes of UTF-8 without control characters.
struct KeyRecord {
  std::string participant_id;
  std::string key_id;
  Suite suite = Suite::composite;
  /// Its generation: one more than that of the key that it replaced.
  std::uint32_t key_version = 1;
  Purpose purpose = Purpose::settlement_instruction;
  Bytes public_key;
  Seconds not_before = 0;
  Seconds not_after = 0;
  std::optional<Seconds> revoked_at;
  std::optional<RotationProof> rotation_proof;
  /// Points at a credential of the participant's. It is signed, and never interpreted.
  std::optional<std::string> dekyx_binding;

  /// Whether the fields agree with each other: `invalid_encoding`, `invalid_time`, `invalid_key` or
  /// `invalid_purpose`.
  [[nodiscard]] Result<void> check_shape() const;
  /// The same, and then `revoked`, `not_yet_valid` or `expired`.
  [[nodiscard]] Result<void> check_live(Seconds now) const;

  /// zkFMI's JSON form. Both check the shape.
  [[nodiscard]] Result<std::string> json() const;
  [[nodiscard]] static Result<KeyRecord> parse(std::string_view json);

  friend bool operator==(const KeyRecord&, const KeyRecord&) = default;
};

/// A request to enter a key in the registry of one network and deployment.
struct Enrolment {
  std::string network;
  std::string deployment;
  KeyRecord record;
  /// The id of the key that signs. That is the record's own, which proves possession. For a key
  /// that cannot sign, it is a live key of the same participant.
  std::string prover;
  /// Its signature of `message`, under the purpose `key_rotation`.
  Bytes proof;

  [[nodiscard]] Result<Bytes> message() const;
  /// Fills in `proof`. Where the record proves itself, any other key is `invalid_key`.
  [[nodiscard]] Result<void> sign(const SigningKey& key, Signing signing = Signing::hedged);

  [[nodiscard]] Result<std::string> json() const;
  [[nodiscard]] static Result<Enrolment> parse(std::string_view json);

  friend bool operator==(const Enrolment&, const Enrolment&) = default;
};

/// What the old key and the new one sign, each under the purpose `key_rotation`.
struct RotationMessages {
  Bytes authorize;
  Bytes acknowledge;
};
[[nodiscard]] Result<RotationMessages> rotation_messages(const KeyRecord& old_record,
                                                         const KeyRecord& new_record);

/// `new_record` with its rotation proof. A key that is not its record's is `invalid_key`. Whether
/// the rotation is allowed is for the registry to say.
[[nodiscard]] Result<KeyRecord> sign_rotation(const KeyRecord& old_record,
                                              const SigningKey& old_key, KeyRecord new_record,
                                              const SigningKey& new_key,
                                              Signing signing = Signing::hedged);

}  // namespace settle
}  // namespace TWINSEAL_EXPORT twinseal
