// The flags and help of the `keylog` commands.
#include "arguments.hpp"
#include "commands/keylog/keylog.hpp"
#include "shared_flags.hpp"

namespace twinseal::cli {
namespace {

// Returns --prepare.
Flag declare_change(Flags flags, KeylogChangeOptions& options, const char* key_help) {
  flags.value("LOG", "", options.log, "The key log").required();
  const Flag key = flags.value("-k,--key", "KEY", options.key.path, key_help);
  declare_passphrase(flags, options.key.passphrase);
  declare_deterministic(flags, options.deterministic);
  flags.value("--issued-at", "TIME", options.issued_at,
              "State this RFC 3339 time or date (default: now)");
  return flags
      .value("--prepare", "FILE", options.prepare,
             "Change nothing, and write here the message for an offline root to sign")
      .excludes(key);
}

void declare_roots(Flags flags, KeylogChangeOptions& options, Flag prepare) {
  const Flag root =
      flags.value("--root", "PUB", options.root, "With --prepare, the key that will sign");
  root.needs(prepare);
  prepare.needs(root);
  flags
      .value("--next-root", "PUB", options.next_root,
             "The only key that may replace that root. Keep its secret half offline")
      .required();
}

void declare_validity(Flags flags, KeylogChangeOptions& options) {
  flags.value("--not-before", "TIME", options.not_before,
              "The new keys are valid from this time (default: now, or --issued-at)");
  flags.value("--not-after", "TIME", options.not_after,
              "They are valid only before this time (default: no end)");
}

void declare_rewind(Flags flags, RewindOptions& options) {
  const Flag from =
      flags.value("--from", "REVISION", options.from,
                  "Rotate from the revision with this number or hash, and abandon the later ones");
  flags
      .flag("--drop-revocations", options.drop_revocations,
            "Abandon their revocations too, as when a thief made them")
      .needs(from);
}

void declare_init(Flags flags, KeylogChangeOptions& options) {
  flags.value("--origin", "NAME", options.origin, "Whose log it is, such as example.org")
      .required();
  declare_roots(flags, options, declare_change(flags, options, "The root's secret key"));
  flags.values("--add", "PUB", options.add, "List this signing key (repeatable)");
  declare_validity(flags, options);
}

void declare_add(Flags flags, KeylogChangeOptions& options) {
  declare_change(flags, options, "The root's secret key");
  declare_validity(flags, options);
  flags.values("PUB", "", options.add, "The new signing keys").required();
}

void declare_retire(Flags flags, KeylogChangeOptions& options) {
  declare_change(flags, options, "The root's secret key");
  flags.value("--not-after", "TIME", options.retire_at,
              "The keys are valid only before this time (default: now, or --issued-at)");
  flags.values("PUB", "", options.retire, "Public key files, or fingerprints").required();
}

void declare_revoke(Flags flags, KeylogChangeOptions& options) {
  declare_change(flags, options, "The root's secret key");
  flags.values("PUB", "", options.revoke, "Public key files, or fingerprints").required();
}

void declare_rotate(Flags flags, KeylogChangeOptions& options) {
  declare_roots(flags, options,
                declare_change(flags, options, "The new root: the key that the log committed to"));
  declare_rewind(flags, options.rewind);
  flags.values("--revoke", "PUB", options.revoke,
               "Also revoke this key, given by file or fingerprint (repeatable)");
  flags.values("--add", "PUB", options.add, "Also list this signing key (repeatable)");
  declare_validity(flags, options);
}

void declare(Flags flags, KeylogAppendOptions& options) {
  declare_rewind(flags, options.rewind);
  flags.value("LOG", "", options.log, "The key log").required();
  flags.value("FILE", "", options.input, "One signed revision (default: standard input)");
}

void declare(Flags flags, KeylogShowOptions& options) {
  const Flag pin = flags.value("--pin", "HASH", options.pin,
                               "Start from this revision (default: the log's oldest)");
  flags
      .flag("--anchor-requires-hybrid", options.anchor_requires_hybrid,
            "Follow only revisions with a hybrid root")
      .needs(pin);
  flags.flag("--json", options.json, "Print a JSON object");
  flags.value("LOG", "", options.log, "The key log (default: standard input)");
}

void declare(Flags flags, KeylogVerifyOptions& options) {
  flags.flag("--json", options.json, "Print a JSON object for each revision");
  flags.value("LOG", "", options.log, "The key log (default: standard input)");
}

void declare(Flags flags, KeylogCommitmentOptions& options) {
  flags.value("PUB", "", options.public_key, "The next root's public key").required();
}

}  // namespace

void add_keylog_commands(Commands commands) {
  const Commands keylog = commands.group("keylog", "Publish which keys speak for an origin", R"(
  twinseal keylog init keys.jsonl --origin example.org -k root.key --next-root next.pub
  twinseal keylog add keys.jsonl signer.pub -k root.key
  twinseal verify --key-log keys.jsonl --pin "$pin" signed.jsonl)");
  keylog.add<KeylogChangeOptions>("init", "Start a log, and print its pin", declare_init, R"(
  twinseal keylog init keys.jsonl --origin example.org -k root.key --next-root next.pub \
      --add signer.pub)");
  keylog.add<KeylogChangeOptions>("add", "List new signing keys", declare_add, R"(
  twinseal keylog add keys.jsonl signer.pub -k root.key
  twinseal keylog add keys.jsonl legacy.pub --not-before 2019-01-01 -k root.key
  twinseal keylog add keys.jsonl signer.pub --prepare add.msg)");
  keylog.add<KeylogChangeOptions>("retire", "End a key's validity, and keep what it has signed",
                                  declare_retire, R"(
  twinseal keylog retire keys.jsonl signer.pub -k root.key
  twinseal keylog retire keys.jsonl signer.pub --not-after 2030-01-01 -k root.key)");
  keylog.add<KeylogChangeOptions>("revoke", "Disown a key, and all that it has ever signed",
                                  declare_revoke, R"(
  twinseal keylog revoke keys.jsonl stolen.pub -k root.key)");
  keylog.add<KeylogChangeOptions>("rotate", "Replace the root, and print the new pin",
                                  declare_rotate, R"(
  twinseal keylog rotate keys.jsonl -k next.key --next-root third.pub
  twinseal keylog rotate keys.jsonl -k next.key --next-root third.pub --from 4    (after a theft)
  twinseal keylog rotate keys.jsonl --root next.pub --next-root third.pub --prepare rotate.msg)");
  keylog.add<KeylogAppendOptions>("append", "Add a revision that was signed offline", declare, R"(
  twinseal sign-prepared -k root.key -o add.msg.sig add.msg
  twinseal attach --sig add.msg.sig add.msg | twinseal keylog append keys.jsonl)");
  keylog.add<KeylogShowOptions>("show", "Print the head, its keys and the revisions", declare, R"(
  twinseal keylog show keys.jsonl
  twinseal keylog show --pin "$pin" --json keys.jsonl)");
  keylog.add<KeylogVerifyOptions>("verify", "Check each revision against the last accepted one",
                                  declare, R"(
  twinseal keylog verify keys.jsonl)");
  keylog.add<KeylogCommitmentOptions>("commitment", "Print the next_root that stands for a key",
                                      declare, R"(
  twinseal keylog commitment next.pub)");
}

}  // namespace twinseal::cli
