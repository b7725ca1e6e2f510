#include "node/api.hpp"

#include <algorithm>
#include <array>

#include "base/base64.hpp"
#include "base/decimal.hpp"
#include "json/string.hpp"
#include "node/answers.hpp"

namespace twinseal::settle::ledger {
namespace {

using Reply = Result<http::Response>;

struct Caller {
  Role role = Role::validator;
  // A participant's party, or a peer's name.
  std::string name;
  bool is_peer = false;

  [[nodiscard]] bool sees(std::span<const std::string_view> parties) const {
    return role != Role::participant || std::ranges::count(parties, name) > 0;
  }
};

Result<Caller> caller_of(const NodeConfig& config, const http::Request& request) {
  if (!request.peer) return Caller();
  const auto peer = std::ranges::find(config.peers, *request.peer, &Peer::fingerprint);
  if (peer != config.peers.end()) return Caller{Role::validator, peer->name, true};
  const auto client = std::ranges::find(config.clients, *request.peer, &KnownClient::fingerprint);
  if (client != config.clients.end()) return Caller{client->role, client->party};
  return fail(Reason::not_authorised, "the certificate {} has no role at this node",
              to_hex(*request.peer));
}

unsigned status_of(Reason reason) {
  switch (reason) {
    case Reason::not_authorised:
      return 403;
    case Reason::not_found:
      return 404;
    case Reason::wrong_scope:
    case Reason::invalid_block:
      return 409;
    case Reason::limit_exceeded:
      return 413;
    case Reason::busy:
      return 429;
    case Reason::io_error:
      return 500;
    case Reason::unavailable:
      return 503;
    default:
      return 400;
  }
}

Result<std::uint64_t> number_in(std::string_view text, std::string_view what, std::uint64_t least,
                                std::uint64_t most = UINT64_MAX) {
  const std::optional<std::uint64_t> number = whole_number(text);
  if (number && *number >= least && *number <= most) return *number;
  return fail(Reason::invalid_argument, "{} must be a whole number from {} to {}, not {}", what,
              least, most, json::excerpt(text));
}

Result<std::vector<SignedTransaction>> requests_in_json(std::string_view json, std::size_t most) {
  Form form(json, {.what = "the submission", .max_size = json.size()});
  const std::vector<std::string> texts = form.texts("transactions");
  if (const Result<void> whole = form.finish(); !whole) return pass_on(whole);
  if (texts.size() > most)
    return fail(Reason::limit_exceeded, "at most {} transactions may be sent at once", most);
  std::vector<SignedTransaction> requests;
  for (const std::string& text : texts) {
    const std::optional<std::string> bytes = from_base64(text);
    Result<SignedTransaction> request = bytes ? decode<SignedTransaction>(bytes_of(*bytes))
                                              : fail(Reason::invalid_encoding, "it is not base64");
    if (!request) return about(fmt::format("number {}", requests.size() + 1), request.error());
    requests.push_back(std::move(*request));
  }
  return requests;
}

// One request, which has matched a route.
struct Call {
  Desk& desk;
  Board* board;
  const NodeConfig& config;
  const http::Request& request;
  Caller caller;
  // What stood for each "*" in the route.
  std::vector<std::string_view> operands;

  [[nodiscard]] std::string_view query(std::string_view name,
                                       std::string_view otherwise = {}) const {
    const auto found = request.query.find(name);
    return found != request.query.end() ? found->second : otherwise;
  }

  [[nodiscard]] Result<Clock::time_point> deadline() const {
    const auto wait = number_in(query("wait", "0"), "wait", 0, kMaxWait.count());
    if (!wait) return pass_on(wait);
    return Clock::now() + std::chrono::milliseconds(*wait);
  }

  template <class T>
  [[nodiscard]] Reply reply(const Result<T>& value) const {
    if (!value) return pass_on(value);
    const std::string_view format = query("format", "json");
    if constexpr (HasBinaryForm<T>) {
      if (format == "binary") return binary_response(text_of(encode(*value)));
    }
    if (format == "json") return json_response(*value);
    return fail(Reason::invalid_argument, "there is no format {}", json::excerpt(format));
  }

  [[nodiscard]] Result<std::uint64_t> limit() const {
    return number_in(query("limit", "100"), "limit", 1, kMaxPageSize);
  }

  // Calls a paged reader of `Records`.
  [[nodiscard]] Reply page(auto read) const {
    const Result<std::uint64_t> most = limit();
    if (!most) return pass_on(most);
    return reply((desk.records().*read)(operands[0], query("after"), *most));
  }
};

Reply post_transactions(const Call& call) {
  const NodeLimits& limits = call.config.limits;
  const std::string& body = call.request.body;
  const Result<Clock::time_point> deadline = call.deadline();
  if (!deadline) return pass_on(deadline);
  const std::string& type = call.request.content_type;
  if (type != kJsonType && type != kBinaryType) {
    return problem_response(
        415, {Reason::invalid_argument,
              fmt::format("the content type must be {} or {}", kBinaryType, kJsonType)});
  }
  auto requests = type == kJsonType ? requests_in_json(body, limits.queued_transactions)
                                    : decode_requests(bytes_of(body), limits.queued_transactions);
  if (!requests) return pass_on(requests);
  if (requests->empty()) return fail(Reason::invalid_argument, "the request has no transaction");
  for (const SignedTransaction& request : *requests) {
    const std::vector<std::string_view> signers = signers_of(request.transaction.body);
    const bool anonymous =
        signers.empty() && std::holds_alternative<Note>(request.transaction.body);
    if (!anonymous && !call.caller.sees(signers)) {
      return fail(Reason::not_authorised, "{} may submit only what it signs", call.caller.name);
    }
  }
  auto results = call.desk.submit(call.request.peer, std::move(*requests), *deadline);
  if (!results) return pass_on(results);
  return json_response(Submissions{std::move(*results)});
}

Reply get_receipt(const Call& call) {
  const Result<Hash> id = parse_hash(call.operands[0]);
  if (!id) return pass_on(id);
  const Result<Clock::time_point> deadline = call.deadline();
  if (!deadline) return pass_on(deadline);
  // Ids can be guessed, so another party's receipt is as absent as one that never was.
  return call.reply(call.desk.receipt(*id, *deadline, [&](const Receipt& receipt) {
    return receipt.outcome.placement ||
           call.caller.sees(parties_to(receipt.transaction, receipt.outcome));
  }));
}

Reply get_block(const Call& call) {
  const auto height = number_in(call.operands[0], "a height", 0);
  return height ? call.reply(call.desk.records().block(*height)) : pass_on(height);
}

Reply get_notes(const Call& call) {
  const Result<std::uint64_t> limit = call.limit();
  if (!limit) return pass_on(limit);
  std::uint64_t first = 0;
  if (!call.query("after").empty()) {
    const auto after = number_in(call.query("after"), "after", 0, UINT64_MAX - 1);
    if (!after) return pass_on(after);
    first = *after + 1;
  }
  return call.reply(call.desk.records().notes(first, *limit));
}

Reply get_health(const Call& call) {
  const Status status = call.desk.status();
  return json_response(status, status.trouble.empty() ? 200 : 503);
}

Reply get_metrics(const Call& call) {
  return http::Response{200, "text/plain; version=0.0.4",
                        call.desk.metrics().text(call.desk.status())};
}

Reply get_stance(const Call& call) {
  if (const std::optional<Error> failure = call.desk.failure()) return std::unexpected(*failure);
  if (call.desk.work().closed()) return fail(Reason::unavailable, "the node is stopping");
  return binary_response(packed(call.board->read(whole_number(call.query("after")))));
}

Reply post_proposal(const Call& call) {
  const auto height = number_in(call.query("height"), "height", 1);
  const Result<void> kept =
      height ? call.board->keep(call.caller.name, *height, call.request.body) : pass_on(height);
  return kept ? Reply(binary_response("")) : pass_on(kept);
}

Reply get_proposal(const Call& call) {
  const auto height = number_in(call.operands[0], "a height", 1);
  if (!height) return pass_on(height);
  const Result<Hash> digest = parse_hash(call.operands[1]);
  if (!digest) return pass_on(digest);
  const auto bytes = call.desk.archive().proposal(*height, *digest);
  if (!bytes) return pass_on(bytes);
  return *bytes ? Reply(binary_response(**bytes))
                : fail(Reason::not_found, "there is no such proposal here");
}

enum class Audience : std::uint8_t { anyone, submitters, that_party, readers_of_all, peers };

struct Route {
  std::string_view method;
  std::string_view path;
  Audience audience;
  // Besides "genesis".
  std::array<std::string_view, 3> parameters;
  Reply (*handle)(const Call&);
};

// clang-format off
constexpr auto kRoutes = std::to_array<Route>({
    {"POST", "/v1/transactions", Audience::submitters, {"wait"}, post_transactions},
    {"GET", "/v1/receipts/*", Audience::anyone, {"wait", "format"}, get_receipt},
    {"GET", "/v1/blocks/*", Audience::readers_of_all, {"format"}, get_block},
    {"GET", "/v1/notes", Audience::anyone, {"after", "limit", "format"}, get_notes},
    {"GET", "/v1/accounts/*", Audience::that_party, {},
     [](const Call& call) { return call.reply(call.desk.records().account(call.operands[0])); }},
    {"GET", "/v1/accounts/*/history", Audience::that_party, {"after", "limit"},
     [](const Call& call) { return call.page(&Records::history); }},
    {"GET", "/v1/accounts/*/reservations", Audience::that_party, {"after", "limit"},
     [](const Call& call) { return call.page(&Records::reservations); }},
    {"GET", "/v1/assets/*", Audience::anyone, {},
     [](const Call& call) { return call.reply(call.desk.records().asset(call.operands[0])); }},
    {"GET", "/v1/genesis", Audience::anyone, {},
     [](const Call& call) -> Reply { return json_response(call.desk.genesis().charter()); }},
    {"GET", "/v1/profile", Audience::anyone, {},
     [](const Call& call) -> Reply { return json_response(call.desk.profile()); }},
    {"GET", "/v1/epochs", Audience::anyone, {},
     [](const Call& call) { return call.reply(call.desk.records().epochs()); }},
    {"GET", "/v1/health", Audience::anyone, {}, get_health},
    {"GET", "/metrics", Audience::readers_of_all, {}, get_metrics},
    {"GET", "/v1/peer/stance", Audience::peers, {"after"}, get_stance},
    {"POST", "/v1/peer/proposals", Audience::peers, {"height"}, post_proposal},
    {"GET", "/v1/peer/proposals/*/*", Audience::peers, {}, get_proposal},
});
// clang-format on

std::optional<std::vector<std::string_view>> operands_of(std::string_view path,
                                                         std::string_view pattern) {
  std::vector<std::string_view> operands;
  for (std::size_t star = pattern.find('*'); star != std::string_view::npos;
       star = pattern.find('*')) {
    if (!path.starts_with(pattern.substr(0, star))) return std::nullopt;
    operands.push_back(path.substr(star, path.find('/', star) - star));
    path.remove_prefix(star + operands.back().size());
    pattern.remove_prefix(star + 1);
  }
  return path == pattern ? std::optional(operands) : std::nullopt;
}

bool admits(Audience audience, const Call& call) {
  switch (audience) {
    case Audience::anyone:
      return true;
    case Audience::submitters:
      return call.caller.role != Role::auditor;
    case Audience::that_party:
      return call.caller.sees(call.operands);
    case Audience::readers_of_all:
      return call.caller.role != Role::participant;
    case Audience::peers:
      return call.caller.is_peer && call.board != nullptr;
  }
  return false;
}

Reply follow_route(const Route& route, const Call& call) {
  if (!admits(route.audience, call))
    return fail(Reason::not_authorised, "this client's role does not allow that");
  for (const auto& [name, value] : call.request.query) {
    if (name == "genesis") {
      const Hash& ours = call.desk.genesis().hash();
      if (parse_hash(value) != ours)
        return fail(Reason::wrong_scope, "this node's ledger has the genesis {}", to_hex(ours));
    } else if (name.empty() || std::ranges::count(route.parameters, name) == 0) {
      return fail(Reason::invalid_argument, "there is no parameter {} here", json::excerpt(name));
    }
  }
  return route.handle(call);
}

Reply find_route(Call call) {
  const http::Request& request = call.request;
  for (const Route& route : kRoutes) {
    std::optional operands = operands_of(request.path, route.path);
    if (!operands) continue;
    if (request.method != route.method && (request.method != "HEAD" || route.method != "GET")) {
      return problem_response(
          405, {Reason::invalid_argument, fmt::format("the method here is {}", route.method)});
    }
    call.operands = std::move(*operands);
    return follow_route(route, call);
  }
  return fail(Reason::not_found, "there is nothing at {}", json::excerpt(request.path));
}

}  // namespace

http::Response serve(Desk& desk, Board* board, const NodeConfig& config,
                     const http::Request& request) {
  Result<Caller> caller = caller_of(config, request);
  Reply reply =
      caller ? find_route({desk, board, config, request, std::move(*caller)}) : pass_on(caller);
  return reply ? std::move(*reply)
               : problem_response(status_of(reply.error().reason), reply.error());
}

}  // namespace twinseal::settle::ledger
