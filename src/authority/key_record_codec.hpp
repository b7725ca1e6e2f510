// The parts of a key record that signed messages, policies, snapshots and stores share.
#pragma once

#include <string>
#include <string_view>

#include <twinseal/settle/instruction.hpp>
#include <twinseal/settle/key_record.hpp>

#include "authority/form.hpp"
#include "base/wire.hpp"

namespace twinseal::settle {

// Both fail with `invalid_encoding`.
[[nodiscard]] Result<void> check_id(std::string_view id, std::string_view what);
[[nodiscard]] Result<void> check_key_name(const KeyName& name);

// These take a record whose shape has been checked.
// What a key is, and never stops being: all but its revocation and its rotation proof.
[[nodiscard]] std::string binding_of(const KeyRecord& record);
// The inverse, which takes nothing else.
[[nodiscard]] Result<KeyRecord> decode_binding(ByteView binding);
// As a committee's hash has it: that, and its revocation.
void write_member_key(Writer& out, const KeyRecord& record);
// As a store has it: all of it.
[[nodiscard]] std::string encode_record(const KeyRecord& record);
[[nodiscard]] Result<KeyRecord> decode_record(std::string_view stored);

[[nodiscard]] KeyRecord read_record_members(Form& form);
void write_record_members(FormWriter& out, const KeyRecord& record);

// Fails with `invalid_key` unless `key` is the record's.
[[nodiscard]] Result<void> check_holder(const KeyRecord& record, const SuiteKey& key);

}  // namespace twinseal::settle
