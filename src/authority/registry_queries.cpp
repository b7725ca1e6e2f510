// Reading a registry, and verifying against it.
#include <algorithm>

#include <twinseal/settle/registry.hpp>

#include "authority/instruction_batch.hpp"
#include "authority/registry_rules.hpp"
#include "base/wire.hpp"
#include "json/string.hpp"

namespace twinseal::settle {
namespace {

Result<KeyRecord> look_up(RegistryTables& tables, const KeyName& name, Purpose purpose,
                          Seconds at) {
  Result<KeyRecord> record = find_record(tables, name.id);
  if (!record) return record;
  if (record->key_version != name.version) {
    return fail(Reason::unknown_version, "the key {} is of generation {}, not {}",
                json::excerpt(name.id), record->key_version, name.version);
  }
  if (record->purpose != purpose) {
    return fail(Reason::invalid_purpose, "the key {} is for {}, not {}", json::excerpt(name.id),
                name_of(record->purpose), name_of(purpose));
  }
  if (const Result<void> live = check_in_force(tables, *record, at); !live) return pass_on(live);
  return record;
}

// The same demands, by the registry's clock.
Result<Expectation> as_registry_expects(const RegistryState& state, Expectation expected, Use use) {
  if (expected.scope.network != state.network ||
      expected.scope.deployment != state.deployment.id()) {
    return fail(Reason::invalid_argument, "the registry is that of {} on the network {}",
                json::excerpt(state.deployment.id()), json::excerpt(state.network));
  }
  if (use != Use::audit && expected.now != 0) expected.now = std::max(expected.now, state.clock);
  return expected;
}

Access access_for(Use use) { return use == Use::once ? Access::write : Access::read; }

std::vector<Result<KeyRecord>> verify_against(RegistryTables& tables,
                                              std::span<const Instruction> instructions,
                                              const Expectation& expected, Use use) {
  std::vector<Result<KeyRecord>> signers(instructions.size());
  const auto key_of = [&](std::size_t i) -> Result<KeyView> {
    signers[i] = look_up(tables, instructions[i].signer, expected.kind, expected.now);
    if (!signers[i]) return pass_on(signers[i]);
    return KeyView{signers[i]->suite, signers[i]->public_key};
  };
  const std::vector<Result<Bytes>> messages =
      verify_each_instruction(instructions, expected, key_of);
  for (std::size_t i = 0; i < messages.size(); ++i) {
    Result<void> accepted = messages[i] ? Result<void>() : pass_on(messages[i]);
    if (accepted && use == Use::once)
      accepted = tables.spend("instruction", *messages[i], expected.now);
    if (!accepted) signers[i] = pass_on(accepted);
  }
  return signers;
}

Result<void> check_registered(RegistryTables& tables, const KeyRecord& member, Seconds at) {
  const Result<KeyRecord> record =
      look_up(tables, {member.key_id, member.key_version}, member.purpose, at);
  if (!record) return pass_on(record);
  if (record->suite == member.suite && record->public_key == member.public_key &&
      record->participant_id == member.participant_id) {
    return {};
  }
  return fail(Reason::invalid_key, "the policy and the registry disagree about the key {}",
              json::excerpt(member.key_id));
}

}  // namespace

Result<KeyRegistry> KeyRegistry::open(Store& store, const std::optional<Deployment>& expected) {
  return RegistryTables::transact(
      store, Access::read, [&](RegistryTables& tables) -> Result<KeyRegistry> {
        const RegistryState& state = tables.state();
        const Result<void> ours = expected ? expected->admit(state.deployment) : Result<void>();
        if (!ours) return pass_on(ours);
        return KeyRegistry(store, state.network, state.deployment);
      });
}

Result<std::optional<SuiteKey>> KeyRegistry::administrator() const {
  return RegistryTables::transact(*store_, Access::read, [](RegistryTables& tables) {
    return Result<std::optional<SuiteKey>>(tables.state().administrator);
  });
}

Result<KeyRecord> KeyRegistry::find(std::string_view key_id) const {
  return RegistryTables::transact(
      *store_, Access::read, [&](RegistryTables& tables) { return find_record(tables, key_id); });
}

Result<KeyRecord> KeyRegistry::lookup(const KeyName& name, Purpose purpose, Seconds at,
                                      Use use) const {
  return RegistryTables::transact(*store_, Access::read, [&](RegistryTables& tables) {
    return look_up(tables, name, purpose,
                   use == Use::audit ? at : std::max(at, tables.state().clock));
  });
}

Result<std::vector<KeyRecord>> KeyRegistry::list() const {
  return RegistryTables::transact(*store_, Access::read, [](RegistryTables& tables) {
    Result<std::vector<KeyRecord>> records;
    tables.for_each([&](KeyRecord record) { records->push_back(std::move(record)); });
    return records;
  });
}

Result<Committee> KeyRegistry::archived(ByteView hash) const {
  return RegistryTables::transact(
      *store_, Access::read, [&](RegistryTables& tables) -> Result<Committee> {
        if (const auto json = tables.find_policy(hash)) return Committee::parse(*json);
        return fail(Reason::not_found, "the registry has archived no policy with the hash {}",
                    to_hex(hash));
      });
}

std::vector<Result<KeyRecord>> KeyRegistry::verify(std::span<const Instruction> instructions,
                                                   const Expectation& expected, Use use) {
  using Signers = std::vector<Result<KeyRecord>>;
  Result<Signers> signers = RegistryTables::transact(
      *store_, access_for(use), [&](RegistryTables& tables) -> Result<Signers> {
        const Result<Expectation> here = as_registry_expects(tables.state(), expected, use);
        if (!here) return pass_on(here);
        return verify_against(tables, instructions, *here, use);
      });
  return signers ? std::move(*signers) : Signers(instructions.size(), pass_on(signers));
}

Result<SigningInput> KeyRegistry::verify(const Committee& committee, const Approval& approval,
                                         ByteView message, const Expectation& expected, Use use) {
  const auto work = [&](RegistryTables& tables) -> Result<SigningInput> {
    const Result<Expectation> here = as_registry_expects(tables.state(), expected, use);
    if (!here) return pass_on(here);
    Result<SigningInput> input = committee.verify_instruction(approval, message, *here);
    if (!input) return input;
    for (const MemberSignature& entry : approval.signatures) {
      const auto known = check_registered(tables, (*committee.member(entry.node))->key, here->now);
      if (!known) return pass_on(known);
    }
    if (use != Use::once) return input;
    // A committee keeps its context from one epoch to the next, and no other committee has it.
    std::string approved;
    Writer(approved).sized(committee.policy().context).bytes(message);
    const Result<void> fresh = tables.spend("approval", bytes_of(approved), here->now);
    if (!fresh) return pass_on(fresh);
    return input;
  };
  return RegistryTables::transact(*store_, access_for(use), work);
}

}  // namespace twinseal::settle
