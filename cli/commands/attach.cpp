#include "commands.hpp"
#include "input.hpp"
#include "output.hpp"
#include "prepared.hpp"

namespace twinseal::cli {

ExitStatus run(const AttachOptions& options) {
  if (options.input == kStandardStream && options.signature == kStandardStream) {
    throw Failure("the message and its signature cannot both be standard input");
  }
  InputFile input = open_input(options.input);
  InputFile signature_file = open_input(options.signature);
  Output output(options.output, {options.input, options.signature});
  const Prepared prepared = read_prepared(input, options.max_record_size);
  const std::string signature = read_signature(signature_file, kHybridSignatureSize);
  if (signature.size() > kHybridSignatureSize) {
    throw item_failure(signature_file.name(),
                       {Reason::bad_signature, "this is longer than any signature"});
  }

  const auto item = prepared.attach(bytes_of(signature));
  if (!item) throw item_failure(signature_file.name(), item.error());
  output.finish_json_line(*item);
  return ExitStatus::success;
}

}  // namespace twinseal::cli
