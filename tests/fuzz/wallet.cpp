// A wallet's texts, its book, and what a payer can put in an envelope.
#include <algorithm>

#include <twinseal/text.hpp>

#include "fuzz/fuzz.hpp"
#include "note/wallet/book.hpp"
#include "note/wallet/selection.hpp"
#include "note/wallet/text.hpp"

namespace twinseal::fuzz {
namespace {

namespace notes = settle::notes;

const notes::Hashes& wallet_hashes() {
  static const notes::Hashes hashes(notes::Net{7});
  return hashes;
}

template <class Parsed, class Text>
void check_wallet_text(const Result<Parsed>& parsed, notes::TextKind kind, std::string_view input,
                       const Text& text_of_parsed) {
  if (!parsed) {
    require(printable(parsed.error().message) == parsed.error().message,
            "a message is safe to print");
    return;
  }
  require(notes::kind_of(input) == kind, "a text is of the kind that it says");
  require(std::ranges::equal(notes::decode_text(kind, input).value().expose(),
                             notes::decode_text(kind, text_of_parsed(*parsed)).value().expose()),
          "its bytes have one spelling");
}

void check_wallet_texts(std::string_view input) {
  using enum notes::TextKind;
  const auto plain = [](const auto& parsed) { return parsed.text(); };
  const auto secret = [](const auto& parsed) {
    return std::string(text_of(parsed.text().expose()));
  };
  check_wallet_text(notes::Address::parse(input), address, input, plain);
  check_wallet_text(notes::Disclosure::parse(input), disclosure, input, plain);
  check_wallet_text(notes::ViewingKey::parse(input), viewing_key, input, secret);
  // The other form is a key file.
  const auto master = notes::MasterSecret::parse(bytes_of(input));
  if (!input.contains("-----BEGIN")) check_wallet_text(master, master_secret, input, secret);
}

}  // namespace

void wallet_texts(std::string_view input) {
  check_wallet_texts(input);
  // More than any text holds. Encoding is slow.
  input = input.substr(0, 2048);
  for (std::uint8_t kind = 0; kind <= std::to_underlying(notes::TextKind::ticket); ++kind) {
    const SecretBytes text = notes::encode_text(notes::TextKind{kind}, {bytes_of(input)});
    check_wallet_texts(text_of(text.expose()));
    const Result<SecretBytes> bytes =
        notes::decode_text(notes::TextKind{kind}, text_of(text.expose()));
    require(bytes && text_of(bytes->expose()) == input, "any bytes read back");
  }
}

void wallet_book(std::string_view input) {
  const Result<notes::Book> book = notes::Book::decode(wallet_hashes(), bytes_of(input));
  if (!book) return;
  const SecretBytes bytes = book->encode();
  const notes::Book again = notes::Book::decode(wallet_hashes(), bytes.expose()).value();
  require(std::ranges::equal(again.encode().expose(), bytes.expose()), "a book reads back");
  require(overview_of(*book).notes.size() == book->held.size(), "each note is listed");
  for (const auto& [asset, name] : book->names) {
    for (const notes::Coin& coin : free_coins(*book, asset)) {
      require(book->held.at(coin.position).address < book->window(), "its keys are at hand");
    }
  }
}

void note_openings(std::string_view input) {
  const notes::AddressKeys keys = {.owner = {1}, .ak = {2}, .nk = {3}};
  const auto read = [&](bool has_nk, std::string_view plaintext) {
    return notes::read_opening(wallet_hashes(), keys, has_nk, bytes_of(plaintext));
  };
  const std::optional<notes::Opening> opening = read(true, input);
  require(read(false, input).has_value() == (opening && !opening->reserved),
          "an incoming viewing key sees just the ordinary notes");
  if (!opening) return;
  require(input.size() == notes::kOpeningSize, "an opening has one length");
  require((opening->note.owner == keys.owner) != opening->reserved.has_value(),
          "a note is the address's own just if it is not reserved");
  std::string written;
  Writer out(written);
  write_opening(out, *opening);
  const notes::Opening again = read(true, written).value();
  require(again.message == opening->message &&
              wallet_hashes().commitment(again.note) == wallet_hashes().commitment(opening->note),
          "an opening reads back");
}

}  // namespace twinseal::fuzz
