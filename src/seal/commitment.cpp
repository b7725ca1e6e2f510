// An opening is stored as the very bytes that its commitment is the hash of.
#include <twinseal/settle/commitment.hpp>

#include <algorithm>
#include <array>

#include <twinseal/text.hpp>

#include "authority/deployment.hpp"
#include "authority/encoding.hpp"
#include "authority/form.hpp"
#include "base/secret.hpp"
#include "suite/pem.hpp"

namespace twinseal::settle {
namespace {

constexpr std::string_view kCommitmentLabel = "ZKFMI:SALTED-COMMITMENT:SHA512:";
constexpr std::string_view kCommitmentVersion = "v1";
constexpr std::string_view kOpeningPemLabel = "TWINSEAL OPENING";

constexpr FormKind kCommitmentForm = {
    .what = "the commitment", .kind = "twinseal.commitment", .max_size = 4096};

Result<void> check_scope(const CommitmentScope& scope) {
  if (!is_zero(scope.context)) return {};
  return fail(Reason::invalid_encoding, "a commitment's context may not be all zeros");
}

std::unexpected<Error> damaged_opening(std::string_view how) {
  return fail(Reason::invalid_encoding, "the opening is damaged: {}", how);
}

Result<ValueOpening> read_preimage(ByteView preimage) {
  Reader in(preimage);
  if (!in.literal(kCommitmentLabel)) return damaged_opening("it lacks its label");
  if (!in.literal(kCommitmentVersion) && in.ok()) {
    return fail(Reason::unknown_version, "the opening is not of version 1, the only one known");
  }
  Result<Deployment> deployment = read_deployment(in);
  if (!deployment) return about("in the opening", deployment.error());
  const CommitmentScope scope = {std::move(*deployment), in.array<32>()};
  const ByteView value = in.bytes(in.number<std::uint64_t>());
  const ByteView salt = in.bytes(kCommitmentSaltSize);
  if (!in.at_end()) return damaged_opening(in.ok() ? "more bytes follow it" : "it is cut short");
  return ValueOpening::from_parts(scope, value, salt);
}

Result<SecretBytes> unarmor_opening(std::string_view file) {
  const Result<std::string_view> text = skip_byte_order_mark(file);
  if (!text) return fail(Reason::invalid_encoding, "{}", text.error().message);
  const Result<std::vector<pem::Block>> blocks = pem::find_blocks(*text);
  if (!blocks) return fail(Reason::invalid_encoding, "{}", blocks.error().message);
  if (blocks->size() != 1 || blocks->front().label != kOpeningPemLabel) {
    return fail(Reason::invalid_encoding,
                R"(this is not an opening, which is one PEM block labelled "{}")",
                kOpeningPemLabel);
  }
  Result<SecretBytes> preimage = pem::decode(blocks->front());
  if (!preimage) return fail(Reason::invalid_encoding, "{}", preimage.error().message);
  return preimage;
}

}  // namespace

Result<ValueCommitment> ValueCommitment::parse(std::string_view json) {
  Form form(json, kCommitmentForm);
  const ValueCommitment commitment = {form.array<sizeof(Sha512Digest)>("digest")};
  if (const Result<void> whole = form.finish(); !whole) return pass_on(whole);
  return commitment;
}

std::string ValueCommitment::json() const {
  return FormWriter(kCommitmentForm).bytes("digest", digest).finish();
}

Result<ValueOpening> ValueOpening::create(const CommitmentScope& scope, ByteView value) {
  SecretArray<kCommitmentSaltSize> salt;
  random_bytes(salt.expose());
  return from_parts(scope, value, salt.expose());
}

Result<ValueOpening> ValueOpening::from_parts(const CommitmentScope& scope, ByteView value,
                                              ByteView salt) {
  if (const Result<void> usable = check_scope(scope); !usable) return pass_on(usable);
  if (value.empty() || value.size() > kMaxCommittedSize) {
    return fail(Reason::invalid_encoding, "a committed value has 1 to {} bytes", kMaxCommittedSize);
  }
  if (salt.size() != kCommitmentSaltSize) {
    return fail(Reason::invalid_encoding, "a salt has {} bytes, not {}", kCommitmentSaltSize,
                salt.size());
  }

  std::string head;
  Writer(head)
      .literal(kCommitmentLabel)
      .literal(kCommitmentVersion)
      .bytes(scope.deployment.encode())
      .bytes(scope.context)
      .number<std::uint64_t>(value.size());
  SecretBytes preimage(head.size() + value.size() + salt.size());
  auto end = preimage.expose().begin();
  for (const ByteView part : {bytes_of(head), value, salt}) end = std::ranges::copy(part, end).out;
  return ValueOpening(scope, std::move(preimage), value.size());
}

Result<ValueOpening> ValueOpening::parse(ByteView file_contents) {
  if (file_contents.size() > kMaxOpeningFileSize) {
    return fail(Reason::limit_exceeded, "an opening's file may have at most {} bytes",
                kMaxOpeningFileSize);
  }
  if (text_of(file_contents).starts_with(kCommitmentLabel)) return read_preimage(file_contents);
  const Result<SecretBytes> preimage = unarmor_opening(text_of(file_contents));
  if (!preimage) return pass_on(preimage);
  return read_preimage(preimage->expose());
}

SecretBytes ValueOpening::encode() const {
  return pem::encode(kOpeningPemLabel, preimage_.expose());
}

bool ValueOpening::recognises(ByteView beginning_of_file) {
  const std::string_view text = text_of(beginning_of_file);
  return text.starts_with(kCommitmentLabel) ||
         (!trimmed(text).starts_with('{') &&
          text.contains(fmt::format("-----BEGIN {}-----", kOpeningPemLabel)));
}

ValueCommitment ValueOpening::commitment() const {
  const ValueCommitment made = {Sha512::of(preimage_.expose())};
  wipe_stack();
  return made;
}

Result<SecretBytes> ValueOpening::verify(const ValueCommitment& published,
                                         const CommitmentScope& expected) const {
  if (const Result<void> usable = check_scope(expected); !usable) return pass_on(usable);
  if (const Result<void> same = expected.deployment.admit(scope_.deployment); !same) {
    return fail(Reason::invalid_proof, "the opening belongs elsewhere: {}", same.error().message);
  }
  if (scope_.context != expected.context) {
    return fail(Reason::invalid_proof, "the opening is for another context, {}",
                to_hex(scope_.context));
  }
  if (commitment() != published) {
    return fail(Reason::invalid_proof, "the opening is not that of this commitment");
  }
  return SecretBytes(preimage_.expose().last(value_size_ + kCommitmentSaltSize).first(value_size_));
}

}  // namespace twinseal::settle
