#include "threshold/vault.hpp"

#include <algorithm>
#include <system_error>

#include <twinseal/text.hpp>

#include "base/descriptor.hpp"
#include "base/hex.hpp"
#include "base/paths.hpp"
#include "seal/hybrid_kem.hpp"
#include "suite/key_file.hpp"
#include "threshold/files.hpp"
#include "threshold/hashing.hpp"
#include "threshold/plan.hpp"

namespace twinseal::settle::threshold {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kIdentityFile = "identity.key";
constexpr std::string_view kCardFile = "member.card";
constexpr std::string_view kSharesFolder = "shares";
constexpr std::string_view kPendingFolder = "pending";

// Backup tools that honour it leave the folder out: https://bford.info/cachedir/
constexpr std::string_view kNoBackupTag =
    "Signature: 8a477f597d28d172789f06886806bc55\n"
    "# Never back up or restore this folder: using its secrets twice gives a share away.\n";

using Salt = std::array<std::uint8_t, 32>;

// Each salt gives a key of its own.
constexpr std::array<std::uint8_t, Aead::kNonceSize> kZeroNonce{};

Result<void> write_whole(const fs::path& path, const Fields& parts,
                         const AtomicFileOptions& options) {
  Result<AtomicFile> file = AtomicFile::create(path, options);
  if (!file) return pass_on(file);
  for (const ByteView part : parts) {
    if (const Result<void> written = file->write(part); !written) return written;
  }
  return file->commit();
}

// A restored backup lacks `pending`.
Result<void> make_subfolders(const fs::path& folder) {
  for (const std::string_view name : {kSharesFolder, kPendingFolder}) {
    if (const Result<void> made = make_private_folders(folder / name); !made) return made;
  }
  // A folder that cannot be read cannot be flushed, and a power cut could then undo a step.
  if (!open_at(AT_FDCWD, (folder / kPendingFolder).c_str(), O_RDONLY | O_DIRECTORY)) {
    return io_failure("read", printable((folder / kPendingFolder).native()), errno);
  }
  const fs::path tag = folder / kPendingFolder / "CACHEDIR.TAG";
  const Result<bool> absent = is_absent(tag);
  if (!absent) return pass_on(absent);
  return *absent ? write_whole(tag, {bytes_of(kNoBackupTag)}, {}) : Result<void>();
}

Result<SealingKey> derive_inbox(const SuiteSecret& identity) {
  SecretArray<hybrid_kem::kSecretKeySize> bytes;
  hash_into(bytes.expose(), "inbox", {identity.expose()});
  const auto secret = SuiteSecret::from_bytes(Suite::x25519_ml_kem_768, bytes.expose());
  return secret ? SealingKey::from(*secret) : pass_on(secret);
}

}  // namespace

Result<Vault> Vault::create(const fs::path& folder, std::string_view name,
                            const SecretBytes* passphrase) {
  if (const Result<void> named = check_member_name(name); !named) return pass_on(named);
  Result<SuiteSecret> secret = SuiteSecret::generate(Suite::composite);
  if (!secret) return pass_on(secret);
  Result<SecretKey> identity = SecretKey::parse(secret->encode().expose());
  if (!identity) return pass_on(identity);
  const Result<SealingKey> inbox = derive_inbox(*secret);
  if (!inbox) return pass_on(inbox);
  const Result<SecretBytes> key_file =
      passphrase != nullptr ? secret->encrypt(*passphrase) : secret->encode();
  if (!key_file) return pass_on(key_file);
  Member member = {std::string(name), identity->public_key(), inbox->public_key()};

  // The key comes last, so that a folder without one can be made again.
  if (const Result<void> made = make_subfolders(folder); !made) return pass_on(made);
  const Result<FileLock> lock = FileLock::acquire(folder / kIdentityFile);
  if (!lock) return pass_on(lock);
  auto file = AtomicFile::create(folder / kIdentityFile, {.secret = true, .replace = false});
  if (!file) return pass_on(file);
  Result<void> done = write_whole(folder / kCardFile, {member.encode()}, {});
  if (done) done = file->write(key_file->expose());
  if (done) done = file->commit();
  if (!done) return pass_on(done);
  return Vault(folder, std::move(*secret), std::move(*identity), std::move(member));
}

Result<Vault> Vault::open(const fs::path& folder, const PassphraseSource& passphrase) {
  Result<Member> member = suite::load_key_file(folder / kCardFile, Member::parse);
  if (!member) return pass_on(member);
  Result<SuiteSecret> secret = SuiteSecret::load(folder / kIdentityFile, passphrase);
  if (!secret) return pass_on(secret);
  Result<SecretKey> identity = SecretKey::parse(secret->encode().expose());
  if (!identity) return suite::in_file(folder / kIdentityFile, identity.error());
  if (identity->public_key() != member->identity) {
    return suite::in_file(folder / kCardFile,
                          {Reason::invalid_key, "this is not the card of the key beside it"});
  }
  if (const Result<void> made = make_subfolders(folder); !made) return pass_on(made);
  return Vault(folder, std::move(*secret), std::move(*identity), std::move(*member));
}

Result<SealingKey> Vault::inbox() const {
  Result<SealingKey> inbox = derive_inbox(secret_);
  if (!inbox || inbox->public_key() == member_.inbox) return inbox;
  return suite::in_file(folder_ / kCardFile,
                        {Reason::invalid_key, "the card's inbox is not this party's"});
}

fs::path Vault::path(FileKind kind, const Id& id) const {
  if (kind == FileKind::state) return folder_ / kPendingFolder / (to_hex(id) + ".state");
  return folder_ / kSharesFolder / (to_hex(id) + (kind == FileKind::share ? ".share" : ".usage"));
}

Result<FileLock> Vault::lock(FileKind kind, const Id& id) const {
  return FileLock::acquire(path(kind, id));
}

Aead Vault::cipher(FileKind kind, const Id& id, ByteView salt) const {
  SecretArray<Aead::kKeySize> key;
  hash_into(key.expose(), "vault", {secret_.expose(), bytes_of(file_header(kind)), id, salt});
  return {Aead::Cipher::aes_256_gcm, key.expose()};
}

Result<std::optional<SecretBytes>> Vault::read(FileKind kind, const Id& id) const {
  const fs::path name = path(kind, id);
  const Result<bool> absent = is_absent(name);
  if (!absent) return pass_on(absent);
  if (*absent) return std::nullopt;
  Result<InputFile> file = InputFile::open(name);
  if (!file) return pass_on(file);
  const Result<SecretBytes> contents = file->read_all(kMaxFileSize);
  if (!contents) return pass_on(contents);
  Result<Reader> in = read_file_header(contents->expose(), kind);
  if (!in) return suite::in_file(name, in.error());

  const auto salt = in->array<sizeof(Salt)>();
  const auto tag = in->array<Aead::kTagSize>();
  const ByteView ciphertext = in->ok() ? contents->expose().subspan(in->wanted()) : ByteView();
  SecretBytes plaintext(ciphertext.size());
  if (!cipher(kind, id, salt).open(kZeroNonce, {}, ciphertext, tag, plaintext.expose())) {
    return suite::in_file(name, {Reason::invalid_ciphertext,
                                 "this file is damaged, was renamed or is another party's"});
  }
  return std::optional(std::move(plaintext));
}

Result<void> Vault::write(FileKind kind, const Id& id, ByteView contents) const {
  Salt salt{};
  random_bytes(salt);
  std::array<std::uint8_t, Aead::kTagSize> tag{};
  Bytes ciphertext(contents.size());
  cipher(kind, id, salt).seal(kZeroNonce, {}, contents, ciphertext, tag);
  return write_whole(path(kind, id), {bytes_of(file_header(kind)), salt, tag, ciphertext},
                     {.secret = true});
}

Result<std::vector<Id>> Vault::list(FileKind kind) const {
  const fs::path folder = path(kind, {}).parent_path();
  std::vector<Id> ids;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    Id id{};
    if (decode_hex(entry->path().stem().native(), id) && entry->path() == path(kind, id)) {
      ids.push_back(id);
    }
  }
  if (error) return io_failure("list", printable(folder.native()), error.value());
  std::ranges::sort(ids);
  return ids;
}

}  // namespace twinseal::settle::threshold
