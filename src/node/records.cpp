#include "node/records.hpp"

#include "json/string.hpp"
#include "ledger/rows.hpp"

namespace twinseal::settle::ledger {
namespace {

constexpr std::string_view kReadState = "SELECT value FROM state WHERE key = ?";
constexpr std::string_view kReadBlock = "SELECT value FROM blocks WHERE key = ?";
constexpr std::string_view kReadHistory =
    "SELECT key FROM history WHERE key > ? AND key < ? ORDER BY key LIMIT CAST(? AS INTEGER)";

// A page of notes ends with the receipt that takes it past this.
constexpr std::size_t kNotePageBytes = std::size_t{4} << 20U;

// Past every key that begins with `prefix`.
std::string past(std::string_view prefix) { return std::string(prefix) + std::string(128, '\xff'); }

// One reading. As with `Reader`, its first failure is its result, whatever was made of the rest.
class Reading {
 public:
  explicit Reading(sqlite::Database& database) : database_(&database) {}

  template <class T>
  static Result<T> run(std::mutex& mutex, sqlite::Database& database,
                       const std::function<T(Reading&)>& work) {
    const std::scoped_lock lock(mutex);
    Reading reading(database);
    T value;
    const Result<void> read = database.transact(/*writes=*/false, [&] {
      value = work(reading);
      return reading.outcome_;
    });
    if (!read) return pass_on(read);
    return value;
  }

  [[nodiscard]] bool ok() const { return outcome_.has_value(); }
  void refuse(const std::unexpected<Error>& error) {
    if (ok()) outcome_ = error;
  }

  template <class T>
  T take(Result<T> result) {
    if (result) return std::move(*result);
    refuse(pass_on(result));
    return {};
  }

  template <class T>
  std::optional<T> one(std::string_view sql, std::string_view key) {
    return take(select<T>(*database_, sql, {key}));
  }

  // Of a row that another has named.
  template <class T>
  T needed(std::string_view sql, std::string_view key) {
    std::optional<T> value = one<T>(sql, key);
    if (!value) damaged();
    return std::move(value).value_or(T());
  }

  // The first column of each row, from byte `skipped` on.
  template <class T>
  std::vector<T> all(std::string_view sql, std::initializer_list<std::string_view> parameters,
                     std::size_t skipped = 0) {
    std::vector<T> values;
    const Result<void> read = database_->run(sql, parameters, [&](std::string_view value) {
      values.push_back(take(stored<T>(*database_, value.substr(std::min(skipped, value.size())))));
    });
    if (!read) refuse(pass_on(read));
    return values;
  }

  EntryRow entry(const Position& position) {
    return needed<EntryRow>("SELECT value FROM entries WHERE key = ?", packed(position));
  }

  std::optional<std::pair<Position, EntryRow>> locate(const Hash& id) {
    const std::string start = start_of(id);
    for (const Position& position : all<Position>("SELECT key FROM ids WHERE key > ? AND key < ?",
                                                  {start, past(start)}, start.size())) {
      if (EntryRow row = entry(position); row.id == id) return std::pair(position, std::move(row));
    }
    return std::nullopt;
  }

  // Before the first block, the state has no rows here.
  Party party(std::string_view name) {
    const std::optional<Party> found = one<Party>(kReadState, row::party(name));
    if (!found && name != kGovernance)
      refuse(fail(Reason::not_found, "there is no party {}", json::excerpt(name)));
    return found.value_or(Party());
  }

  // The key that a page starts after. A cursor is the hex of its end.
  std::string resumed(std::string prefix, std::string_view after, std::size_t size) {
    const std::optional<Bytes> cursor = from_hex(after);
    if (cursor && (cursor->empty() || cursor->size() == size))
      return prefix.append(text_of(*cursor));
    refuse(fail(Reason::invalid_argument, "{} is the end of no page", json::excerpt(after)));
    return prefix;
  }

  void damaged() {
    refuse(fail(Reason::io_error, "{} is damaged: a row is missing", database_->name()));
  }

 private:
  sqlite::Database* database_;
  Result<void> outcome_;
};

Event event_of(const Position& position, EntryRow row) {
  return {row.id,
          position.height,
          position.index,
          row.time,
          std::move(row.transaction),
          std::move(row.outcome)};
}

Receipt receipt_of(Reading& in, const Position& position, EntryRow entry, LastTree& last_tree) {
  const std::string height = packed(position.height);
  auto block = in.needed<BlockRow>(kReadBlock, height);
  if (position.index >= block.leaves.size()) {
    in.damaged();
    return {};
  }
  if (!last_tree || last_tree->first != position.height)
    last_tree.emplace(position.height, std::move(block.leaves));
  Receipt receipt{
      entry.id,
      std::move(entry.transaction),
      entry.signatures,
      std::move(entry.outcome),
      position.index,
      {},
      block.header,
      std::move(block.certificate),
      in.all<HandOver>("SELECT value FROM hand_overs WHERE key < ? ORDER BY key", {height})};
  last_tree->second.prove(position.index, receipt.proof);
  return receipt;
}

// Cuts `limit` + 1 keys down to a page, and returns the cursor if there were so many.
std::string end_page(auto& keys, std::size_t limit) {
  if (keys.size() <= limit) return {};
  keys.resize(limit);
  return to_hex(bytes_of(packed(keys.back())));
}

}  // namespace

Result<std::vector<std::optional<Event>>> Records::find(std::span<const Hash> ids) {
  using Events = std::vector<std::optional<Event>>;
  return Reading::run<Events>(mutex_, database_, [&](Reading& in) {
    Events events(ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (auto found = in.locate(ids[i]))
        events[i] = event_of(found->first, std::move(found->second));
    }
    return events;
  });
}

Result<Receipt> Records::receipt(const Hash& id) {
  return Reading::run<Receipt>(mutex_, database_, [&](Reading& in) -> Receipt {
    auto found = in.locate(id);
    if (!found) {
      in.refuse(fail(Reason::not_found, "no block has the transaction {}", to_hex(id)));
      return {};
    }
    return receipt_of(in, found->first, std::move(found->second), last_tree_);
  });
}

Result<Block> Records::block(std::uint64_t height) {
  return Reading::run<Block>(mutex_, database_, [&](Reading& in) -> Block {
    const std::string key = packed(height);
    std::optional<BlockRow> row = in.one<BlockRow>(kReadBlock, key);
    if (!row) {
      in.refuse(fail(Reason::not_found, "there is no block {}", height));
      return {};
    }
    const std::string lists =
        in.take(database_.value_of("SELECT value FROM signatures WHERE key = ?", {key}))
            .value_or("");
    Reader bytes(bytes_of(lists));
    BinaryReader signatures(bytes);
    Block block{.header = row->header, .certificate = std::move(row->certificate)};
    for (EntryRow& entry :
         in.all<EntryRow>("SELECT value FROM entries WHERE key > ? AND key < ? ORDER BY key",
                          {key, past(key)})) {
      block.entries.push_back({{std::move(entry.transaction)}, std::move(entry.outcome)});
      evidence_fields(signatures, block.entries.back().request);
    }
    if (!bytes.at_end() || block.entries.size() != block.header.count) in.damaged();
    return block;
  });
}

Result<Epochs> Records::epochs() {
  return Reading::run<Epochs>(mutex_, database_, [](Reading& in) {
    return Epochs{in.all<HandOver>("SELECT value FROM hand_overs ORDER BY key", {})};
  });
}

Result<NotePage> Records::notes(std::uint64_t first_serial, std::size_t limit) {
  return Reading::run<NotePage>(mutex_, database_, [&](Reading& in) {
    NotePage page{.total = in.one<std::uint64_t>(kReadState, row::kNoteCount).value_or(0)};
    const std::string start = feed_key(first_serial);
    std::size_t bytes = 0;
    for (const Position& position : in.all<Position>(
             kReadHistory, {start, past(kFeedPrefix), std::to_string(limit)}, start.size())) {
      if (bytes >= kNotePageBytes || !in.ok()) break;
      page.receipts.push_back(receipt_of(in, position, in.entry(position), last_tree_));
      bytes += packed(page.receipts.back()).size();
    }
    return page;
  });
}

Result<Asset> Records::asset(std::string_view name) {
  return Reading::run<Asset>(mutex_, database_, [&](Reading& in) {
    const std::optional<AssetRow> found = in.one<AssetRow>(kReadState, row::asset(name));
    if (!found) in.refuse(fail(Reason::not_found, "there is no asset {}", json::excerpt(name)));
    return found.value_or(AssetRow()).view(in.one<Amount>(kReadState, row::pool(name)));
  });
}

Result<Account> Records::account(std::string_view party) {
  return Reading::run<Account>(mutex_, database_, [&](Reading& in) -> Account {
    const auto last = in.all<std::uint64_t>("SELECT key FROM blocks ORDER BY key DESC LIMIT 1", {});
    const std::string prefix = row::balance(party);
    return {std::string(party), last.empty() ? 0 : last.front(), in.party(party).highest + 1,
            in.all<Balance>("SELECT value FROM state WHERE key > ? AND key < ? ORDER BY key",
                            {prefix, past(prefix)})};
  });
}

Result<History> Records::history(std::string_view party, std::string_view after,
                                 std::size_t limit) {
  return Reading::run<History>(mutex_, database_, [&](Reading& in) {
    in.party(party);
    const std::string prefix = std::string(party) + '/';
    auto positions = in.all<Position>(
        kReadHistory,
        {in.resumed(prefix, after, kPositionSize), past(prefix), std::to_string(limit + 1)},
        prefix.size());
    History page{.next = end_page(positions, limit)};
    for (const Position& position : positions)
      page.events.push_back(event_of(position, in.entry(position)));
    return page;
  });
}

Result<Reservations> Records::reservations(std::string_view party, std::string_view after,
                                           std::size_t limit) {
  return Reading::run<Reservations>(mutex_, database_, [&](Reading& in) {
    in.party(party);
    const std::string prefix = row::open(party);
    auto ids = in.all<Hash>(
        "SELECT value FROM state WHERE key > ? AND key < ? ORDER BY key LIMIT CAST(? AS INTEGER)",
        {in.resumed(prefix, after, sizeof(Hash)), past(prefix), std::to_string(limit + 1)});
    Reservations page{.next = end_page(ids, limit)};
    for (const Hash& id : ids)
      page.reservations.push_back(in.needed<Reservation>(kReadState, row::reservation(id)));
    return page;
  });
}

}  // namespace twinseal::settle::ledger
