#include <twinseal/settle/ledger/forms.hpp>

#include "ledger/json_fields.hpp"

namespace twinseal::settle::ledger {
namespace {

struct Label {
  std::string_view what;
  std::string_view kind;
  std::string_view magic;
  std::size_t max_size = kMaxFormSize;

  [[nodiscard]] constexpr FormKind form() const { return {what, kind, max_size}; }
};

template <class T>
constexpr Label kLabel;
// clang-format off
template <> constexpr Label kLabel<Charter> = {"the genesis", "twinseal.ledger-genesis", "TWSLGNSS"};
template <> constexpr Label kLabel<Profile> = {"the profile", "twinseal.ledger-profile", "TWSLPRFL"};
template <> constexpr Label kLabel<Transaction> = {"the transaction", "twinseal.ledger-transaction", "TWSLTXNB"};
template <> constexpr Label kLabel<SignedTransaction> = {"the request", "twinseal.ledger-request", "TWSLTXNS"};
template <> constexpr Label kLabel<Header> = {"the header", "twinseal.ledger-header", "TWSLHEAD"};
template <> constexpr Label kLabel<Block> = {"the block", "twinseal.ledger-block", "TWSLBLCK", 4 * kMaxFormSize};
template <> constexpr Label kLabel<Receipt> = {"the receipt", "twinseal.ledger-receipt", "TWSLRCPT"};
template <> constexpr Label kLabel<NotePage> = {"the page of notes", "twinseal.ledger-notes", "TWSLNOTE"};
template <> constexpr Label kLabel<Epochs> = {"the epochs", "twinseal.ledger-epochs"};
template <> constexpr Label kLabel<Status> = {"the status", "twinseal.ledger-status"};
template <> constexpr Label kLabel<Submissions> = {"the submissions", "twinseal.ledger-submissions"};
template <> constexpr Label kLabel<Account> = {"the account", "twinseal.ledger-account"};
template <> constexpr Label kLabel<Asset> = {"the asset", "twinseal.ledger-asset"};
template <> constexpr Label kLabel<History> = {"the history", "twinseal.ledger-history"};
template <> constexpr Label kLabel<Reservations> = {"the reservations", "twinseal.ledger-reservations"};
template <> constexpr Label kLabel<Problem> = {"the problem", "twinseal.ledger-problem"};
// clang-format on

template <class T>
Result<T> read_binary(Reader& in) {
  constexpr Label kOwn = kLabel<T>;
  if (!in.literal(kOwn.magic)) {
    return fail(Reason::invalid_encoding, "{} must begin with {}", kOwn.what, kOwn.magic);
  }
  const Result<void> known = check_version(in.number<std::uint16_t>(), kOwn.what);
  if (in.ok() && !known) return pass_on(known);
  BinaryReader reader(in);
  T value;
  reader.get(value);
  if (const Result<void> read = reader.finish(kOwn.what); !read) return pass_on(read);
  return value;
}

}  // namespace

template <HasBinaryForm T>
Bytes encode(const T& value) {
  std::string bytes;
  Writer(bytes).literal(kLabel<T>.magic).template number<std::uint16_t>(kVersion);
  BinaryWriter(bytes).put(value);
  return copy_of(bytes);
}

template <HasBinaryForm T>
Result<T> decode(ByteView bytes) {
  if (bytes.size() > kLabel<T>.max_size) {
    return fail(Reason::limit_exceeded, "{} may have at most {} bytes", kLabel<T>.what,
                kLabel<T>.max_size);
  }
  Reader in(bytes);
  Result<T> value = read_binary<T>(in);
  if (!value) return value;
  if (const Result<void> whole = check_end(in, kLabel<T>.what); !whole) return pass_on(whole);
  return value;
}

template <HasJsonForm T>
std::string json_of(const T& value) {
  FormWriter out(kLabel<T>.form());
  JsonWriter::members(out, value);
  return out.finish();
}

template <HasJsonForm T>
Result<T> parse(std::string_view json) {
  Form form(json, kLabel<T>.form());
  T value = JsonReader::members<T>(form);
  if (const Result<void> whole = form.finish(); !whole) return pass_on(whole);
  return value;
}

Result<std::vector<SignedTransaction>> decode_requests(ByteView bytes, std::size_t most) {
  std::vector<SignedTransaction> requests;
  for (Reader in(bytes); !in.at_end();) {
    if (requests.size() == most) {
      return fail(Reason::limit_exceeded, "at most {} transactions may be sent at once", most);
    }
    Result<SignedTransaction> request = read_binary<SignedTransaction>(in);
    if (!request) return about(fmt::format("number {}", requests.size() + 1), request.error());
    requests.push_back(std::move(*request));
  }
  return requests;
}

template Bytes encode(const Charter&);
template Result<Charter> decode(ByteView);
template Bytes encode(const Profile&);
template Result<Profile> decode(ByteView);
template Bytes encode(const Transaction&);
template Result<Transaction> decode(ByteView);
template Bytes encode(const SignedTransaction&);
template Result<SignedTransaction> decode(ByteView);
template Bytes encode(const Header&);
template Result<Header> decode(ByteView);
template Bytes encode(const Block&);
template Result<Block> decode(ByteView);
template Bytes encode(const Receipt&);
template Result<Receipt> decode(ByteView);
template Bytes encode(const NotePage&);
template Result<NotePage> decode(ByteView);

template std::string json_of(const Charter&);
template Result<Charter> parse(std::string_view);
template std::string json_of(const Profile&);
template Result<Profile> parse(std::string_view);
template std::string json_of(const Transaction&);
template Result<Transaction> parse(std::string_view);
template std::string json_of(const SignedTransaction&);
template Result<SignedTransaction> parse(std::string_view);
template std::string json_of(const Header&);
template Result<Header> parse(std::string_view);
template std::string json_of(const Block&);
template Result<Block> parse(std::string_view);
template std::string json_of(const Receipt&);
template Result<Receipt> parse(std::string_view);
template std::string json_of(const NotePage&);
template Result<NotePage> parse(std::string_view);
template std::string json_of(const Epochs&);
template Result<Epochs> parse(std::string_view);
template std::string json_of(const Status&);
template Result<Status> parse(std::string_view);
template std::string json_of(const Submissions&);
template Result<Submissions> parse(std::string_view);
template std::string json_of(const Account&);
template Result<Account> parse(std::string_view);
template std::string json_of(const Asset&);
template Result<Asset> parse(std::string_view);
template std::string json_of(const History&);
template Result<History> parse(std::string_view);
template std::string json_of(const Reservations&);
template Result<Reservations> parse(std::string_view);
template std::string json_of(const Problem&);
template Result<Problem> parse(std::string_view);

}  // namespace twinseal::settle::ledger
