// Reading certificates.
#include <algorithm>
#include <ctime>
#include <optional>
#include <utility>

#include <twinseal/files.hpp>
#include <twinseal/settle/tls_certificate.hpp>
#include <twinseal/text.hpp>

#include "base/wire.hpp"
#include "seal/tls/names.hpp"
#include "seal/tls/x509.hpp"
#include "suite/key_file.hpp"
#include "suite/pem.hpp"

namespace twinseal::settle {

struct TlsCertificate::Impl {
  tls::OwnedX509 native;
  Bytes der;
  TlsFingerprint fingerprint;
  TlsTerms terms;
  bool is_authority;
  bool is_self_signed;
};

namespace {

constexpr std::string_view kCertificateLabel = "CERTIFICATE";

std::unexpected<Error> not_a_certificate(std::string_view cause) {
  return fail(Reason::invalid_encoding, "{}", cause);
}

ByteView contents_of(const ASN1_STRING* string) {
  return {ASN1_STRING_get0_data(string), static_cast<std::size_t>(ASN1_STRING_length(string))};
}

std::optional<Time> instant_of(const ASN1_TIME* time) {
  std::tm fields{};
  if (ASN1_TIME_to_tm(time, &fields) != 1) return std::nullopt;
  return Time(std::chrono::seconds(timegm(&fields)));
}

std::optional<std::string> only_common_name(const X509_NAME* subject) {
  const int index = X509_NAME_get_index_by_NID(subject, NID_commonName, -1);
  if (index < 0 || X509_NAME_get_index_by_NID(subject, NID_commonName, index) >= 0)
    return std::nullopt;
  unsigned char* utf8 = nullptr;
  const int size =
      ASN1_STRING_to_UTF8(&utf8, X509_NAME_ENTRY_get_data(X509_NAME_get_entry(subject, index)));
  const openssl::Owned<unsigned char, [](void* text) { OPENSSL_free(text); }> owner(utf8);
  if (size <= 0) return std::nullopt;
  return std::string(utf8, utf8 + size);
}

void read_alternative_names(const X509* certificate, TlsTerms& terms) {
  const tls::OwnedNames names(static_cast<GENERAL_NAMES*>(
      X509_get_ext_d2i(certificate, NID_subject_alt_name, nullptr, nullptr)));
  for (int i = 0; i < sk_GENERAL_NAME_num(names.get()); ++i) {
    const GENERAL_NAME* name = sk_GENERAL_NAME_value(names.get(), i);
    if (name->type == GEN_DNS) terms.dns_names.emplace_back(text_of(contents_of(name->d.dNSName)));
    if (name->type != GEN_IPADD) continue;
    if (auto address = tls::format_ip_address(contents_of(name->d.iPAddress))) {
      terms.ip_addresses.push_back(std::move(*address));
    }
  }
}

Result<TlsTerms> read_terms(X509* certificate) {
  if ((X509_get_extension_flags(certificate) & EXFLAG_INVALID) != 0) {
    return not_a_certificate("the certificate has a malformed extension");
  }
  const std::optional<Time> not_before = instant_of(X509_get0_notBefore(certificate));
  const std::optional<Time> not_after = instant_of(X509_get0_notAfter(certificate));
  if (!not_before || !not_after) return not_a_certificate("the certificate has a malformed time");

  // An absent extension restricts nothing (RFC 5280, section 4.2.1.12), and reads as all ones.
  const bool signs = (X509_get_key_usage(certificate) & KU_DIGITAL_SIGNATURE) != 0;
  const std::uint32_t roles = signs ? X509_get_extended_key_usage(certificate) : 0;
  TlsTerms terms = {.name = only_common_name(X509_get_subject_name(certificate)),
                    .server = (roles & XKU_SSL_SERVER) != 0,
                    .client = (roles & XKU_SSL_CLIENT) != 0,
                    .not_before = *not_before,
                    .not_after = *not_after};
  read_alternative_names(certificate, terms);
  return terms;
}

Bytes der_of(const X509* certificate) {
  Bytes der(std::max(i2d_X509(certificate, nullptr), 0));
  std::uint8_t* end = der.data();
  openssl::require(!der.empty() && i2d_X509(certificate, &end) > 0);
  return der;
}

Result<TlsCertificate> decode_certificate(ByteView der) {
  const tls::OwnedX509 certificate = openssl::unless_out_of_memory([&] {
    const std::uint8_t* next = der.data();
    return tls::OwnedX509(d2i_X509(nullptr, &next, static_cast<long>(der.size())));
  });
  if (!certificate)
    return not_a_certificate("this is not a certificate, or is damaged or cut short");
  // So the fingerprint is the hash of the very bytes that were given.
  if (!std::ranges::equal(der_of(certificate.get()), der)) {
    return not_a_certificate("the certificate is not in DER, or is followed by more bytes");
  }
  return TlsCertificateAccess::share(certificate.get());
}

// Other blocks, such as the certificate's key, may stand beside them.
Result<std::vector<TlsCertificate>> decode_certificates(const std::vector<pem::Block>& blocks) {
  std::vector<TlsCertificate> certificates;
  for (const pem::Block& block : blocks) {
    if (block.label != kCertificateLabel) continue;
    const Result<SecretBytes> der = pem::decode(block);
    if (!der) return not_a_certificate(der.error().message);
    Result<TlsCertificate> certificate = decode_certificate(der->expose());
    if (!certificate) return pass_on(certificate);
    certificates.push_back(std::move(*certificate));
  }
  if (!certificates.empty()) return certificates;
  if (blocks.empty()) {
    return not_a_certificate(R"(this is not a certificate: it has no "-----BEGIN" line, )"
                             "and is not DER");
  }
  return fail(Reason::invalid_encoding, R"(this is a PEM "{:.40}", not a certificate)",
              blocks.front().label);
}

}  // namespace

Result<TlsFingerprint> parse_tls_fingerprint(std::string_view text) {
  text = trimmed(text);
  for (const std::string_view label : {"sha256 Fingerprint=", "SHA256 Fingerprint="}) {
    if (text.starts_with(label)) text.remove_prefix(label.size());
  }
  std::string digits(text);
  std::erase(digits, ':');
  if (const auto fingerprint = parse_typed_hash(digits)) return fingerprint;
  return fail(Reason::invalid_argument,
              "this is not a certificate's SHA-256 fingerprint, which has 64 hex digits");
}

Result<TlsCertificate> TlsCertificateAccess::share(X509* certificate) {
  const openssl::ErrorScope errors;
  Result<TlsTerms> terms = read_terms(certificate);
  if (!terms) return pass_on(terms);
  auto impl = std::make_shared<TlsCertificate::Impl>();
  openssl::require(X509_up_ref(certificate) == 1);
  impl->native.reset(certificate);
  impl->der = der_of(certificate);
  impl->fingerprint = sha256(impl->der);
  impl->terms = std::move(*terms);
  impl->is_authority = X509_check_ca(certificate) == 1;
  impl->is_self_signed = X509_self_signed(certificate, /*verify_signature=*/0) == 1;
  return TlsCertificate(std::move(impl));
}

X509* TlsCertificateAccess::native(const TlsCertificate& certificate) noexcept {
  return certificate.impl_->native.get();
}

TlsCertificate::TlsCertificate(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

Result<std::vector<TlsCertificate>> TlsCertificate::parse(ByteView contents) {
  if (contents.size() > kMaxTlsCertificateFileSize) {
    return fail(Reason::limit_exceeded, "a file of certificates may have at most {} bytes",
                kMaxTlsCertificateFileSize);
  }
  // A sequence with a long length, which no UTF-8 text starts like.
  if (contents.size() >= 2 && contents[0] == 0x30 && (contents[1] & 0xc0) == 0x80) {
    const Result<TlsCertificate> certificate = decode_certificate(contents);
    if (!certificate) return pass_on(certificate);
    return std::vector{*certificate};
  }
  const Result<std::string_view> text = skip_byte_order_mark(text_of(contents));
  if (!text) return not_a_certificate(text.error().message);
  const Result<std::vector<pem::Block>> blocks = pem::find_blocks(*text);
  if (!blocks) return not_a_certificate(blocks.error().message);
  return decode_certificates(*blocks);
}

Result<std::vector<TlsCertificate>> TlsCertificate::load(const std::filesystem::path& path) {
  Result<InputFile> file = InputFile::open(path);
  if (!file) return pass_on(file);
  const Result<SecretBytes> contents = file->read_all(kMaxTlsCertificateFileSize);
  if (!contents) return pass_on(contents);
  Result<std::vector<TlsCertificate>> certificates = parse(contents->expose());
  if (!certificates) return suite::in_file(path, certificates.error());
  return certificates;
}

bool TlsCertificate::recognises(ByteView beginning_of_file) {
  // DER opens two sequences, each with two bytes of length, and then says "version 3".
  Reader der(beginning_of_file);
  const auto opens_sequence = [&] { return der.literal("\x30\x82") && der.bytes(2).size() == 2; };
  const bool outer = opens_sequence();
  if (outer && opens_sequence() && der.literal("\xa0\x03\x02\x01\x02")) return true;
  const std::string_view text = text_of(beginning_of_file);
  return !trimmed(text).starts_with('{') &&
         text.contains(fmt::format("-----BEGIN {}-----", kCertificateLabel));
}

const TlsFingerprint& TlsCertificate::fingerprint() const noexcept { return impl_->fingerprint; }
const TlsTerms& TlsCertificate::terms() const noexcept { return impl_->terms; }
bool TlsCertificate::is_authority() const noexcept { return impl_->is_authority; }
bool TlsCertificate::is_self_signed() const noexcept { return impl_->is_self_signed; }

std::string TlsCertificate::subject() const {
  return tls::distinguished_name(X509_get_subject_name(impl_->native.get()));
}

std::string TlsCertificate::issuer() const {
  return tls::distinguished_name(X509_get_issuer_name(impl_->native.get()));
}

Result<void> TlsCertificate::check_algorithms() const {
  return tls::check_algorithms(impl_->native.get());
}

std::string TlsCertificate::pem() const {
  return std::string(text_of(pem::encode(kCertificateLabel, impl_->der).expose()));
}

}  // namespace twinseal::settle
