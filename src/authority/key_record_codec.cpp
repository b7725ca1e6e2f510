#include "authority/key_record_codec.hpp"

#include "authority/encoding.hpp"

namespace twinseal::settle {
namespace {

void write_record_core(Writer& out, const KeyRecord& record) {
  out.string(record.participant_id).string(record.key_id);
  write_suite(out, record.suite)
      .number<std::uint32_t>(record.key_version)
      .number<std::uint16_t>(std::to_underlying(record.purpose))
      .sized(record.public_key)
      .number<std::uint64_t>(record.not_before)
      .number<std::uint64_t>(record.not_after);
}

Result<KeyRecord> read_record_core(Reader& in) {
  KeyRecord record{std::string(in.string()), std::string(in.string())};
  const Result<SuiteInfo> suite = read_suite(in);
  if (!suite) return pass_on(suite);
  record.suite = suite->suite;
  record.key_version = in.number<std::uint32_t>();
  record.purpose = static_cast<Purpose>(in.number<std::uint16_t>());
  record.public_key = copy_of(in.sized());
  record.not_before = in.number<std::uint64_t>();
  record.not_after = in.number<std::uint64_t>();
  return record;
}

// Writes whether an optional field follows, and returns that.
template <class T>
bool announce(Writer& out, const std::optional<T>& field) {
  out.number<std::uint8_t>(field ? 1 : 0);
  return field.has_value();
}

RotationProof read_proof_members(Form& form) {
  form.version();
  return {form.text("old_key_id"), form.number<std::uint32_t>("old_key_version"),
          form.bytes("old_to_new"), form.bytes("new_to_old")};
}

void write_proof_members(FormWriter& out, const RotationProof& proof) {
  out.number("version", kVersion)
      .text("old_key_id", proof.old_key_id)
      .number("old_key_version", proof.old_key_version)
      .bytes("old_to_new", proof.old_to_new)
      .bytes("new_to_old", proof.new_to_old);
}

}  // namespace

std::string binding_of(const KeyRecord& record) {
  std::string bytes;
  Writer out(bytes);
  write_record_core(out, record);
  if (announce(out, record.dekyx_binding)) out.string(*record.dekyx_binding);
  return bytes;
}

Result<KeyRecord> decode_binding(ByteView binding) {
  Reader in(binding);
  Result<KeyRecord> record = read_record_core(in);
  if (!record) return record;
  const auto flag = in.number<std::uint8_t>();
  if (flag > 1) return fail(Reason::invalid_encoding, "a key record's flag is 0 or 1");
  if (flag == 1) record->dekyx_binding = in.string();
  if (const Result<void> whole = check_end(in, "a key record"); !whole) return pass_on(whole);
  if (const Result<void> shaped = record->check_shape(); !shaped) return pass_on(shaped);
  return record;
}

void write_member_key(Writer& out, const KeyRecord& record) {
  write_record_core(out, record);
  if (announce(out, record.revoked_at)) out.number<std::uint64_t>(*record.revoked_at);
  if (announce(out, record.dekyx_binding)) out.string(*record.dekyx_binding);
}

std::string encode_record(const KeyRecord& record) {
  std::string bytes;
  Writer out(bytes);
  write_member_key(out, record);
  if (const auto& proof = record.rotation_proof; announce(out, proof)) {
    out.string(proof->old_key_id).number<std::uint32_t>(proof->old_key_version);
    out.sized(proof->old_to_new).sized(proof->new_to_old);
  }
  return bytes;
}

Result<KeyRecord> decode_record(std::string_view stored) {
  Reader in(bytes_of(stored));
  Result<KeyRecord> core = read_record_core(in);
  if (!core) return core;
  KeyRecord record = std::move(*core);
  if (in.number<std::uint8_t>() != 0) record.revoked_at = in.number<std::uint64_t>();
  if (in.number<std::uint8_t>() != 0) record.dekyx_binding = in.string();
  if (in.number<std::uint8_t>() != 0) {
    record.rotation_proof = {std::string(in.string()), in.number<std::uint32_t>(),
                             copy_of(in.sized()), copy_of(in.sized())};
  }
  if (const Result<void> whole = check_end(in, "a key record"); !whole) return pass_on(whole);
  if (const Result<void> shaped = record.check_shape(); !shaped) return pass_on(shaped);
  return record;
}

KeyRecord read_record_members(Form& form) {
  KeyRecord record{.participant_id = form.text("participant_id"),
                   .key_id = form.text("key_id"),
                   .suite = form.suite("suite"),
                   .key_version = form.number<std::uint32_t>("key_version"),
                   .purpose = form.purpose("purpose"),
                   .public_key = form.bytes("public_key"),
                   .not_before = form.number<Seconds>("not_before"),
                   .not_after = form.number<Seconds>("not_after")};
  if (form.has("revoked_at")) record.revoked_at = form.number<Seconds>("revoked_at");
  if (form.has("rotation_proof")) {
    record.rotation_proof = form.object("rotation_proof", read_proof_members);
  }
  if (form.has("dekyx_binding")) record.dekyx_binding = form.text("dekyx_binding");
  return record;
}

void write_record_members(FormWriter& out, const KeyRecord& record) {
  out.text("participant_id", record.participant_id)
      .text("key_id", record.key_id)
      .suite("suite", record.suite)
      .number("key_version", record.key_version)
      .text("purpose", name_of(record.purpose))
      .bytes("public_key", record.public_key)
      .number("not_before", record.not_before)
      .number("not_after", record.not_after);
  record.revoked_at ? out.number("revoked_at", *record.revoked_at) : out.null("revoked_at");
  record.rotation_proof ? out.object("rotation_proof", *record.rotation_proof, write_proof_members)
                        : out.null("rotation_proof");
  record.dekyx_binding ? out.text("dekyx_binding", *record.dekyx_binding)
                       : out.null("dekyx_binding");
}

}  // namespace twinseal::settle
