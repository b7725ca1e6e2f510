// What validators tell each other, and the links that carry it.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "node/desk.hpp"
#include "node/http/http.hpp"

namespace twinseal::settle::ledger {

// Where a validator stands. Each one asks every other for this, and is answered when it changes.
struct Stance {
  // Of the block that it is working on.
  std::uint64_t height = 0;
  // 1 if it has something to propose.
  std::uint8_t waiting = 0;
  // The proposal that it has found valid and is ready to sign.
  std::optional<Hash> echo;
  // Its last, which may be of the height before.
  std::optional<Vote> vote;

  friend bool operator==(const Stance&, const Stance&) = default;
};

struct Bulletin {
  std::uint64_t number = 0;
  Stance stance;
};

void fields(auto& visit, Is<Stance> auto& v) {
  visit("height", v.height)("waiting", v.waiting)("echo", v.echo)("vote", v.vote);
}
void fields(auto& visit, Is<Bulletin> auto& v) { visit("number", v.number)("stance", v.stance); }

// A block in binary form, without a certificate.
struct Proposal {
  std::uint64_t height = 0;
  Hash digest{};
  std::string bytes;
};

// What this validator shows and keeps for the others. Threads may share one.
class Board {
 public:
  explicit Board(Desk& desk) : desk_(&desk) {}

  void post(const Stance& stance);
  // Waits a while if `after` is the number of the latest.
  [[nodiscard]] Bulletin read(std::optional<std::uint64_t> after);
  void close() { changed_.close(); }

  // Stores a proposal durably. Each sender has room for only a few at each height.
  [[nodiscard]] Result<void> keep(const std::string& sender, std::uint64_t height,
                                  std::string_view bytes);

 private:
  Desk* desk_;
  Bell changed_;
  std::mutex mutex_;
  Stance stance_;
  std::map<std::pair<std::uint64_t, std::string>, std::deque<Hash>> kept_;
};

// To one other validator. Nothing that comes over it is believed unless it can be checked, but for
// the peer's own stance.
class Link {
 public:
  Link(Desk& desk, std::string name, const http::Address& address, const TlsContext& tls);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  Link(Link&&) = delete;
  Link& operator=(Link&&) = delete;
  ~Link() { stop(); }

  [[nodiscard]] const std::string& name() const { return name_; }
  // Null while the peer cannot be reached.
  [[nodiscard]] std::shared_ptr<const Stance> stance() const;

  // Keeps trying in the background, until the peer has stored it or another takes its place.
  void offer(std::shared_ptr<const Proposal> proposal);
  [[nodiscard]] bool has_stored(const Hash& digest) const;

  // For one thread at a time.
  [[nodiscard]] Result<Block> fetch_block(std::uint64_t height);
  [[nodiscard]] Result<std::string> fetch_proposal(std::uint64_t height, const Hash& digest);

  void stop();

 private:
  Result<std::string> ask(http::Client& client, http::Request request);
  Result<void> listen();
  Result<void> deliver();

  Desk* desk_;
  std::string name_;
  http::Client listener_;
  http::Client sender_;
  http::Client fetcher_;
  Bell offered_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Stance> stance_;
  std::shared_ptr<const Proposal> offer_;
  std::optional<Hash> stored_;
  std::jthread listening_;
  std::jthread delivering_;
};

}  // namespace twinseal::settle::ledger
