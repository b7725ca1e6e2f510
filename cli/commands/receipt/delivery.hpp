// Writes signed groups out, in step with the chain's state file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <twinseal/receipt_issue.hpp>
#include <twinseal/receipt_state.hpp>

#include "commands/receipt/receipt_commands.hpp"
#include "output.hpp"

namespace twinseal::cli {

// Waits for the lock, and says so.
[[nodiscard]] ReceiptStateFile open_state(const std::string& path, const PublicKey& signer);

// With a state file, no byte of a group can be seen before the state holds all of it, and the state
// holds it until all of it is out.
class Delivery {
 public:
  // Takes the state's lock, and first finishes what an interrupted run left undelivered. `live`
  // says that groups must not wait for the end of the input. `options` must outlive this object.
  Delivery(const DeliveryOptions& options, const PublicKey& signer, bool live,
           std::vector<std::string> sources);

  // Null without a state file.
  [[nodiscard]] const ReceiptState* state() const { return state_ ? &state_->state() : nullptr; }

  // Whether the groups go to a terminal.
  [[nodiscard]] bool is_shown() const { return output_->is_terminal(); }

  // Whether they go after others, in a file.
  [[nodiscard]] bool follows_receipts() const { return next_.offset > 0; }

  // The group ends after `input_objects` objects of the input.
  void add(const SignedGroup& group, std::uint64_t input_objects);

  // Follows the last group, of which there must be at least one.
  void finish();

 private:
  enum class Mode : std::uint8_t {
    stream,   // Standard output, a pipe or a device: a group at a time, and beyond recall.
    whole,    // A file that appears at the end.
    growing,  // A file that takes a group at a time.
  };

  [[nodiscard]] std::filesystem::path file_of(const ReceiptDestination& destination) const;
  void open_state_file(const PublicKey& signer);
  void recover();
  [[nodiscard]] bool can_finish_in_place(const ReceiptDestination& destination) const;
  void finish_in_place();
  void find_start(bool recovered);
  void write_out(const SignedGroup& group);
  void flush_stream();

  const DeliveryOptions* options_;
  std::vector<std::string> sources_;
  Mode mode_;
  std::optional<ReceiptStateFile> state_;
  // Outputs are named from here in the state, so that the two can move together.
  std::filesystem::path state_folder_;
  std::optional<Output> output_;
  // Where the next group goes.
  ReceiptDestination next_;
};

}  // namespace twinseal::cli
