#include "note/wallet/delivery.hpp"

#include <algorithm>

#include <twinseal/settle/notes/wallet.hpp>

#include "base/fail.hpp"
#include "base/secret_vector.hpp"
#include "note/wallet/text.hpp"
#include "note/wallet/wiped_text.hpp"
#include "seal/aead.hpp"

namespace twinseal::settle::notes {
namespace {

constexpr std::uint8_t kOrdinaryNote = 0;
constexpr std::uint8_t kReservedNote = 1;

constexpr std::size_t kNoteSize = kSenderCopySize - Aead::kTagSize;
constexpr std::size_t kTermsSize = 3 * sizeof(Word) + 2 * kPriceSize;
constexpr std::size_t kTicketSize = 8 + kNoteSize + 2 * sizeof(Word) + 8 + kTermsSize;

// Each commitment gives a key of its own.
constexpr std::array<std::uint8_t, Aead::kNonceSize> kCopyNonce{};

void write_terms(Writer& out, const Terms& terms) {
  out.bytes(terms.venue)
      .bytes(terms.want)
      .bytes(terms.payee)
      .bytes(big_endian<kPriceSize>(terms.numerator))
      .bytes(big_endian<kPriceSize>(terms.denominator));
}

Terms read_terms(Reader& in) {
  const auto price_part = [&] {
    const std::uint64_t high = in.number<std::uint16_t>();
    return high << 32 | in.number<std::uint32_t>();
  };
  return {in.array<sizeof(Word)>(), in.array<sizeof(Word)>(), in.array<sizeof(Word)>(),
          price_part(), price_part()};
}

EnvelopeTerms terms_for(const Output& output) {
  return {SealingPurpose::note_opening, leaf_of(output.commitment), kOpeningSize};
}

EnvelopeTerms ticket_terms(const Word& venue) {
  return {SealingPurpose::note_opening, venue, kTicketSize};
}

Aead copy_cipher(const Hashes& hashes, const Word& ovk, const Output& output) {
  Secret<Word> key;
  key.expose() = hashes.half(Tag::out, {ovk, output.commitment});
  return {Aead::Cipher::aes_256_gcm, key.expose()};
}

bool is_opened_by(const Hashes& hashes, const Output& output, const Note& note) {
  return note.value > 0 && hashes.commitment(note) == output.commitment;
}

Result<Bytes> sealed_to(const SuiteKey& recipient, const EnvelopeTerms& terms, ByteView plaintext) {
  const Result<RecipientKey> key = RecipientKey::from(recipient);
  const Result<Envelope> envelope = key ? key->seal(terms, plaintext) : pass_on(key);
  if (!envelope) return pass_on(envelope);
  return envelope->encode();
}

Result<SecretBytes> opened_by(const Account& account, const EnvelopeTerms& terms, ByteView sealed) {
  const Result<Envelope> envelope = Envelope::parse(sealed);
  return envelope ? account.inbox->open(*envelope, terms) : pass_on(envelope);
}

}  // namespace

Reserved reserved_by(const Hashes& hashes, const AddressKeys& keys, const Word& r, Seconds expiry,
                     const Terms& terms) {
  return {keys.ak, hashes.half(Tag::res, {keys.nk, r}), expiry, terms};
}

void write_note(Writer& out, const Note& note) {
  out.bytes(note.owner).bytes(note.asset).bytes(note.r).number<std::uint64_t>(note.value);
}

Note read_note(Reader& in) {
  return {in.array<sizeof(Word)>(), in.array<sizeof(Word)>(), in.array<sizeof(Word)>(),
          in.number<std::uint64_t>()};
}

void write_reserved(Writer& out, const Reserved& reserved) {
  write_terms(out.bytes(reserved.ak).bytes(reserved.nk).number<std::uint64_t>(reserved.expiry),
              reserved.terms);
}

Reserved read_reserved(Reader& in) {
  return {in.array<sizeof(Word)>(), in.array<sizeof(Word)>(), in.number<std::uint64_t>(),
          read_terms(in)};
}

void write_opening(Writer& out, const Opening& opening) {
  const Note& note = opening.note;
  const Reserved reserved = opening.reserved.value_or(Reserved{});
  out.number<std::uint8_t>(opening.reserved ? kReservedNote : kOrdinaryNote)
      .bytes(note.asset)
      .bytes(note.r)
      .number<std::uint64_t>(note.value)
      .number<std::uint64_t>(reserved.expiry);
  write_terms(out, reserved.terms);
  out.literal(opening.message).bytes(Bytes(kMaxMessageSize - opening.message.size()));
}

std::optional<Opening> read_opening(const Hashes& hashes, const AddressKeys& keys, bool has_nk,
                                    ByteView plaintext) {
  Reader in(plaintext);
  const auto kind = in.number<std::uint8_t>();
  // The owner is never taken from the envelope, so a note that matches is one that this key spends.
  Opening opening = {.note = {keys.owner, in.array<sizeof(Word)>(), in.array<sizeof(Word)>(),
                              in.number<std::uint64_t>()}};
  const auto expiry = in.number<std::uint64_t>();
  const Terms terms = read_terms(in);
  const std::string_view message = text_of(in.bytes(kMaxMessageSize));
  if (!in.at_end()) return std::nullopt;
  opening.message = message.substr(0, message.find_last_not_of('\0') + 1);
  if (kind == kOrdinaryNote) return opening;
  if (kind != kReservedNote || !has_nk) return std::nullopt;
  opening.reserved = reserved_by(hashes, keys, opening.note.r, expiry, terms);
  opening.note.owner = hashes.owner(opening.reserved->authority(hashes));
  return opening;
}

Result<void> seal_output(const Hashes& hashes, const Opening& opening, const SuiteKey& recipient,
                         const Word& ovk, const Nullifiers& spent, Output& output) {
  WipedText plaintext(kOpeningSize);
  Writer out = plaintext.writer();
  write_opening(out, opening);
  const Result<Bytes> envelope = sealed_to(recipient, terms_for(output), plaintext.bytes());
  if (!envelope) return pass_on(envelope);
  output.envelope = Reader(*envelope).array<kEnvelopeSize>();

  WipedText copy(kNoteSize);
  out = copy.writer();
  write_note(out, opening.note);
  const std::span sealed(output.sender_copy);
  copy_cipher(hashes, ovk, output)
      .seal(kCopyNonce, memory_of(std::span<const Word>(spent)), copy.bytes(),
            sealed.first<kNoteSize>(), sealed.last<Aead::kTagSize>());
  return {};
}

std::optional<Opening> open_output(const Keyring& keyring, std::uint32_t index,
                                   const Output& output) {
  const Result<SecretBytes> plaintext =
      opened_by(keyring[index], terms_for(output), output.envelope);
  if (!plaintext) return std::nullopt;
  const Hashes& hashes = keyring.hashes();
  std::optional<Opening> opening =
      read_opening(hashes, keyring.keys(index), keyring.sees_spends(), plaintext->expose());
  if (opening && !is_opened_by(hashes, output, opening->note)) opening.reset();
  return opening;
}

std::optional<Note> open_sender_copy(const Hashes& hashes, const Word& ovk, const Nullifiers& spent,
                                     const Output& output) {
  const std::span sealed(output.sender_copy);
  SecretArray<kNoteSize> plaintext;
  if (!copy_cipher(hashes, ovk, output)
           .open(kCopyNonce, memory_of(std::span<const Word>(spent)), sealed.first<kNoteSize>(),
                 sealed.last<Aead::kTagSize>(), plaintext.expose())) {
    return std::nullopt;
  }
  Reader in(plaintext.expose());
  const Note note = read_note(in);
  return is_opened_by(hashes, output, note) ? std::optional(note) : std::nullopt;
}

Result<std::string> seal_ticket(const Ticket& ticket, const Address& venue) {
  WipedText plaintext(kTicketSize);
  Writer out = plaintext.writer();
  write_note(out.number<std::uint64_t>(ticket.position), ticket.note);
  write_reserved(out, ticket.reserved);
  const Result<Bytes> envelope =
      sealed_to(venue.delivery, ticket_terms(ticket.reserved.terms.venue), plaintext.bytes());
  if (!envelope) return pass_on(envelope);
  return std::string(text_of(encode_text(TextKind::ticket, {*envelope}).expose()));
}

Result<Ticket> open_ticket(std::string_view text, const Keyring& keyring) {
  const Result<SecretBytes> sealed = decode_text(TextKind::ticket, text);
  if (!sealed) return pass_on(sealed);
  const Result<SecretBytes> plaintext =
      opened_by(keyring[0], ticket_terms(keyring.venue_key()), sealed->expose());
  if (!plaintext) return fail(Reason::invalid_ciphertext, "the ticket is not for this venue");
  Reader in(plaintext->expose());
  return Ticket{in.number<std::uint64_t>(), read_note(in), read_reserved(in)};
}

}  // namespace twinseal::settle::notes
