// Settle's values as facts to show, and verdicts on them.
#pragma once

#include <optional>
#include <string_view>

#include <twinseal/settle/registry.hpp>

#include "commands/authority/files.hpp"
#include "description.hpp"

namespace twinseal::cli {

[[nodiscard]] Description describe_suite_key(const settle::SuiteKey& key);
[[nodiscard]] Description describe_input(const settle::SigningInput& input);
// As "body" if it is UTF-8, and otherwise as "body_hex".
[[nodiscard]] Description describe_body(const std::optional<Bytes>& body);
[[nodiscard]] Description describe_record(const settle::KeyRecord& record);
[[nodiscard]] Description describe_enrolment(const settle::Enrolment& enrolment);
// Without its members.
[[nodiscard]] Description describe_committee(const settle::Committee& committee);
// With them.
[[nodiscard]] Description describe_policy(const settle::Committee& committee);
// Without its body.
[[nodiscard]] Description describe_message(const InstructionMessage& message);
// Those who signed `approval`, as a list.
[[nodiscard]] Description describe_signers(const settle::Committee& committee,
                                           const settle::Approval& approval);
[[nodiscard]] Description describe_deployment(const settle::Deployment& deployment);

// Tells whoever signs prepared bytes elsewhere how to.
void print_signing_note(settle::Purpose purpose, settle::Suite suite);

// For `inspect`. Nothing if the file is none of these commands'.
[[nodiscard]] std::optional<Description> describe_authority_file(std::string_view contents,
                                                                 const std::string& path);

// "PLACE: accepted" and the facts, or the refusal; or the members that --json gives either.
[[nodiscard]] std::string verdict_text(std::string_view place, const Result<Description>& verdict);
[[nodiscard]] std::string verdict_members(const Result<Description>& verdict);

// Prints the verdict on a command's only item. An error that is no verdict is thrown.
ExitStatus finish_with_verdict(std::string_view place, const Result<Description>& verdict,
                               bool json, const std::vector<std::string>& sources);

}  // namespace twinseal::cli
