// Starting a registry, and what its administrator may change. Where zkFMI has the same operation,
// its checks come first, in its order.
#include <algorithm>

#include <twinseal/settle/registry.hpp>
#include <twinseal/settle/signature.hpp>

#include "authority/encoding.hpp"
#include "authority/key_record_codec.hpp"
#include "authority/registry_rules.hpp"
#include "authority/scheme.hpp"
#include "json/string.hpp"

namespace twinseal::settle {
namespace {

Result<void> check_administrator(const SuiteKey& key, const Deployment& deployment) {
  if (const auto signs = signing_scheme_of(key.suite()); !signs) return pass_on(signs);
  return deployment.admit_key(key.suite());
}

Result<void> check_id_free(RegistryTables& tables, const KeyRecord& record) {
  if (!tables.find(record.key_id)) return {};
  return fail(Reason::duplicate_key, "the registry has a key {} already",
              json::excerpt(record.key_id));
}

// zkFMI's rotation messages name no deployment, so the id that they sign has to.
Result<void> check_newcomer(RegistryTables& tables, const KeyRecord& record) {
  const Deployment& deployment = tables.state().deployment;
  const std::string prefix = deployment.id() + '/';
  if (!record.key_id.starts_with(prefix) || record.key_id.size() == prefix.size() ||
      record.key_id.find('/', prefix.size()) != std::string::npos) {
    return fail(Reason::wrong_scope, "a key's id here is {} and a name without a slash, not {}",
                json::excerpt(prefix), json::excerpt(record.key_id));
  }
  if (const Result<void> admitted = deployment.admit_key(record.suite); !admitted) return admitted;
  return check_unseen(tables, record);
}

Result<KeyRecord> prover_of(RegistryTables& tables, const Enrolment& enrolment, Seconds now) {
  const KeyRecord& record = enrolment.record;
  if (find_suite(record.suite)->signs()) {
    if (enrolment.prover == record.key_id) return record;
    return fail(Reason::invalid_proof, "a key that signs must prove its own possession");
  }
  Result<KeyRecord> voucher = find_record(tables, enrolment.prover);
  if (!voucher) return voucher;
  if (const auto live = check_in_force(tables, *voucher, now); !live) return pass_on(live);
  if (voucher->participant_id == record.participant_id) return voucher;
  return fail(Reason::invalid_proof, "the key that vouches is another participant's");
}

Result<void> check_possession(RegistryTables& tables, const Enrolment& enrolment, Seconds now) {
  const RegistryState& state = tables.state();
  if (enrolment.network != state.network || enrolment.deployment != state.deployment.id()) {
    return fail(Reason::wrong_scope, "the enrolment is for {} on the network {}, not {} on {}",
                json::excerpt(enrolment.deployment), json::excerpt(enrolment.network),
                json::excerpt(state.deployment.id()), json::excerpt(state.network));
  }
  const Result<Bytes> message = enrolment.message();
  if (!message) return pass_on(message);
  const Result<KeyRecord> prover = prover_of(tables, enrolment, std::max(now, state.clock));
  if (!prover) return pass_on(prover);
  Result<void> holds = verify_signature(
      {prover->suite, prover->public_key, Purpose::key_rotation, *message, enrolment.proof});
  if (holds || holds.error().reason != Reason::invalid_signature) return holds;
  return fail(Reason::invalid_proof,
              "the proof is not the signature of the key {} over this record",
              json::excerpt(prover->key_id));
}

Result<void> enrol_in(RegistryTables& tables, const Enrolment& enrolment, Seconds now,
                      const Consent& consent) {
  const KeyRecord& record = enrolment.record;
  if (const Result<void> shaped = record.check_shape(); !shaped) return shaped;
  if (record.key_version != 1 || record.rotation_proof || record.revoked_at) {
    return fail(Reason::invalid_rotation,
                "only a first generation is enrolled, with no rotation proof and no revocation");
  }
  if (const Result<void> free = check_id_free(tables, record); !free) return free;
  if (const Result<void> fit = check_newcomer(tables, record); !fit) return fit;
  if (const Result<void> held = check_possession(tables, enrolment, now); !held) return held;
  tables.insert(record);
  return obtain_consent(tables, consent, "enrol", binding_of(record));
}

Result<void> rotate_in(RegistryTables& tables, KeyRecord successor, Seconds now,
                       const Consent& consent) {
  now = tables.state().clock = std::max(now, tables.state().clock);
  if (const Result<void> live = successor.check_live(now); !live) return live;
  if (successor.revoked_at) return fail(Reason::invalid_rotation, "a successor has no revocation");
  if (const Result<void> free = check_id_free(tables, successor); !free) return free;
  if (!successor.rotation_proof) return fail(Reason::invalid_rotation, "the record has no proof");
  Result<KeyRecord> old = find_record(tables, successor.rotation_proof->old_key_id);
  if (!old) return pass_on(old);
  if (const Result<void> live = check_in_force(tables, *old, now); !live) return live;
  if (const auto follows = check_succession(tables, *old, successor); !follows) return follows;
  if (const Result<void> fit = check_newcomer(tables, successor); !fit) return fit;

  // Otherwise rotating would be a way out of a revocation that is still to come.
  successor.revoked_at = old->revoked_at;
  tables.end_at(*old, now);
  tables.insert(successor);
  std::string details;
  Writer(details).string(binding_of(*old)).string(binding_of(successor));
  return obtain_consent(tables, consent, "rotate", details);
}

Result<std::vector<std::string>> revoke_in(RegistryTables& tables, std::string_view key_id,
                                           Seconds at, Seconds now, const Consent& consent) {
  tables.state().clock = std::max(now, tables.state().clock);
  Result<KeyRecord> first = find_record(tables, key_id);
  if (!first) return pass_on(first);
  std::vector<std::string> ids = end_line(tables, std::move(*first), at);
  std::string details;
  Writer(details).string(key_id).number<std::uint64_t>(at);
  const Result<void> agreed = obtain_consent(tables, consent, "revoke", details);
  if (!agreed) return pass_on(agreed);
  return ids;
}

Result<void> hand_over_in(RegistryTables& tables, const Enrolment& request,
                          const Consent& consent) {
  const KeyRecord& record = request.record;
  const Result<SuiteKey> key = SuiteKey::from_bytes(record.suite, record.public_key);
  if (!key) return pass_on(key);
  if (const auto fit = check_administrator(*key, tables.state().deployment); !fit) return fit;
  if (record.purpose != Purpose::governance) {
    return fail(Reason::invalid_purpose, "an administrator's request is for Governance, not {}",
                name_of(record.purpose));
  }
  if (const Result<void> held = check_possession(tables, request, 0); !held) return held;
  Result<void> agreed =
      obtain_consent(tables, consent, "hand-over", text_of(key->encode(KeyEncoding::der)));
  tables.state().administrator = *key;
  tables.save_state();
  return agreed;
}

}  // namespace

Result<KeyRegistry> KeyRegistry::create(Store& store, std::string network, Deployment deployment,
                                        const std::optional<SuiteKey>& administrator) {
  for (const Result<void>& valid :
       {check_id(network, "the network"),
        check_id(deployment.id() + "/k", "the deployment's id, with a slash and a key's name,"),
        administrator ? check_administrator(*administrator, deployment) : Result<void>()}) {
    if (!valid) return pass_on(valid);
  }
  const Result<void> started = RegistryTables::start(store, {network, deployment, administrator});
  if (!started) return pass_on(started);
  return KeyRegistry(store, std::move(network), std::move(deployment));
}

Result<void> KeyRegistry::enrol(const Enrolment& enrolment, Seconds now, const Consent& consent) {
  return RegistryTables::transact(*store_, Access::write, [&](RegistryTables& tables) {
    return enrol_in(tables, enrolment, now, consent);
  });
}

Result<void> KeyRegistry::rotate(const KeyRecord& successor, Seconds now, const Consent& consent) {
  return RegistryTables::transact(*store_, Access::write, [&](RegistryTables& tables) {
    return rotate_in(tables, successor, now, consent);
  });
}

Result<std::vector<std::string>> KeyRegistry::revoke(std::string_view key_id, Seconds at,
                                                     Seconds now, const Consent& consent) {
  return RegistryTables::transact(*store_, Access::write, [&](RegistryTables& tables) {
    return revoke_in(tables, key_id, at, now, consent);
  });
}

Result<void> KeyRegistry::hand_over(const Enrolment& request, const Consent& consent) {
  return RegistryTables::transact(*store_, Access::write, [&](RegistryTables& tables) {
    return hand_over_in(tables, request, consent);
  });
}

Result<void> KeyRegistry::archive(const Committee& committee, const Consent& consent) {
  const Result<std::string> json = committee.json();
  if (!json) return pass_on(json);
  return RegistryTables::transact(*store_, Access::write, [&](RegistryTables& tables) {
    tables.insert_policy(committee.hash(), *json);
    return obtain_consent(tables, consent, "archive", text_of(committee.hash()));
  });
}

}  // namespace twinseal::settle
