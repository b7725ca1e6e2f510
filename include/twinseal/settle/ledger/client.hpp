// Talking to a node.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/export.h>
#include <twinseal/result.hpp>
#include <twinseal/settle/ledger/block.hpp>
#include <twinseal/settle/ledger/views.hpp>
#include <twinseal/settle/tls.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle::ledger {

inline constexpr std::string_view kDefaultAddress = "127.0.0.1:7440";

/// The longest that a node holds a request while it waits for a block.
inline constexpr std::chrono::milliseconds kMaxWait = std::chrono::seconds(60);
inline constexpr std::size_t kMaxPageSize = 1000;

struct ClientOptions {
  /// "HOST:PORT", which without `tls` must be on loopback.
  std::string address{kDefaultAddress};
  std::optional<TlsContext> tls;
  /// If given, a node of another ledger answers `wrong_scope`.
  std::optional<Hash> genesis;
};

/// A failure is the node's own, or else `io_error` or `handshake_failed`. After those two a
/// submission's fate is unknown, and submitting it again is safe. An answer about another id is
/// `io_error`. For one thread at a time.
class Client {
 public:
  /// Connects when it is first used.
  [[nodiscard]] static Result<Client> create(const ClientOptions& options = {});

  Client(Client&& other) noexcept;
  Client& operator=(Client&& other) noexcept;
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  /// A result for each, in order. They are queued all or none: a full queue, or a used-up
  /// quota of notes, is `busy`.
  [[nodiscard]] Result<std::vector<Submission>> submit(std::span<const SignedTransaction> requests,
                                                       std::chrono::milliseconds wait = kMaxWait);

  /// Not yet verified. Fails with `not_found` if none has come by the end of the wait.
  [[nodiscard]] Result<Receipt> receipt(const Hash& id, std::chrono::milliseconds wait = {});

  /// A node in trouble answers too.
  [[nodiscard]] Result<Status> status();
  [[nodiscard]] Result<Charter> charter();
  [[nodiscard]] Result<Profile> profile();
  /// Not yet verified.
  [[nodiscard]] Result<Epochs> epochs();
  [[nodiscard]] Result<Asset> asset(std::string_view name);
  [[nodiscard]] Result<Account> account(std::string_view party);
  [[nodiscard]] Result<Block> block(std::uint64_t height);

  /// `after` is empty, or the `next` of the page before.
  [[nodiscard]] Result<History> history(std::string_view party, std::string_view after = {},
                                        std::size_t limit = 100);
  [[nodiscard]] Result<Reservations> reservations(std::string_view party,
                                                  std::string_view after = {},
                                                  std::size_t limit = 100);

  /// Not yet verified. A page of some megabytes ends before its limit.
  [[nodiscard]] Result<NotePage> notes(std::uint64_t first_serial, std::size_t limit = 100);

 private:
  class Impl;
  explicit Client(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace settle::ledger
}  // namespace TWINSEAL_EXPORT twinseal
