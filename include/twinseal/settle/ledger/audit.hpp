// Replaying a chain from its genesis, to audit it, back it up or restore it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/files.hpp>
#include <twinseal/result.hpp>
#include <twinseal/settle/ledger/block.hpp>
#include <twinseal/settle/ledger/client.hpp>
#include <twinseal/settle/ledger/views.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle::ledger {

/// Gives each block in turn from height 1, and then nothing.
using BlockSource = std::function<Result<std::optional<Block>>()>;

/// Up to the height that the node has when the first is asked for. Both borrow their argument.
[[nodiscard]] BlockSource blocks_of(Client& node);
/// What `back_up` wrote. A file that is cut short anywhere is `invalid_encoding`.
[[nodiscard]] BlockSource blocks_in(InputFile& backup);

struct Audit {
  std::uint64_t height = 0;
  /// The hash of the last header, or of the genesis.
  Hash tip{};
  Hash state_root{};
  std::uint64_t epoch = 0;
  std::uint64_t settled = 0;
  std::uint64_t refused = 0;
  std::vector<Asset> assets;
};

/// Checks every certificate, signature, outcome and root as a validator does, and then that the
/// holdings of each asset add up to its supply. It cannot tell whether later blocks exist.
[[nodiscard]] Result<Audit> audit(const Genesis& genesis, const BlockSource& blocks);

/// The same, while it writes the chain to `backup`, which the caller then commits.
[[nodiscard]] Result<Audit> back_up(const Genesis& genesis, const BlockSource& blocks,
                                    AtomicFile& backup);

/// The same, while it makes the database of a node's folder. That appears whole or not at all, and
/// replaces none.
[[nodiscard]] Result<Audit> restore(const Genesis& genesis, const BlockSource& blocks,
                                    const std::filesystem::path& folder);

}  // namespace settle::ledger
}  // namespace TWINSEAL_EXPORT twinseal
