// What `verify --type receipt` prints.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <twinseal/receipt.hpp>

#include "commands.hpp"
#include "output.hpp"
#include "verdicts.hpp"

namespace twinseal::cli {

// Counts the verdicts, and words them in the form that the options ask for. Unlike a `Report`, it
// spans the whole input, since an object is worded with its group and the summary with the content.
class ReceiptReport {
 public:
  ReceiptReport(const VerifyOptions& options, const InputFile& input, const ReceiptReader& reader)
      : options_(&options), input_(&input), reader_(&reader) {}

  [[nodiscard]] std::uint64_t items() const { return tally_.total(); }

  // What has been worded since the last call.
  [[nodiscard]] std::string take_text() { return std::exchange(text_, {}); }

  void accepted(const ReceiptItem& item, const VerifiedReceipt& verified, bool content_checked);
  void rejected(const ReceiptItem& item, const Rejection& rejection);
  void uncovered(const std::string& place, std::uint64_t count, const Rejection& rejection);

  // Gives the summary where the options want it, and commits the output.
  ExitStatus finish(const Completeness& completeness, Output& output);

 private:
  void count_object(const ObjectReceipt& object);
  void accepted_group(const ReceiptItem& item, const GroupReceipt& group, const PublicKey& signer);
  void add_json(const ReceiptItem& item, std::string_view members);
  [[nodiscard]] std::string summary(const Completeness& completeness) const;
  [[nodiscard]] std::string_view hint() const;

  const VerifyOptions* options_;
  const InputFile* input_;
  const ReceiptReader* reader_;
  std::string text_;
  // Those of the last accepted group, which its objects share.
  std::string signer_members_;
  Tally tally_;
  Tally content_tally_;
  std::uint64_t groups_ = 0;
  std::uint64_t objects_ = 0;
  std::uint64_t unsigned_parents_ = 0;
  std::uint64_t checked_ = 0;
  std::uint64_t unchecked_ = 0;
  std::uint64_t uncovered_ = 0;
  bool has_origins_ = false;
};

}  // namespace twinseal::cli
