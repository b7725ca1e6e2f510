#include <twinseal/settle/notes/wallet.hpp>

#include <type_traits>
#include <utility>

#include "base/fail.hpp"
#include "base/secret_vector.hpp"
#include "note/proofs.hpp"
#include "note/wallet/consent.hpp"
#include "note/wallet/orders.hpp"
#include "note/wallet/payments.hpp"
#include "note/wallet/scanner.hpp"

namespace twinseal::settle::notes {
namespace {

namespace fs = std::filesystem;

// Reading and rewriting so many items of a book takes about a sixth as long as scanning a bundle.
constexpr std::size_t kItemsPerBundle = 8;

enum class Use : std::uint8_t {
  look,
  note,    // It changes the book.
  reveal,  // It needs the master secret.
  spend,   // Both.
};

Result<void> make_cache(const fs::path& file, ByteView secret, std::optional<View> view,
                        const Net& net, bool looks_ahead) {
  Keyring keyring(secret, view, net);
  if (const Result<void> usable = keyring.extend(1); !usable) return usable;
  Book book(keyring.hashes());
  book.looks_ahead = looks_ahead;
  return Cache::create(file, secret, net, book.encode().expose());
}

Result<void> check_handed_out(const Session& session, std::uint32_t index) {
  if (index < session.book.addresses) return {};
  return fail(Reason::not_found, "the wallet has no address {} yet", index);
}

}  // namespace

class Wallet::Impl {
 public:
  Impl(Cache cache, ByteView secret, std::optional<View> view)
      : cache_(std::move(cache)), keyring_(secret, view, cache_.net()) {}

  static Result<Wallet> open(const fs::path& file, ByteView secret, std::optional<View> view) {
    Result<Cache> cache = Cache::open(file, secret);
    if (!cache) return pass_on(cache);
    auto impl = std::make_unique<Impl>(std::move(*cache), secret, view);
    const Result<void> opens = impl->run(Use::look, [](const Session&) { return Result<void>(); });
    if (!opens) return pass_on(opens);
    return Wallet(std::move(impl));
  }

  [[nodiscard]] const Hashes& hashes() const { return keyring_.hashes(); }

  // The book is read afresh each time, since another process may have changed it.
  template <class Work, class Outcome = std::invoke_result_t<Work, const Session&>>
  Outcome run(Use use, const Work& work) {
    if ((use == Use::reveal || use == Use::spend) && !keyring_.can_spend()) {
      return fail(Reason::not_authorised, "a viewing key can only look");
    }
    const bool writes = use == Use::note || use == Use::spend;
    std::optional<Outcome> outcome;
    const Result<void> done = cache_.transact(writes, [&]() -> Result<void> {
      Result<Book> book = read_book();
      if (!book) return pass_on(book);
      if (!outcome.emplace(work(Session{keyring_, cache_, *book}))) return pass_on(*outcome);
      return writes ? cache_.write_book(book->encode().expose()) : Result<void>();
    });
    wipe_stack();
    if (!done) return pass_on(done);
    return std::move(*outcome);
  }

  Result<Bundle> draft(const Framing& framing, const auto& work) {
    return run(Use::spend, [&](const Session& session) {
      std::erase_if(session.book.drafts, [&](const KeptDraft& earlier) {
        return earlier.bundle.not_after < framing.not_before;
      });
      return work(session);
    });
  }

 private:
  Result<Book> read_book() {
    const Result<SecretBytes> bytes = cache_.read_book();
    if (!bytes) return pass_on(bytes);
    Result<Book> book = Book::decode(hashes(), bytes->expose());
    if (!book) return book;
    if (!keyring_.can_spend() && book->window() != 1) return malformed_book();
    if (const Result<void> made = keyring_.extend(book->window()); !made) return pass_on(made);
    return book;
  }

  Cache cache_;
  Keyring keyring_;
};

Wallet::Wallet(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Wallet::Wallet(Wallet&& other) noexcept = default;
Wallet& Wallet::operator=(Wallet&& other) noexcept = default;
Wallet::~Wallet() = default;

Result<Wallet> Wallet::create(const fs::path& file, const MasterSecret& secret, const Net& net) {
  const Result<void> made = make_cache(file, secret.expose(), std::nullopt, net, false);
  return made ? open(file, secret) : pass_on(made);
}

Result<Wallet> Wallet::recover(const fs::path& file, const MasterSecret& secret, const Net& net) {
  const Result<void> made = make_cache(file, secret.expose(), std::nullopt, net, true);
  return made ? open(file, secret) : pass_on(made);
}

Result<Wallet> Wallet::create(const fs::path& file, const ViewingKey& key) {
  const Result<void> made = make_cache(file, key.expose(), key.view(), key.net(), false);
  return made ? open(file, key) : pass_on(made);
}

Result<Wallet> Wallet::open(const fs::path& file, const MasterSecret& secret) {
  return Impl::open(file, secret.expose(), std::nullopt);
}

Result<Wallet> Wallet::open(const fs::path& file, const ViewingKey& key) {
  return Impl::open(file, key.expose(), key.view());
}

const Net& Wallet::net() const noexcept { return impl_->hashes().net(); }

Result<void> Wallet::scan(std::span<const Settled> bundles) {
  return impl_->run(Use::note,
                    [&](const Session& session) { return scan_bundles(session, bundles); });
}

Result<Bookmark> Wallet::bookmark() {
  return impl_->run(Use::look, [](const Session& session) {
    return Result<Bookmark>(
        Bookmark{session.book.scanned, 1 + session.book.items() / kItemsPerBundle});
  });
}

Result<Overview> Wallet::overview() {
  return impl_->run(Use::look, [](const Session& session) {
    return Result<Overview>(overview_of(session.book));
  });
}

Result<Address> Wallet::address(std::uint32_t index) {
  return impl_->run(Use::look, [&](const Session& session) -> Result<Address> {
    if (const Result<void> known = check_handed_out(session, index); !known) return pass_on(known);
    return session.keyring.address(index);
  });
}

Result<std::uint32_t> Wallet::new_address() {
  return impl_->run(Use::spend, [](const Session& session) -> Result<std::uint32_t> {
    Book& book = session.book;
    if (book.addresses < book.addresses_paid + kAddressGap) return book.addresses++;
    return fail(Reason::limit_exceeded,
                "the last {} addresses are unpaid, and recovery would not find another",
                kAddressGap);
  });
}

Result<ViewingKey> Wallet::viewing_key(std::uint32_t index, View view) {
  return impl_->run(Use::reveal, [&](const Session& session) -> Result<ViewingKey> {
    if (const Result<void> known = check_handed_out(session, index); !known) return pass_on(known);
    const ByteView keys = memory_of(std::span(&session.keyring.keys(index), 1));
    return ViewingKey(twinseal::joined({net(), keys.first(viewed_size(view))}));
  });
}

Result<Disclosure> Wallet::disclose(std::uint64_t position) {
  return impl_->run(Use::look, [&](const Session& session) -> Result<Disclosure> {
    for (const Entries* entries : {&session.book.paid, &session.book.held}) {
      const auto found = entries->find(position);
      if (found == entries->end() || found->second.opening.reserved) continue;
      const auto& [owner, asset, r, value] = found->second.opening.note;
      return Disclosure{
          net(), owner, session.book.asset_name(asset), value, r, position, found->second.serial};
    }
    return fail(Reason::not_found, "the wallet made or got no payment at position {}", position);
  });
}

Result<Bundle> Wallet::pay(const Address& to, const Quantity& quantity, const Framing& framing,
                           std::string_view message) {
  return impl_->draft(framing, [&](const Session& session) {
    return draft_payment(session, {&to, quantity, message}, framing);
  });
}

Result<Bundle> Wallet::deposit(const Address& to, const Quantity& quantity, std::string_view party,
                               bool issues, const Framing& framing) {
  return impl_->draft(framing, [&](const Session& session) {
    return draft_deposit(session, to, {quantity.asset, quantity.amount, std::string(party), issues},
                         framing);
  });
}

Result<Bundle> Wallet::withdraw(const Quantity& quantity, std::string_view party,
                                const Framing& framing) {
  return impl_->draft(framing, [&](const Session& session) {
    return draft_withdrawal(session, quantity, party, framing);
  });
}

Result<Bundle> Wallet::merge(std::string_view asset, const Framing& framing) {
  return impl_->draft(framing,
                      [&](const Session& session) { return draft_merge(session, asset, framing); });
}

Result<Bundle> Wallet::claim(const Disclosure& disclosure, const Framing& framing) {
  return impl_->draft(
      framing, [&](const Session& session) { return draft_claim(session, disclosure, framing); });
}

Result<Bundle> Wallet::offer(const Address& to, const Quantity& give, const Quantity& get,
                             const Framing& framing) {
  if (const Result<void> fit = check_quantity(get); !fit) return pass_on(fit);
  return impl_->draft(framing, [&](const Session& session) {
    return draft_payment(session, {&to, give, {}, kMaxActions / 2, get}, framing);
  });
}

Result<Bundle> Wallet::accept(const Bundle& offered, const Address& to, const Quantity& give,
                              const Quantity& get) {
  if (const Result<void> fit = check_quantity(get); !fit) return pass_on(fit);
  if (const Result<void> fit = offered.check(); !fit) return pass_on(fit);
  if (offered.actions.size() == kMaxActions) {
    return fail(Reason::limit_exceeded, "the offer leaves no room for another action");
  }
  // The times are the other side's, so they end none of this wallet's drafts.
  return impl_->run(Use::spend, [&](const Session& session) -> Result<Bundle> {
    const Result<Bundle> own =
        draft_payment(session, {&to, give, {}, kMaxActions - offered.actions.size(), get},
                      {offered.not_before, offered.not_after, offered.memo});
    if (!own) return own;
    Bundle both = offered;
    both.actions.insert(both.actions.end(), own->actions.begin(), own->actions.end());
    if (const Result<Consent> agreed = consent_to(session, both); !agreed) return pass_on(agreed);
    return both;
  });
}

Result<Bundle> Wallet::reserve(const Address& venue, const Quantity& quantity, const Limit& limit,
                               const Framing& framing) {
  return impl_->draft(framing, [&](const Session& session) {
    return draft_reservation(session, venue, quantity, limit, framing);
  });
}

Result<Bundle> Wallet::refund(std::uint64_t position, const Framing& framing) {
  return impl_->draft(
      framing, [&](const Session& session) { return draft_refund(session, position, framing); });
}

Result<void> Wallet::prove(const Bundle& bundle, std::vector<Bytes>& proofs) {
  // Proving is slow, and so is done once the file has been let go.
  std::map<std::size_t, SecretBytes> witnesses;
  const Result<void> agreed = impl_->run(Use::reveal, [&](const Session& session) -> Result<void> {
    const Result<Consent> consent = consent_to(session, bundle);
    if (!consent) return pass_on(consent);
    for (std::size_t i = 0; i < consent->places.size(); ++i) {
      witnesses.emplace(consent->places[i], consent->draft->witnesses[i].expose());
    }
    return {};
  });
  if (!agreed) return agreed;
  std::vector<Bytes> made = proofs;
  made.resize(bundle.actions.size());
  for (const auto& [place, witness] : witnesses) {
    Result<Bytes> proof = notes::prove(impl_->hashes(), bundle, place, witness);
    wipe_stack();
    if (!proof) return pass_on(proof);
    made[place] = std::move(*proof);
  }
  proofs = std::move(made);
  return {};
}

Result<void> Wallet::drop(const Bundle& bundle) {
  return impl_->run(Use::spend, [&](const Session& session) {
    std::erase_if(session.book.drafts,
                  [&](const KeptDraft& draft) { return shares_an_action(draft, bundle); });
    return Result<void>();
  });
}

Result<std::string> Wallet::ticket(std::uint64_t position, const Address& venue) {
  return impl_->run(Use::reveal,
                    [&](const Session& session) { return write_ticket(session, position, venue); });
}

Result<Address> Wallet::venue_address() {
  return impl_->run(Use::reveal, [](const Session& session) {
    Result<Address> address = session.keyring.address(0);
    address->venue = session.keyring.venue_key();
    return address;
  });
}

Result<Order> Wallet::take_ticket(std::string_view ticket, Seconds now) {
  return impl_->run(Use::spend,
                    [&](const Session& session) { return enter_ticket(session, ticket, now); });
}

Result<Bundle> Wallet::fill(const Take& first, const std::optional<Take>& second,
                            const Framing& framing) {
  return impl_->draft(
      framing, [&](const Session& session) { return draft_fill(session, first, second, framing); });
}

}  // namespace twinseal::settle::notes
