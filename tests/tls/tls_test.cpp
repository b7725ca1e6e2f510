// Certificates, contexts and connections. tests/cli/test_tls.py meets the openssl command.
#include <gtest/gtest.h>
#include <sys/socket.h>

#include <array>
#include <future>
#include <string>
#include <vector>

#include <twinseal/settle/tls.hpp>

#include "base/descriptor.hpp"
#include "seal/tls/names.hpp"
#include "seal/tls/native.hpp"
#include "seal/tls/x509.hpp"
#include "support/random.hpp"
#include "support/results.hpp"
#include "support/vectors.hpp"

namespace twinseal::settle {
namespace {

using namespace std::chrono_literals;
using test::fails_with;
using test::must;

constexpr const char* kHost = "node.example";
constexpr const char* kMlDsa65 = "ML-DSA-65";

std::string sample(const std::string& name) {
  return test::read_file(TWINSEAL_SOURCE_DIR "/tests/samples/tls/" + name);
}

Result<std::vector<TlsCertificate>> parse(std::string_view contents) {
  return TlsCertificate::parse(bytes_of(contents));
}

SuiteSecret new_secret(Suite suite = Suite::ml_dsa_65) {
  return must(SuiteSecret::generate(suite));
}

SuiteKey holder_of(const SuiteSecret& secret) { return must(public_key_of(secret)); }

TlsTerms usual_terms(std::string name = "node") {
  return {.name = std::move(name),
          .dns_names = {kHost},
          .ip_addresses = {"192.0.2.1", "2001:db8::1"},
          .server = true,
          .client = true,
          .not_before = now() - 1h,
          .not_after = now() + 1h};
}

struct Party {
  SuiteSecret key;
  TlsCertificate certificate;

  static Party authority(std::string_view name) {
    SuiteSecret key = new_secret();
    auto certificate = must(TlsCertificate::make_authority(key, name, now() - 24h, now() + 24h));
    return {std::move(key), std::move(certificate)};
  }

  [[nodiscard]] Party certify(const TlsTerms& terms) const {
    SuiteSecret holder = new_secret();
    TlsCertificate issued = must(certificate.issue(key, holder_of(holder), terms));
    return {std::move(holder), std::move(issued)};
  }
};

const Party& venue() {
  static const Party party = Party::authority("venue");
  return party;
}

const Party& node() {
  static const Party party = venue().certify(usual_terms());
  return party;
}

const Party& bank() {
  static const Party party = venue().certify(usual_terms("bank"));
  return party;
}

TlsOptions options_of(const Party& party) {
  return {.chain = {party.certificate}, .authorities = {venue().certificate}};
}

class NeedsTls : public testing::Test {
 protected:
  void SetUp() override {
    if (const auto there = openssl::require_post_quantum("hybrid TLS"); !there) {
      GTEST_SKIP() << there.error().message;
    }
  }
};

TEST(Names, ADnsNameIsLabelsOfLettersDigitsAndHyphens) {
  const std::string label(63, 'a');
  const std::string longest = label + '.' + label + '.' + label + '.' + std::string(61, 'a');
  for (const auto& name : std::vector<std::string>{"a", "Node-1.example", "1.a", label, longest}) {
    EXPECT_TRUE(tls::is_dns_name(name)) << name;
  }
  for (const auto& name : std::vector<std::string>{"",
                                                   ".a",
                                                   "a.",
                                                   "a..b",
                                                   "-a",
                                                   "a-",
                                                   "*.a",
                                                   "a_b",
                                                   "a,DNS:b",
                                                   "é",
                                                   "192.0.2.1",
                                                   "a.1",
                                                   {"a\0b", 3},
                                                   label + 'a',
                                                   longest + 'a'}) {
    EXPECT_FALSE(tls::is_dns_name(name)) << name;
  }
}

TEST(Names, AnAddressReadsBack) {
  test::Random random(1);
  for (int i = 0; i < 200; ++i) {
    const Bytes address = random.bytes(i % 2 == 0 ? 4 : 16);
    EXPECT_EQ(tls::parse_ip_address(tls::format_ip_address(address).value()), address);
  }
  EXPECT_FALSE(tls::format_ip_address(Bytes(8)));
  for (const auto& text :
       std::vector<std::string>{"", "1.2.3", "1.2.3.256", "[::1]", "a", {"1.2.3.4\0", 8}}) {
    EXPECT_FALSE(tls::parse_ip_address(text)) << text;
  }
}

TEST(Reading, TheSampleSaysWhatItWasIssuedWith) {
  const TlsCertificate certificate = must(parse(sample("node.crt"))).at(0);
  const TlsTerms& terms = certificate.terms();
  EXPECT_EQ(terms.name, "node-1");
  EXPECT_EQ(terms.dns_names, std::vector<std::string>{kHost});
  EXPECT_EQ(terms.ip_addresses, std::vector<std::string>{"127.0.0.1"});
  EXPECT_TRUE(terms.server && terms.client && !certificate.is_authority());
  EXPECT_EQ(must(format_time(terms.not_before)), "2020-01-01T00:00:00Z");
  EXPECT_EQ(must(format_time(terms.not_after)), "2120-01-01T00:00:00Z");
  EXPECT_EQ(certificate.subject(), "CN=node-1");
  EXPECT_EQ(certificate.issuer(), "CN=Sample Venue");
  EXPECT_TRUE(certificate.check_algorithms());
  EXPECT_EQ(certificate.pem(), sample("node.crt"));
  EXPECT_EQ(certificate.fingerprint(), must(parse_tls_fingerprint(sample("node.pin"))));
  EXPECT_EQ(certificate.fingerprint(), must(parse(sample("node.der"))).at(0).fingerprint());
}

TEST(Reading, AChainKeepsItsOrderBesideOtherBlocks) {
  const auto chain = must(parse(sample("node.key") + sample("node.crt") + sample("venue.crt")));
  ASSERT_EQ(chain.size(), 2);
  EXPECT_FALSE(chain[0].is_authority());
  EXPECT_TRUE(chain[1].is_authority());
}

TEST(Reading, WhatIsNoCertificateIsNamed) {
  const std::string der = sample("node.der");
  const std::string pem = sample("node.crt");
  EXPECT_TRUE(fails_with(parse(""), Reason::invalid_encoding, "-----BEGIN"));
  EXPECT_TRUE(fails_with(parse(sample("node.key")), Reason::invalid_encoding, "PRIVATE KEY"));
  EXPECT_TRUE(fails_with(parse(der + '\0'), Reason::invalid_encoding, "more bytes"));
  EXPECT_TRUE(fails_with(parse(pem + pem.substr(0, 500)), Reason::invalid_encoding));
  for (std::size_t size = 2; size < der.size(); size += 97) {
    EXPECT_TRUE(fails_with(parse(der.substr(0, size)), Reason::invalid_encoding, "cut short"));
  }
  const std::string full = pem + std::string(kMaxTlsCertificateFileSize - pem.size(), '\n');
  EXPECT_TRUE(parse(full));
  EXPECT_TRUE(fails_with(parse(full + '\n'), Reason::limit_exceeded));
  EXPECT_EQ(ERR_peek_error(), 0);
}

TEST(Reading, AFingerprintHasAllItsDigits) {
  const std::string hex(64, 'a');
  EXPECT_EQ(to_hex(must(parse_tls_fingerprint(" " + std::string(64, 'A') + "\r\n"))), hex);
  for (const std::string& text : {std::string(), hex.substr(2), hex + "aa", "sha256:" + hex}) {
    EXPECT_TRUE(fails_with(parse_tls_fingerprint(text), Reason::invalid_argument)) << text;
  }
}

class Issuing : public NeedsTls {
 protected:
  static Result<TlsCertificate> issue(void (*change)(TlsTerms&)) {
    TlsTerms terms = usual_terms();
    change(terms);
    return venue().certificate.issue(venue().key, holder_of(node().key), terms);
  }
};

TEST_F(Issuing, TheTermsReadBack) {
  TlsTerms asked = usual_terms("Bänk, \"A\"/CN=b");
  asked.server = false;
  const TlsCertificate certificate = must(parse(venue().certify(asked).certificate.pem())).at(0);
  const TlsTerms& terms = certificate.terms();
  EXPECT_EQ(terms.name, asked.name);
  EXPECT_EQ(terms.dns_names, asked.dns_names);
  EXPECT_EQ(terms.ip_addresses, asked.ip_addresses);
  EXPECT_TRUE(terms.client && !terms.server);
  EXPECT_EQ(terms.not_before, asked.not_before);
  EXPECT_EQ(terms.not_after, asked.not_after);
}

TEST_F(Issuing, ThePeriodLiesWithinTheAuthoritys) {
  const TlsCertificate certificate = must(issue([](TlsTerms& terms) {
    terms.not_before -= 100h;
    terms.not_after += 100h;
  }));
  EXPECT_EQ(certificate.terms().not_before, venue().certificate.terms().not_before);
  EXPECT_EQ(certificate.terms().not_after, venue().certificate.terms().not_after);
  EXPECT_TRUE(fails_with(issue([](TlsTerms& t) { t.not_before += 48h; }), Reason::expired));
  EXPECT_TRUE(fails_with(issue([](TlsTerms& t) { t.not_after -= 48h; }), Reason::not_yet_valid));
  EXPECT_TRUE(fails_with(issue([](TlsTerms& t) { t.not_after -= 3h; }), Reason::invalid_time));
}

TEST_F(Issuing, BadTermsAreRefused) {
  const auto refused = [](void (*change)(TlsTerms&), std::string_view words) {
    return fails_with(issue(change), Reason::invalid_argument, words);
  };
  EXPECT_TRUE(issue([](TlsTerms& t) { t.name.emplace(64, 'n'); }));
  EXPECT_TRUE(refused([](TlsTerms& t) { t.name.emplace(65, 'n'); }, "1 to 64"));
  EXPECT_TRUE(refused([](TlsTerms& t) { t.name = ""; }, "1 to 64"));
  EXPECT_TRUE(refused([](TlsTerms& t) { t.name.reset(); }, "1 to 64"));
  EXPECT_TRUE(refused([](TlsTerms& t) { t.name = "a\nb"; }, "control character"));
  EXPECT_TRUE(refused([](TlsTerms& t) { t.name = "VENUE"; }, "its authority's name"));
  EXPECT_TRUE(refused([](TlsTerms& t) { t.dns_names = {"*.example"}; }, "not a DNS name"));
  EXPECT_TRUE(refused([](TlsTerms& t) { t.ip_addresses = {kHost}; }, "not an IP address"));
  EXPECT_TRUE(refused([](TlsTerms& t) { t.server = t.client = false; }, "a server, a client"));
}

TEST_F(Issuing, ANameHasNothingUnseen) {
  for (const char* name :
       {" bank", "bank ", " ", "\u00a0bank", "bank\u3000", "ba\u200bnk", "ba\u200dnk", "\ufeffbank",
        "ba\u00adnk", "bank\u2060", "bank\ufe0f", "bank\U000e0041"}) {
    EXPECT_TRUE(
        fails_with(venue().certificate.issue(venue().key, holder_of(node().key), usual_terms(name)),
                   Reason::invalid_argument, "zero-width"))
        << name;
    EXPECT_TRUE(fails_with(TlsCertificate::make_authority(node().key, name, now(), now() + 1h),
                           Reason::invalid_argument, "zero-width"))
        << name;
  }
  EXPECT_EQ(venue().certify(usual_terms("東京 Bank")).certificate.terms().name, "東京 Bank");
}

TEST_F(Issuing, TheAuthoritysOwnKeyIsRefused) {
  EXPECT_TRUE(
      fails_with(venue().certificate.issue(venue().key, holder_of(venue().key), usual_terms()),
                 Reason::invalid_argument, "the authority's own"));
}

TEST_F(Issuing, NeedsAnAuthorityItsOwnKeyAndMlDsa65) {
  const SuiteKey holder = holder_of(bank().key);
  const TlsTerms terms = usual_terms("other");
  const TlsCertificate& authority = venue().certificate;
  EXPECT_TRUE(fails_with(authority.issue(node().key, holder, terms), Reason::invalid_key));
  EXPECT_TRUE(
      fails_with(node().certificate.issue(node().key, holder, terms), Reason::invalid_purpose));
  for (const Suite suite : {Suite::composite, Suite::ed25519, Suite::ml_dsa_87}) {
    const SuiteSecret other = new_secret(suite);
    EXPECT_TRUE(fails_with(authority.issue(venue().key, holder_of(other), terms),
                           Reason::unsupported_suite));
    EXPECT_TRUE(fails_with(TlsCertificate::make_authority(other, "a", now(), now() + 1h),
                           Reason::unsupported_suite));
  }
}

using Contexts = NeedsTls;

TEST_F(Contexts, IncompleteOptionsAreRefused) {
  const auto server = [](void (*change)(TlsOptions&)) {
    TlsOptions options = options_of(node());
    change(options);
    return TlsContext::server(node().key, options);
  };
  const Reason invalid = Reason::invalid_argument;
  EXPECT_TRUE(fails_with(server([](TlsOptions& o) { o.chain.clear(); }), invalid));
  EXPECT_TRUE(fails_with(server([](TlsOptions& o) { o.authorities.clear(); }), invalid));
  EXPECT_TRUE(fails_with(server([](TlsOptions& o) { o.pins.emplace(); }), invalid));
  EXPECT_TRUE(
      fails_with(server([](TlsOptions& o) { o.authorities = o.chain; }), Reason::invalid_purpose));
  EXPECT_TRUE(fails_with(TlsContext::pinned_client(node().key, options_of(node())), invalid));
  for (const char* name : {"", ".example", "*.example"}) {
    EXPECT_TRUE(fails_with(TlsContext::client(node().key, options_of(node()), name), invalid));
  }
}

TEST_F(Contexts, OurOwnCertificateMustBeFitForUse) {
  const auto server = [](void (*change)(TlsTerms&)) {
    TlsTerms terms = usual_terms();
    change(terms);
    const Party party = venue().certify(terms);
    return TlsContext::server(party.key, options_of(party));
  };
  EXPECT_TRUE(fails_with(server([](TlsTerms& t) { t.server = false; }), Reason::invalid_purpose));
  EXPECT_TRUE(fails_with(server([](TlsTerms& t) { t.not_after -= 90min; }), Reason::expired));
  EXPECT_TRUE(
      fails_with(server([](TlsTerms& t) { t.not_before += 90min; }), Reason::not_yet_valid));
  EXPECT_TRUE(fails_with(TlsContext::server(bank().key, options_of(node())), Reason::invalid_key));
}

// One end of a handshake in memory, driven as a library such as Asio would.
struct End {
  tls::OwnedSsl ssl;
  std::optional<std::string> failure;

  void step() {
    if (failure) return;
    ERR_clear_error();
    const int state = SSL_get_error(ssl.get(), SSL_do_handshake(ssl.get()));
    if (state == SSL_ERROR_SSL) failure = tls::cause_of_failure(ssl.get(), ERR_peek_error());
    ERR_clear_error();
  }
};

// A certificate that our authority would not issue, with its key.
struct Link {
  openssl::Key key;
  tls::OwnedX509 certificate;

  // Without an issuer, it signs itself.
  Link(const char* algorithm, const std::string& name, const Link* issuer, bool authority)
      : key(EVP_PKEY_Q_keygen(nullptr, nullptr, algorithm)), certificate(X509_new()) {
    X509* const own = certificate.get();
    if (issuer == nullptr) issuer = this;
    X509_set_version(own, X509_VERSION_3);
    X509_set_pubkey(own, key.get());
    X509_gmtime_adj(X509_getm_notBefore(own), -3600);
    X509_gmtime_adj(X509_getm_notAfter(own), 3600);
    X509_NAME_add_entry_by_NID(X509_get_subject_name(own), NID_commonName, MBSTRING_ASC,
                               bytes_of(name).data(), static_cast<int>(name.size()), -1, 0);
    X509_set_issuer_name(own, X509_get_subject_name(issuer->certificate.get()));
    const openssl::Owned<X509_EXTENSION, X509_EXTENSION_free> extension(
        authority ? X509V3_EXT_nconf(nullptr, nullptr, "basicConstraints", "critical,CA:TRUE")
                  : X509V3_EXT_nconf(nullptr, nullptr, "subjectAltName", "DNS:node.example"));
    X509_add_ext(own, extension.get(), -1);
    EXPECT_GT(X509_sign(own, issuer->key.get(), nullptr), 0);
  }

  [[nodiscard]] TlsCertificate ours() const {
    return must(TlsCertificateAccess::share(certificate.get()));
  }
};

// The parameter says whether we are the server. The peer starts as another of ours, which a test
// then changes. Both contexts are gone before the handshake, as native.hpp allows.
class Handshakes : public NeedsTls, public testing::WithParamInterface<bool> {
 protected:
  void SetUp() override {
    NeedsTls::SetUp();
    if (IsSkipped()) return;
    options_ = options_of(node());
    peer_ = make_end(bank(), options_of(bank()), !serving(), kHost);
  }

  static bool serving() { return GetParam(); }

  static End make_end(const Party& party, const TlsOptions& options, bool server,
                      std::string_view server_name) {
    return {
        tls::new_connection(must(server ? TlsContext::server(party.key, options)
                                        : TlsContext::client(party.key, options, server_name)))};
  }

  SSL* peer() const { return peer_.ssl.get(); }

  void present(X509* certificate, EVP_PKEY* key) const {
    SSL_certs_clear(peer());
    ASSERT_EQ(SSL_use_cert_and_key(peer(), certificate, key, nullptr, 1), 1);
  }

  void present(const Party& party) const {
    present(TlsCertificateAccess::native(party.certificate),
            must(tls::signing_key(party.key)).get());
  }

  // The peer's chain is a root that we trust, two intermediates with these keys, and a leaf.
  void present_chain(const char* upper_algorithm, const char* lower_algorithm) {
    const Link root(kMlDsa65, "root", nullptr, true);
    const Link upper(upper_algorithm, "upper", &root, true);
    const Link lower(lower_algorithm, "lower", &upper, true);
    const Link leaf(kMlDsa65, "leaf", &lower, false);
    options_.authorities = {root.ours()};
    present(leaf.certificate.get(), leaf.key.get());
    ASSERT_EQ(SSL_add1_chain_cert(peer(), lower.certificate.get()), 1);
    ASSERT_EQ(SSL_add1_chain_cert(peer(), upper.certificate.get()), 1);
  }

  Result<TlsCertificate> shake() {
    us_ = make_end(node(), options_, serving(), server_name_);
    BIO* near = nullptr;
    BIO* far = nullptr;
    openssl::require(BIO_new_bio_pair(&near, 1 << 16, &far, 1 << 16) == 1);
    SSL_set_bio(us_.ssl.get(), near, near);
    SSL_set_bio(peer(), far, far);
    for (int flight = 0; flight < 4; ++flight) {
      us_.step();
      peer_.step();
    }
    if (us_.failure) return fail(Reason::handshake_failed, "{}", *us_.failure);
    return tls::verified_peer(us_.ssl.get());
  }

  // The handshake itself must fail, and not just the check after it.
  testing::AssertionResult refuses(std::string_view words) {
    const Result<TlsCertificate> result = shake();
    if (SSL_is_init_finished(us_.ssl.get()) == 1)
      return testing::AssertionFailure() << "it finished";
    return fails_with(result, Reason::handshake_failed, words);
  }

  TlsOptions options_;
  std::string server_name_ = kHost;
  End us_;
  End peer_;
};

INSTANTIATE_TEST_SUITE_P(As, Handshakes, testing::Bool(),
                         [](const auto& role) { return role.param ? "Server" : "Client"; });

TEST_P(Handshakes, AreHybridAndMutualAndLeaveNoTicket) {
  EXPECT_EQ(must(shake()).fingerprint(), bank().certificate.fingerprint());
  EXPECT_EQ(must(tls::verified_peer(peer())).fingerprint(), node().certificate.fingerprint());
  EXPECT_EQ(SSL_version(peer()), TLS1_3_VERSION);
  EXPECT_EQ(SSL_get_negotiated_group(peer()) & 0xffff, 0x11ec);
  SSL* const client = serving() ? peer() : us_.ssl.get();
  EXPECT_EQ(BIO_ctrl_pending(SSL_get_rbio(client)), 0);
  EXPECT_EQ(SSL_SESSION_is_resumable(SSL_get0_session(client)), 0);
}

TEST_P(Handshakes, AMixedPeerGetsTheHybridGroup) {
  ASSERT_EQ(SSL_set1_groups_list(peer(), "X25519:X25519MLKEM768"), 1);
  EXPECT_TRUE(shake());
  EXPECT_EQ(SSL_get_negotiated_group(peer()) & 0xffff, 0x11ec);
}

TEST_P(Handshakes, RefuseEveryOtherGroup) {
  ASSERT_EQ(SSL_set1_groups_list(peer(), "X25519:P-256:MLKEM768:SecP256r1MLKEM768"), 1);
  EXPECT_TRUE(refuses("X25519MLKEM768"));
}

TEST_P(Handshakes, RefuseTls12) {
  ASSERT_EQ(SSL_set_min_proto_version(peer(), TLS1_2_VERSION), 1);
  ASSERT_EQ(SSL_set_max_proto_version(peer(), TLS1_2_VERSION), 1);
  ASSERT_EQ(SSL_set1_groups_list(peer(), "X25519"), 1);
  ASSERT_EQ(SSL_set1_sigalgs_list(peer(), "ed25519"), 1);
  EXPECT_TRUE(refuses("does not speak TLS 1.3"));
}

TEST_P(Handshakes, RefuseAPeerWithNoCertificate) {
  SSL_certs_clear(peer());
  EXPECT_TRUE(refuses(serving() ? "sent no certificate" : "has no certificate"));
}

TEST_P(Handshakes, RefuseAPeerWhoseOwnKeyIsClassical) {
  const Link root(kMlDsa65, "root", nullptr, true);
  const Link leaf("ED25519", "leaf", &root, false);
  options_.authorities = {root.ours()};
  present(leaf.certificate.get(), leaf.key.get());
  ASSERT_EQ(SSL_set1_sigalgs_list(peer(), "ed25519:mldsa65"), 1);
  ASSERT_EQ(SSL_set1_client_sigalgs_list(peer(), "ed25519:mldsa65"), 1);
  EXPECT_TRUE(refuses("ML-DSA-65"));
}

TEST_P(Handshakes, AcceptAnyOfThePins) {
  options_.pins = {{node().certificate.fingerprint(), bank().certificate.fingerprint()}};
  EXPECT_TRUE(shake());
}

TEST_P(Handshakes, RefuseAPeerThatIsNotItselfPinned) {
  options_.pins = {{node().certificate.fingerprint(), venue().certificate.fingerprint()}};
  EXPECT_TRUE(
      refuses("not pinned: its fingerprint is " + to_hex(bank().certificate.fingerprint())));
}

TEST_P(Handshakes, RefuseAnotherAuthorityThoughThePeerIsPinned) {
  const Party stranger = Party::authority("other").certify(usual_terms());
  options_.pins = {{stranger.certificate.fingerprint()}};
  present(stranger);
  EXPECT_TRUE(refuses("unknown authority"));
}

TEST_P(Handshakes, RefuseAnotherAuthorityOfTheSameName) {
  present(Party::authority("venue").certify(usual_terms()));
  EXPECT_TRUE(refuses("unknown authority"));
}

TEST_P(Handshakes, RefuseAnAlteredCertificate) {
  std::string der = sample("node.der");
  der.replace(der.find("node-1"), 6, "node-2");
  options_.authorities = must(parse(sample("venue.crt")));
  present({must(SuiteSecret::parse(bytes_of(sample("node.key")))), must(parse(der)).at(0)});
  EXPECT_TRUE(refuses("signature failure"));
}

TEST_P(Handshakes, AcceptTheSamples) {
  options_.authorities = must(parse(sample("venue.crt")));
  present({must(SuiteSecret::parse(bytes_of(sample("node.key")))),
           must(parse(sample("node.crt"))).at(0)});
  EXPECT_EQ(must(shake()).terms().name, "node-1");
}

TEST_P(Handshakes, RefuseAnExpiredCertificate) {
  TlsTerms terms = usual_terms();
  terms.not_after = now() - 1min;
  present(venue().certify(terms));
  EXPECT_TRUE(refuses("has expired"));
}

TEST_P(Handshakes, RefuseACertificateOfTheFuture) {
  TlsTerms terms = usual_terms();
  terms.not_before = now() + 30min;
  present(venue().certify(terms));
  EXPECT_TRUE(refuses("not yet valid"));
}

TEST_P(Handshakes, RefuseACertificateForTheOtherRole) {
  TlsTerms terms = usual_terms();
  (serving() ? terms.client : terms.server) = false;
  present(venue().certify(terms));
  EXPECT_TRUE(refuses("wrong usage"));
}

TEST_P(Handshakes, AcceptAChainThatIsMlDsa65Throughout) {
  present_chain(kMlDsa65, kMlDsa65);
  EXPECT_EQ(must(shake()).terms().name, "leaf");
}

TEST_P(Handshakes, RefuseAClassicalSignatureOnTheLeaf) {
  present_chain(kMlDsa65, "ED25519");
  EXPECT_TRUE(refuses(R"(the signature of the certificate "CN=leaf" is ED25519)"));
}

TEST_P(Handshakes, RefuseAClassicalLinkHigherUp) {
  present_chain("ED25519", kMlDsa65);
  EXPECT_TRUE(refuses(R"(the signature of the certificate "CN=lower" is ED25519)"));
}

TEST_P(Handshakes, RefuseAStrongerLinkToo) {
  present_chain("ML-DSA-87", kMlDsa65);
  EXPECT_TRUE(refuses("only ML-DSA-65 is accepted"));
}

TEST_F(Contexts, EveryAuthorityAndOwnLinkMustBeMlDsa65) {
  const Link classical("ED25519", "classical", nullptr, true);
  const Link below(kMlDsa65, "below", &classical, true);
  for (const auto& [link, words] :
       {std::pair{&classical, "the key of"}, std::pair{&below, "the signature of"}}) {
    for (const auto list : {&TlsOptions::authorities, &TlsOptions::chain}) {
      TlsOptions options = options_of(node());
      (options.*list).push_back(link->ours());
      EXPECT_TRUE(
          fails_with(TlsContext::server(node().key, options), Reason::unsupported_suite, words));
    }
  }
}

TEST_F(Contexts, TrustNeedsASelfSignedRoot) {
  const Link root(kMlDsa65, "root", nullptr, true);
  const Link below(kMlDsa65, "below", &root, true);
  TlsOptions options = options_of(node());
  options.authorities = {below.ours()};
  EXPECT_TRUE(fails_with(TlsContext::server(node().key, options), Reason::invalid_argument,
                         "self-signed root"));
  options.authorities.push_back(root.ours());
  EXPECT_TRUE(TlsContext::server(node().key, options));
}

TEST_F(Contexts, WipeThePlaintextThatTheyHaveDelivered) {
  const TlsContext context = must(TlsContext::server(node().key, options_of(node())));
  EXPECT_NE(SSL_CTX_get_options(TlsContextAccess::native(context)) & SSL_OP_CLEANSE_PLAINTEXT, 0);
}

TEST_F(Issuing, SeveralCommonNamesAreNone) {
  const Link link(kMlDsa65, "one", nullptr, true);
  ASSERT_EQ(
      X509_NAME_add_entry_by_NID(X509_get_subject_name(link.certificate.get()), NID_commonName,
                                 MBSTRING_ASC, bytes_of("two").data(), 3, -1, 0),
      1);
  EXPECT_EQ(link.ours().terms().name, std::nullopt);
}

TEST_P(Handshakes, ARefusalIsWordedForTheRole) {
  options_.pins = {{venue().certificate.fingerprint()}};
  ASSERT_FALSE(shake());
  std::array<std::uint8_t, 1> byte{};
  if (!peer_.failure) {
    ASSERT_LE(SSL_read(peer(), byte.data(), 1), 0);
    peer_.failure = tls::cause_of_failure(peer(), ERR_peek_error());
    ERR_clear_error();
  }
  EXPECT_EQ(
      peer_.failure,
      serving()
          ? "the server refused our certificate: it may not be pinned"
          : "the client refused our certificate: it may have the wrong name, or not be pinned");
}

class ClientHandshakes : public Handshakes {};

INSTANTIATE_TEST_SUITE_P(As, ClientHandshakes, testing::Values(false));

TEST_P(ClientHandshakes, NeedANameThatIsListed) {
  for (const auto& [name, listed] : {std::pair{"NODE.example", true},
                                     {"192.0.2.1", true},
                                     {"2001:DB8:0::1", true},
                                     {"a.node.example", false},
                                     {"example", false},
                                     {"192.0.2.2", false}}) {
    SetUp();
    server_name_ = name;
    EXPECT_TRUE(listed ? testing::AssertionResult(shake().has_value()) : refuses("wrong name"))
        << name;
  }
}

TEST_P(ClientHandshakes, IgnoreTheCommonName) {
  TlsTerms terms = usual_terms(kHost);
  terms.dns_names.clear();
  present(venue().certify(terms));
  EXPECT_TRUE(refuses("wrong name"));
}

TEST_P(ClientHandshakes, RefuseAServerThatAsksForNoCertificate) {
  SSL_set_verify(peer(), SSL_VERIFY_NONE, nullptr);
  EXPECT_TRUE(fails_with(shake(), Reason::handshake_failed, "not mutual"));
}

class Connections : public NeedsTls {
 protected:
  void SetUp() override {
    NeedsTls::SetUp();
    std::array<int, 2> sockets{};
    ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets.data()), 0);
    server_socket_ = Descriptor(sockets[0]);
    client_socket_ = Descriptor(sockets[1]);
  }

  // The client has only a pin for the server, which hangs up if it refuses.
  std::pair<Result<TlsConnection>, Result<TlsConnection>> connect(
      const TlsOptions& server_options, const TlsTimeouts& server_timeouts = {}) {
    TlsOptions client_options = options_of(bank());
    client_options.pins = {{node().certificate.fingerprint()}};
    const TlsContext client = must(TlsContext::pinned_client(bank().key, client_options));
    const TlsContext server = must(TlsContext::server(node().key, server_options));
    auto accepting = std::async(std::launch::async, [&] {
      auto accepted = TlsConnection::handshake(server, server_socket_.get(), server_timeouts);
      if (!accepted) shutdown(server_socket_.get(), SHUT_RDWR);
      return accepted;
    });
    auto connected = TlsConnection::handshake(client, client_socket_.get());
    return {accepting.get(), std::move(connected)};
  }

  std::pair<TlsConnection, TlsConnection> connect() {
    auto [server, client] = connect(options_of(node()));
    return {must(std::move(server)), must(std::move(client))};
  }

  Result<TlsConnection> accept(const TlsTimeouts& timeouts = {}) {
    return TlsConnection::handshake(must(TlsContext::server(node().key, options_of(node()))),
                                    server_socket_.get(), timeouts);
  }

  static Result<Bytes> read_all(TlsConnection& connection) {
    Bytes all;
    std::array<std::uint8_t, 5000> buffer{};
    while (true) {
      const Result<std::size_t> count = connection.read(buffer);
      if (!count) return pass_on(count);
      if (*count == 0) return all;
      all.insert(all.end(), buffer.begin(), buffer.begin() + *count);
    }
  }

  Descriptor server_socket_;
  Descriptor client_socket_;
};

// More than the sockets hold, so each side must read while it writes.
TEST_F(Connections, CarryBothDirectionsAtOnce) {
  auto [server, client] = connect();
  EXPECT_EQ(server.peer().terms().name, "bank");
  EXPECT_EQ(client.peer().terms().name, "node");
  const auto exchange = [](TlsConnection* connection, const Bytes& bytes) {
    auto reading = std::async(std::launch::async, read_all, std::ref(*connection));
    must(connection->write(bytes));
    must(connection->close());
    return must(reading.get());
  };
  test::Random random(2);
  const Bytes up = random.bytes(1'000'003);
  const Bytes down = random.bytes(700'001);
  auto at_server = std::async(std::launch::async, exchange, &server, down);
  EXPECT_TRUE(exchange(&client, up) == down);
  EXPECT_TRUE(at_server.get() == up);
  EXPECT_TRUE(fails_with(client.write(up), Reason::invalid_argument, "closed"));
  EXPECT_TRUE(fails_with(client.read({}), Reason::invalid_argument));
}

TEST_F(Connections, AStreamThatIsCutShortIsAFailure) {
  auto [server, client] = connect();
  must(client.write(bytes_of("pay 100")));
  client_socket_ = Descriptor();
  EXPECT_TRUE(fails_with(server.write(bytes_of("ok")), Reason::io_error, "broken pipe"));
  EXPECT_TRUE(fails_with(server.close(), Reason::io_error, "broken pipe"));
  std::array<std::uint8_t, 16> buffer{};
  EXPECT_EQ(must(server.read(buffer)), 7);
  EXPECT_TRUE(fails_with(server.read(buffer), Reason::io_error, "cut short"));
}

TEST_F(Connections, BytesFromOutsideTheStreamAreAFailure) {
  auto [server, client] = connect();
  const std::string record = std::string("\x17\x03\x03\x00\x20", 5) + std::string(32, 'x');
  ASSERT_EQ(send(client_socket_.get(), record.data(), record.size(), 0), 37);
  EXPECT_TRUE(fails_with(read_all(server), Reason::io_error, "bad record mac"));
  EXPECT_TRUE(fails_with(server.write(bytes_of("ok")), Reason::io_error, "bad record mac"));
}

// The small buffer keeps the client sending when the server hangs up.
TEST_F(Connections, AClientHearsOfItsRefusalWhenItReads) {
  const int size = 1;
  ASSERT_EQ(setsockopt(client_socket_.get(), SOL_SOCKET, SO_SNDBUF, &size, sizeof size), 0);
  TlsOptions options = options_of(node());
  options.pins = {{node().certificate.fingerprint()}};
  auto [server, connected] = connect(options);
  EXPECT_TRUE(fails_with(server, Reason::handshake_failed, "not pinned"));
  TlsConnection client = must(std::move(connected));
  EXPECT_TRUE(fails_with(client.write(bytes_of("hello")), Reason::io_error));
  EXPECT_TRUE(fails_with(read_all(client), Reason::handshake_failed, "refused our certificate"));
}

TEST_F(Connections, ASilentPeerRunsOutOfTime) {
  EXPECT_TRUE(fails_with(accept({.handshake = 5ms}), Reason::handshake_failed, "timed out"));
}

TEST_F(Connections, AReadThatRunsOutOfTimeLosesNothing) {
  auto [accepted, connected] = connect(options_of(node()), {.transfer = 5ms});
  TlsConnection server = must(std::move(accepted));
  TlsConnection client = must(std::move(connected));
  std::array<std::uint8_t, 64> buffer{};
  EXPECT_TRUE(fails_with(server.read(buffer), Reason::timed_out));

  // The record is taken off the socket, and sent again in two parts.
  must(client.write(bytes_of("ping")));
  std::array<std::uint8_t, 256> record{};
  const ssize_t size = recv(server_socket_.get(), record.data(), record.size(), 0);
  ASSERT_EQ(send(client_socket_.get(), record.data(), 10, 0), 10);
  EXPECT_TRUE(fails_with(server.read(buffer), Reason::timed_out));
  ASSERT_EQ(send(client_socket_.get(), &record[10], size - 10, 0), size - 10);
  EXPECT_EQ(text_of(std::span(buffer).first(must(server.read(buffer)))), "ping");

  EXPECT_TRUE(fails_with(server.read(buffer), Reason::timed_out));
  must(server.write(bytes_of("pong")));
  must(server.close());
  EXPECT_EQ(text_of(must(read_all(client))), "pong");
}

TEST_F(Connections, AWriteThatRunsOutOfTimeIsFinal) {
  auto [accepted, connected] = connect(options_of(node()), {.transfer = 5ms});
  TlsConnection server = must(std::move(accepted));
  EXPECT_TRUE(fails_with(server.write(Bytes(16 << 20)), Reason::io_error, "timed out"));
  EXPECT_TRUE(fails_with(server.close(), Reason::io_error, "timed out"));
}

TEST_F(Connections, APeerThatHangsUpIsNamed) {
  client_socket_ = Descriptor();
  EXPECT_TRUE(fails_with(accept(), Reason::handshake_failed, "hung up"));
}

TEST_F(Connections, PlainHttpIsNamed) {
  const std::string_view request = "GET / HTTP/1.1\r\n\r\n";
  ASSERT_GT(send(client_socket_.get(), request.data(), request.size(), 0), 0);
  EXPECT_TRUE(fails_with(accept(), Reason::handshake_failed, "does not speak TLS"));
}

}  // namespace
}  // namespace twinseal::settle
