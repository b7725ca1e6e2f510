#include <twinseal/settle/key_record.hpp>

#include <algorithm>

#include "authority/encoding.hpp"
#include "authority/key_record_codec.hpp"
#include "json/string.hpp"

namespace twinseal::settle {
namespace {

constexpr FormKind kRecordForm = {.what = "the key record", .max_size = kMaxKeyRecordSize};

// C0, DEL and C1, in text that is UTF-8.
bool has_control(std::string_view text) {
  std::uint8_t before = 0;
  for (const std::uint8_t byte : bytes_of(text)) {
    if (byte < 0x20 || byte == 0x7f || (before == 0xc2 && byte < 0xa0)) return true;
    before = byte;
  }
  return false;
}

Result<void> check_record_text(const KeyRecord& record) {
  if (const auto valid = check_id(record.participant_id, "a participant's id"); !valid)
    return valid;
  if (const auto valid = check_id(record.key_id, "a key's id"); !valid) return valid;
  if (record.rotation_proof) {
    const Result<void> valid = check_id(record.rotation_proof->old_key_id, "the old key's id");
    if (!valid) return valid;
  }
  if (!record.dekyx_binding) return {};
  if (record.dekyx_binding->size() > kMaxBindingSize) {
    return fail(Reason::limit_exceeded, "a binding may have at most {} bytes", kMaxBindingSize);
  }
  if (is_utf8(*record.dekyx_binding)) return {};
  return fail(Reason::invalid_encoding, "a binding must be UTF-8");
}

}  // namespace

Result<void> check_id(std::string_view id, std::string_view what) {
  if (!id.empty() && id.size() <= 256 && is_utf8(id) && !has_control(id)) return {};
  return fail(Reason::invalid_encoding,
              "{} must be 1 to 256 bytes of UTF-8 without control characters, and {} is not", what,
              json::excerpt(id));
}

Result<void> check_key_name(const KeyName& name) {
  if (name.version == 0) return fail(Reason::invalid_encoding, "a key's version counts from 1");
  return check_id(name.id, "a key's id");
}

Result<void> check_holder(const KeyRecord& record, const SuiteKey& key) {
  if (key.suite() == record.suite && std::ranges::equal(key.bytes(), record.public_key)) return {};
  return fail(Reason::invalid_key, "the key given is not the key {}", json::excerpt(record.key_id));
}

Result<void> KeyRecord::check_shape() const {
  if (const Result<void> valid = check_record_text(*this); !valid) return valid;
  const Result<SuiteInfo> info = find_suite(suite);
  if (!info) return pass_on(info);
  if (const Result<void> known = check_purpose(purpose); !known) return known;
  if (key_version == 0) return fail(Reason::invalid_time, "a key's version counts from 1");
  if (not_before >= not_after) {
    return fail(Reason::invalid_time, "the key {} ends at {}, no later than it starts",
                json::excerpt(key_id), time_text(not_after));
  }
  if (info->key_size == 0) return fail(Reason::invalid_key, "the suite {} has no keys", info->name);
  if (public_key.size() != info->key_size) {
    return fail(Reason::invalid_key, "a key of the suite {} has {} bytes, not {}", info->name,
                info->key_size, public_key.size());
  }
  if (info->suite_class != SuiteClass::signature && purpose != Purpose::transport) {
    return fail(Reason::invalid_purpose, "a key of the suite {} can have no purpose but Transport",
                info->name);
  }
  return {};
}

Result<void> KeyRecord::check_live(Seconds now) const {
  if (const Result<void> shaped = check_shape(); !shaped) return shaped;
  const auto refuse = [&](Reason reason, std::string_view words, Seconds time) {
    return fail(reason, "the key {} {} {}", json::excerpt(key_id), words, time_text(time));
  };
  if (revoked_at && now >= *revoked_at) return refuse(Reason::revoked, "ended at", *revoked_at);
  if (now < not_before) return refuse(Reason::not_yet_valid, "is not valid before", not_before);
  if (now >= not_after) return refuse(Reason::expired, "expired at", not_after);
  return {};
}

Result<std::string> KeyRecord::json() const {
  if (const Result<void> shaped = check_shape(); !shaped) return pass_on(shaped);
  FormWriter out(kRecordForm);
  write_record_members(out, *this);
  return within_limit(out.finish(), kRecordForm);
}

Result<KeyRecord> KeyRecord::parse(std::string_view json) {
  Form form(json, kRecordForm);
  KeyRecord record = read_record_members(form);
  if (const Result<void> whole = form.finish(); !whole) return pass_on(whole);
  if (const Result<void> shaped = record.check_shape(); !shaped) return pass_on(shaped);
  return record;
}

}  // namespace twinseal::settle
