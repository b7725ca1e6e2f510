// The fuzz targets, and what they share. A target aborts if a property fails for its input.
#pragma once

#include <cstddef>
#include <filesystem>
#include <source_location>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/keys.hpp>

#include "base/isa.hpp"

namespace twinseal::fuzz {

// values.cpp
void canonical_form(std::string_view input);
void typed_text(std::string_view input);
void key_file(std::string_view input);
void ml_dsa_signature(std::string_view input);
void verifier(std::string_view input);

// signed_json.cpp
void records(std::string_view input);
void claims(std::string_view input);
void prepared_message(std::string_view input);
void key_logs(std::string_view input);
void trust_store(std::string_view input);

// receipts.cpp
void json_receipts(std::string_view input);
void binary_receipts(std::string_view input);
void receipt_state(std::string_view input);
void log_lines(std::string_view input);

// tls.cpp
void tls_certificates(std::string_view input);

// precompile.cpp
void precompile_input(std::string_view input);

// authority.cpp
void suite_keys(std::string_view input);
void instructions(std::string_view input);
void key_records(std::string_view input);
void quorums(std::string_view input);

// ledger.cpp
void ledger_forms(std::string_view input);
void ledger_receipts(std::string_view input);
void ledger_backup(std::string_view input);
void node_config(std::string_view input);

// sealing.cpp
void envelopes(std::string_view input);
void commitments(std::string_view input);

// threshold.cpp
void threshold_files(std::string_view input);
void threshold_messages(std::string_view input);
void threshold_payloads(std::string_view input);
void threshold_folder(std::string_view input);

// notes.cpp
void note_bundles(std::string_view input);
void note_trees(std::string_view input);

// wallet.cpp
void wallet_texts(std::string_view input);
void wallet_book(std::string_view input);
void note_openings(std::string_view input);

// proof.cpp
void zero_knowledge_proof(std::string_view input);

// age.cpp
void age_file(std::string_view input);
void age_keys(std::string_view input);

// command.cpp
void command_input(std::string_view input);

void require(bool holds, std::string_view property,
             std::source_location where = std::source_location::current());

// The pieces between line feeds, empty ones included.
std::vector<std::string_view> lines_of(std::string_view text);

// A file under tests/samples. Only `threshold_payloads` signs with the samples' keys, so whatever
// another target accepts under them must be a sample.
std::string sample(std::string_view name);
PublicKey sample_key(std::string_view name);

// The keys that targets sign with, to reach the code behind a signature. The first half are
// classical, and the rest hybrid.
inline constexpr std::size_t kTestKeys = 8;
const SecretKey& test_key(std::size_t number);
const SecretKey& test_key_of(KeyKind kind);
Bytes signature_by(const SecretKey& key, ByteView message);

// An empty folder of this process's own, which each call empties again.
std::filesystem::path fresh_folder();
std::filesystem::path written(std::filesystem::path path, std::string_view contents);

// What `compute` gives, which must be the same on every instruction set.
template <class Compute>
auto on_each_isa(const Compute& compute) {
  static const std::vector<Isa> isas = supported_isas();
  const Isa usual = active_isa();
  auto result = compute();
  for (const Isa isa : isas) {
    if (isa == usual) continue;
    use_isa(isa);
    require(compute() == result, "every instruction set gives the same");
  }
  use_isa(usual);
  return result;
}

// A result as text that can be compared: `show` of its value, or else its reason and its message.
template <class Outcome, class Show>
std::string shown(const Outcome& outcome, const Show& show) {
  if (outcome) return "ok " + show(*outcome);
  return std::string(name_of(outcome.error().reason)) + ' ' + outcome.error().message;
}

}  // namespace twinseal::fuzz
