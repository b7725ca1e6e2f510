// Getting a note's opening to its owner, back to its sender, and to a venue.
#pragma once

#include <array>
#include <optional>
#include <string>

#include <twinseal/settle/sealing.hpp>

#include "base/wire.hpp"
#include "note/wallet/keyring.hpp"

namespace twinseal::settle::notes {

// All that is needed to fill a reserved note, or with `sk` to refund it.
struct Reserved {
  // The owner's.
  Word ak;
  // nk′, which serves this reservation alone.
  Word nk;
  Seconds expiry;
  Terms terms;

  [[nodiscard]] Authority authority(const Hashes& hashes) const {
    return {ak, nk, hashes.lock(terms), expiry};
  }
};

Reserved reserved_by(const Hashes& hashes, const AddressKeys& keys, const Word& r, Seconds expiry,
                     const Terms& terms);

struct Opening {
  Note note;
  std::string message;
  std::optional<Reserved> reserved;
};

void write_note(Writer& out, const Note& note);
Note read_note(Reader& in);
void write_reserved(Writer& out, const Reserved& reserved);
Reserved read_reserved(Reader& in);

// What an envelope holds. It names no owner, so it is read as a note of the address with `keys`.
inline constexpr std::size_t kOpeningSize = 256;
void write_opening(Writer& out, const Opening& opening);
std::optional<Opening> read_opening(const Hashes& hashes, const AddressKeys& keys, bool has_nk,
                                    ByteView plaintext);

using Nullifiers = std::array<Word, 2>;

// Fills the envelope and the sender's copy of an output that has its commitment. The copy opens
// only with its own transfer's nullifiers, since the payee can make the same commitment again.
Result<void> seal_output(const Hashes& hashes, const Opening& opening, const SuiteKey& recipient,
                         const Word& ovk, const Nullifiers& spent, Output& output);

// Each gives nothing unless what it finds has some value and makes the output's commitment.
std::optional<Opening> open_output(const Keyring& keyring, std::uint32_t index,
                                   const Output& output);
std::optional<Note> open_sender_copy(const Hashes& hashes, const Word& ovk, const Nullifiers& spent,
                                     const Output& output);

struct Ticket {
  std::uint64_t position;
  Note note;
  Reserved reserved;
};

Result<std::string> seal_ticket(const Ticket& ticket, const Address& venue);

// Nothing in it has been checked.
Result<Ticket> open_ticket(std::string_view text, const Keyring& keyring);

}  // namespace twinseal::settle::notes
