#include <algorithm>

#include <twinseal/digest.hpp>
#include <twinseal/settle/age.hpp>
#include <twinseal/settle/keys.hpp>
#include <twinseal/text.hpp>

#include "seal/age/bech32.hpp"
#include "seal/age/file.hpp"
#include "seal/age/key_lines.hpp"
#include "seal/age/x_wing.hpp"

namespace twinseal::settle::age {
namespace {

std::unexpected<Error> not_a_recipient(std::string_view text, LineKind kind) {
  if (kind == LineKind::identity || kind == LineKind::other_identity) {
    return fail(Reason::secret_key_given, "this is a secret key, and not a recipient");
  }
  if (kind != LineKind::other_recipient) return not_an_age_key(kind, "recipient", kRecipientPrefix);
  // A plugin's or a device's name ends in a second "1".
  if (text.starts_with("age1") && text.substr(4).contains('1')) {
    return fail(Reason::key_unsupported,
                "this recipient is for a plugin or a device, and only {}... is supported",
                kRecipientPrefix);
  }
  return fail(Reason::key_unsupported,
              "this is a classical recipient ({}), through which a quantum computer could read the "
              "file: only {}... is supported",
              text.starts_with("ssh-") ? "SSH" : "X25519", kRecipientPrefix);
}

// Nobody could decrypt for a non-canonical X25519 key, since the KEM hashes its encoding.
Result<void> check_recipient_halves(Bytes raw) {
  const auto ml_kem_half = ml_kem::PublicKey::parse(ByteView(raw).first<ml_kem::kPublicKeySize>());
  if (!ml_kem_half) return pass_on(ml_kem_half);
  // This suite has the same halves, in the other order.
  std::ranges::rotate(raw, raw.begin() + ml_kem::kPublicKeySize);
  const auto both = SuiteKey::from_bytes(Suite::x25519_ml_kem_768, raw);
  if (!both) return pass_on(both);
  return {};
}

}  // namespace

Result<Recipient> Recipient::parse(std::string_view text) {
  text = trimmed(text);
  if (const LineKind kind = kind_of_line(text); kind != LineKind::recipient) {
    return not_a_recipient(text, kind);
  }
  Bytes raw(x_wing::kPublicKeySize);
  if (!bech32::decode(kRecipientPrefix, text, raw)) {
    return fail(Reason::key_malformed,
                "the recipient is damaged: its length or checksum is wrong; was it cut short, or "
                "broken into lines?");
  }
  if (const auto usable = check_recipient_halves(raw); !usable) return pass_on(usable);
  return Recipient(std::move(raw));
}

Result<std::vector<Recipient>> Recipient::parse_all(ByteView file_contents) {
  if (file_contents.size() > kMaxRecipientsFileSize) {
    return fail(Reason::limit_exceeded, "a recipients file may have at most {} bytes",
                kMaxRecipientsFileSize);
  }
  if (encoding_of(text_of(file_contents))) {
    const auto summary = summarize(file_contents);
    if (summary && summary->passphrase) {
      return fail(Reason::secret_key_given, "this is an encrypted secret key, and not a recipient");
    }
    return fail(Reason::key_malformed, "this is an encrypted file, and not a list of recipients");
  }
  std::vector<Recipient> recipients;
  const auto read = for_each_key_line(file_contents, [&](std::string_view line) -> Result<void> {
    if (recipients.size() == kMaxRecipients) {
      return fail(Reason::limit_exceeded, "there are more than the limit of {} recipients",
                  kMaxRecipients);
    }
    // Trimming twice would pass a byte-order mark that `kind_of` does not.
    if (line != trimmed(line)) return not_a_recipient(line, LineKind::unknown);
    auto recipient = parse(line);
    if (!recipient) return pass_on(recipient);
    recipients.push_back(std::move(*recipient));
    return {};
  });
  if (!read) return pass_on(read);
  if (recipients.empty()) return fail(Reason::key_malformed, "the file holds no recipient");
  return recipients;
}

Result<std::vector<Recipient>> Recipient::load_all(const std::filesystem::path& path) {
  return load_keys(path, kMaxRecipientsFileSize, parse_all);
}

std::string Recipient::encode() const {
  return std::string(text_of(bech32::encode(kRecipientPrefix, raw_).expose()));
}

std::string Recipient::fingerprint() const { return "sha256:" + to_hex(sha256(raw_)); }

}  // namespace twinseal::settle::age
