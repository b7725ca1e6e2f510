#include "seal/envelope.hpp"

#include <algorithm>
#include <utility>

#include <twinseal/text.hpp>

#include "authority/encoding.hpp"
#include "authority/form.hpp"
#include "json/string.hpp"

namespace twinseal::settle {
namespace {

constexpr std::string_view kEnvelopeLabel = "ZKFMI:RECIPIENT-ENVELOPE:v1";

constexpr FormKind kEnvelopeForm = {.what = "the envelope", .max_size = kMaxEnvelopeFileSize};
constexpr FormKind kSignedEnvelopeForm = {.what = "the signed envelope",
                                          .kind = "twinseal.signed-envelope",
                                          .max_size = kMaxEnvelopeFileSize};

constexpr std::array kSealingPurposes = {
    SealingPurpose::note_opening, SealingPurpose::threshold_opening_share,
    SealingPurpose::credential_custody, SealingPurpose::private_mpc_input};

Result<SealingPurpose> find_sealing_purpose(std::string_view name) {
  for (const SealingPurpose purpose : kSealingPurposes) {
    if (name_of(purpose) == name) return purpose;
  }
  return fail(Reason::invalid_purpose, "there is no sealing purpose {}", json::excerpt(name));
}

Result<Suite> as_envelope_suite(Suite suite) {
  if (suite == Suite::x25519_ml_kem_768) return suite;
  return fail(Reason::unsupported_suite, "an envelope is of the suite {}, not {}",
              name_of(Suite::x25519_ml_kem_768), name_of(suite));
}

Result<Envelope> read_binary_envelope(ByteView bytes) {
  const auto cut_short = [] { return fail(Reason::invalid_encoding, "the envelope is cut short"); };
  Reader in(bytes);
  if (!in.literal(kEnvelopeLabel)) {
    return fail(Reason::invalid_encoding,
                "this is not an envelope: it is neither a JSON object, "
                "nor begins with \"{}\"",
                kEnvelopeLabel);
  }
  const auto version = in.number<std::uint16_t>();
  if (!in.ok()) return cut_short();
  if (const auto known = check_version(version, "the envelope"); !known) return pass_on(known);
  const Result<SuiteInfo> suite = read_suite(in);
  if (!suite) return pass_on(suite);
  if (const auto ours = as_envelope_suite(suite->suite); !ours) return pass_on(ours);

  Envelope envelope = {.purpose = static_cast<SealingPurpose>(in.number<std::uint16_t>()),
                       .kem_ciphertext = copy_of(in.sized()),
                       .nonce = in.array<sizeof(Envelope::nonce)>(),
                       .ciphertext = copy_of(in.sized()),
                       .tag = in.array<sizeof(Envelope::tag)>()};
  if (!in.ok()) return cut_short();
  if (const auto known = check_purpose(envelope.purpose); !known) return pass_on(known);
  if (!in.at_end()) return fail(Reason::invalid_encoding, "more bytes follow the envelope");
  return envelope;
}

Result<Envelope> read_json_envelope(std::string_view json) {
  Form form(json, kEnvelopeForm);
  form.version();
  static_cast<void>(form.take("suite", as_envelope_suite(form.suite("suite"))));
  const auto purpose = form.take("purpose", find_sealing_purpose(form.text("purpose")));
  Envelope envelope = {.purpose = purpose.value_or(SealingPurpose{}),
                       .kem_ciphertext = form.bytes("kem_ciphertext"),
                       .nonce = form.array<sizeof(Envelope::nonce)>("nonce"),
                       .ciphertext = form.bytes("ciphertext"),
                       .tag = form.array<sizeof(Envelope::tag)>("tag")};
  if (const Result<void> whole = form.finish(); !whole) return pass_on(whole);
  return envelope;
}

}  // namespace

std::span<const SealingPurpose> sealing_purposes() noexcept { return kSealingPurposes; }

std::string_view name_of(SealingPurpose purpose) noexcept {
  switch (purpose) {
    case SealingPurpose::note_opening:
      return "NoteOpening";
    case SealingPurpose::threshold_opening_share:
      return "ThresholdOpeningShare";
    case SealingPurpose::credential_custody:
      return "CredentialCustody";
    case SealingPurpose::private_mpc_input:
      return "PrivateMpcInput";
  }
  return "unknown";
}

Result<void> check_purpose(SealingPurpose purpose) {
  if (std::ranges::find(kSealingPurposes, purpose) != kSealingPurposes.end()) return {};
  return fail(Reason::invalid_purpose, "there is no sealing purpose {}",
              std::to_underlying(purpose));
}

std::string envelope_header(SealingPurpose purpose) {
  std::string header;
  Writer out(header);
  out.literal(kEnvelopeLabel).number<std::uint16_t>(kVersion);
  write_suite(out, Suite::x25519_ml_kem_768).number<std::uint16_t>(std::to_underlying(purpose));
  return header;
}

Result<Envelope> Envelope::parse(ByteView contents) {
  if (contents.size() > kMaxEnvelopeFileSize) {
    return fail(Reason::limit_exceeded, "an envelope's file may have at most {} bytes",
                kMaxEnvelopeFileSize);
  }
  const std::string_view text = text_of(contents);
  return trimmed(text).starts_with('{') ? read_json_envelope(text) : read_binary_envelope(contents);
}

Bytes Envelope::encode() const {
  std::string bytes = envelope_header(purpose);
  Writer(bytes).sized(kem_ciphertext).bytes(nonce).sized(ciphertext).bytes(tag);
  return copy_of(bytes);
}

std::string Envelope::json() const {
  return FormWriter(kEnvelopeForm)
      .number("version", kVersion)
      .suite("suite", Suite::x25519_ml_kem_768)
      .text("purpose", name_of(purpose))
      .bytes("kem_ciphertext", kem_ciphertext)
      .bytes("nonce", nonce)
      .bytes("ciphertext", ciphertext)
      .bytes("tag", tag)
      .finish();
}

Result<SignedEnvelope> SignedEnvelope::parse(std::string_view json) {
  Form form(json, kSignedEnvelopeForm);
  auto envelope = form.take("envelope", read_binary_envelope(form.bytes("envelope")));
  const Suite suite = form.suite("suite");
  Bytes signature = form.bytes("signature");
  if (const Result<void> whole = form.finish(); !whole) return pass_on(whole);
  return SignedEnvelope{std::move(*envelope), suite, std::move(signature)};
}

std::string SignedEnvelope::json() const {
  return FormWriter(kSignedEnvelopeForm)
      .bytes("envelope", envelope.encode())
      .suite("suite", suite)
      .bytes("signature", signature)
      .finish();
}

}  // namespace twinseal::settle
