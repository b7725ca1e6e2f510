#include "note/wallet/book.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "note/names.hpp"
#include "note/wallet/wiped_text.hpp"

namespace twinseal::settle::notes {
namespace {

// More than a book takes besides its lists, and than one of their items does, but for a
// draft's bundle and witnesses.
constexpr std::size_t kMostForHeading = 4096;
constexpr std::size_t kMostForItem = 512;

Writer& write_flag(Writer& out, bool flag) { return out.number<std::uint8_t>(flag ? 1 : 0); }
bool read_flag(Reader& in) { return in.number<std::uint8_t>() != 0; }

void write_list(Writer& out, const auto& items, const auto& write_item) {
  out.number<std::uint32_t>(static_cast<std::uint32_t>(items.size()));
  for (const auto& item : items) write_item(item);
}

void read_list(Reader& in, const auto& read_item) {
  for (auto count = in.number<std::uint32_t>(); count > 0 && in.ok(); --count) read_item();
}

void write_entries(Writer& out, const Entries& entries) {
  write_list(out, entries, [&](const auto& item) {
    const auto& [position, entry] = item;
    write_note(out.number<std::uint64_t>(position), entry.opening.note);
    write_flag(out.string(entry.opening.message), entry.opening.reserved.has_value());
    if (entry.opening.reserved) write_reserved(out, *entry.opening.reserved);
    out.number<std::uint64_t>(entry.serial);
    out.number<std::uint64_t>(entry.time);
    out.number<std::uint32_t>(entry.address);
    out.number<std::uint8_t>(std::to_underlying(entry.origin));
    write_flag(out, entry.nullifier.has_value());
    if (entry.nullifier) out.bytes(*entry.nullifier);
    write_flag(out, entry.spent);
  });
}

void read_entries(Reader& in, Entries& entries) {
  read_list(in, [&] {
    Entry& entry = entries[in.number<std::uint64_t>()];
    entry.opening = {read_note(in), std::string(in.string())};
    if (read_flag(in)) entry.opening.reserved = read_reserved(in);
    entry.serial = in.number<std::uint64_t>();
    entry.time = in.number<std::uint64_t>();
    entry.address = in.number<std::uint32_t>();
    entry.origin = Origin{in.number<std::uint8_t>()};
    if (read_flag(in)) entry.nullifier = in.array<sizeof(Word)>();
    entry.spent = read_flag(in);
  });
}

Writer& write_quantity(Writer& out, const Quantity& quantity) {
  return out.string(quantity.asset).number<std::uint64_t>(quantity.amount);
}

Quantity read_quantity(Reader& in) {
  return {std::string(in.string()), in.number<std::uint64_t>()};
}

void write_withdrawal(Writer& out, const Withdrawal& withdrawal) {
  const auto& [first_position, quantity, party, memo, time] = withdrawal;
  write_quantity(out.number<std::uint64_t>(first_position), quantity)
      .string(party)
      .string(memo)
      .number<std::uint64_t>(time);
}

Withdrawal read_withdrawal(Reader& in) {
  return {in.number<std::uint64_t>(), read_quantity(in), std::string(in.string()),
          std::string(in.string()), in.number<std::uint64_t>()};
}

void write_intent(Writer& out, const Intent& intent) {
  out.number<std::uint8_t>(std::to_underlying(intent.kind));
  write_quantity(write_quantity(out, intent.quantity), intent.in_return);
  write_flag(out, intent.payee.has_value());
  if (intent.payee) out.bytes(*intent.payee);
}

Intent read_intent(Reader& in) {
  Intent intent = {DraftKind{in.number<std::uint8_t>()}, read_quantity(in), read_quantity(in)};
  if (read_flag(in)) intent.payee = in.array<sizeof(Word)>();
  return intent;
}

std::size_t most_for(const Book& book) {
  std::size_t most = kMostForHeading + kMostForItem * book.items();
  for (const KeptDraft& draft : book.drafts) {
    most += kMaxBundleSize;
    for (const SecretBytes& witness : draft.witnesses) most += witness.size();
  }
  return most;
}

bool has_sound_entries(const Book& book, const Entries& entries) {
  return std::ranges::all_of(entries, [&](const auto& item) {
    const auto& [position, entry] = item;
    return position < book.tree.size() && entry.address < book.window() &&
           entry.origin <= Origin::claim && entry.opening.message.size() <= kMaxMessageSize &&
           (&entries != &book.orders || (entry.opening.reserved && entry.nullifier));
  });
}

// Whoever has a viewing key can write a book that opens under it.
bool is_sound(const Book& book) {
  const auto is_name = [](const std::string& name) { return name.size() <= kMaxNameSize; };
  return book.addresses_paid <= book.tree.size() * kAddressGap &&
         book.addresses >= std::max(book.addresses_paid, 1U) &&
         book.addresses <= book.addresses_paid + kAddressGap &&
         has_sound_entries(book, book.held) && has_sound_entries(book, book.paid) &&
         has_sound_entries(book, book.orders) &&
         std::ranges::all_of(book.names, [&](const auto& item) { return is_name(item.second); }) &&
         std::ranges::all_of(book.withdrawals,
                             [&](const Withdrawal& out) {
                               return is_name(out.quantity.asset) && is_name(out.party) &&
                                      out.memo.size() <= kMaxMemoSize;
                             }) &&
         std::ranges::all_of(book.drafts, [&](const KeptDraft& draft) {
           return draft.bundle.check() && draft.intent.kind <= DraftKind::release &&
                  is_name(draft.intent.quantity.asset) && is_name(draft.intent.in_return.asset);
         });
}

Limit limit_of(const Book& book, const Reserved& reserved) {
  return {book.asset_name(reserved.terms.want), reserved.terms.numerator,
          reserved.terms.denominator, reserved.expiry};
}

}  // namespace

SecretBytes Book::encode() const {
  WipedText text(most_for(*this));
  Writer out = text.writer();
  tree.write(out.number<std::uint64_t>(scanned));
  write_flag(out.number<std::uint32_t>(addresses).number<std::uint32_t>(addresses_paid),
             looks_ahead);
  write_list(out, names, [&](const auto& item) { out.bytes(item.first).string(item.second); });
  for (const Entries* entries : {&held, &paid, &orders}) write_entries(out, *entries);
  write_list(out, withdrawals, [&](const Withdrawal& item) { write_withdrawal(out, item); });
  write_list(out, drafts, [&](const KeptDraft& draft) {
    write_intent(out.sized(draft.bundle.encode()), draft.intent);
    for (const SecretBytes& witness : draft.witnesses) out.sized(witness.expose());
  });
  return SecretBytes(text.bytes());
}

Result<Book> Book::decode(const Hashes& hashes, ByteView bytes) {
  Reader in(bytes);
  Book book(hashes);
  book.scanned = in.number<std::uint64_t>();
  const std::optional<Tree> tree = Tree::read(hashes, in);
  book.addresses = in.number<std::uint32_t>();
  book.addresses_paid = in.number<std::uint32_t>();
  book.looks_ahead = read_flag(in);
  read_list(in, [&] {
    const auto asset = in.array<sizeof(Word)>();
    book.names[asset] = in.string();
  });
  for (Entries* entries : {&book.held, &book.paid, &book.orders}) read_entries(in, *entries);
  read_list(in, [&] { book.withdrawals.push_back(read_withdrawal(in)); });
  bool whole = tree.has_value();
  read_list(in, [&] {
    const Result<Bundle> bundle = Bundle::decode(in.sized());
    whole = whole && bundle;
    KeptDraft& draft = book.drafts.emplace_back(bundle.value_or(Bundle{}), read_intent(in));
    while (draft.witnesses.size() < draft.bundle.actions.size())
      draft.witnesses.emplace_back(in.sized());
  });
  if (!whole || !in.at_end()) return malformed_book();
  book.tree = *tree;
  if (!is_sound(book)) return malformed_book();
  return book;
}

std::unexpected<Error> malformed_book() {
  return fail(Reason::io_error, "the wallet's contents are malformed");
}

std::string Book::asset_name(const Word& asset) const {
  const auto found = names.find(asset);
  return found != names.end() ? found->second : to_hex(asset);
}

Quantity quantity_of(const Book& book, const Entry& entry) {
  return {book.asset_name(entry.opening.note.asset), entry.opening.note.value};
}

Order order_of(const Book& book, std::uint64_t position) {
  const Entry& entry = book.orders.at(position);
  return {position, quantity_of(book, entry), limit_of(book, *entry.opening.reserved)};
}

Overview overview_of(const Book& book) {
  Overview overview = {.scanned = book.scanned, .addresses = book.addresses};
  std::map<std::string, Balance> balances;
  for (const auto& [position, entry] : book.held) {
    HeldNote& note =
        overview.notes.emplace_back(position, quantity_of(book, entry), entry.address, entry.origin,
                                    entry.time, entry.opening.message, std::nullopt, entry.spent);
    if (entry.opening.reserved) note.limit = limit_of(book, *entry.opening.reserved);
    if (entry.spent || entry.origin == Origin::claim) continue;
    Balance& balance = balances.try_emplace(note.quantity.asset, note.quantity.asset).first->second;
    Amount& total = note.limit ? balance.reserved : balance.available;
    // Only an incoming viewing key, which counts what has been spent too, can pass the supply.
    if (__builtin_add_overflow(total, note.quantity.amount, &total)) total = UINT64_MAX;
  }
  for (const auto& [name, balance] : balances) overview.balances.push_back(balance);
  for (const auto& [position, entry] : book.paid) {
    overview.payments.push_back(
        {position, quantity_of(book, entry), entry.opening.note.owner, entry.time});
  }
  overview.withdrawals = book.withdrawals;
  for (const auto& [position, entry] : book.orders)
    overview.orders.push_back(order_of(book, position));
  for (const KeptDraft& draft : book.drafts)
    overview.drafts.push_back({draft.bundle, draft.intent});
  return overview;
}

}  // namespace twinseal::settle::notes
