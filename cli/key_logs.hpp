// Reading key logs and the trust store, and wording what they say.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/key_log.hpp>
#include <twinseal/trust_store.hpp>

#include "description.hpp"
#include "failure.hpp"

namespace twinseal::cli {

struct NamedLog {
  // Printable.
  std::string name;
  KeyLog log;
};

// A path, or "-" for standard input.
[[nodiscard]] NamedLog load_key_log(const std::string& path);

[[nodiscard]] TrustStore open_trust_store();

// A store's error as the end of a command, with what to do about it.
[[nodiscard]] Failure store_failure(const Error& error);

// Both say on standard error which head they rely on, and what they passed over.
[[nodiscard]] Trust trust_key_log(const std::string& path, const Anchor& anchor);
[[nodiscard]] Trust trust_origin(const std::string& origin);

void warn_of_ignored(std::string_view name, std::span<const IgnoredLine> ignored);
void warn_of_disputes(const StoredOrigin& stored);

// `"example.org" is at revision 3 of TIME, with the hash HASH`.
[[nodiscard]] std::string head_text(const Revision& head);

[[nodiscard]] std::string fingerprint_of(const ListedKey& key);

// What `child` does to `parent`, a phrase for each change: "revokes sha256:...".
[[nodiscard]] std::vector<std::string> changes(const Revision& parent, const Revision& child);

// Everything that `revision` states.
[[nodiscard]] Description describe_revision(const Revision& revision);

}  // namespace twinseal::cli
