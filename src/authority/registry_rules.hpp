// The rules that several of a registry's operations share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "authority/registry_tables.hpp"

namespace twinseal::settle {

inline constexpr std::string_view kChangeDomain = "TWINSEAL:REGISTRY-CHANGE:v1";

// Fails with `not_found`.
[[nodiscard]] Result<KeyRecord> find_record(RegistryTables& tables, std::string_view key_id);

// The record's own dates, its predecessor's end, and the deployment's mode.
[[nodiscard]] Result<void> check_in_force(RegistryTables& tables, const KeyRecord& record,
                                          Seconds at);

// Whether the key is fit for use, and shares no half with any that the registry has ever had.
[[nodiscard]] Result<void> check_unseen(RegistryTables& tables, const KeyRecord& record);

// Whether `successor`, which has a proof, may follow `old`, at whatever time.
[[nodiscard]] Result<void> check_succession(RegistryTables& tables, const KeyRecord& old,
                                            const KeyRecord& successor);

// Ends a key and its descendants at `at`, unless they end sooner. Returns their ids.
std::vector<std::string> end_line(RegistryTables& tables, KeyRecord first, Seconds at);

// Gets and checks the administrator's consent to one change, and counts it.
[[nodiscard]] Result<void> obtain_consent(RegistryTables& tables, const Consent& consent,
                                          std::string_view operation, std::string_view details);

}  // namespace twinseal::settle
