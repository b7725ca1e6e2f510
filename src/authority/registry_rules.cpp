#include "authority/registry_rules.hpp"

#include <twinseal/settle/signature.hpp>

#include "authority/encoding.hpp"
#include "json/string.hpp"

namespace twinseal::settle {
namespace {

// Null if there is none.
const char* succession_fault(const KeyRecord& old, const KeyRecord& successor) {
  const SuiteInfo before = *find_suite(old.suite);
  const SuiteInfo after = *find_suite(successor.suite);
  if (successor.rotation_proof->old_key_version != old.key_version) {
    return "the proof names another generation of the old key";
  }
  if (successor.key_version != std::uint64_t{old.key_version} + 1) {
    return "a successor's generation is one more than the old key's";
  }
  if (successor.participant_id != old.participant_id || successor.purpose != old.purpose) {
    return "a successor has the old key's participant and purpose";
  }
  if (successor.public_key == old.public_key) return "the successor is the old key again";
  if (before.post_quantum && !after.post_quantum) return "a classical key cannot follow a PQ one";
  if (before.hybrid && !after.hybrid) return "only a hybrid key can follow a hybrid one";
  return nullptr;
}

Result<void> check_rotation_signature(const KeyRecord& signer, ByteView message,
                                      ByteView signature) {
  const Result<void> holds = verify_signature(
      {signer.suite, signer.public_key, Purpose::key_rotation, message, signature});
  if (holds) return {};
  return about(fmt::format("the key {}", json::excerpt(signer.key_id)), holds.error());
}

}  // namespace

Result<KeyRecord> find_record(RegistryTables& tables, std::string_view key_id) {
  if (std::optional<KeyRecord> record = tables.find(key_id)) return std::move(*record);
  return fail(Reason::not_found, "the registry has no key {}", json::excerpt(key_id));
}

Result<void> check_in_force(RegistryTables& tables, const KeyRecord& record, Seconds at) {
  if (const Result<void> live = record.check_live(at); !live) return live;
  if (record.rotation_proof) {
    const Result<KeyRecord> old = find_record(tables, record.rotation_proof->old_key_id);
    if (!old) return pass_on(old);
    if (!old->revoked_at || at < *old->revoked_at) {
      return fail(Reason::not_yet_valid, "at {}, the key {} had not yet replaced {}", time_text(at),
                  json::excerpt(record.key_id), json::excerpt(old->key_id));
    }
  }
  return tables.state().deployment.admit_key(record.suite);
}

Result<void> check_unseen(RegistryTables& tables, const KeyRecord& record) {
  if (find_suite(record.suite)->support != SuiteSupport::named) {
    const Result<SuiteKey> fit = SuiteKey::from_bytes(record.suite, record.public_key);
    if (!fit) return pass_on(fit);
  }
  const std::optional<std::string> holder = tables.earlier_holder(record);
  if (!holder) return {};
  return fail(Reason::duplicate_key, "the registry has had this key, or a half of it, as {}",
              json::excerpt(*holder));
}

Result<void> check_succession(RegistryTables& tables, const KeyRecord& old,
                              const KeyRecord& successor) {
  if (const char* const fault = succession_fault(old, successor)) {
    return fail(Reason::invalid_rotation, "{}", fault);
  }
  if (const std::optional<KeyRecord> other = tables.successor_of(old)) {
    return fail(Reason::invalid_rotation, "the old key has been replaced by {}",
                json::excerpt(other->key_id));
  }
  const Result<RotationMessages> messages = rotation_messages(old, successor);
  if (!messages) return pass_on(messages);
  const RotationProof& proof = *successor.rotation_proof;
  const Result<void> authorized =
      check_rotation_signature(old, messages->authorize, proof.old_to_new);
  if (!authorized) return authorized;
  return check_rotation_signature(successor, messages->acknowledge, proof.new_to_old);
}

std::vector<std::string> end_line(RegistryTables& tables, KeyRecord first, Seconds at) {
  std::vector<std::string> ids;
  for (std::optional<KeyRecord> record = std::move(first); record;
       record = tables.successor_of(*record)) {
    tables.end_at(*record, at);
    ids.push_back(record->key_id);
  }
  return ids;
}

Result<void> obtain_consent(RegistryTables& tables, const Consent& consent,
                            std::string_view operation, std::string_view details) {
  RegistryState& state = tables.state();
  if (state.administrator) {
    if (!consent) return fail(Reason::consent_required, "the administrator must consent to this");
    std::string change;
    Writer out(change);
    out.literal(kChangeDomain).string(state.network);
    out.sized(state.deployment.encode()).number<std::uint64_t>(state.changes);
    out.string(operation).string(details);
    const Result<Bytes> signature = consent({copy_of(change), tables.changed()});
    if (!signature) return pass_on(signature);
    const Result<void> holds =
        verify_signature(*state.administrator, Purpose::governance, bytes_of(change), *signature);
    if (!holds && holds.error().reason == Reason::unavailable) return holds;
    if (!holds) {
      return fail(Reason::consent_required, "the consent is not that of the administrator, {}",
                  state.administrator->fingerprint());
    }
  }
  ++state.changes;
  tables.save_state();
  return {};
}

Consent consent_of(const SigningKey& administrator) {
  return [&administrator](const RegistryChange& change) {
    return administrator.sign(Purpose::governance, change.message);
  };
}

}  // namespace twinseal::settle
