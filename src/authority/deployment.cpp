#include "authority/deployment.hpp"

#include <twinseal/settle/signature.hpp>

#include "authority/encoding.hpp"
#include "authority/form.hpp"
#include "json/string.hpp"

namespace twinseal::settle {
namespace {

constexpr std::string_view kDeploymentLabel = "ZKFMI:DEPLOYMENT-CRYPTO:v1";
constexpr FormKind kDeploymentForm = {.what = "the deployment policy", .max_size = 4096};

Result<std::string> under_policy(const Deployment& policy, const SuiteKey& key, ByteView message) {
  if (key.suite() != policy.signing_suite()) {
    return fail(Reason::unsupported_suite, "the mode {} signs with the suite {}, and not with {}",
                name_of(policy.mode()), name_of(policy.signing_suite()), name_of(key.suite()));
  }
  std::string bytes;
  Writer(bytes).bytes(policy.encode()).number<std::uint64_t>(message.size()).bytes(message);
  return bytes;
}

}  // namespace

Result<Mode> find_mode(std::string_view name) {
  if (name == "off") return Mode::off;
  if (name == "on") return Mode::on;
  return fail(Reason::invalid_encoding, R"(a mode is "off" or "on", and not {})",
              json::excerpt(name));
}

std::string_view name_of(Mode mode) noexcept {
  return mode == Mode::on ? "on" : mode == Mode::off ? "off" : "unknown";
}

Result<Deployment> Deployment::create(std::string id, Mode mode) {
  if (const Result<Mode> known = find_mode(name_of(mode)); !known) return pass_on(known);
  if (id.empty() || id.size() > 255 || !is_utf8(id)) {
    return fail(Reason::invalid_encoding, "a deployment's id must be 1 to 255 bytes of UTF-8");
  }
  return Deployment(std::move(id), mode);
}

Result<Deployment> Deployment::parse(std::string_view json) {
  Form form(json, kDeploymentForm);
  form.version();
  std::string id = form.text("deployment_id");
  const std::optional<Mode> mode = form.take("mode", find_mode(form.text("mode")));
  if (const Result<void> whole = form.finish(); !whole) return pass_on(whole);
  return create(std::move(id), *mode);
}

std::string Deployment::json() const {
  return FormWriter(kDeploymentForm)
      .number("version", kVersion)
      .text("deployment_id", id_)
      .text("mode", name_of(mode_))
      .finish();
}

Bytes Deployment::encode() const {
  std::string bytes;
  Writer(bytes)
      .literal(kDeploymentLabel)
      .number<std::uint16_t>(kVersion)
      .number<std::uint8_t>(std::to_underlying(mode_))
      .string(id_);
  return copy_of(bytes);
}

Result<Deployment> read_deployment(Reader& in) {
  const bool labelled = in.literal(kDeploymentLabel);
  const auto version = in.number<std::uint16_t>();
  const auto mode = static_cast<Mode>(in.number<std::uint8_t>());
  const std::string_view id = in.string();
  if (!labelled || !in.ok()) {
    return fail(Reason::invalid_encoding, "{} is damaged or cut short", kDeploymentForm.what);
  }
  if (const auto known = check_version(version, kDeploymentForm.what); !known)
    return pass_on(known);
  return Deployment::create(std::string(id), mode);
}

Result<void> Deployment::admit(const Deployment& other) const {
  if (other == *this) return {};
  return fail(Reason::invalid_purpose, "this is the deployment {} in the mode {}, not {} in {}",
              json::excerpt(id_), name_of(mode_), json::excerpt(other.id_), name_of(other.mode_));
}

Result<void> Deployment::admit_key(Suite suite) const {
  const Result<SuiteInfo> info = find_suite(suite);
  if (!info) return pass_on(info);
  if (mode_ == Mode::off || info->post_quantum) return {};
  return fail(Reason::unsupported_suite, "the deployment is post-quantum, and {} is classical",
              info->name);
}

Result<void> Deployment::admit_proof_system(Suite suite) const {
  const Result<SuiteInfo> info = find_suite(suite);
  if (!info) return pass_on(info);
  const bool on = mode_ == Mode::on;
  if (info->suite_class == SuiteClass::proof && info->post_quantum == on) return {};
  return fail(Reason::unsupported_suite, "{} is no {} proof system, as the mode {} needs",
              info->name, on ? "post-quantum" : "classical", name_of(mode_));
}

Suite Deployment::signing_suite() const noexcept {
  return mode_ == Mode::on ? Suite::zkfmi_hybrid : Suite::ed25519;
}

Result<Bytes> Deployment::sign(const SigningKey& key, Purpose purpose, ByteView message,
                               Signing signing) const {
  const Result<std::string> bytes = under_policy(*this, key.public_key(), message);
  if (!bytes) return pass_on(bytes);
  return key.sign(purpose, bytes_of(*bytes), signing);
}

Result<void> Deployment::verify(const SuiteKey& key, Purpose purpose, ByteView message,
                                ByteView signature) const {
  const Result<std::string> bytes = under_policy(*this, key, message);
  if (!bytes) return pass_on(bytes);
  return verify_signature(key, purpose, bytes_of(*bytes), signature);
}

}  // namespace twinseal::settle
