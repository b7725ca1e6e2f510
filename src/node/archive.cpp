#include "node/archive.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "base/paths.hpp"
#include "ledger/rows.hpp"

namespace twinseal::settle::ledger {
namespace {

constexpr std::string_view kReadNote = "SELECT value FROM notes WHERE key = ?";
constexpr std::string_view kWriteNote = "REPLACE INTO notes VALUES (?, ?)";
constexpr std::string_view kKeepProposal = "INSERT OR IGNORE INTO proposals VALUES (?, ?)";

std::string proposal_key(std::uint64_t height, const Hash& digest) {
  return packed(height) + packed(digest);
}

Result<void> create_database(const std::filesystem::path& path, const Genesis& genesis,
                             Origin origin) {
  Result<AtomicFile> file = AtomicFile::create(path, {.secret = true, .replace = false});
  if (!file) return pass_on(file);
  Result<sqlite::Database> blank = sqlite::Database::in_memory(kLedgerSchema);
  if (!blank) return pass_on(blank);
  if (const auto noted = blank->run(kWriteNote, {"genesis", text_of(genesis.hash())}); !noted)
    return noted;
  if (origin == Origin::restored) {
    if (const auto noted = blank->run(kWriteNote, {"restored", ""}); !noted) return noted;
  }
  if (const Result<void> copied = blank->copy_to(*file); !copied) return copied;
  return file->commit();
}

Result<sqlite::Database> open_to_write(const std::filesystem::path& path, const Genesis& genesis) {
  Result<sqlite::Database> database = sqlite::Database::open(path, kLedgerSchema);
  if (!database) return database;
  const auto founded = select<Hash>(*database, kReadNote, {"genesis"});
  if (!founded) return pass_on(founded);
  if (*founded != genesis.hash()) {
    return fail(Reason::wrong_scope, "{} is of the ledger whose genesis is {}", database->name(),
                to_hex(founded->value_or(Hash())));
  }
  // The background thread leaves the writer's own checkpoint, at 64 MiB, little to do.
  for (const char* const sql :
       {"PRAGMA journal_mode = WAL", "PRAGMA synchronous = FULL",
        "PRAGMA wal_autocheckpoint = 16384", "PRAGMA journal_size_limit = 134217728",
        "PRAGMA cache_size = -32768", "PRAGMA secure_delete = OFF"}) {
    if (const Result<void> set = database->run(sql); !set) return pass_on(set);
  }
  return database;
}

// Runs statements until one fails.
class Script {
 public:
  explicit Script(sqlite::Database& database) : database_(&database) {}
  void run(std::string_view sql, std::initializer_list<std::string_view> parameters) {
    if (outcome_) outcome_ = database_->run(sql, parameters);
  }
  [[nodiscard]] const Result<void>& outcome() const { return outcome_; }

 private:
  sqlite::Database* database_;
  Result<void> outcome_;
};

void write_entries(Script& script, const FinalBlock& made) {
  const Header& header = made.block.header;
  std::string signatures;
  signatures.reserve(std::transform_reduce(made.filed.begin(), made.filed.end(), std::size_t{0},
                                           std::plus(), std::mem_fn(&Filed::size)));
  for (std::uint32_t i = 0; i < header.count; ++i) {
    const auto& [request, outcome] = made.block.entries[i];
    const Filed& filed = made.filed[i];
    const std::string position = packed(Position{header.height, i});
    script.run("INSERT INTO entries VALUES (?, ?)",
               {position, packed(EntryRow{filed.id, header.time, filed.signatures_hash,
                                          request.transaction, outcome})});
    script.run("INSERT INTO ids VALUES (?)", {start_of(filed.id) + position});
    for (const std::string_view party : parties_to(request.transaction, outcome)) {
      script.run("INSERT INTO history VALUES (?)", {std::string(party) + '/' + position});
    }
    if (outcome.placement) {
      script.run("INSERT INTO history VALUES (?)",
                 {feed_key(outcome.placement->serial) + position});
    }
    signatures += filed.signatures;
  }
  script.run("INSERT INTO signatures VALUES (?, ?)", {packed(header.height), signatures});
}

}  // namespace

std::vector<std::string_view> parties_to(const Transaction& transaction, const Outcome& outcome) {
  std::vector<std::string_view> parties = signers_of(transaction.body);
  for (const Movement& movement : outcome.movements) {
    for (const std::string_view party : {holder_of(movement.from), holder_of(movement.to)}) {
      if (!party.empty() && party != kNotesAccount && std::ranges::count(parties, party) == 0)
        parties.push_back(party);
    }
  }
  return parties;
}

Result<std::unique_ptr<Archive>> Archive::open(const std::filesystem::path& path,
                                               const Genesis& genesis, Origin origin) {
  const Result<bool> absent = is_absent(path);
  if (!absent) return pass_on(absent);
  if (*absent) {
    if (const Result<void> made = create_database(path, genesis, origin); !made)
      return pass_on(made);
  }
  Result<sqlite::Database> writer = open_to_write(path, genesis);
  if (!writer) return pass_on(writer);
  Result<sqlite::Database> checkpointer = open_to_write(path, genesis);
  if (!checkpointer) return pass_on(checkpointer);
  return std::make_unique<Archive>(genesis, std::move(*writer), std::move(*checkpointer));
}

Archive::Archive(Genesis genesis, sqlite::Database writer, sqlite::Database checkpointer)
    : genesis_(std::move(genesis)),
      writer_(std::move(writer)),
      checkpointer_(std::move(checkpointer)),
      background_([this] { checkpoint_in_background(); }) {}

// Moves the log into the file while blocks go on being written. If it fails, the writer's own
// checkpoint does the work, or reports the fault.
void Archive::checkpoint_in_background() {
  constexpr auto kPause = std::chrono::milliseconds(200);
  for (std::uint64_t seen = 0; !written_.closed();) {
    written_.wait(seen, Clock::time_point::max());
    written_.wait_for_close(Clock::now() + kPause);
    seen = written_.rings();
    static_cast<void>(checkpointer_.run("PRAGMA wal_checkpoint(PASSIVE)"));
  }
}

Result<Machine> Archive::load(const Verifier& verifier) {
  const std::scoped_lock lock(mutex_);
  const auto last = select<BlockRow>(writer_, "SELECT value FROM blocks ORDER BY key DESC LIMIT 1");
  if (!last) return pass_on(last);
  if (!*last) return Machine::start(genesis_, verifier);
  Result<Machine> machine =
      Machine::resume(genesis_, verifier, (*last)->header, [&](const auto& take) {
        return writer_.for_each_pair("SELECT key, value FROM state", take);
      });
  return machine ? std::move(machine) : about(writer_.name(), machine.error());
}

Result<void> Archive::write(const std::function<Result<void>()>& work) {
  const std::scoped_lock lock(mutex_);
  Result<void> outcome = writer_.transact(/*writes=*/true, work);
  written_.ring();
  return outcome;
}

Result<void> Archive::confirm_latest(std::uint64_t height, std::optional<std::uint64_t> named) {
  return write([&]() -> Result<void> {
    const auto restored = writer_.value_of(kReadNote, {"restored"});
    if (!restored) return pass_on(restored);
    if (!*restored) return {};
    if (named == height) return writer_.run("DELETE FROM notes WHERE key = ?", {"restored"});
    return fail(Reason::consent_required,
                "{} was restored or lost, and has {} blocks; if this validator ever signed a later "
                "one, going on forks the ledger",
                writer_.name(), height);
  });
}

Result<void> Archive::append(const FinalBlock& made) {
  return write([&] {
    const auto& [header, entries, certificate] = made.block;
    const std::string height = packed(header.height);
    Script script(writer_);
    script.run("DELETE FROM proposals WHERE key < ?", {packed(header.height + 1)});
    script.run("INSERT INTO blocks VALUES (?, ?)",
               {height, packed(BlockRow{header, certificate, made.leaves})});
    write_entries(script, made);
    for (const auto& [name, value] : made.changes) {
      value
          ? script.run(
                "INSERT INTO state VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value",
                {name, *value})
          : script.run("DELETE FROM state WHERE key = ?", {name});
    }
    if (made.next_profile) {
      script.run("INSERT INTO hand_overs VALUES (?, ?)",
                 {height, packed(HandOver{header, certificate, *made.next_profile})});
    }
    return script.outcome();
  });
}

Result<void> Archive::keep_proposal(std::uint64_t height, const Hash& digest,
                                    std::string_view block, const std::optional<Hash>& replaced) {
  return write([&]() -> Result<void> {
    const auto last = select<Vote>(writer_, kReadNote, {"vote"});
    if (!last) return pass_on(last);
    Script script(writer_);
    if (replaced && (!*last || (*last)->digest != *replaced)) {
      script.run("DELETE FROM proposals WHERE key = ?", {proposal_key(height, *replaced)});
    }
    script.run(kKeepProposal, {proposal_key(height, digest), block});
    return script.outcome();
  });
}

Result<std::optional<std::string>> Archive::proposal(std::uint64_t height, const Hash& digest) {
  const std::scoped_lock lock(mutex_);
  return writer_.value_of("SELECT value FROM proposals WHERE key = ?",
                          {proposal_key(height, digest)});
}

Result<void> Archive::keep_vote(const Vote& vote, std::string_view block) {
  return write([&]() -> Result<void> {
    const auto last = select<Vote>(writer_, kReadNote, {"vote"});
    if (!last) return pass_on(last);
    if (*last && (*last)->header.height >= vote.header.height) {
      return fail(Reason::invalid_block, "this validator has signed a block {} already",
                  (*last)->header.height);
    }
    Script script(writer_);
    script.run(kKeepProposal, {proposal_key(vote.header.height, vote.digest), block});
    script.run(kWriteNote, {"vote", packed(vote)});
    return script.outcome();
  });
}

Result<std::optional<Vote>> Archive::vote() {
  const std::scoped_lock lock(mutex_);
  return select<Vote>(writer_, kReadNote, {"vote"});
}

}  // namespace twinseal::settle::ledger
