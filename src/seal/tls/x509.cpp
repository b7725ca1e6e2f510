#include "seal/tls/x509.hpp"

#include <array>

#include <twinseal/text.hpp>

namespace twinseal::settle::tls {
namespace {

std::string text_of_oid(const ASN1_OBJECT* oid, bool as_number) {
  std::array<char, 128> text{};
  OBJ_obj2txt(text.data(), text.size(), oid, as_number ? 1 : 0);
  return text.data();
}

Result<void> check_algorithm(const X509* certificate, const X509_ALGOR* algorithm,
                             std::string_view part) {
  const ASN1_OBJECT* oid = nullptr;
  int parameters = 0;
  X509_ALGOR_get0(&oid, &parameters, nullptr, algorithm);
  const bool absent = parameters == V_ASN1_UNDEF;
  const bool named = text_of_oid(oid, true) == kMlDsa65Oid;
  if (named && absent) return {};
  return fail(Reason::unsupported_suite, "the {} of {} is {}{}, and only ML-DSA-65 is accepted",
              part, mention(certificate), text_of_oid(oid, false), named ? " with parameters" : "");
}

}  // namespace

Result<void> check_algorithms(const X509* certificate) {
  X509_ALGOR* key = nullptr;
  X509_PUBKEY_get0_param(nullptr, nullptr, nullptr, &key, X509_get_X509_PUBKEY(certificate));
  if (auto checked = check_algorithm(certificate, key, "key"); !checked) return checked;

  // It is named twice, and nothing else compares the two in a trust anchor.
  const X509_ALGOR* outer = nullptr;
  X509_get0_signature(nullptr, &outer, certificate);
  if (auto checked = check_algorithm(certificate, outer, "signature"); !checked) return checked;
  return check_algorithm(certificate, X509_get0_tbs_sigalg(certificate), "signature");
}

std::string distinguished_name(const X509_NAME* name) {
  const openssl::ErrorScope errors;
  const openssl::Owned<BIO, BIO_free> text(BIO_new(BIO_s_mem()));
  openssl::require(text != nullptr);
  X509_NAME_print_ex(text.get(), name, 0, XN_FLAG_RFC2253 & ~ASN1_STRFLGS_ESC_MSB);
  char* start = nullptr;
  const long size = BIO_get_mem_data(text.get(), &start);
  return {start, start + size};
}

std::string mention(const X509* certificate) {
  return fmt::format(R"(the certificate "{}")",
                     printable(distinguished_name(X509_get_subject_name(certificate))));
}

std::string mention(Time time) { return format_time(time).value_or("a time out of range"); }

Result<openssl::Key> signing_key(const SuiteSecret& secret) {
  if (const auto there = openssl::require_post_quantum("hybrid TLS"); !there) return pass_on(there);
  if (secret.suite() != Suite::ml_dsa_65) {
    return fail(Reason::unsupported_suite, "the secret key is {}, and TLS needs {}",
                name_of(secret.suite()), name_of(Suite::ml_dsa_65));
  }
  const openssl::ErrorScope errors;
  const openssl::KeyContext context(EVP_PKEY_CTX_new_from_name(nullptr, "ML-DSA-65", nullptr));
  std::array parameters = {openssl::bytes_parameter("seed", secret.expose()),
                           OSSL_PARAM_construct_end()};
  EVP_PKEY* key = nullptr;
  if (!context || EVP_PKEY_fromdata_init(context.get()) != 1 ||
      EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_KEYPAIR, parameters.data()) != 1) {
    return openssl::failure("import an ML-DSA-65 key");
  }
  return openssl::Key(key);
}

Result<openssl::Key> signing_key_of(const X509* certificate, const SuiteSecret& secret) {
  Result<openssl::Key> key = signing_key(secret);
  if (!key) return key;
  if (const auto checked = check_algorithms(certificate); !checked) return pass_on(checked);
  const openssl::ErrorScope errors;
  if (X509_check_private_key(certificate, key->get()) != 1) {
    return fail(Reason::invalid_key, "the secret key does not belong to {}", mention(certificate));
  }
  return key;
}

}  // namespace twinseal::settle::tls
