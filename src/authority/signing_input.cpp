#include <twinseal/settle/instruction.hpp>

#include "authority/encoding.hpp"
#include "authority/signing_input_form.hpp"

namespace twinseal::settle {
namespace {

constexpr std::string_view kInputDomain = "ZKFMI:CANONICAL:v1";
constexpr FormKind kInputForm = {.what = "the signing input", .max_size = kMaxInstructionSize};

std::unexpected<Error> input_too_long() {
  return fail(Reason::limit_exceeded, "a signing input may have at most {} bytes", kMaxMessageSize);
}

Result<void> check_input_text(std::string_view text, std::string_view what) {
  if (text.size() > kMaxMessageSize) return input_too_long();
  if (!text.empty() && is_utf8(text)) return {};
  return fail(Reason::invalid_encoding, "{} must be UTF-8, and not empty", what);
}

Result<void> check_input_fields(const SigningInput& input) {
  for (const Result<void>& valid :
       {check_input_text(input.protocol, "the protocol"),
        check_input_text(input.scope.network, "the network"),
        check_input_text(input.scope.deployment, "the deployment"),
        check_input_text(input.scope.contract, "the contract"), check_purpose(input.kind)}) {
    if (!valid) return valid;
  }
  for (const std::string& id : input.object_ids) {
    if (const Result<void> valid = check_input_text(id, "an object id"); !valid) return valid;
  }
  if (const Result<SuiteInfo> known = find_suite(input.suite); !known) return pass_on(known);
  return {};
}

}  // namespace

Result<Bytes> SigningInput::encode() const {
  if (const Result<void> valid = check_input_fields(*this); !valid) return pass_on(valid);
  std::string bytes;
  Writer out(bytes);
  out.literal(kInputDomain).string(protocol).number<std::uint16_t>(kVersion);
  out.string(scope.network).string(scope.deployment).string(scope.contract);
  out.number<std::uint16_t>(std::to_underlying(kind));
  out.number<std::uint32_t>(static_cast<std::uint32_t>(object_ids.size()));
  for (const std::string& id : object_ids) out.string(id);
  out.number<std::uint64_t>(sequence).number<std::uint64_t>(expires_at);
  write_suite(out, suite).bytes(body_hash);
  if (bytes.size() > kMaxMessageSize) return input_too_long();
  return copy_of(bytes);
}

Result<SigningInput> SigningInput::decode(ByteView message) {
  Reader in(message);
  if (!in.literal(kInputDomain)) {
    return fail(Reason::invalid_encoding, "this is no signing input, which begins with {}",
                kInputDomain);
  }
  if (message.size() > kMaxMessageSize) return input_too_long();

  SigningInput input{.protocol = std::string(in.string())};
  const Result<void> known = check_version(in.number<std::uint16_t>(), "the protocol");
  if (in.ok() && !known) return pass_on(known);
  input.scope = {std::string(in.string()), std::string(in.string()), std::string(in.string())};
  input.kind = static_cast<Purpose>(in.number<std::uint16_t>());
  for (auto left = in.number<std::uint32_t>(); left > 0 && in.ok(); --left) {
    input.object_ids.emplace_back(in.string());
  }
  input.sequence = in.number<std::uint64_t>();
  input.expires_at = in.number<std::uint64_t>();
  const Result<SuiteInfo> suite = read_suite(in);
  input.body_hash = in.array<sizeof(Sha256Digest)>();
  if (const Result<void> whole = check_end(in, "the signing input"); !whole) return pass_on(whole);
  if (!suite) return pass_on(suite);
  input.suite = suite->suite;
  if (const Result<void> valid = check_input_fields(input); !valid) return pass_on(valid);
  return input;
}

SigningInput read_input_members(Form& form) {
  form.version("protocol_version");
  return {.protocol = form.text("protocol"),
          .scope = {form.text("network_id"), form.text("deployment_id"), form.text("contract_id")},
          .kind = form.purpose("tx_kind"),
          .object_ids = form.texts("object_ids"),
          .sequence = form.number<std::uint64_t>("sequence_or_nonce"),
          .expires_at = form.number<Seconds>("expires_at"),
          .suite = form.suite("suite"),
          .body_hash = form.array<sizeof(Sha256Digest)>("body_hash")};
}

void write_input_members(FormWriter& out, const SigningInput& input) {
  out.text("protocol", input.protocol)
      .number("protocol_version", kVersion)
      .text("network_id", input.scope.network)
      .text("deployment_id", input.scope.deployment)
      .text("contract_id", input.scope.contract)
      .text("tx_kind", name_of(input.kind))
      .texts("object_ids", input.object_ids)
      .number("sequence_or_nonce", input.sequence)
      .number("expires_at", input.expires_at)
      .suite("suite", input.suite)
      .bytes("body_hash", input.body_hash);
}

Result<std::string> SigningInput::json() const {
  if (const Result<Bytes> valid = encode(); !valid) return pass_on(valid);
  FormWriter out(kInputForm);
  write_input_members(out, *this);
  return out.finish();
}

Result<SigningInput> SigningInput::parse(std::string_view json) {
  Form form(json, kInputForm);
  SigningInput input = read_input_members(form);
  if (const Result<void> whole = form.finish(); !whole) return pass_on(whole);
  if (const Result<Bytes> valid = input.encode(); !valid) return pass_on(valid);
  return input;
}

Result<void> SigningInput::check_body(ByteView body) const {
  if (sha256(body) == body_hash) return {};
  return fail(Reason::content_mismatch, "the body is not the one whose hash the instruction has");
}

}  // namespace twinseal::settle
