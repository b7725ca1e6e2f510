// What ceremonies and attempts have in common: one signed message from each sender in each round.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include <twinseal/settle/threshold/exchange.hpp>

#include "base/fail.hpp"
#include "threshold/message.hpp"

namespace twinseal::settle::threshold {

class Exchange::Impl {
 public:
  Impl(const Impl&) = delete;
  Impl(Impl&&) = delete;
  Impl& operator=(const Impl&) = delete;
  Impl& operator=(Impl&&) = delete;
  virtual ~Impl() = default;

  [[nodiscard]] FileKind kind() const { return kind_; }
  [[nodiscard]] const Id& id() const { return id_; }
  [[nodiscard]] std::size_t rounds() const;
  // Ascending.
  [[nodiscard]] const std::vector<Seat>& senders() const { return senders_; }
  [[nodiscard]] virtual const Plan& plan() const = 0;

  [[nodiscard]] Result<void> add(ByteView contents);

  // Takes a message that this party has signed, and that is not here yet.
  void add_own(Frame frame, Bytes payload);

  [[nodiscard]] bool has(std::size_t round, Seat sender) const;
  [[nodiscard]] Progress progress() const;
  // How many rounds, from the first, lack nothing.
  [[nodiscard]] std::size_t complete_rounds() const;

  // Of a message that is here.
  [[nodiscard]] const Frame& frame(std::size_t round, Seat sender) const;
  [[nodiscard]] ByteView payload(std::size_t round, Seat sender) const;
  // Of a complete round, in order of seat.
  [[nodiscard]] std::vector<ByteView> payloads(std::size_t round) const;

  // What a message of `round` must carry. The rounds before it are complete.
  [[nodiscard]] Id view(std::size_t round) const;

  // Fails with `diverged` if any message here answers other messages than those here.
  [[nodiscard]] Result<void> check_views() const;

  // The same, and with `incomplete` unless the first `count` rounds lack nothing.
  [[nodiscard]] Result<void> check_complete(std::size_t count) const;

  [[nodiscard]] std::unexpected<Error> misbehaved(Seat seat, std::string_view deed) const;
  [[nodiscard]] std::string names_of(const std::vector<Seat>& seats) const;

 protected:
  Impl(FileKind kind, const Id& id, std::vector<Seat> senders)
      : kind_(kind), id_(id), senders_(std::move(senders)) {}

 private:
  struct Kept {
    Frame frame;
    Bytes payload;
  };

  // All that can be told of a payload by itself.
  [[nodiscard]] virtual bool is_well_formed(std::size_t round, Seat sender,
                                            ByteView payload) const = 0;
  // How many rounds, from the first, the view of `round` covers.
  [[nodiscard]] virtual std::size_t rounds_in_view(std::size_t round) const = 0;

  FileKind kind_;
  Id id_;
  std::vector<Seat> senders_;
  // By round and sender.
  std::map<std::pair<std::size_t, Seat>, Kept> messages_;
};

}  // namespace twinseal::settle::threshold
