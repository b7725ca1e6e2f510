#include <twinseal/file_signature.hpp>
#include <twinseal/text.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "input.hpp"
#include "output.hpp"
#include "settings.hpp"

namespace twinseal::cli {

ExitStatus run(const SignFileOptions& options) {
  FileOptions statement = file_options(options.statement);
  InputFile input = open_input(options.input);
  const std::string path = options.output.value_or(
      options.input == kStandardStream ? kStandardStream : options.input + ".sig");
  Output output(path, sources(options.key, {options.input}));
  if (options.raw) output.expect_binary("a raw signature");
  const SecretKey key = load_secret_key(options.key);

  ProgressLine progress("signing", input.size());
  statement.progress = [&](std::uint64_t bytes) { progress.update(bytes); };
  statement.signing = signing_mode(options.deterministic);
  if (options.raw) {
    const auto signature = sign_raw(key, input,
                                    {.context = {options.context.begin(), options.context.end()},
                                     .signing = statement.signing,
                                     .progress = statement.progress});
    if (!signature) throw item_failure(input.name(), signature.error());
    progress.erase();
    output.finish(text_of(*signature));
  } else {
    const auto signature =
        sign_file(key, input, options.statement.name.value_or(options.input), statement);
    if (!signature) throw item_failure(input.name(), signature.error());
    progress.erase();
    output.finish_json_line(*signature);
  }
  if (!options.output && output.is_file()) print_note("wrote " + printable(path));
  return ExitStatus::success;
}

}  // namespace twinseal::cli
