#include "note/wallet/consent.hpp"

#include <algorithm>

#include <twinseal/text.hpp>

#include "base/fail.hpp"

namespace twinseal::settle::notes {
namespace {

// Those that are not the draft's.
std::vector<const Transfer*> other_transfers(const Bundle& bundle, const Consent& consent) {
  std::vector<const Transfer*> others;
  for (std::size_t place = 0; place < bundle.actions.size(); ++place) {
    const Transfer* const transfer = std::get_if<Transfer>(&bundle.actions[place]);
    if (transfer != nullptr && std::ranges::count(consent.places, place) == 0) {
      others.push_back(transfer);
    }
  }
  return others;
}

// Only ordinary notes count, and only once their envelopes have opened.
Result<void> check_delivered(const Session& session, const std::vector<const Transfer*>& others,
                             const Quantity& due) {
  const Word asset = session.hashes().asset(due.asset);
  Amount lacking = due.amount;
  for (const Transfer* const transfer : others) {
    for (const Output& output : transfer->outputs) {
      // Another file of the same secret may have drafted it. Then its change would pass for a
      // payment, or one output would settle both drafts.
      if (session.sent(*transfer, output)) {
        return fail(Reason::not_found,
                    "the transaction has an action of this wallet besides its draft");
      }
      const std::optional<Entry> entry = session.receive(output);
      if (entry && !entry->opening.reserved && entry->opening.note.asset == asset) {
        lacking -= std::min(lacking, entry->opening.note.value);
      }
    }
  }
  if (lacking == 0) return {};
  return fail(Reason::content_mismatch, "the transaction does not deliver this wallet all its {}",
              printable(due.asset));
}

}  // namespace

bool shares_an_action(const KeptDraft& draft, const Bundle& bundle) {
  return std::ranges::find_first_of(draft.bundle.actions, bundle.actions) !=
         draft.bundle.actions.end();
}

Result<Consent> consent_to(const Session& session, const Bundle& bundle) {
  if (const Result<void> fit = bundle.check(); !fit) return pass_on(fit);
  const std::vector<KeptDraft>& drafts = session.book.drafts;
  const auto is_in_it = [&](const KeptDraft& draft) { return shares_an_action(draft, bundle); };
  // With two, one output could be taken to settle both.
  if (const auto count = std::ranges::count_if(drafts, is_in_it); count != 1) {
    return fail(Reason::not_found,
                "the transaction has {} of this wallet's drafts, and must have one",
                count == 0 ? "none" : "several");
  }
  Consent consent = {&*std::ranges::find_if(drafts, is_in_it)};
  const Bundle& drafted = consent.draft->bundle;
  for (const Action& action : drafted.actions) {
    consent.places.push_back(std::ranges::find(bundle.actions, action) - bundle.actions.begin());
  }
  if (std::ranges::count(consent.places, bundle.actions.size()) > 0 ||
      bundle.memo != drafted.memo || bundle.not_before != drafted.not_before ||
      bundle.not_after != drafted.not_after) {
    return fail(Reason::not_found, "the transaction changes this wallet's actions, times or memo");
  }
  const Result<void> delivered =
      check_delivered(session, other_transfers(bundle, consent), consent.draft->due());
  if (!delivered) return pass_on(delivered);
  return consent;
}

}  // namespace twinseal::settle::notes
