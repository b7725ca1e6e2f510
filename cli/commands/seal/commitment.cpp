// commitment create and commitment verify.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include <twinseal/settle/commitment.hpp>
#include <twinseal/text.hpp>

#include "commands/seal/shared.hpp"
#include "console.hpp"
#include "input.hpp"
#include "new_files.hpp"

namespace twinseal::cli {
namespace {

using settle::ValueCommitment;
using settle::ValueOpening;

// Past the library's own limit, which then names itself.
constexpr std::size_t kMaxReferenceFileSize = std::size_t{64} << 10;

// What the opening is judged by, so a fault in it is no verdict.
template <class Value>
Value load_reference(const std::string& path) {
  InputFile input = must(InputFile::open(path));
  const SecretBytes contents = read_unchanged(input, kMaxReferenceFileSize);
  const std::string_view text = text_of(contents.expose());
  if (ValueOpening::recognises(contents.expose())) {
    throw Failure(input.name() + " is an opening", "give the opening last, without a flag");
  }
  auto value = Value::parse(text);
  if (!value) throw Failure(input.name() + ": " + value.error().message, encoding_hint(text));
  return std::move(*value);
}

settle::CommitmentScope typed_scope(const CommitmentScopeOptions& options) {
  return {load_reference<settle::Deployment>(options.deployment), typed_context(options.context)};
}

ValueCommitment published_commitment(const VerifyCommitmentOptions& options) {
  if (options.commitment) return load_reference<ValueCommitment>(*options.commitment);
  if (!options.digest) {
    throw Failure("say what was committed to, with --commitment FILE or --digest HEX");
  }
  std::string hex(trimmed(*options.digest));
  for (char& c : hex) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  ValueCommitment commitment;
  const Bytes digest = from_hex(hex).value_or(Bytes());
  if (digest.size() != commitment.digest.size()) throw Failure("--digest takes 128 hex digits");
  std::ranges::copy(digest, commitment.digest.begin());
  return commitment;
}

}  // namespace

ExitStatus run(const CreateCommitmentOptions& options) {
  const std::string& name = options.name;
  if (name == kStandardStream || name.ends_with('/') || name.ends_with(".opening") ||
      name.ends_with(".commitment")) {
    throw Failure("-o takes a name, to which the command adds .opening and .commitment");
  }
  const settle::CommitmentScope scope = typed_scope(options.scope);
  InputFile input = open_input(options.input);
  AtomicFile opening_file = create_new(name + ".opening", "openings", true);
  AtomicFile commitment_file = create_new(name + ".commitment", "commitments");

  const auto opening =
      ValueOpening::create(scope, read_unchanged(input, settle::kMaxCommittedSize).expose());
  if (!opening) throw item_failure(input.name(), opening.error());
  must(opening_file.write(opening->encode().expose()));
  must(commitment_file.write(bytes_of(opening->commitment().json() + '\n')));
  // In this order, no commitment can be published that nobody can open.
  must(opening_file.commit());
  must(commitment_file.commit());
  print_note(
      fmt::format("wrote {0}.opening (secret) and {0}.commitment (public)", printable(name)));
  return ExitStatus::success;
}

ExitStatus run(const VerifyCommitmentOptions& options) {
  const settle::CommitmentScope scope = typed_scope(options.scope);
  const ValueCommitment published = published_commitment(options);
  InputFile input = open_input(options.input);
  std::vector<std::string> read_here = {options.input, options.scope.deployment};
  if (options.commitment) read_here.push_back(*options.commitment);
  std::optional<Output> output;
  if (options.output) output.emplace(*options.output, read_here, OutputOptions{.secret = true});

  const auto opening =
      ValueOpening::parse(read_unchanged(input, settle::kMaxOpeningFileSize).expose());
  if (!opening) throw item_failure(input.name(), opening.error());
  const Result<SecretBytes> value = opening->verify(published, scope);
  if (!value) throw item_failure(input.name(), value.error());
  if (output) finish_with_secret(*output, *value);
  print_note(fmt::format("{}: accepted: it opens the commitment to a value of {}", input.name(),
                         counted(value->size(), "byte")));
  return ExitStatus::success;
}

}  // namespace twinseal::cli
