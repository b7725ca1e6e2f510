// The key registry: which key speaks for which participant, for what, and when. These are rules
// alone, with no clock and no storage of their own. A refused operation changes nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>
#include <twinseal/settle/deployment.hpp>
#include <twinseal/settle/instruction.hpp>
#include <twinseal/settle/key_record.hpp>
#include <twinseal/settle/keys.hpp>
#include <twinseal/settle/quorum.hpp>
#include <twinseal/settle/store.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle {

inline constexpr std::size_t kMaxSnapshotSize = std::size_t{256} << 20;

/// One change to one registry, which has passed every check but the administrator's.
struct RegistryChange {
  /// What the administrator signs, under the purpose `governance`. No signature of it serves once
  /// another change has been made.
  Bytes message;
  /// The records that it adds or ends, as they would then be, in order of id.
  std::vector<KeyRecord> records;
};

/// Gives the administrator's signature. The store is locked meanwhile. So to ask a person, keep the
/// change and fail, which undoes it, and then make it again with the signature.
using Consent = std::function<Result<Bytes>(const RegistryChange&)>;

/// Consents to anything. The key must outlive the result.
[[nodiscard]] Consent consent_of(const SigningKey& administrator);

/// What a verification is for.
enum class Use : std::uint8_t {
  /// To authorise. A `now` before the registry's latest rotation or revocation counts as that time,
  /// so that setting a clock back revives no key.
  live,
  /// The same, and an accepted message is remembered for good, before the caller hears of it. It is
  /// `replayed` from then on, whatever signatures it comes with: at most once, not exactly once.
  once,
  /// To learn what held at `now`, however long ago. It authorises nothing.
  audit,
};

/// A view of a store, which must outlive it. For one thread at a time.
class KeyRegistry {
 public:
  /// Starts a registry in a store that has none. Every change will need the consent of
  /// `administrator`, or fail with `consent_required`. Leave it out only where the caller is itself
  /// the authority, and has checked the approval of each change.
  [[nodiscard]] static Result<KeyRegistry> create(Store& store, std::string network,
                                                  Deployment deployment,
                                                  const std::optional<SuiteKey>& administrator);

  /// A registry that is not `expected`'s, in id and mode, is `invalid_purpose`.
  [[nodiscard]] static Result<KeyRegistry> open(Store& store,
                                                const std::optional<Deployment>& expected = {});

  [[nodiscard]] const std::string& network() const noexcept { return network_; }
  [[nodiscard]] const Deployment& deployment() const noexcept { return deployment_; }
  [[nodiscard]] Result<std::optional<SuiteKey>> administrator() const;

  /// Enters a first-generation key. Its id must be the deployment's, a slash and a name without
  /// one. Neither the key nor a half of it may have been seen before. `now` matters only where
  /// another key vouches for it.
  [[nodiscard]] Result<void> enrol(const Enrolment& enrolment, Seconds now, const Consent& consent);

  /// Ends the old key and starts `successor`, in one step. It keeps any revocation that the old key
  /// had coming. The rules for a new key's id and halves apply.
  [[nodiscard]] Result<void> rotate(const KeyRecord& successor, Seconds now,
                                    const Consent& consent);

  /// Ends a key and all that descend from it at `at`, past or future, unless they end sooner. There
  /// is no undoing it. Returns their ids, this one first.
  [[nodiscard]] Result<std::vector<std::string>> revoke(std::string_view key_id, Seconds at,
                                                        Seconds now, const Consent& consent);

  /// Replaces the administrator. The request is for the purpose `governance`, and shows that
  /// someone holds the new key, without which nothing could be changed again. It is not enrolled.
  [[nodiscard]] Result<void> hand_over(const Enrolment& request, const Consent& consent);

  /// The record, live or not.
  [[nodiscard]] Result<KeyRecord> find(std::string_view key_id) const;

  /// The record if it is that generation, has that purpose and was live at `at`. A successor is not
  /// live before its predecessor has ended, whatever its own dates say.
  [[nodiscard]] Result<KeyRecord> lookup(const KeyName& name, Purpose purpose, Seconds at,
                                         Use use = Use::live) const;

  /// Every record, in bytewise order of id.
  [[nodiscard]] Result<std::vector<KeyRecord>> list() const;

  /// The same as zkFMI's snapshot, in JSON.
  [[nodiscard]] Result<std::string> export_snapshot() const;

  /// Adds the records that are new, and the revocations that are earlier than ours, and returns the
  /// ids of the keys that it added or ended. Rotations are verified. A snapshot has no proofs of
  /// possession, so the administrator answers for its first generations.
  [[nodiscard]] Result<std::vector<std::string>> import_snapshot(std::string_view json, Seconds now,
                                                                 const Consent& consent);

  /// Keeps a policy for good, so that what it approved can be checked after it has been replaced.
  [[nodiscard]] Result<void> archive(const Committee& committee, const Consent& consent);
  [[nodiscard]] Result<Committee> archived(ByteView hash) const;

  /// For each instruction, the record of the key that signed it. The expected network and
  /// deployment must be the registry's. A failure of the store is every instruction's.
  [[nodiscard]] std::vector<Result<KeyRecord>> verify(std::span<const Instruction> instructions,
                                                      const Expectation& expected,
                                                      Use use = Use::live);

  /// `Committee::verify_instruction`, and each signer's key must be live here too.
  [[nodiscard]] Result<SigningInput> verify(const Committee& committee, const Approval& approval,
                                            ByteView message, const Expectation& expected,
                                            Use use = Use::live);

 private:
  KeyRegistry(Store& store, std::string network, Deployment deployment)
      : store_(&store), network_(std::move(network)), deployment_(std::move(deployment)) {}
  Store* store_;
  std::string network_;
  Deployment deployment_;
};

}  // namespace settle
}  // namespace TWINSEAL_EXPORT twinseal
