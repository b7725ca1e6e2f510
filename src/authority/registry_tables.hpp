// A registry's state as a store holds it, for the length of one transaction.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <twinseal/settle/registry.hpp>

#include "base/fail.hpp"

namespace twinseal::settle {

struct RegistryState {
  std::string network;
  Deployment deployment;
  std::optional<SuiteKey> administrator;
  // The time of the latest rotation or revocation.
  Seconds clock = 0;
  // How many there have been, so that the consent to one serves for no other.
  std::uint64_t changes = 0;
};

// As with `Reader`, a failure of the store makes every read give nothing. It then fails the whole
// transaction, whatever the rules made of that, so they need not ask after each step.
class RegistryTables {
 public:
  // The result of `work(RegistryTables&)`, whose changes are kept only if it succeeds.
  template <class Work>
  static auto transact(Store& store, Access access, const Work& work) {
    using Outcome = std::invoke_result_t<Work, RegistryTables&>;
    std::optional<Outcome> outcome;
    const Result<void> kept = store.atomically(access, [&]() -> Result<void> {
      RegistryTables tables(store);
      tables.load_state();
      if (!tables.failure_) outcome = work(tables);
      if (tables.failure_) return std::unexpected(*tables.failure_);
      return *outcome ? Result<void>() : pass_on(*outcome);
    });
    return kept ? std::move(outcome).value() : Outcome(pass_on(kept));
  }

  // Fails with `file_exists` if the store has a registry.
  [[nodiscard]] static Result<void> start(Store& store, RegistryState state);

  [[nodiscard]] RegistryState& state() { return *state_; }
  void save_state();

  [[nodiscard]] std::optional<KeyRecord> find(std::string_view key_id);
  [[nodiscard]] std::optional<KeyRecord> successor_of(const KeyRecord& record);
  // The id of a key that is this one, or has a half in common with it.
  [[nodiscard]] std::optional<std::string> earlier_holder(const KeyRecord& record);
  void for_each(const std::function<void(KeyRecord)>& visit);

  void insert(const KeyRecord& record);
  // Unless it ends sooner.
  void end_at(KeyRecord& record, Seconds at);
  // What those two have changed so far, in order of id.
  [[nodiscard]] std::vector<KeyRecord> changed() const;

  [[nodiscard]] std::optional<std::string> find_policy(ByteView hash);
  void insert_policy(ByteView hash, std::string_view json);

  // Remembers that `message` was accepted as `what`. Fails with `replayed` if it has been.
  [[nodiscard]] Result<void> spend(std::string_view what, ByteView message, Seconds now);

 private:
  explicit RegistryTables(Store& store) : store_(&store) {}

  void load_state();
  std::optional<std::string> get(std::string_view name);
  void put(std::string_view name, std::string_view value);
  std::optional<KeyRecord> decode(std::string_view stored);
  void damaged(std::string_view cause);

  Store* store_;
  std::optional<RegistryState> state_;
  std::map<std::string, KeyRecord> changed_;
  std::optional<Error> failure_;
};

}  // namespace twinseal::settle
