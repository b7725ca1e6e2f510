// The flags and help of encrypt and decrypt.
#include "arguments.hpp"
#include "commands/age/streaming.hpp"
#include "shared_flags.hpp"

namespace twinseal::cli {
namespace {

void declare(Flags flags, EncryptOptions& options) {
  flags.values("-r,--recipient", "RECIPIENT", options.recipients,
               "Encrypt to this age1pq1... key (repeatable)");
  flags.values("-R,--recipients-file", "FILE", options.recipient_files,
               "Encrypt to each key in this file (repeatable)");
  flags.flag("-a,--armor", options.armor, "Write text rather than binary");
  declare_output(flags, options.output);
  flags.value("FILE", "", options.input, "Any file (default: standard input)");
}

void declare(Flags flags, DecryptOptions& options) {
  flags.values("-k,--key", "KEY", options.keys, "Try each key in this file (repeatable)")
      .required();
  declare_passphrase(flags, options.passphrase);
  declare_output(flags, options.output);
  flags.value("FILE", "", options.input, "An age file, armored or not (default: standard input)");
}

}  // namespace

void add_age_commands(Commands commands) {
  commands.add<EncryptOptions>("encrypt", "Encrypt any file to its recipients, in the age format",
                               declare, R"(
  twinseal encrypt -R alice.pub -R bob.pub -o trades.csv.age trades.csv
  tar -c data | twinseal encrypt -R archive.pub -o data.tar.age
  twinseal encrypt -r "$recipient" --armor note.txt)");
  commands.add<DecryptOptions>("decrypt", "Decrypt a file in the age format", declare, R"(
  twinseal decrypt -k alice.key -o trades.csv trades.csv.age
  twinseal decrypt -k archive.key data.tar.age | tar -t)");
}

}  // namespace twinseal::cli
