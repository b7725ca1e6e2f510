// Raw signatures: the composite value over a file's own bytes.
#include "record/raw_signature.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "record/record.hpp"
#include "record/stream.hpp"
#include "signed/signatures.hpp"
#include "signed/trust.hpp"
#include "suite/context.hpp"

namespace twinseal {
namespace {

using record::kRaw;

// Every family's messages begin with one of these, and are signed without a context.
constexpr std::array<std::string_view, 2> kReservedPrefixes = {record::kMessageOpening, "moq-jwp:"};
constexpr std::size_t kLongestPrefix =
    std::ranges::max(kReservedPrefixes, {}, &std::string_view::size).size();

// The context of every signature in twinseal::settle begins with this.
constexpr std::string_view kReservedContext = "ZKFMI:SIGNATURE:";

bool is_hybrid(const PublicKey& key) { return key.kind() == KeyKind::hybrid; }

Result<void> check_length(ByteView signature) {
  if (signature.size() == kHybridSignatureSize) return {};
  return fail(kRaw.malformed, "the signature has {} bytes, and a raw one has {}", signature.size(),
              kHybridSignatureSize);
}

Result<Sha512Digest> digest_of(InputFile& file, const RawOptions& options) {
  if (const auto open = record::check_raw_opening({}, options.context); !open) return pass_on(open);
  std::string opening;  // A pipe may deliver it a byte at a time.
  const auto check_opening = [&](ByteView piece, std::uint64_t /*offset*/) -> Result<void> {
    opening += text_of(piece).substr(0, kLongestPrefix - opening.size());
    return record::check_raw_opening(bytes_of(opening), options.context);
  };
  const auto digest = record::digest_stream(file, options.progress, check_opening);
  if (!digest) return pass_on(digest);
  return digest->sha512;
}

Result<Bytes> attach_with(Backend backend, const PreparedRaw& prepared, ByteView signature) {
  const auto verifier = Verifier::shared(backend);
  if (!verifier) return pass_on(verifier);
  if (const auto fits = check_length(signature); !fits) return pass_on(fits);
  const SignatureStatus status =
      verifier->verify_digest(prepared.signer(), prepared.digest(), signature, prepared.context());
  if (const auto valid = signed_item::judge(status, true, kRaw); !valid) return pass_on(valid);
  return Bytes(signature.begin(), signature.end());
}

Checked<PublicKey> find_signer(const Verifier& verifier, std::span<const PublicKey> keys,
                               const Sha512Digest& digest, ByteView signature, ByteView context) {
  Error failure = {kRaw.bad_signature,
                   "the signature is not a trusted key's over this file and this context"};
  for (const PublicKey& key : keys) {
    if (!is_hybrid(key)) continue;
    const SignatureStatus status = verifier.verify_digest(key, digest, signature, context);
    const auto valid = signed_item::judge(status, true, kRaw);
    if (valid) return key;
    if (status == SignatureStatus::bad_ml_dsa_signature) failure = valid.error();
  }
  return signed_item::refused(std::move(failure));
}

}  // namespace

Result<void> record::check_raw_opening(ByteView opening, ByteView context) {
  if (text_of(context).starts_with(kReservedContext)) {
    return fail(Reason::reserved_prefix,
                "the context begins with \"{}\", so a raw signature under it could pass for an "
                "instruction's",
                kReservedContext);
  }
  for (const std::string_view prefix : kReservedPrefixes) {
    if (context.empty() && text_of(opening).starts_with(prefix)) {
      return fail(Reason::reserved_prefix,
                  "the input begins with \"{}\", so its raw signature could pass for a record's; "
                  "it needs a context",
                  prefix);
    }
  }
  return {};
}

Result<PreparedRaw> PreparedRaw::prepare(const PublicKey& signer, InputFile& file,
                                         const RawOptions& options) {
  if (!is_hybrid(signer)) {
    return fail(Reason::key_unsupported,
                "a raw signature needs a hybrid key, and this one is classical");
  }
  if (const auto fits = suite::check_context(options.context); !fits) return pass_on(fits);
  const auto digest = digest_of(file, options);
  if (!digest) return pass_on(digest);
  return PreparedRaw(signer, *digest, options.context);
}

Result<Bytes> PreparedRaw::attach(ByteView signature) const {
  return attach_with(Backend::standard, *this, signature);
}

Result<Bytes> sign_raw(const SecretKey& key, InputFile& file, const RawOptions& options) {
  const auto prepared = PreparedRaw::prepare(key.public_key(), file, options);
  if (!prepared) return pass_on(prepared);
  const auto signature =
      key.sign_digest(prepared->digest(), {.context = options.context, .signing = options.signing});
  if (!signature) return pass_on(signature);
  return attach_with(key.backend(), *prepared, *signature);
}

Checked<PublicKey> verify_raw(InputFile& file, ByteView signature, const Trust& trust,
                              const Policy& policy, const RawOptions& options) {
  using signed_item::unconfirmed;
  const auto verifier = signed_item::verifier_of(policy);
  if (!verifier) return unconfirmed(verifier.error());
  if (const auto fits = suite::check_context(options.context); !fits) {
    return unconfirmed(fits.error());
  }
  const auto keys = trust.impl().listed_keys();
  if (!keys) return unconfirmed(keys.error());
  if (std::ranges::none_of(*keys, is_hybrid)) {
    return unconfirmed(
        {Reason::key_unsupported, "a raw signature needs a hybrid key, and none is trusted"});
  }

  if (const auto fits = check_length(signature); !fits) return signed_item::refused(fits.error());
  const auto digest = digest_of(file, options);
  if (!digest) return record::reject_stream(digest.error());
  const auto signer = find_signer(*verifier, *keys, *digest, signature, options.context);
  if (!signer) return pass_on(signer);
  return trust.impl().confirm({.ed25519 = signer->ed25519(), .ml_dsa = signer->ml_dsa()},
                              signed_item::time_of(policy));
}

}  // namespace twinseal
