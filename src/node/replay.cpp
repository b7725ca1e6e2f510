// Audits, backups and restores, each of which replays a chain.
#include <twinseal/settle/ledger/audit.hpp>

#include <twinseal/settle/ledger/forms.hpp>
#include <twinseal/text.hpp>

#include "base/descriptor.hpp"
#include "base/input_buffer.hpp"
#include "base/paths.hpp"
#include "node/archive.hpp"

namespace twinseal::settle::ledger {
namespace {

constexpr std::string_view kBackupMagic = "TWSLCHAN";
// The files beside a database that SQLite would take for its own.
constexpr std::array kDatabaseSuffixes = {"", "-wal", "-shm"};

Result<Audit> replay(const Genesis& genesis, const BlockSource& blocks,
                     const std::function<Result<void>(const FinalBlock&)>& keep) {
  const Result<Verifier> verifier = Verifier::shared();
  if (!verifier) return pass_on(verifier);
  Result<Machine> machine = Machine::start(genesis, *verifier);
  if (!machine) return pass_on(machine);

  Audit audit{.tip = genesis.hash()};
  while (true) {
    const Result<std::optional<Block>> block = blocks();
    if (!block) return pass_on(block);
    if (!*block) break;
    const Header& header = (*block)->header;
    if (header.genesis != genesis.hash())
      return fail(Reason::wrong_scope, "the chain's genesis is {}", to_hex(header.genesis));
    const Result<FinalBlock> made = machine->follow(**block);
    if (!made) return pass_on(made);
    if (const Result<void> kept = keep(*made); !kept) return pass_on(kept);
    audit.height = header.height;
    audit.tip = header.hash();
    audit.state_root = header.state_root;
    for (const Entry& entry : made->block.entries)
      ++(entry.outcome.refusal ? audit.refused : audit.settled);
  }

  Result<std::vector<Asset>> assets = machine->conserved_assets();
  if (!assets) return pass_on(assets);
  audit.assets = std::move(*assets);
  audit.epoch = machine->profile().epoch;
  return audit;
}

class BackupReader {
 public:
  explicit BackupReader(InputFile& file) : input_(file) {}

  Result<std::optional<Block>> next() {
    if (input_.consumed() == 0) {
      if (const Result<void> ours = read_start(); !ours) return pass_on(ours);
    }
    const Result<ByteView> length = take(sizeof(std::uint32_t));
    if (!length) return pass_on(length);
    const auto size = Reader(*length).number<std::uint32_t>();
    if (size > kMaxFormSize)
      return fail(Reason::limit_exceeded, "a block may have at most {} bytes", kMaxFormSize);
    if (size == 0) {
      if (const Result<void> read = input_.fill_to(1); !read) return pass_on(read);
      if (input_.unread().empty()) return std::nullopt;
      return fail(Reason::invalid_encoding, "the backup has bytes after its end");
    }
    const Result<ByteView> bytes = take(size);
    return bytes ? decode<Block>(*bytes) : pass_on(bytes);
  }

 private:
  Result<void> read_start() {
    const Result<ByteView> start = take(kBackupMagic.size() + sizeof(kVersion));
    if (!start) return pass_on(start);
    Reader in(*start);
    if (!in.literal(kBackupMagic))
      return fail(Reason::invalid_encoding, "this is no backup of a ledger");
    return check_version(in.number<std::uint16_t>(), "the backup");
  }

  Result<ByteView> take(std::size_t size) {
    if (const Result<void> read = input_.fill_to(size); !read) return pass_on(read);
    if (input_.unread().size() < size)
      return fail(Reason::invalid_encoding, "the backup is cut short");
    const ByteView bytes = input_.unread().first(size);
    input_.consume(size);
    return bytes;
  }

  InputBuffer input_;
};

void remove_database(const std::filesystem::path& path) {
  std::error_code ignored;
  for (const char* const suffix : kDatabaseSuffixes)
    std::filesystem::remove(path.string() + suffix, ignored);
}

Result<Audit> restore_as(const std::filesystem::path& path, const Genesis& genesis,
                         const BlockSource& blocks) {
  const Result<std::unique_ptr<Archive>> archive = Archive::open(path, genesis, Origin::restored);
  if (!archive) return pass_on(archive);
  return replay(genesis, blocks, [&](const FinalBlock& made) { return (*archive)->append(made); });
}

// Closing the draft has moved its log into it, unless that failed.
Result<void> put_in_place(const std::filesystem::path& draft, const std::filesystem::path& path) {
  const std::string name = printable(path.string());
  if (is_absent(draft.string() + "-wal") != true)
    return fail(Reason::io_error, "cannot finish writing {}", name);
  if (::link(draft.c_str(), path.c_str()) != 0) return io_failure("write", name, errno);
  if (flush_to_disk(open_at(AT_FDCWD, folder_of(path).c_str(), O_RDONLY | O_DIRECTORY))) return {};
  return io_failure("write", name, errno);
}

}  // namespace

BlockSource blocks_of(Client& node) {
  return [&node, last = std::optional<std::uint64_t>(),
          height = std::uint64_t{0}]() mutable -> Result<std::optional<Block>> {
    if (!last) {
      const Result<Status> status = node.status();
      if (!status) return pass_on(status);
      last = status->height;
    }
    if (height == *last) return std::nullopt;
    return node.block(++height);
  };
}

BlockSource blocks_in(InputFile& backup) {
  return [reader = std::make_shared<BackupReader>(backup)] { return reader->next(); };
}

Result<Audit> audit(const Genesis& genesis, const BlockSource& blocks) {
  return replay(genesis, blocks, [](const FinalBlock& /*made*/) { return Result<void>(); });
}

Result<Audit> back_up(const Genesis& genesis, const BlockSource& blocks, AtomicFile& backup) {
  std::string bytes;
  Writer out(bytes);
  const auto flush = [&] { return backup.write(bytes_of(std::exchange(bytes, {}))); };
  out.literal(kBackupMagic).number<std::uint16_t>(kVersion);
  Result<Audit> audit = replay(genesis, blocks, [&](const FinalBlock& made) {
    out.sized(encode(made.block));
    return flush();
  });
  if (!audit) return audit;
  out.number<std::uint32_t>(0);
  if (const Result<void> ended = flush(); !ended) return pass_on(ended);
  return audit;
}

Result<Audit> restore(const Genesis& genesis, const BlockSource& blocks,
                      const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / kDatabaseName;
  const Result<FileLock> lock = FileLock::try_acquire(path);
  if (!lock) return pass_on(lock);
  for (const char* const suffix : kDatabaseSuffixes) {
    const Result<bool> absent = is_absent(path.string() + suffix);
    if (!absent) return pass_on(absent);
    if (!*absent)
      return fail(Reason::file_exists, "{}{} exists, and a restore replaces nothing",
                  printable(path.string()), suffix);
  }

  const std::filesystem::path draft = folder / ".ledger.db.restoring";
  remove_database(draft);
  Result<Audit> audit = restore_as(draft, genesis, blocks);
  const Result<void> placed = audit ? put_in_place(draft, path) : Result<void>();
  remove_database(draft);
  return placed ? std::move(audit) : pass_on(placed);
}

}  // namespace twinseal::settle::ledger
