#include <twinseal/file_signature.hpp>
#include <twinseal/json.hpp>
#include <twinseal/record.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "input.hpp"
#include "output.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

PreparedRecord prepare_record(const PrepareOptions& options, const PublicKey& signer,
                              InputFile& input) {
  const RecordOptions record_options{.domain = signing_domain(options.domain),
                                     .max_size = options.max_record_size};
  const std::string json = read_only_item(input, options.max_record_size);
  auto prepared = PreparedRecord::prepare(signer, json, record_options);
  if (!prepared) {
    throw item_failure(input.name(), prepared.error(),
                       looks_like_json_lines(json)
                           ? "prepare takes one record; with --file it covers the whole file"
                           : encoding_hint(json));
  }
  return std::move(*prepared);
}

PreparedRecord prepare_file(const PrepareOptions& options, const PublicKey& signer,
                            InputFile& input) {
  ProgressLine progress("reading", input.size());
  FileOptions statement = file_options(options.statement);
  statement.max_size = options.max_record_size;
  statement.progress = [&](std::uint64_t bytes) { progress.update(bytes); };
  auto prepared = prepare_file_signature(signer, input,
                                         options.statement.name.value_or(options.input), statement);
  if (!prepared) throw item_failure(input.name(), prepared.error());
  return std::move(*prepared);
}

}  // namespace

ExitStatus run(const PrepareOptions& options) {
  const PublicKey signer = load_public_key(options.public_key);
  InputFile input = open_input(options.input);
  Output output(options.output, {options.input, options.public_key});
  output.expect_binary("a prepared message");
  const PreparedRecord prepared =
      options.file ? prepare_file(options, signer, input) : prepare_record(options, signer, input);
  output.finish(prepared.message());
  return ExitStatus::success;
}

}  // namespace twinseal::cli
