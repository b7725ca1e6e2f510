#include <twinseal/json.hpp>

#include "commands.hpp"
#include "output.hpp"
#include "stream.hpp"

namespace twinseal::cli {

ExitStatus run(const CanonOptions& options) {
  Stream stream(options.stream);
  Output output(options.output, {options.stream.input});
  // One document comes out as exactly its canonical bytes, ready to hash.
  const bool exact = stream.framing() == Framing::document && !output.is_terminal();
  return stream.rewrite("reading", output, exact ? "" : "\n",
                        [&](std::span<const std::string_view> texts) {
                          std::vector<Result<std::string>> forms;
                          forms.reserve(texts.size());
                          for (const std::string_view text : texts) {
                            forms.push_back(canonical_json(text, options.stream.max_record_size));
                          }
                          return forms;
                        });
}

}  // namespace twinseal::cli
