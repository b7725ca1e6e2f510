// The bytes of a chain's state file, as docs/receipt-format.md gives them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include <twinseal/receipt_state.hpp>

#include "base/wire.hpp"
#include "hash/blake3.hpp"

namespace twinseal::receipt {

// The file is a sequence of parts, each of which opens with one of these.
enum class StateTag : std::uint8_t { head = 0, group = 1, object = 2 };

// A new state file, which replaces the old one when it is finished.
class StateWriter {
 public:
  [[nodiscard]] static Result<StateWriter> create(const std::filesystem::path& path);

  [[nodiscard]] Result<void> add(const SignedGroup& group);
  [[nodiscard]] Result<void> finish(const std::string& signer, const ChainHead& head,
                                    const ReceiptDestination& destination);

 private:
  explicit StateWriter(AtomicFile file);
  Writer part(StateTag tag);
  Result<void> flush();

  AtomicFile file_;
  std::string buffer_;
  hash::Blake3 checksum_;
};

using TakeGroup = std::function<Result<void>(const SignedGroup&)>;

// Rebuilds the undelivered groups only if there is a `take` to give them to.
[[nodiscard]] Result<ReceiptState> load_state(const std::filesystem::path& path,
                                              TakeGroup take = {});

}  // namespace twinseal::receipt
