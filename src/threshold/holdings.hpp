// The shares in a party's folder, and how much each has been used.
#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "threshold/share.hpp"
#include "threshold/vault.hpp"

namespace twinseal::settle::threshold {

// It borrows the vault.
class Holdings {
 public:
  explicit Holdings(const Vault& vault) : vault_(&vault) {}

  // Valid while this object lives. Fails with `not_found`.
  [[nodiscard]] Result<const Share*> share(const Id& group);

  // Storing a share again leaves its count as it is.
  [[nodiscard]] Result<void> store(const Share& share) const;

  [[nodiscard]] Result<std::uint64_t> slots_answered(const Id& group) const;

  // Both fail with `limit_exceeded` if so many more would pass `kMaxSlotsAnswered`.
  [[nodiscard]] Result<void> check_room(const Id& group, std::uint32_t slots) const;
  [[nodiscard]] Result<void> count(const Id& group, std::uint32_t slots) const;

 private:
  [[nodiscard]] Result<std::uint64_t> count_after(const Id& group, std::uint32_t slots) const;
  [[nodiscard]] Result<void> store_count(const Id& group, std::uint64_t slots) const;

  const Vault* vault_;
  std::map<Id, std::unique_ptr<const Share>> loaded_;
};

}  // namespace twinseal::settle::threshold
