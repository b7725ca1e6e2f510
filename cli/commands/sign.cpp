#include <twinseal/record.hpp>

#include "commands.hpp"
#include "output.hpp"
#include "settings.hpp"
#include "stream.hpp"

namespace twinseal::cli {

ExitStatus run(const SignRecordsOptions& options) {
  const RecordOptions record_options{.domain = signing_domain(options.domain),
                                     .signing = signing_mode(options.deterministic),
                                     .max_size = options.stream.max_record_size};
  Stream stream(options.stream);
  Output output(options.output, sources(options.key, {options.stream.input}));
  const SecretKey key = load_secret_key(options.key);
  return stream.rewrite("signing", output, "\n", [&](std::span<const std::string_view> texts) {
    return sign_records(key, texts, record_options);
  });
}

}  // namespace twinseal::cli
