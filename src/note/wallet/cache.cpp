#include "note/wallet/cache.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/secret_vector.hpp"
#include "seal/hkdf.hpp"

namespace twinseal::settle::notes {
namespace {

constexpr std::array<std::string_view, 3> kCacheTables = {
    "CREATE TABLE wallet (net BLOB NOT NULL, book BLOB NOT NULL)",
    "CREATE TABLE nodes (place BLOB PRIMARY KEY, children BLOB NOT NULL) WITHOUT ROWID",
    "CREATE TABLE nullifiers (nullifier BLOB PRIMARY KEY) WITHOUT ROWID"};
// Its id spells "TWSW".
constexpr sqlite::Schema kCacheSchema = {"a wallet", 0x54575357, 1, kCacheTables};

using BookSalt = std::array<std::uint8_t, 32>;

// Each salt gives a key of its own.
constexpr std::array<std::uint8_t, Aead::kNonceSize> kBookNonce{};

std::string place_of(std::uint64_t position, std::size_t level) {
  std::string place;
  Writer(place)
      .number<std::uint8_t>(static_cast<std::uint8_t>(level))
      .number<std::uint32_t>(static_cast<std::uint32_t>(parent_place(position, level)));
  return place;
}

}  // namespace

Result<void> Cache::create(const std::filesystem::path& path, ByteView secret, const Net& net,
                           ByteView book) {
  Result<AtomicFile> file = AtomicFile::create(path, {.secret = true, .replace = false});
  if (!file) return pass_on(file);
  Result<sqlite::Database> database = sqlite::Database::in_memory(kCacheSchema);
  if (!database) return pass_on(database);
  Cache cache(std::move(*database), secret, net);
  Result<void> done = cache.database_.run("INSERT INTO wallet VALUES (?, '')", {text_of(net)});
  if (done) done = cache.write_book(book);
  if (done) done = cache.database_.copy_to(*file);
  return done ? file->commit() : done;
}

Result<Cache> Cache::open(const std::filesystem::path& path, ByteView secret) {
  Result<sqlite::Database> database = sqlite::Database::open(path, kCacheSchema);
  if (!database) return pass_on(database);
  const auto stored = database->value_of("SELECT net FROM wallet");
  if (!stored) return pass_on(stored);
  // The book's key depends on it, so a wrong one is found out.
  const Net net = Reader(bytes_of(stored->value_or(""))).array<sizeof(Net)>();
  return Cache(std::move(*database), secret, net);
}

Result<void> Cache::transact(bool writes, const std::function<Result<void>()>& work) {
  unwritten_.clear();
  return database_.transact(writes, [&] {
    Result<void> done = work();
    for (auto node = unwritten_.begin(); done && node != unwritten_.end(); ++node) {
      done = database_.run("REPLACE INTO nodes VALUES (?, ?)",
                           {node->first, text_of(memory_of(std::span<Word>(node->second)))});
    }
    return done;
  });
}

Aead Cache::cipher(ByteView salt) const {
  std::string info;
  Writer(info).literal("twinseal/note/v1/book").bytes(net_);
  SecretArray<Aead::kKeySize> key;
  hkdf::derive(salt, secret_.expose(), bytes_of(info), key.expose());
  return {Aead::Cipher::aes_256_gcm, key.expose()};
}

Result<SecretBytes> Cache::read_book() {
  const auto stored = database_.value_of("SELECT book FROM wallet");
  if (!stored) return pass_on(stored);
  const std::string sealed = stored->value_or("");
  Reader in(bytes_of(sealed));
  const auto salt = in.array<sizeof(BookSalt)>();
  const auto tag = in.array<Aead::kTagSize>();
  const ByteView ciphertext = in.sized();
  SecretBytes book(ciphertext.size());
  if (in.at_end() && cipher(salt).open(kBookNonce, {}, ciphertext, tag, book.expose())) return book;
  return fail(Reason::invalid_key, "{} was made with another key, or is damaged", database_.name());
}

Result<void> Cache::write_book(ByteView book) {
  BookSalt salt{};
  random_bytes(salt);
  std::array<std::uint8_t, Aead::kTagSize> tag{};
  Bytes ciphertext(book.size());
  cipher(salt).seal(kBookNonce, {}, book, ciphertext, tag);
  std::string sealed;
  Writer(sealed).bytes(salt).bytes(tag).sized(ciphertext);
  return database_.run("UPDATE wallet SET book = ?", {sealed});
}

void Cache::note_last_path(const Tree& tree) {
  for (std::size_t level = 0; level < kTreeDepth; ++level) {
    unwritten_[place_of(tree.size() - 1, level)] = tree.last_path()[level];
  }
}

Result<Path> Cache::path(std::uint64_t position) {
  Path path{};
  for (std::size_t level = 0; level < kTreeDepth; ++level) {
    const auto stored = database_.value_of("SELECT children FROM nodes WHERE place = ?",
                                           {place_of(position, level)});
    if (!stored) return pass_on(stored);
    if (!*stored || (*stored)->size() != sizeof(Children)) {
      return fail(Reason::io_error, "{} is damaged: recover the wallet", database_.name());
    }
    std::ranges::copy(bytes_of(**stored), memory_of(std::span<Word>(path[level])).begin());
  }
  return path;
}

Result<void> Cache::add_nullifier(const Word& nullifier) {
  return database_.run("REPLACE INTO nullifiers VALUES (?)", {text_of(nullifier)});
}

Result<bool> Cache::has_nullifier(const Word& nullifier) {
  const auto found =
      database_.value_of("SELECT 1 FROM nullifiers WHERE nullifier = ?", {text_of(nullifier)});
  if (!found) return pass_on(found);
  return found->has_value();
}

}  // namespace twinseal::settle::notes
