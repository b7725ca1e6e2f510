// What the bytes to sign mean, for a signer who is given nothing else: a device, or a member of a
// threshold group. Each function takes only what the library would have prepared, so no two of them
// take the same bytes. Others are refused, most often as `invalid_encoding`. Threads may call them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>
#include <twinseal/settle/deployment.hpp>
#include <twinseal/settle/key_record.hpp>
#include <twinseal/settle/keys.hpp>
#include <twinseal/settle/quorum.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle {

/// The enrolment whose `message()` this is. It has no proof.
[[nodiscard]] Result<Enrolment> decode_enrolment(ByteView message);

struct RotationTerms {
  /// Neither has a revocation or a rotation proof, which are not signed.
  KeyRecord old_record;
  KeyRecord new_record;
  /// Whether this is the new key's message, and not the old one's.
  bool acknowledges = false;
};

/// Of either message of `rotation_messages`.
[[nodiscard]] Result<RotationTerms> decode_rotation(ByteView message);

/// The message that `Committee::prepare_share` was given for that member. Fails with
/// `content_mismatch` unless this is a share under that very policy.
[[nodiscard]] Result<Bytes> decode_share(const Committee& committee, std::uint16_t node,
                                         ByteView prepared);

struct ChangeTerms {
  std::string network;
  Deployment deployment;
  /// The signature serves only while the registry has had exactly so many.
  std::uint64_t earlier_changes = 0;
  /// "enrol", "rotate", "revoke", "import", "archive" or "hand-over". Refuse any other.
  std::string operation;

  /// To enrol, the new key. To rotate, the old key and the new.
  std::vector<KeyRecord> records;
  /// To revoke, the key and its end.
  std::string key_id;
  Seconds at = 0;
  /// To import, the snapshot's SHA-512. To archive, the committee's hash.
  Bytes hash;
  /// To hand over, the new administrator.
  std::optional<SuiteKey> administrator;
};

/// Of a `RegistryChange`'s message.
[[nodiscard]] Result<ChangeTerms> decode_change(ByteView message);

}  // namespace settle
}  // namespace TWINSEAL_EXPORT twinseal
