#include "commands/claim.hpp"

#include <fmt/core.h>

#include <utility>
#include <vector>

#include <twinseal/text.hpp>

#include "arguments.hpp"
#include "console.hpp"
#include "input.hpp"
#include "output.hpp"
#include "settings.hpp"
#include "shared_flags.hpp"
#include "stream.hpp"

namespace twinseal::cli {
namespace {

// `inputs` and the files that `facts` names, none of which an output may replace.
std::vector<std::string> sources(const ClaimFacts& facts, std::vector<std::string> inputs) {
  for (const auto& path :
       {facts.subject.object, facts.subject.group, facts.subject.claim, facts.chain}) {
    if (path) inputs.push_back(*path);
  }
  return inputs;
}

// A claim that still lacks its statement and, unless one was given, its signer's id.
Claim outline(const ClaimFacts& facts, const std::string& statements, std::size_t max_size) {
  Claim claim{.signer_id = facts.signer_id.value_or("")};
  if (facts.issued_at) claim.issued_at = must(parse_typed_time(*facts.issued_at), "--issued-at");
  if (facts.parent) claim.parent = must(parse_typed_hash(*facts.parent), "--parent");
  const ClaimSubject subject = find_subject(facts.subject, statements, max_size);
  claim.subject_type = subject.type;
  claim.subject = subject.hash;
  return claim;
}

ClaimFile open_chain(const std::string& path, const PublicKey& signer, std::size_t max_size) {
  if (path == kStandardStream) throw Failure("--chain takes a file, not standard input or output");
  return must(ClaimFile::open(path, signer, max_size));
}

// A mistyped path would otherwise fork the key's chain without a word.
void note_beginning(const std::string& path) {
  print_note(fmt::format("{} had no claim by this key, so this is the first of its chain",
                         printable(path)));
}

// Turns statements into one chain of claims.
class Issuer {
 public:
  Issuer(const ClaimIssueOptions& options, const SecretKey& key, Claim outline)
      : options_(&options), key_(&key), next_(std::move(outline)) {
    if (!options.facts.signer_id) next_.signer_id = key.public_key().fingerprint();
  }

  // Each statement's claim or, once that is safely in the chain's file, its link hash.
  std::vector<Result<std::string>> issue(std::span<const std::string_view> statements) {
    if (statements.empty()) return {};
    const std::optional<std::string>& path = options_->facts.chain;
    if (!path) return project(sign(statements), [](IssuedClaim& c) { return std::move(c.json); });

    // Locked for one batch only, so that a pipe that is idle holds up no other run.
    ClaimFile file = open_chain(*path, key_->public_key(), options_->stream.max_record_size);
    next_.parent = file.head();
    const bool begins = !file.head();
    Claims claims = sign(statements);
    std::vector<std::string_view> lines;
    for (const auto& claim : claims) {
      if (claim) lines.push_back(claim->json);
    }
    must(file.append(lines));
    if (begins && !lines.empty()) note_beginning(*path);
    return project(std::move(claims), [](IssuedClaim& c) { return to_hex(c.link_hash); });
  }

 private:
  using Claims = std::vector<Result<IssuedClaim>>;

  Claims sign(std::span<const std::string_view> statements) {
    Claims claims;
    for (const std::string_view statement : statements) {
      next_.statement = statement;
      if (!options_->facts.issued_at) next_.issued_at = now();
      claims.push_back(issue_claim(*key_, next_,
                                   {.signing = signing_mode(options_->deterministic),
                                    .max_size = options_->stream.max_record_size}));
      if (claims.back()) next_.parent = claims.back()->link_hash;
    }
    return claims;
  }

  static std::vector<Result<std::string>> project(Claims claims,
                                                  std::string (*part)(IssuedClaim&)) {
    std::vector<Result<std::string>> parts;
    for (auto& claim : claims) {
      parts.push_back(claim ? Result<std::string>(part(*claim)) : std::unexpected(claim.error()));
    }
    return parts;
  }

  const ClaimIssueOptions* options_;
  const SecretKey* key_;
  Claim next_;
};

// Returns --chain.
Flag declare_facts(Flags flags, ClaimFacts& facts, const char* chain_help) {
  SubjectOptions& subject = facts.subject;
  const Flag object = flags.value("--object", "FILE", subject.object, "It is about these bytes");
  const Flag group =
      flags.value("--group", "FILE", subject.group, "It is about the group receipt in this file")
          .excludes(object);
  const Flag claim =
      flags.value("--claim", "FILE", subject.claim, "It is about the claim in this file")
          .excludes(object)
          .excludes(group);
  const Flag hash = flags.value("--subject", "HASH", subject.hash, "It is about what has this hash")
                        .excludes(object)
                        .excludes(group)
                        .excludes(claim);
  const Flag type = flags.value("--subject-type", "TYPE", subject.type,
                                "What that hash is of: object, group or claim");
  type.one_of({"object", "group", "claim"}).needs(hash);
  hash.needs(type);
  flags.value("--signer-id", "TEXT", facts.signer_id,
              "What the signer calls itself (default: the key's fingerprint)");
  flags.value("--issued-at", "TIME", facts.issued_at,
              "State this RFC 3339 time or date (default: now)");
  const Flag parent =
      flags.value("--parent", "HASH", facts.parent, "Follow the claim that has this link hash");
  return flags.value("--chain", "FILE", facts.chain, chain_help).excludes(parent);
}

void declare(Flags flags, ClaimIssueOptions& options) {
  declare_secret_key(flags, options.key);
  const Flag chain =
      declare_facts(flags, options.facts,
                    "Follow the key's last claim in this file, append, and print link hashes");
  declare_deterministic(flags, options.deterministic);
  declare_framing(flags, options.stream.lines);
  declare_max_record_size(flags, options.stream.max_record_size);
  declare_output(flags, options.output).excludes(chain);
  flags.value("STATEMENT", "", options.stream.input,
              "A JSON object, or one on each line (default: standard input)");
}

void declare(Flags flags, ClaimPrepareOptions& options) {
  flags.value("-p,--public-key", "PUB", options.public_key, "The key that will sign").required();
  declare_facts(flags, options.facts, "Follow the key's last claim in this file");
  declare_max_record_size(flags, options.max_record_size);
  declare_output(flags, options.output);
  flags.value("STATEMENT", "", options.input, "A JSON object (default: standard input)");
}

void declare(Flags flags, ClaimAppendOptions& options) {
  flags.value("--chain", "FILE", options.chain, "The file of claims").required();
  declare_max_record_size(flags, options.max_record_size);
  flags.value("CLAIM", "", options.input, "One signed claim (default: standard input)");
}

}  // namespace

ExitStatus run(const ClaimIssueOptions& options) {
  Stream stream(options.stream, "statement");
  Output output(options.output,
                sources(options.key, sources(options.facts, {options.stream.input})));
  Claim claim = outline(options.facts, options.stream.input, options.stream.max_record_size);
  const SecretKey key = load_secret_key(options.key);
  Issuer issuer(options, key, std::move(claim));
  // The stream has one thread, since each claim needs the signature of the one before.
  return stream.rewrite("issuing", output, "\n", [&](std::span<const std::string_view> statements) {
    return issuer.issue(statements);
  });
}

ExitStatus run(const ClaimPrepareOptions& options) {
  const PublicKey signer = load_public_key(options.public_key);
  InputFile input = open_input(options.input);
  Output output(options.output, sources(options.facts, {options.input, options.public_key}));
  output.expect_binary("a prepared message");
  Claim claim = outline(options.facts, options.input, options.max_record_size);
  if (!options.facts.signer_id) claim.signer_id = signer.fingerprint();
  claim.statement = read_only_item(input, options.max_record_size);
  const std::optional<std::string>& chain = options.facts.chain;
  if (chain) claim.parent = open_chain(*chain, signer, options.max_record_size).head();

  const auto prepared = PreparedClaim::prepare(signer, claim, options.max_record_size);
  if (!prepared) {
    throw item_failure(
        input.name(), prepared.error(),
        looks_like_json_lines(claim.statement)
            ? "prepare takes one statement, as each claim needs the one before signed"
            : encoding_hint(claim.statement));
  }
  output.finish(prepared->message());
  if (chain && !claim.parent) note_beginning(*chain);
  return ExitStatus::success;
}

ExitStatus run(const ClaimAppendOptions& options) {
  InputFile input = open_input(options.input);
  Output output(kStandardStream, {options.input, options.chain});
  const std::string json = read_only_item(input, options.max_record_size);
  const auto claim = read_unverified_claim(json, options.max_record_size);
  if (!claim) {
    throw item_failure(
        input.name(), claim.error(),
        looks_like_json_lines(json) ? "append takes one claim" : encoding_hint(json));
  }
  ClaimFile file = open_chain(options.chain, claim->claimed_signer, options.max_record_size);
  const std::string_view line = json;
  if (const auto appended = file.append({&line, 1}); !appended) {
    throw item_failure(input.name(), appended.error(),
                       appended.error().reason == Reason::chain_broken
                           ? "prepare it again with --chain, and publish no copy of this one"
                           : "");
  }
  if (!claim->claim.parent) note_beginning(options.chain);
  output.finish(to_hex(claim->link_hash) + '\n');
  return ExitStatus::success;
}

void add_claim_commands(Commands commands) {
  const Commands claim =
      commands.group("claim", "Sign statements about objects, groups and claims", R"(
  twinseal claim issue -k studio.key --object film.mp4 --chain claims.jsonl licence.json
  twinseal verify --type claim -p studio.pub claims.jsonl)");
  claim.add<ClaimIssueOptions>("issue", "Sign a claim for each statement", declare, R"(
  twinseal claim issue -k studio.key --object film.mp4 --chain claims.jsonl licence.json
  twinseal claim issue -k auditor.key --group group.jsonl -o claims.jsonl findings.jsonl
  echo '{"withdrawn":true}' | twinseal claim issue -k studio.key --chain claims.jsonl \
      --subject-type claim --subject "$link_hash")");
  claim.add<ClaimPrepareOptions>("prepare", "Write a claim's message for an offline key to sign",
                                 declare, R"(
  twinseal claim prepare -p vault.pub --object film.mp4 --chain claims.jsonl -o msg licence.json
  twinseal sign-prepared -k vault.key -o msg.sig msg)");
  claim.add<ClaimAppendOptions>("append", "Add a signed claim to the chain that it continues",
                                declare, R"(
  twinseal attach --sig msg.sig msg | twinseal claim append --chain claims.jsonl)");
}

}  // namespace twinseal::cli
