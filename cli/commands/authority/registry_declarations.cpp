// The flags and help of the `registry` commands.
#include <limits>

#include "commands/authority/declarations.hpp"

namespace twinseal::cli {
namespace {

using Change = RegistryChangeOptions::Change;

void declare_registry(Flags flags, std::string& path) {
  flags.value("REGISTRY", "", path, "The registry's file").required();
}

void declare(Flags flags, RegistryInitOptions& options) {
  declare_registry(flags, options.registry);
  flags.value("--network", "ID", options.network, "The network").required();
  flags.value("--deployment", "ID", options.deployment, "The deployment").required();
  flags.value("--mode", "MODE", options.mode, "With on, only post-quantum keys are admitted")
      .one_of({"on", "off"})
      .required();
  flags.value("--admin", "PUB", options.administrator, "The key that must consent to each change")
      .required();
}

struct ProverFlags {
  Flag prepare;
  Flag signature;
  Flag output;
};

ProverFlags declare_new_record(Flags flags, NewRecordOptions& options) {
  ProverOptions& prover = options.prover;
  const Flag key = flags.value("-k,--key", "KEY", prover.key.path, "The secret key");
  declare_passphrase(flags, prover.key.passphrase);
  const Flag public_key = flags
                              .value("-p,--public-key", "PUB", options.public_key,
                                     "Or the public key of a device or a threshold group")
                              .excludes(key);
  const Flag prepare =
      flags.value("--prepare", "FILE", prover.prepare, "Only write what that key must sign")
          .needs(public_key);
  const Flag signature = flags.value("--sig", "SIG", prover.signature, "Its signature of that")
                             .needs(public_key)
                             .excludes(prepare);
  flags.value("--deployment", "ID", options.deployment, "The registry's deployment").required();
  flags.value("--name", "NAME", options.name, "The key's id will be DEPLOYMENT/NAME").required();
  declare_lifetime(flags, options.validity, "The key is valid from this time (default: now)");
  flags.value("--binding", "TEXT", options.binding, "A reference to the participant's credential");
  declare_deterministic(flags, options.deterministic);
  return {prepare, signature, declare_output(flags, options.output).excludes(prepare)};
}

void declare(Flags flags, RegistryRequestOptions& options) {
  flags.value("--network", "ID", options.network, "The registry's network").required();
  flags.value("--participant", "ID", options.participant, "Whose key it is").required();
  flags.value("--purpose", "NAME", options.purpose,
              "All that it may be used for (default: SettlementInstruction, or Transport)");
  declare_new_record(flags, options.record);
  const Flag sealing = flags.value("--sealing-key", "PUB", options.sealing_key,
                                   "Enrol this key, which cannot sign: -k or -p vouches for it");
  const Flag voucher =
      flags.value("--key-id", "ID", options.voucher, "The id of the key that vouches");
  sealing.needs(voucher);
  voucher.needs(sealing);
}

void declare(Flags flags, RegistrySuccessorOptions& options) {
  flags.value("--old-record", "FILE", options.old_record, "The old key's record, or its request")
      .required();
  ProverOptions& old = options.old;
  const Flag key = flags.value("--old-key", "KEY", old.key.path, "The old secret key");
  const Flag file = flags.value("--old-passphrase-file", "FILE", old.key.passphrase.file,
                                "Read its passphrase from this file's first line");
  flags
      .value("--old-passphrase-env", "VARIABLE", old.key.passphrase.variable,
             "Read its passphrase from this environment variable")
      .excludes(file);
  const Flag prepare =
      flags.value("--old-prepare", "FILE", old.prepare, "Or only write what the old key must sign");
  const Flag signature = flags.value("--old-sig", "SIG", old.signature, "Its signature of that");
  const ProverFlags next = declare_new_record(flags, options.record);
  prepare.excludes(key).excludes(next.signature).excludes(next.output);
  signature.excludes(key).excludes(prepare).excludes(next.prepare);
}

template <Change kChange>
void declare_administration(Flags flags, RegistryChangeOptions& options) {
  options.change = kChange;
  declare_registry(flags, options.registry);
  const Flag key =
      flags.value("-k,--key", "KEY", options.administrator.path, "The administrator's secret key");
  declare_passphrase(flags, options.administrator.passphrase);
  const Flag prepare = flags.value("--prepare", "FILE", options.prepare,
                                   "Change nothing, and write what the administrator must sign");
  prepare.excludes(key);
  flags.value("--sig", "SIG", options.signature, "The administrator's signature of that")
      .excludes(key)
      .excludes(prepare);
  if (kChange == Change::revoke) {
    flags.value("ID", "", options.subject, "The key's id, or its name").required();
    flags.value("--at", "TIME", options.at, "When it ends, past or future (default: now)");
  } else if (kChange == Change::hand_over) {
    flags.value("FILE", "", options.subject, "The new administrator's request").required();
  } else {
    flags.value("FILE", "", options.subject, "What to add (default: standard input)");
  }
}

void declare(Flags flags, RegistryListOptions& options) {
  declare_registry(flags, options.registry);
  flags.value("--at", "TIME", options.at, "Give each key's status at this time (default: now)");
  flags.value("--participant", "ID", options.participant, "List only this participant's keys");
  flags.flag("--json", options.json, "Print a JSON object for each key");
}

void declare(Flags flags, RegistryLookupOptions& options) {
  declare_registry(flags, options.registry);
  flags.value("ID", "", options.key_id, "The key's id, or its name").required();
  flags.value("--at", "TIME", options.at, "It must be live at this time (default: now)");
  flags.value("--purpose", "NAME", options.purpose, "It must have this purpose");
  flags.number("--key-version", options.key_version, {1, std::numeric_limits<std::uint32_t>::max()},
               "It must be of this generation");
  flags
      .value("--format", "FORMAT", options.format,
             "Its facts, zkFMI's key record, or a public key file (default: text)")
      .one_of({"text", "json", "record", "pub"});
  declare_output(flags, options.output);
}

void declare(Flags flags, RegistryExportOptions& options) {
  declare_registry(flags, options.registry);
  declare_output(flags, options.output);
}

}  // namespace

void add_registry_commands(Commands commands) {
  const Commands group = commands.group("registry", "Keep participants' purpose-bound keys", R"(
  twinseal registry init keys.db --network main --deployment venue-a --mode on --admin admin.pub
  twinseal registry request -k alice.key --network main --deployment venue-a \
      --participant alice --name alice-1 -o alice-1.json
  twinseal registry enrol keys.db alice-1.json -k admin.key)");
  group.add<RegistryInitOptions>("init", "Start a registry", declare, R"(
  twinseal registry init keys.db --network main --deployment venue-a --mode on --admin admin.pub)");
  group.add<RegistryRequestOptions>("request", "Ask to enrol a key, and prove that you hold it",
                                    declare, R"(
  twinseal registry request -k alice.key --network main --deployment venue-a \
      --participant alice --name alice-1 --not-after +365d -o alice-1.json
  request=(-p device.pub --network main --deployment venue-a --participant bo --name bo-1
           --not-before 2026-01-31)
  twinseal registry request "${request[@]}" --prepare bo-1.msg
  twinseal registry request "${request[@]}" --sig bo-1.sig -o bo-1.json)");
  group.add<RegistryChangeOptions>("enrol", "Enter the key of a request",
                                   declare_administration<Change::enrol>, R"(
  twinseal registry enrol keys.db alice-1.json -k admin.key)");
  group.add<RegistrySuccessorOptions>("successor", "Ask to replace a key, signing with both",
                                      declare, R"(
  twinseal registry successor --old-record alice-1.json --old-key alice.key -k new.key \
      --deployment venue-a --name alice-2 -o alice-2.json
  next=(--old-record alice-1.json --old-key alice.key -p board.pub --deployment venue-a
        --name alice-2 --not-before 2026-01-31)
  twinseal registry successor "${next[@]}" --prepare alice-2.msg
  twinseal registry successor "${next[@]}" --sig alice-2.sig -o alice-2.json)");
  group.add<RegistryChangeOptions>("rotate", "End a key and start its successor",
                                   declare_administration<Change::rotate>, R"(
  twinseal registry rotate keys.db alice-2.json -k admin.key)");
  group.add<RegistryChangeOptions>("revoke", "End a key, and all that descend from it",
                                   declare_administration<Change::revoke>, R"(
  twinseal registry revoke keys.db alice-1 -k admin.key
  twinseal registry revoke keys.db alice-1 --at 2030-01-31T09:00:00Z -k admin.key)");
  group.add<RegistryListOptions>("list", "Print every key and its status", declare, R"(
  twinseal registry list keys.db --at 2030-01-31)");
  group.add<RegistryLookupOptions>("lookup", "Print a key, if it is live", declare, R"(
  twinseal registry lookup keys.db alice-1 --at 2030-01-31 --format pub)");
  group.add<RegistryExportOptions>("export", "Write zkFMI's snapshot", declare, R"(
  twinseal registry export keys.db -o snapshot.json)");
  group.add<RegistryChangeOptions>("import", "Add a snapshot's keys and revocations",
                                   declare_administration<Change::import>, R"(
  twinseal registry import keys.db snapshot.json -k admin.key)");
  group.add<RegistryChangeOptions>("archive", "Keep a quorum's policy for good",
                                   declare_administration<Change::archive>, R"(
  twinseal registry archive keys.db policy.json -k admin.key)");
  group.add<RegistryChangeOptions>("hand-over", "Replace the administrator",
                                   declare_administration<Change::hand_over>, R"(
  twinseal registry request -k next.key --network main --deployment venue-a \
      --participant operator --name admin --purpose governance -o next.json
  twinseal registry hand-over keys.db next.json -k admin.key)");
}

}  // namespace twinseal::cli
