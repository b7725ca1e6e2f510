// libFuzzer's entry points. TWINSEAL_FUZZ_TARGET names the target; without it, they are listed.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <utility>

#include <twinseal/files.hpp>

#include "fuzz/fuzz.hpp"

namespace twinseal::fuzz {
namespace {

struct Target {
  const char* name;
  void (*run)(std::string_view input);
};

constexpr auto kTargets = std::to_array<Target>({{"json", canonical_form},
                                                 {"text", typed_text},
                                                 {"key_file", key_file},
                                                 {"tls_certificate", tls_certificates},
                                                 {"record", records},
                                                 {"claim", claims},
                                                 {"prepared", prepared_message},
                                                 {"key_log", key_logs},
                                                 {"trust_store", trust_store},
                                                 {"receipt_json", json_receipts},
                                                 {"receipt_binary", binary_receipts},
                                                 {"receipt_state", receipt_state},
                                                 {"log_lines", log_lines},
                                                 {"suite_key", suite_keys},
                                                 {"instruction", instructions},
                                                 {"key_record", key_records},
                                                 {"quorum", quorums},
                                                 {"ledger_form", ledger_forms},
                                                 {"ledger_receipt", ledger_receipts},
                                                 {"ledger_backup", ledger_backup},
                                                 {"node_config", node_config},
                                                 {"envelope", envelopes},
                                                 {"commitment", commitments},
                                                 {"threshold_file", threshold_files},
                                                 {"threshold_message", threshold_messages},
                                                 {"threshold_payload", threshold_payloads},
                                                 {"threshold_folder", threshold_folder},
                                                 {"note_bundle", note_bundles},
                                                 {"note_tree", note_trees},
                                                 {"note_opening", note_openings},
                                                 {"wallet_text", wallet_texts},
                                                 {"wallet_book", wallet_book},
                                                 {"proof", zero_knowledge_proof},
                                                 {"age_file", age_file},
                                                 {"age_keys", age_keys},
                                                 {"command_input", command_input},
                                                 {"ml_dsa_signature", ml_dsa_signature},
                                                 {"precompile", precompile_input},
                                                 {"verifier", verifier}});

const Target& chosen_target() {
  const char* name = std::getenv("TWINSEAL_FUZZ_TARGET");
  for (const Target& target : kTargets) {
    if (name != nullptr && std::string_view(name) == target.name) return target;
  }
  for (const Target& target : kTargets) std::puts(target.name);
  std::exit(name == nullptr ? 0 : 2);
}

// A sample's file ends in its seed, so another last byte makes another key.
std::vector<SecretKey> make_test_keys() {
  std::vector<SecretKey> keys;
  for (std::size_t i = 0; i < kTestKeys; ++i) {
    std::string der = sample(i < kTestKeys / 2 ? "keys/classical.key.der" : "keys/hybrid.key.der");
    der.back() = static_cast<char>(der.back() + 1 + i);
    keys.push_back(SecretKey::parse(bytes_of(der)).value());
  }
  return keys;
}

struct ScratchFolder {
  ScratchFolder() { require(::mkdtemp(path.data()) != nullptr, "a folder can be made"); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::string path = std::filesystem::temp_directory_path() / "twinseal-fuzz-XXXXXX";
};

}  // namespace

void require(bool holds, std::string_view property, std::source_location where) {
  if (holds) return;
  std::fprintf(stderr, "%s:%u: it is not so that %s\n", where.file_name(), where.line(),
               std::string(property).c_str());
  std::abort();
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

std::string sample(std::string_view name) {
  const auto path = std::filesystem::path(TWINSEAL_SOURCE_DIR) / "tests/samples" / name;
  return std::string(text_of(InputFile::open(path).value().read_all(1 << 20).value().expose()));
}

PublicKey sample_key(std::string_view name) {
  return PublicKey::parse(bytes_of(sample(name))).value();
}

const SecretKey& test_key(std::size_t number) {
  static const std::vector<SecretKey> keys = make_test_keys();
  return keys[number % kTestKeys];
}

const SecretKey& test_key_of(KeyKind kind) {
  return test_key(kind == KeyKind::hybrid ? kTestKeys / 2 : 0);
}

Bytes signature_by(const SecretKey& key, ByteView message) {
  return key.sign(message, {.signing = Signing::deterministic}).value();
}

std::filesystem::path fresh_folder() {
  static const ScratchFolder folder;
  for (const auto& entry : std::filesystem::directory_iterator(folder.path)) {
    std::filesystem::remove_all(entry);
  }
  return folder.path;
}

std::filesystem::path written(std::filesystem::path path, std::string_view contents) {
  require((std::ofstream(path, std::ios::binary) << contents).flush().good(), "a file is written");
  return path;
}

}  // namespace twinseal::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  twinseal::fuzz::chosen_target();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto run = twinseal::fuzz::chosen_target().run;
  run(twinseal::text_of({data, size}));
  return 0;
}
// NOLINTEND(readability-identifier-naming)
