// What each receipt command is told, and its entry point.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "failure.hpp"
#include "options.hpp"

namespace twinseal::cli {

// Where the objects of new groups come from.
struct ObjectOptions {
  // Files and folders or, with `lines`, one log. By default, standard input.
  std::vector<std::string> inputs;
  bool lines = false;
  // The input is one that the chain has begun to cover, and may still be growing.
  bool resume = false;
  std::optional<std::string> origin;
  std::optional<std::string> energy_file;
  std::optional<std::string> energy_member;
  std::size_t max_record_size = kDefaultMaxRecordSize;
};

// What new groups state besides their objects.
struct GroupFlags {
  std::optional<std::uint64_t> track;
  std::optional<std::uint64_t> group_id;
  std::optional<std::string> parent;
  std::optional<std::string> signer_id;
  std::optional<std::string> energy_class;
  std::optional<std::string> coverage;
  std::optional<std::string> issued_at;
};

// Where new groups go.
struct DeliveryOptions {
  std::optional<std::string> state;
  bool binary = false;
  bool append = false;
  std::string output = kStandardStream;
};

struct ReceiptIssueOptions {
  SecretKeyOptions key;
  bool deterministic = false;
  ObjectOptions objects;
  GroupFlags group;
  std::size_t group_size = 4096;
  std::uint32_t group_age = 10;  // In seconds.
  DeliveryOptions delivery;
};
ExitStatus run(const ReceiptIssueOptions& options);

struct ReceiptPrepareOptions {
  std::string public_key;
  ObjectOptions objects;
  GroupFlags group;
  std::optional<std::string> state;
  std::string output = kStandardStream;
};
ExitStatus run(const ReceiptPrepareOptions& options);

struct ReceiptAttachOptions {
  std::string prepared;
  std::string signature;
  ObjectOptions objects;
  DeliveryOptions delivery;
};
ExitStatus run(const ReceiptAttachOptions& options);

struct ReceiptExtractOptions {
  std::optional<std::uint64_t> group_id;
  std::optional<std::uint64_t> object_id;
  std::optional<std::string> content;
  std::optional<std::string> content_line;
  bool binary = false;
  std::size_t max_record_size = kDefaultMaxRecordSize;
  std::string input = kStandardStream;
  std::string output = kStandardStream;
};
ExitStatus run(const ReceiptExtractOptions& options);

struct ReceiptConvertOptions {
  // "json" or "binary". By default, the form that the input does not have.
  std::optional<std::string> to;
  std::size_t max_record_size = kDefaultMaxRecordSize;
  std::string input = kStandardStream;
  std::string output = kStandardStream;
};
ExitStatus run(const ReceiptConvertOptions& options);

}  // namespace twinseal::cli
