// What records and file signatures share.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <twinseal/file_signature.hpp>
#include <twinseal/record.hpp>

#include "signed/batch.hpp"
#include "signed/draft.hpp"
#include "signed/family.hpp"

namespace twinseal::record {

inline constexpr signed_item::Family kFamily = {.malformed = Reason::record_malformed,
                                                .bad_key = Reason::bad_key,
                                                .bad_signature = Reason::bad_signature};

// A message is the opening, the domain's name, the separator and canonical JSON.
inline constexpr std::string_view kMessageOpening = "wai:";
inline constexpr char kMessageSeparator = '\x01';

[[nodiscard]] std::string message_prefix(const Domain& domain);
[[nodiscard]] Domain file_domain();

// The `content` that `FileStatement::parse` reads. Fails with `invalid_argument`.
[[nodiscard]] Result<std::string> to_json(const FileStatement& statement);

// A record in any domain, reserved or not.
[[nodiscard]] Result<signed_item::Draft> prepare(const PublicKey& signer, std::string_view json,
                                                 const Domain& domain, std::size_t max_size);

// The public form of a draft that was made in `domain`. An error is passed on.
[[nodiscard]] Result<PreparedRecord> share(Result<signed_item::Draft> draft, const Domain& domain);

// A record's own checks, for `signed_item::BatchCheck`. `trust` must outlive them.
class Rules {
 public:
  struct Body {
    std::string content;
    Time time;
  };
  using Value = VerifiedRecord;

  Rules(const Trust& trust, const Policy& policy, const Domain& domain);

  [[nodiscard]] Result<Body> read(std::string_view json, signed_item::Envelope& out) const;
  [[nodiscard]] Checked<Value> conclude(Body body, const signed_item::Signer& signer) const;

 private:
  const Trust& trust_;
  std::size_t max_size_;
  Time at_;
  std::string prefix_;
  bool of_files_;
};

}  // namespace twinseal::record
