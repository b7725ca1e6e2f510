#include "threshold/exchange.hpp"

#include <algorithm>

#include "threshold/files.hpp"
#include "threshold/hashing.hpp"

namespace twinseal::settle::threshold {

std::size_t Exchange::Impl::rounds() const {
  return kind_ == FileKind::ceremony_message ? Ceremony::kRounds : Attempt::kRounds;
}

Result<void> Exchange::Impl::add(ByteView contents) {
  const Result<Message> message = Message::parse(contents);
  if (!message) return pass_on(message);
  const auto& [kind, exchange, round, sender] = message->frame.heading;
  const std::string_view name = kind_ == FileKind::ceremony_message ? "ceremony" : "attempt";
  if (kind != kind_ || exchange != id_) {
    return fail(Reason::wrong_scope, "this {} does not belong to this {}", name_of(kind), name);
  }
  if (!std::ranges::binary_search(senders_, sender)) {
    return fail(Reason::not_authorised, "the sender, in seat {}, has no part in this {}", sender,
                name);
  }
  if (const Result<void> genuine = message->frame.verify(plan().members()[sender]); !genuine) {
    return genuine;
  }
  if (round < 1 || round > rounds() || (round == 1 && message->frame.view != Id{}) ||
      !is_well_formed(round, sender, message->payload)) {
    return misbehaved(sender, fmt::format("signed a malformed message for round {}", round));
  }
  if (!has(round, sender)) {
    messages_[{round, sender}] = {message->frame, copy_of(message->payload)};
  } else if (!message->frame.agrees_with(frame(round, sender))) {
    return misbehaved(sender, fmt::format("signed two different messages for round {}", round));
  }
  return {};
}

void Exchange::Impl::add_own(Frame frame, Bytes payload) {
  const std::pair place(frame.heading.round, frame.heading.sender);
  messages_[place] = {std::move(frame), std::move(payload)};
}

bool Exchange::Impl::has(std::size_t round, Seat sender) const {
  return messages_.contains({round, sender});
}

Progress Exchange::Impl::progress() const {
  for (Progress progress;; ++progress.round) {
    for (const Seat sender : senders_) {
      if (!has(progress.round, sender)) progress.awaited.push_back(sender);
    }
    if (!progress.awaited.empty() || progress.round == rounds()) return progress;
  }
}

std::size_t Exchange::Impl::complete_rounds() const {
  const auto [round, awaited] = progress();
  return awaited.empty() ? round : round - 1;
}

const Frame& Exchange::Impl::frame(std::size_t round, Seat sender) const {
  return messages_.at({round, sender}).frame;
}

ByteView Exchange::Impl::payload(std::size_t round, Seat sender) const {
  return messages_.at({round, sender}).payload;
}

std::vector<ByteView> Exchange::Impl::payloads(std::size_t round) const {
  std::vector<ByteView> all(senders_.size());
  std::ranges::transform(senders_, all.begin(),
                         [&](Seat sender) { return payload(round, sender); });
  return all;
}

Id Exchange::Impl::view(std::size_t round) const {
  if (round == 1) return {};
  Fields fields = {id_};
  for (std::size_t seen = 1; seen <= rounds_in_view(round); ++seen) {
    for (const Seat sender : senders_) fields.push_back(payload(seen, sender));
  }
  return hash_of("view", fields);
}

Result<void> Exchange::Impl::check_views() const {
  const std::size_t complete = complete_rounds();
  for (std::size_t round = 2; round <= rounds() && rounds_in_view(round) <= complete; ++round) {
    const Id expected = view(round);
    for (const Seat sender : senders_) {
      if (!has(round, sender) || frame(round, sender).view == expected) continue;
      if (rounds_in_view(round) == rounds_in_view(round - 1) && round > 2 &&
          has(round - 1, sender)) {
        return misbehaved(sender, "contradicted itself about the commitments that it saw");
      }
      return fail(Reason::diverged,
                  "in round {}, {} answered other messages than these: either that party or one "
                  "that sent two versions is at fault",
                  round, names_of({sender}));
    }
  }
  return {};
}

Result<void> Exchange::Impl::check_complete(std::size_t count) const {
  if (const Result<void> agreed = check_views(); !agreed) return agreed;
  if (complete_rounds() >= count) return {};
  const auto [round, awaited] = progress();
  return fail(Reason::incomplete, "round {} still awaits {}", round, names_of(awaited));
}

std::unexpected<Error> Exchange::Impl::misbehaved(Seat seat, std::string_view deed) const {
  return fail(Reason::misbehaved, "{} {}", names_of({seat}), deed);
}

std::string Exchange::Impl::names_of(const std::vector<Seat>& seats) const {
  std::string names;
  for (const Seat seat : seats) names += (names.empty() ? "" : ", ") + plan().members()[seat].name;
  return names;
}

Exchange::Exchange(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Exchange::Exchange(Exchange&& other) noexcept = default;
Exchange& Exchange::operator=(Exchange&& other) noexcept = default;
Exchange::~Exchange() = default;

const Id& Exchange::id() const noexcept { return impl_->id(); }
Result<void> Exchange::add(ByteView message) { return impl_->add(message); }
Progress Exchange::progress() const { return impl_->progress(); }

}  // namespace twinseal::settle::threshold
