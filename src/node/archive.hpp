// Writing a node's database. Every change is on disk before it is reported.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>

#include "ledger/machine.hpp"
#include "node/bell.hpp"
#include "node/schema.hpp"

namespace twinseal::settle::ledger {

// One that was restored, or made anew after a loss, may lack blocks that its validator has signed.
enum class Origin : std::uint8_t { genesis, restored };

// Threads may share one. The caller sees to it that no other writes to the file.
class Archive {
 public:
  // Makes the file if it is not there. Fails with `wrong_scope` if it is another ledger's.
  [[nodiscard]] static Result<std::unique_ptr<Archive>> open(const std::filesystem::path& path,
                                                             const Genesis& genesis, Origin origin);

  Archive(Genesis genesis, sqlite::Database writer, sqlite::Database checkpointer);
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;
  Archive(Archive&&) = delete;
  Archive& operator=(Archive&&) = delete;
  ~Archive() { written_.close(); }

  // The machine as the last block left it.
  [[nodiscard]] Result<Machine> load(const Verifier& verifier);

  // For a sole validator, which no peer can correct. Fails if the file was restored, until the
  // operator has once named its height.
  [[nodiscard]] Result<void> confirm_latest(std::uint64_t height,
                                            std::optional<std::uint64_t> named);

  // It also forgets the proposals up to that height.
  [[nodiscard]] Result<void> append(const FinalBlock& made);

  // Stores a proposal in place of `replaced`, unless that has this validator's vote.
  [[nodiscard]] Result<void> keep_proposal(std::uint64_t height, const Hash& digest,
                                           std::string_view block,
                                           const std::optional<Hash>& replaced = {});
  [[nodiscard]] Result<std::optional<std::string>> proposal(std::uint64_t height,
                                                            const Hash& digest);

  // Fails if there is a vote of that height or a later one, so that no fault above can sign twice.
  [[nodiscard]] Result<void> keep_vote(const Vote& vote, std::string_view block);
  [[nodiscard]] Result<std::optional<Vote>> vote();

 private:
  Result<void> write(const std::function<Result<void>()>& work);
  void checkpoint_in_background();

  Genesis genesis_;
  std::mutex mutex_;
  sqlite::Database writer_;
  sqlite::Database checkpointer_;
  Bell written_;
  std::jthread background_;
};

}  // namespace twinseal::settle::ledger
