#include <twinseal/settle/signature.hpp>

#include <algorithm>
#include <deque>

#include "authority/ed25519_message.hpp"
#include "authority/encoding.hpp"
#include "authority/scheme.hpp"
#include "authority/slh_dsa.hpp"
#include "ed25519/ed25519.hpp"
#include "hash/sha512.hpp"
#include "suite/composite.hpp"

namespace twinseal::settle {
namespace {

// Working memory is bounded by taking so many at a time, as core's verifier does.
constexpr std::size_t kChecksAtOnce = 64;

// zkFMI blames the key only if it is no point at all, and the signature if it has small order.
bool blames_key(ByteView point) {
  return !ed25519::has_small_order(point) && !ed25519::is_valid_public_key(point);
}

std::unexpected<Error> bad_point() {
  return fail(Reason::invalid_key, "the Ed25519 key is not the canonical encoding of a point");
}

// A hybrid's signature is measured first, and a single algorithm's key.
Result<const Scheme*> check_lengths(const SignatureCheck& check) {
  Result<const Scheme*> scheme = signing_scheme_of(check.suite);
  if (!scheme) return scheme;
  if (const Result<void> known = check_purpose(check.purpose); !known) return pass_on(known);
  if (check.message.size() > kMaxSignedSize) {
    return fail(Reason::invalid_encoding, "a message must be shorter than 4 GiB");
  }

  const SuiteInfo info = *find_suite(check.suite);
  const bool signature_fits = check.signature.size() == info.signature_size;
  if (check.key.size() != info.key_size && (signature_fits || !info.hybrid)) {
    return fail(Reason::invalid_key, "a key of the suite {} has {} bytes, not {}", info.name,
                info.key_size, check.key.size());
  }
  if (signature_fits) return scheme;
  if (check.suite == Suite::ed25519 && blames_key(check.key)) return bad_point();
  return fail(Reason::invalid_signature, "a signature of the suite {} has {} bytes, not {}",
              info.name, info.signature_size, check.signature.size());
}

std::unexpected<Error> does_not_hold(std::string_view algorithm, Purpose purpose) {
  return fail(Reason::invalid_signature,
              "the {} signature is not this key's over this message, for the purpose {}", algorithm,
              name_of(purpose));
}

Result<void> judge_status(SignatureStatus status, const BatchItem& item, Purpose purpose) {
  if (status == SignatureStatus::valid) return {};
  if (status == SignatureStatus::bad_ed25519_key && blames_key(item.ed25519->key)) {
    return bad_point();
  }
  return does_not_hold(status == SignatureStatus::bad_ml_dsa_signature ? "ML-DSA" : "Ed25519",
                       purpose);
}

Result<void> verify_slh_dsa(const Scheme& scheme, const SignatureCheck& check) {
  const Result<bool> holds =
      slh_dsa::verify(scheme.slh_dsa, check.key, check.message,
                      signature_context(check.purpose, check.suite), check.signature);
  if (!holds) return pass_on(holds);
  if (*holds) return {};
  return does_not_hold("SLH-DSA", check.purpose);
}

// The checks that go to core's verifier, and the bytes that their items borrow.
class PendingChecks {
 public:
  PendingChecks() { digests_.reserve(kChecksAtOnce); }

  void add(const Scheme& scheme, const SignatureCheck& check, Result<void>& result) {
    if (scheme.suite == Suite::composite && !was_just_hashed(check.message)) {
      jobs_.push_back({.input = {check.message}, .output = digests_.emplace_back()});
    }
    entries_.push_back({&scheme, &check, &result, signature_context(check.purpose, check.suite),
                        digests_.empty() ? nullptr : &digests_.back()});
  }

  void verify(const Verifier& verifier) {
    hash::sha512(jobs_);
    std::vector<BatchItem> items;
    items.reserve(entries_.size());
    for (const Entry& entry : entries_) items.push_back(item_of(entry));
    const std::vector<SignatureStatus> statuses = verifier.verify_batch(items);
    for (std::size_t i = 0; i < items.size(); ++i) {
      *entries_[i].result = judge_status(statuses[i], items[i], entries_[i].check->purpose);
    }
  }

 private:
  struct Entry {
    const Scheme* scheme;
    const SignatureCheck* check;
    Result<void>* result;
    SignatureContext context;
    const Sha512Digest* digest;  // For the composite alone.
  };

  [[nodiscard]] bool was_just_hashed(ByteView message) const {
    return !jobs_.empty() && jobs_.back().input[0].data() == message.data() &&
           jobs_.back().input[0].size() == message.size();
  }

  BatchItem item_of(const Entry& entry) {
    const Scheme& scheme = *entry.scheme;
    const Scheme::Halves key = scheme.split(entry.check->key);
    const Scheme::Halves signature = scheme.split(entry.check->signature, kEd25519SignatureSize);
    SignatureHalf ed25519 = {.key = key.classical, .signature = signature.classical};
    SignatureHalf ml_dsa = {key.post_quantum, entry.check->message, entry.context,
                            signature.post_quantum};
    if (scheme.suite == Suite::composite) {
      ed25519.message = composites_.emplace_back(*entry.digest, entry.context).bytes();
      ml_dsa.message = ed25519.message;
      ml_dsa.context = bytes_of(kCompositeLabel);
    } else if (scheme.curve == Curve::ed25519) {
      ed25519.message =
          bytes_of(wrapped_.emplace_back(ed25519_message(entry.context, entry.check->message)));
    }

    BatchItem item;
    if (scheme.curve == Curve::ed25519) item.ed25519 = ed25519;
    if (scheme.ml_dsa) {
      item.ml_dsa = ml_dsa;
      item.ml_dsa_set = *scheme.ml_dsa;
    }
    return item;
  }

  std::vector<Entry> entries_;
  std::vector<hash::Job> jobs_;
  // None of these moves what it holds.
  std::vector<Sha512Digest> digests_;
  std::deque<suite::CompositeMessage> composites_;
  std::deque<std::string> wrapped_;
};

}  // namespace

SignatureContext signature_context(Purpose purpose, Suite suite) {
  std::string bytes;
  Writer out(bytes);
  out.literal("ZKFMI:SIGNATURE:v1").number<std::uint16_t>(std::to_underlying(purpose));
  write_suite(out, suite);
  return Reader(bytes_of(bytes)).array<sizeof(SignatureContext)>();
}

std::vector<Result<void>> verify_signatures(const Verifier& verifier,
                                            std::span<const SignatureCheck> checks) {
  // Each is refused until it has been checked.
  std::vector<Result<void>> results(checks.size(),
                                    std::unexpected(Error{Reason::invalid_signature, {}}));
  for (std::size_t first = 0; first < checks.size(); first += kChecksAtOnce) {
    PendingChecks pending;
    for (std::size_t i = first; i < std::min(checks.size(), first + kChecksAtOnce); ++i) {
      const Result<const Scheme*> scheme = check_lengths(checks[i]);
      if (!scheme) {
        results[i] = pass_on(scheme);
      } else if ((*scheme)->slh_dsa != nullptr) {
        results[i] = verify_slh_dsa(**scheme, checks[i]);
      } else {
        pending.add(**scheme, checks[i], results[i]);
      }
    }
    pending.verify(verifier);
  }
  return results;
}

Result<void> verify_signature(const SignatureCheck& check) {
  const Result<Verifier> verifier = Verifier::shared();
  if (!verifier) return pass_on(verifier);
  return verify_signatures(*verifier, {&check, 1}).front();
}

Result<void> verify_signature(const SuiteKey& key, Purpose purpose, ByteView message,
                              ByteView signature) {
  return verify_signature({key.suite(), key.bytes(), purpose, message, signature});
}

}  // namespace twinseal::settle
