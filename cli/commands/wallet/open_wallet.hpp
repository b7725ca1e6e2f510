// A wallet in use, with the node that feeds it.
#pragma once

#include <optional>
#include <string>

#include <twinseal/settle/ledger/notes.hpp>

#include "commands/ledger/link.hpp"
#include "commands/wallet/folder.hpp"

namespace twinseal::cli {

// It borrows its options.
class OpenWallet {
 public:
  explicit OpenWallet(const WalletOptions& options);
  OpenWallet(const WalletOptions& options, const WalletKey& key);
  OpenWallet(const OpenWallet&) = delete;
  OpenWallet& operator=(const OpenWallet&) = delete;
  OpenWallet(OpenWallet&&) = delete;
  OpenWallet& operator=(OpenWallet&&) = delete;
  ~OpenWallet() = default;

  notes::Wallet* operator->() { return &wallet_; }
  [[nodiscard]] Link& link() { return link_; }

  // Whether it has an incoming viewing key, and so never learns what is spent.
  [[nodiscard]] bool sees_only_receipts() const { return sees_only_receipts_; }

  // Does nothing under --offline.
  void sync(const std::string& hint = "--offline works from what the wallet last saw");
  [[nodiscard]] notes::Overview overview() { return must(wallet_.overview()); }

  // That of the transaction which the bundle would be by itself.
  [[nodiscard]] ledger::Hash id_of(const notes::Bundle& bundle);
  [[nodiscard]] std::optional<notes::Draft> draft(const ledger::Hash& id);

  // "twinseal wallet NAME -w DIR", safe to show.
  [[nodiscard]] std::string command(std::string_view name) const;

 private:
  const WalletOptions* options_;
  LinkOptions link_options_;
  Link link_;
  notes::Wallet wallet_;
  bool sees_only_receipts_;
};

// What the wallet made, or else its refusal of `subject`.
template <class T>
T granted(Result<T> result, std::string_view subject) {
  if (!result) throw item_failure(subject, result.error());
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace twinseal::cli
