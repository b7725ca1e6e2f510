#include "node/peers.hpp"

#include <algorithm>

#include <twinseal/settle/ledger/forms.hpp>

#include "node/answers.hpp"

namespace twinseal::settle::ledger {
namespace {

using namespace std::chrono_literals;

// A silent peer is given up on after a few of these.
constexpr auto kHeartbeat = 1s;
constexpr auto kLinkPatience = 5s;
constexpr std::uint32_t kLeastBytesPerSecond = 4U << 20U;
constexpr auto kRetryPause = 100ms;
constexpr std::size_t kMaxBulletinSize = std::size_t{16} << 10U;

constexpr std::uint64_t kHeightsAhead = 2;
constexpr std::size_t kProposalsKept = 4;

}  // namespace

void Board::post(const Stance& stance) {
  const std::scoped_lock lock(mutex_);
  if (stance == stance_) return;
  stance_ = stance;
  changed_.ring();
}

Bulletin Board::read(std::optional<std::uint64_t> after) {
  if (after) changed_.wait(*after, Clock::now() + kHeartbeat);
  const std::scoped_lock lock(mutex_);
  return {changed_.rings(), stance_};
}

Result<void> Board::keep(const std::string& sender, std::uint64_t height, std::string_view bytes) {
  const std::uint64_t final_height = desk_->status().height;
  if (height <= final_height || height - final_height > 1 + kHeightsAhead) {
    return fail(Reason::invalid_block,
                "this validator is at block {}, and takes no proposal for {}", final_height,
                height);
  }
  const Hash digest = hash_of(domain::kProposal, bytes_of(bytes));
  std::optional<Hash> replaced;
  {
    const std::scoped_lock lock(mutex_);
    kept_.erase(kept_.begin(), kept_.lower_bound({final_height + 1, ""}));
    std::deque<Hash>& own = kept_[{height, sender}];
    if (std::ranges::count(own, digest) == 0) own.push_back(digest);
    if (own.size() > kProposalsKept) {
      replaced = own.front();
      own.pop_front();
    }
    // One sender does not displace another's by sending the same.
    for (const auto& [place, digests] : kept_) {
      if (replaced && std::ranges::count(digests, *replaced) > 0) replaced.reset();
    }
  }
  return desk_->archive().keep_proposal(height, digest, bytes, replaced);
}

Link::Link(Desk& desk, std::string name, const http::Address& address, const TlsContext& tls)
    : desk_(&desk),
      name_(std::move(name)),
      listener_(address, tls, kMaxBulletinSize),
      sender_(address, tls, kMaxBulletinSize),
      fetcher_(address, tls, kMaxFormSize),
      listening_([this] { desk_->guard([this] { return listen(); }); }),
      delivering_([this] { desk_->guard([this] { return deliver(); }); }) {}

void Link::stop() {
  offered_.close();
  for (http::Client* const client : {&listener_, &sender_, &fetcher_}) client->stop();
}

std::shared_ptr<const Stance> Link::stance() const {
  const std::scoped_lock lock(mutex_);
  return stance_;
}

void Link::offer(std::shared_ptr<const Proposal> proposal) {
  const std::scoped_lock lock(mutex_);
  offer_ = std::move(proposal);
  stored_.reset();
  offered_.ring();
}

bool Link::has_stored(const Hash& digest) const {
  const std::scoped_lock lock(mutex_);
  return stored_ == digest;
}

Result<std::string> Link::ask(http::Client& client, http::Request request) {
  request.query.emplace("genesis", to_hex(desk_->genesis().hash()));
  return body_of(client.send(
      request, &client == &listener_ ? kLinkPatience
                                     : kLinkPatience + 1s * (desk_->profile().limits.block_bytes /
                                                             kLeastBytesPerSecond)));
}

Result<Block> Link::fetch_block(std::uint64_t height) {
  const auto bytes = ask(
      fetcher_, {.path = fmt::format("/v1/blocks/{}", height), .query = {{"format", "binary"}}});
  if (!bytes) return pass_on(bytes);
  return decode<Block>(bytes_of(*bytes));
}

Result<std::string> Link::fetch_proposal(std::uint64_t height, const Hash& digest) {
  auto bytes =
      ask(fetcher_, {.path = fmt::format("/v1/peer/proposals/{}/{}", height, to_hex(digest))});
  if (!bytes || hash_of(domain::kProposal, bytes_of(*bytes)) == digest) return bytes;
  return fail(Reason::content_mismatch, "it sent another proposal than the one asked for");
}

Result<void> Link::listen() {
  http::Request request{.path = "/v1/peer/stance"};
  std::string trouble;
  while (!offered_.closed()) {
    const Result<std::string> body = ask(listener_, request);
    Result<Bulletin> news = body ? unpacked<Bulletin>(*body, "its stance") : pass_on(body);
    if (offered_.closed()) break;
    {
      const std::scoped_lock lock(mutex_);
      stance_ = news ? std::make_shared<const Stance>(std::move(news->stance)) : nullptr;
    }
    desk_->work().ring();

    const std::string state = news ? "is linked" : "is out of reach: " + news.error().message;
    if (std::exchange(trouble, state) != state)
      desk_->log(fmt::format("the validator {} {}", name_, state));
    request.query.clear();
    if (news) {
      request.query.emplace("after", std::to_string(news->number));
    } else {
      offered_.wait_for_close(Clock::now() + kRetryPause);
    }
  }
  return {};
}

Result<void> Link::deliver() {
  while (!offered_.closed()) {
    const std::uint64_t seen = offered_.rings();
    std::unique_lock lock(mutex_);
    const std::shared_ptr<const Proposal> proposal = stored_ ? nullptr : offer_;
    lock.unlock();
    const bool stored =
        proposal && ask(sender_, {.method = "POST",
                                  .path = "/v1/peer/proposals",
                                  .query = {{"height", std::to_string(proposal->height)}},
                                  .content_type = std::string(kBinaryType),
                                  .body = proposal->bytes});
    if (!stored) {
      offered_.wait(seen, Clock::now() + (proposal ? kRetryPause : kHeartbeat));
      continue;
    }
    lock.lock();
    if (offer_ == proposal) stored_ = proposal->digest;
    lock.unlock();
    desk_->work().ring();
  }
  return {};
}

}  // namespace twinseal::settle::ledger
