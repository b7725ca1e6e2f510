// The flags and help of the commands on keys, records and files.
#include <vector>

#include "arguments.hpp"
#include "commands.hpp"
#include "shared_flags.hpp"

namespace twinseal::cli {
namespace {

std::vector<Flag> declare_statement(Flags flags, StatementOptions& options) {
  return {flags.value("--name", "NAME", options.name, "State this name instead of the file's own"),
          flags.value("--comment", "TEXT", options.comment, "Sign this remark too"),
          flags.value("--issued-at", "TIME", options.issued_at,
                      "State this RFC 3339 time or date (default: now)")};
}

// Returns --raw.
Flag declare_raw(Flags flags, bool& target, std::string& context) {
  const Flag raw =
      flags.flag("--raw", target, "The signature is the bare composite value, 3,373 bytes");
  flags.value_or_empty("--context", "TEXT", context, "Up to 255 bytes that both sides must give")
      .needs(raw);
  return raw;
}

void declare(Flags flags, KeygenOptions& options) {
  flags.value("-o,--output", "NAME", options.name, "Write NAME.key and NAME.pub").required();
  const Flag age = flags.flag("--age", options.age, "A key for encrypt and decrypt, not signing");
  const Flag classical =
      flags.flag("--classical", options.classical, "Ed25519 alone, with no post-quantum half")
          .excludes(age);
  flags.value("--suite", "NAME", options.suite, "A key of a suite that \"twinseal suites\" lists")
      .excludes(age)
      .excludes(classical);
  flags.flag("--der", options.der, "Write DER rather than PEM").excludes(age);
  flags.flag("--encrypt", options.encrypt, "Ask for a passphrase, and encrypt the key under it");
  declare_passphrase(flags, options.passphrase);
}

void declare(Flags flags, PubkeyOptions& options) {
  declare_secret_key(flags, options.key);
  flags.flag("--der", options.der, "Write DER rather than PEM");
  declare_output(flags, options.output);
}

void declare(Flags flags, SignRecordsOptions& options) {
  declare_secret_key(flags, options.key);
  declare_domain(flags, options.domain);
  declare_deterministic(flags, options.deterministic);
  declare_stream(flags, options.stream);
  declare_output(flags, options.output);
}

void declare(Flags flags, VerifyOptions& options) {
  declare_trust(flags, options.trust);
  flags.value("--type", "TYPE", options.type, "What the items are: record, claim or receipt")
      .one_of({"record", "claim", "receipt"});
  declare_domain(flags, options.domain);
  declare_policy(flags, options.policy);
  flags.flag("--no-chain", options.no_chain, "Do not check that each item follows the one before");
  const Flag content = flags.values("--content", "PATH", options.content,
                                    "Check receipts against this file or folder (repeatable)");
  flags
      .value("--content-lines", "LOG", options.content_lines, "Check them against this log's lines")
      .excludes(content);
  flags.flag("--require-complete", options.require_complete,
             "Fail if a group lacks objects, or an object its content");
  const Flag json = flags.flag("--json", options.json, "Print a JSON object for each item");
  flags.flag("--extract", options.extract, "Print the accepted records, without their signatures")
      .excludes(json);
  declare_stream(flags, options.stream);
  flags.size("--key-cache-size", options.policy.key_cache_size, Range{},
             "Memory for prepared keys (default: 256MiB)");
  declare_output(flags, options.output);
}

void declare(Flags flags, SignFileOptions& options) {
  declare_secret_key(flags, options.key);
  const Flag raw = declare_raw(flags, options.raw, options.context);
  for (const Flag option : declare_statement(flags, options.statement)) option.excludes(raw);
  declare_deterministic(flags, options.deterministic);
  flags.value("-o,--output", "SIG", options.output, "Write to this file (default: FILE.sig)");
  flags.value("FILE", "", options.input, "Any file, or - for standard input").required();
}

void declare(Flags flags, VerifyFileOptions& options) {
  const Flag any_signer = declare_trust(flags, options.trust);
  declare_policy(flags, options.policy);
  declare_raw(flags, options.raw, options.context).excludes(any_signer);
  flags.value("--sig", "SIG", options.signature, "The signature (default: FILE.sig)");
  flags.flag("--json", options.json, "Print the verdict as a JSON object");
  declare_max_record_size(flags, options.max_record_size);
  flags.value("FILE", "", options.input, "The signed file, or - for standard input").required();
}

void declare(Flags flags, CanonOptions& options) {
  declare_stream(flags, options.stream);
  declare_output(flags, options.output);
}

void declare(Flags flags, InspectOptions& options) {
  flags.flag("--json", options.json, "Print a JSON object");
  declare_passphrase(flags, options.passphrase);
  declare_max_record_size(flags, options.max_record_size);
  flags.value("FILE", "", options.input, "The file, or - for standard input").required();
}

void declare(Flags flags, PrepareOptions& options) {
  flags.value("-p,--public-key", "PUB", options.public_key, "The key that will sign").required();
  const Flag domain = declare_domain(flags, options.domain);
  const Flag file =
      flags.flag("--file", options.file, "Prepare a signature of FILE's bytes").excludes(domain);
  for (const Flag option : declare_statement(flags, options.statement)) option.needs(file);
  declare_max_record_size(flags, options.max_record_size);
  declare_output(flags, options.output);
  flags.value("FILE", "", options.input,
              "A JSON object or, with --file, anything (default: standard input)");
}

void declare(Flags flags, SignPreparedOptions& options) {
  declare_secret_key(flags, options.key);
  declare_deterministic(flags, options.deterministic);
  declare_max_record_size(flags, options.max_record_size);
  declare_output(flags, options.output);
  flags.value("MESSAGE", "", options.input, "What prepare wrote (default: standard input)");
}

void declare(Flags flags, AttachOptions& options) {
  flags.value("--sig", "SIG", options.signature, "The message's signature").required();
  declare_max_record_size(flags, options.max_record_size);
  declare_output(flags, options.output);
  flags.value("MESSAGE", "", options.input, "What prepare wrote (default: standard input)");
}

}  // namespace

void add_record_commands(Commands commands) {
  commands.add<KeygenOptions>("keygen", "Make a key pair", declare, R"(
  twinseal keygen -o alice
  twinseal keygen --age -o archive
  twinseal keygen --suite X25519MlKem768 -o inbox
  twinseal keygen --encrypt -o release
  twinseal keygen --passphrase-file secret.txt -o release    (encrypts without asking))");
  commands.add<PubkeyOptions>("pubkey", "Derive the public key from a secret one", declare, R"(
  twinseal pubkey -k alice.key -o alice.pub)");
  commands.add<SignRecordsOptions>("sign", "Sign JSON records", declare, R"(
  twinseal sign -k alice.key --domain invoice invoice.json
  twinseal sign -k alice.key -o signed.jsonl log.jsonl
  tail -f app.log | twinseal sign -k alice.key --lines >> signed.jsonl)");
  commands.add<VerifyOptions>("verify", "Verify signed items against trusted keys or a key log",
                              declare,
                              R"(
  twinseal verify -p alice.pub signed.jsonl
  twinseal verify -p alice.pub -p bob.pub --require-hybrid --json signed.jsonl
  twinseal verify --key-log keys.jsonl --pin "$pin" signed.jsonl
  twinseal verify --origin example.org signed.jsonl
  twinseal verify -p alice.pub --domain invoice --extract invoice.signed.json)");
  commands.add<SignFileOptions>("sign-file", "Sign any file, with a detached signature", declare,
                                R"(
  twinseal sign-file -k release.key --comment "version 2.1" app.tar.gz
  tar -c data | twinseal sign-file -k alice.key --name data.tar -o data.tar.sig -
  twinseal sign-file -k release.key --raw --context firmware image.bin)");
  commands.add<VerifyFileOptions>("verify-file", "Verify a file against trusted keys or a key log",
                                  declare,
                                  R"(
  twinseal verify-file -p release.pub app.tar.gz
  twinseal verify-file -p release.pub --raw --context firmware --sig image.sig image.bin)");
  commands.add<CanonOptions>("canon", "Print JSON in its canonical form (RFC 8785)", declare, R"(
  twinseal canon invoice.json | sha256sum
  twinseal canon log.jsonl)");
  commands.add<InspectOptions>("inspect", "Say what a file is, without verifying it", declare, R"(
  twinseal inspect alice.pub
  twinseal inspect --json app.tar.gz.sig)");
  commands.add<PrepareOptions>("prepare", "Write the message for an offline key to sign", declare,
                               R"(
  twinseal prepare -p vault.pub --domain payment -o payment.msg payment.json
  twinseal prepare -p vault.pub --file -o app.msg app.tar.gz)");
  commands.add<SignPreparedOptions>("sign-prepared", "Show a prepared message, and sign it",
                                    declare, R"(
  twinseal inspect payment.msg
  twinseal sign-prepared -k vault.key -o payment.msg.sig payment.msg)");
  commands.add<AttachOptions>("attach", "Verify a prepared message's signature, and join them",
                              declare, R"(
  twinseal attach --sig payment.msg.sig -o payment.signed.json payment.msg
  twinseal attach --sig app.msg.sig -o app.tar.gz.sig app.msg)");
}

}  // namespace twinseal::cli
