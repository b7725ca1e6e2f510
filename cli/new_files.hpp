// Files that are never overwritten: keys, and what else cannot be made again.
#pragma once

#include <string>
#include <string_view>

#include <twinseal/files.hpp>

namespace twinseal::cli {

// NAME.key and its public companion, which appear together or not at all.
class NewKeyFiles {
 public:
  // Fails at once if either exists, before anyone has typed a passphrase.
  NewKeyFiles(const std::string& name, std::string_view public_extension);

  // Safe to show.
  [[nodiscard]] std::string secret_name() const;

  // Says what it wrote. Signals stay blocked from here until the command ends.
  void commit(const SecretBytes& secret, ByteView public_part, bool encrypted);

 private:
  std::string secret_path_;
  std::string public_path_;
  AtomicFile secret_file_;
  AtomicFile public_file_;
};

// A file that will appear when it is committed, unless something has that name. `what` is a plural.
[[nodiscard]] AtomicFile create_new(const std::string& path, std::string_view what,
                                    bool secret = false);

}  // namespace twinseal::cli
