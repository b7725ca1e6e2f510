// What each `threshold` command is told, and its entry point. The `path` of a party is its folder.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "description.hpp"
#include "failure.hpp"
#include "options.hpp"

namespace twinseal::cli {

struct ThresholdSizesOptions {
  bool json = false;
};
ExitStatus run(const ThresholdSizesOptions& options);

struct ThresholdInitOptions {
  SecretKeyOptions party;
  std::string name;
  bool encrypt = false;
};
ExitStatus run(const ThresholdInitOptions& options);

struct ThresholdPlanOptions {
  std::size_t threshold = 0;
  std::vector<std::string> cards;
  std::string exchange;
};
ExitStatus run(const ThresholdPlanOptions& options);

struct ThresholdTurnOptions {
  SecretKeyOptions party;
  std::optional<std::string> approve;
  bool json = false;
  std::string exchange;
};

struct ThresholdCeremonyOptions : ThresholdTurnOptions {};
ExitStatus run(const ThresholdCeremonyOptions& options);

struct ThresholdSignOptions : ThresholdTurnOptions {
  std::size_t max_record_size = kDefaultMaxRecordSize;
};
ExitStatus run(const ThresholdSignOptions& options);

struct ThresholdExportOptions {
  SecretKeyOptions party;
  std::optional<std::string> group;
  std::optional<std::string> source;
  std::string name;
};
ExitStatus run(const ThresholdExportOptions& options);

struct ThresholdProposeOptions {
  std::string group;
  std::string signers;
  std::optional<std::uint32_t> slots;
  // For a quorum's share, or a change that archives a policy.
  std::optional<std::string> policy;
  // For an instruction, or a share of its approval.
  std::optional<std::string> body;
  // For an instruction alone.
  std::optional<std::string> key_id;
  std::uint32_t key_version = 1;
  bool unnamed_signer = false;

  std::size_t max_record_size = kDefaultMaxRecordSize;
  std::string input = kStandardStream;
  std::string exchange;
};
ExitStatus run(const ThresholdProposeOptions& options);

struct ThresholdCombineOptions {
  bool signature = false;
  std::size_t max_record_size = kDefaultMaxRecordSize;
  std::string exchange;
  std::string output = kStandardStream;
};
ExitStatus run(const ThresholdCombineOptions& options);

struct ThresholdStatusOptions {
  SecretKeyOptions party;
  bool json = false;
  std::size_t max_record_size = kDefaultMaxRecordSize;
  std::optional<std::string> exchange;
};
ExitStatus run(const ThresholdStatusOptions& options);

struct ThresholdAbandonOptions {
  SecretKeyOptions party;
  std::string id;
};
ExitStatus run(const ThresholdAbandonOptions& options);

struct ThresholdDealOptions {
  bool dealer_knows_the_key = false;
  std::string plan;
  std::string output;
};
ExitStatus run(const ThresholdDealOptions& options);

struct ThresholdAcceptOptions {
  SecretKeyOptions party;
  bool trust_dealer = false;
  std::string dealing;
};
ExitStatus run(const ThresholdAcceptOptions& options);

// For `inspect`, which may have read only the beginning of a message. Nothing if the file is none
// of these commands'.
[[nodiscard]] std::optional<Description> describe_threshold_file(std::string_view contents,
                                                                 std::string_view name,
                                                                 std::size_t max_record_size);

}  // namespace twinseal::cli
