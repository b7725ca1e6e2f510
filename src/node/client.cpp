#include <twinseal/settle/ledger/client.hpp>

#include <algorithm>

#include "node/answers.hpp"

namespace twinseal::settle::ledger {
namespace {

// Beyond whatever the node was asked to wait.
constexpr std::chrono::seconds kClientPatience(30);

// A slash would lead to another route.
Result<std::string> account_path(std::string_view party, std::string_view rest = {}) {
  if (party != kGovernance) {
    if (const Result<void> named = check_name(party, "a party"); !named) return pass_on(named);
  }
  return fmt::format("/v1/accounts/{}{}", party, rest);
}

}  // namespace

class Client::Impl {
 public:
  Impl(const http::Address& address, const ClientOptions& options)
      : http_(address, options.tls, kMaxFormSize), genesis_(options.genesis) {}

  Result<http::Response> send(http::Request request, std::chrono::milliseconds wait = {}) {
    wait = std::clamp(wait, {}, kMaxWait);
    if (wait.count() > 0) request.query.emplace("wait", std::to_string(wait.count()));
    if (genesis_) request.query.emplace("genesis", to_hex(*genesis_));
    return http_.send(request, wait + kClientPatience);
  }

  template <class T>
  Result<T> json(http::Request request, std::chrono::milliseconds wait = {}) {
    const Result<std::string> body = body_of(send(std::move(request), wait));
    return body ? parse<T>(*body) : pass_on(body);
  }

  template <class T>
  Result<T> binary(http::Request request, std::chrono::milliseconds wait = {}) {
    request.query.emplace("format", "binary");
    const Result<std::string> body = body_of(send(std::move(request), wait));
    return body ? decode<T>(bytes_of(*body)) : pass_on(body);
  }

  template <class T>
  Result<T> page(const Result<std::string>& path, std::string_view after, std::size_t limit) {
    if (!path) return pass_on(path);
    return json<T>({.path = *path,
                    .query = {{"after", std::string(after)}, {"limit", std::to_string(limit)}}});
  }

 private:
  http::Client http_;
  std::optional<Hash> genesis_;
};

Result<Client> Client::create(const ClientOptions& options) {
  const Result<http::Address> address = http::Address::parse(options.address);
  if (!address) return pass_on(address);
  if (!options.tls && !address->is_loopback()) {
    return fail(Reason::invalid_argument, "{} is not on loopback, so it needs TLS",
                address->text());
  }
  return Client(std::make_unique<Impl>(*address, options));
}

Client::Client(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Client::Client(Client&& other) noexcept = default;
Client& Client::operator=(Client&& other) noexcept = default;
Client::~Client() = default;

Result<std::vector<Submission>> Client::submit(std::span<const SignedTransaction> requests,
                                               std::chrono::milliseconds wait) {
  http::Request post{
      .method = "POST", .path = "/v1/transactions", .content_type = std::string(kBinaryType)};
  for (const SignedTransaction& request : requests) post.body += text_of(encode(request));
  Result<Submissions> answer = impl_->json<Submissions>(std::move(post), wait);
  if (!answer) return pass_on(answer);
  const auto id_of = [](const SignedTransaction& request) { return request.transaction.id(); };
  if (std::ranges::equal(answer->results, requests, {}, &Submission::id, id_of))
    return std::move(answer->results);
  return fail(Reason::io_error, "the node answered for other transactions than it was sent");
}

Result<Receipt> Client::receipt(const Hash& id, std::chrono::milliseconds wait) {
  Result<Receipt> receipt = impl_->binary<Receipt>({.path = "/v1/receipts/" + to_hex(id)}, wait);
  if (!receipt || receipt->id == id) return receipt;
  return fail(Reason::io_error, "the node answered with another transaction's receipt");
}

Result<Status> Client::status() {
  Result<http::Response> response = impl_->send({.path = "/v1/health"});
  if (response && response->status == 503) {
    if (Result<Status> troubled = parse<Status>(response->body)) return troubled;
  }
  const Result<std::string> body = body_of(std::move(response));
  return body ? parse<Status>(*body) : pass_on(body);
}

Result<Charter> Client::charter() { return impl_->json<Charter>({.path = "/v1/genesis"}); }
Result<Epochs> Client::epochs() { return impl_->json<Epochs>({.path = "/v1/epochs"}); }
Result<Profile> Client::profile() { return impl_->json<Profile>({.path = "/v1/profile"}); }

Result<Asset> Client::asset(std::string_view name) {
  if (const Result<void> named = check_name(name, "an asset"); !named) return pass_on(named);
  return impl_->json<Asset>({.path = fmt::format("/v1/assets/{}", name)});
}

Result<Account> Client::account(std::string_view party) {
  const Result<std::string> path = account_path(party);
  return path ? impl_->json<Account>({.path = *path}) : pass_on(path);
}

Result<Block> Client::block(std::uint64_t height) {
  return impl_->binary<Block>({.path = fmt::format("/v1/blocks/{}", height)});
}

Result<NotePage> Client::notes(std::uint64_t first_serial, std::size_t limit) {
  http::Request get{.path = "/v1/notes", .query = {{"limit", std::to_string(limit)}}};
  if (first_serial > 0) get.query.emplace("after", std::to_string(first_serial - 1));
  return impl_->binary<NotePage>(std::move(get));
}

Result<History> Client::history(std::string_view party, std::string_view after, std::size_t limit) {
  return impl_->page<History>(account_path(party, "/history"), after, limit);
}

Result<Reservations> Client::reservations(std::string_view party, std::string_view after,
                                          std::size_t limit) {
  return impl_->page<Reservations>(account_path(party, "/reservations"), after, limit);
}

}  // namespace twinseal::settle::ledger
