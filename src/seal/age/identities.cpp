#include <algorithm>
#include <vector>

#include <twinseal/settle/age.hpp>

#include "seal/age/bech32.hpp"
#include "seal/age/file.hpp"
#include "seal/age/key_lines.hpp"
#include "seal/age/stanzas.hpp"

namespace twinseal::settle::age {
namespace {

// As age chooses it: about a second.
constexpr unsigned kWorkFactor = 18;

using SecretKeys = std::vector<x_wing::SecretKey>;

void append_secret(SecretBytes& text, ByteView more) {
  SecretBytes longer(text.size() + more.size());
  std::ranges::copy(more, std::ranges::copy(text.expose(), longer.expose().begin()).out);
  text = std::move(longer);
}

Sink sink_into(SecretBytes& text) {
  return [&text](ByteView bytes) -> Result<void> {
    append_secret(text, bytes);
    return {};
  };
}

std::unexpected<Error> too_many_identities() {
  return fail(Reason::limit_exceeded, "there are more than the limit of {} identities",
              kMaxIdentities);
}

Result<void> add_identity(SecretKeys& keys, std::span<const std::uint8_t, x_wing::kSeedSize> seed) {
  auto key = x_wing::SecretKey::from_seed(seed);
  if (!key) return pass_on(key);
  keys.push_back(std::move(*key));
  return {};
}

Result<void> read_identity(SecretKeys& keys, std::string_view line) {
  const LineKind kind = kind_of_line(line);
  if (kind == LineKind::other_identity) return {};
  if (kind == LineKind::recipient || kind == LineKind::other_recipient) {
    return fail(Reason::public_key_given, "this is a recipient, and not a secret key");
  }
  if (kind != LineKind::identity) return not_an_age_key(kind, "identity", kIdentityPrefix);
  if (keys.size() == kMaxIdentities) return too_many_identities();
  SecretArray<x_wing::kSeedSize> seed;
  const bool decoded = bech32::decode(kIdentityPrefix, line, seed.expose());
  wipe_stack();
  if (!decoded) {
    return fail(Reason::key_malformed, "the identity is damaged: its length or checksum is wrong");
  }
  return add_identity(keys, seed.expose());
}

Result<SecretKeys> read_identities(ByteView text) {
  SecretKeys keys;
  const auto read =
      for_each_key_line(text, [&](std::string_view line) { return read_identity(keys, line); });
  if (!read) return pass_on(read);
  if (!keys.empty()) return keys;
  if (kind_of(text) != FileKind::identities) {
    return fail(Reason::key_malformed, "the file holds no identity");
  }
  return fail(Reason::key_unsupported,
              "the file holds only classical or plugin identities, and only {}... is supported",
              kIdentityPrefix);
}

Result<SecretKeys> read_encrypted_identities(ByteView file, const PassphraseSource& passphrase) {
  FileReader reader(source_of(file));
  const auto header = reader.header();
  if (!header) return pass_on(header);
  if (!header->is_for_passphrase()) {
    return fail(Reason::key_malformed, "this is a file encrypted to recipients, and not a key");
  }
  FileKey key;
  if (const auto opened = unwrap_under(passphrase, header->stanzas.front(), key); !opened) {
    return pass_on(opened);
  }
  SecretBytes text;
  if (const auto read = reader.payload(*header, key, sink_into(text)); !read) return pass_on(read);
  return read_identities(text.expose());
}

// What would be a verdict on a file is a fault in a key.
Error as_key_error(Error error) {
  if (error.reason == Reason::malformed || error.reason == Reason::invalid_ciphertext) {
    error.reason = Reason::key_malformed;
  } else if (error.reason == Reason::unknown_version) {
    error.reason = Reason::key_unsupported;
  }
  return error;
}

}  // namespace

struct Identities::Impl {
  SecretKeys keys;
};

Identities::Identities(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Identities::Identities(Identities&& other) noexcept = default;
Identities& Identities::operator=(Identities&& other) noexcept = default;
Identities::~Identities() = default;

Result<Identities> Identities::generate() {
  SecretArray<x_wing::kSeedSize> seed;
  random_bytes(seed.expose());
  auto impl = std::make_unique<Impl>();
  if (const auto added = add_identity(impl->keys, seed.expose()); !added) return pass_on(added);
  return Identities(std::move(impl));
}

Result<Identities> Identities::parse(ByteView file_contents, const PassphraseSource& passphrase) {
  if (file_contents.size() > kMaxKeyFileSize) {
    return fail(Reason::limit_exceeded, "a key file may have at most {} bytes", kMaxKeyFileSize);
  }
  auto keys = encoding_of(text_of(file_contents))
                  ? read_encrypted_identities(file_contents, passphrase)
                  : read_identities(file_contents);
  if (!keys) return std::unexpected(as_key_error(keys.error()));
  auto impl = std::make_unique<Impl>();
  impl->keys = std::move(*keys);
  return Identities(std::move(impl));
}

Result<Identities> Identities::load(const std::filesystem::path& path,
                                    const PassphraseSource& passphrase) {
  return load_keys(path, kMaxKeyFileSize,
                   [&](ByteView contents) { return parse(contents, passphrase); });
}

Result<Identities> Identities::join(Identities first, Identities second) {
  SecretKeys& keys = first.impl_->keys;
  if (keys.size() + second.impl_->keys.size() > kMaxIdentities) return too_many_identities();
  for (x_wing::SecretKey& key : second.impl_->keys) keys.push_back(std::move(key));
  return first;
}

std::vector<Recipient> Identities::recipients() const {
  std::vector<Recipient> all;
  all.reserve(impl_->keys.size());
  for (const x_wing::SecretKey& key : impl_->keys) all.push_back(Recipient(key.public_key()));
  return all;
}

SecretBytes Identities::encode() const {
  SecretBytes text;
  for (const x_wing::SecretKey& key : impl_->keys) {
    append_secret(text, bytes_of("# public key: " + Recipient(key.public_key()).encode() + '\n'));
    append_secret(text, bech32::encode(kIdentityPrefix, key.seed()).expose());
    append_secret(text, bytes_of("\n"));
  }
  wipe_stack();
  return text;
}

Result<SecretBytes> Identities::encrypt(const SecretBytes& passphrase) const {
  FileKey key;
  random_bytes(key.expose());
  const auto stanza = wrap_under(passphrase, kWorkFactor, key);
  if (!stanza) return pass_on(stanza);
  SecretBytes file;
  const auto written = write_file({&*stanza, 1}, key, source_of(encode().expose()), sink_into(file),
                                  Encoding::armored);
  if (!written) return pass_on(written);
  return file;
}

Result<void> decrypt(const Identities& identities, const Source& ciphertext,
                     const Sink& plaintext) {
  FileReader reader(borrowed(ciphertext));
  const auto header = reader.header();
  if (!header) return pass_on(header);
  FileKey key;
  if (auto opened = unwrap_with(identities.impl_->keys, *header, key); !opened) return opened;
  return reader.payload(*header, key, plaintext);
}

}  // namespace twinseal::settle::age
