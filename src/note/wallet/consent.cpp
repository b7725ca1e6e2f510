#include "note/wallet/consent.hpp"

#include <algorithm>

#include <twinseal/text.hpp>

#include "base/fail.hpp"

namespace twinseal::settle::notes {
namespace {

// Only ordinary notes from others' actions count, and only once their envelopes have opened.
bool is_delivered(const Session& session, const Bundle& bundle, const Consent& consent) {
  const Quantity& due = consent.draft->due;
  const Word asset = session.hashes().asset(due.asset);
  Amount lacking = due.amount;
  for (std::size_t place = 0; place < bundle.actions.size(); ++place) {
    const Transfer* const transfer = std::get_if<Transfer>(&bundle.actions[place]);
    if (transfer == nullptr || std::ranges::count(consent.places, place) > 0) continue;
    for (const Output& output : transfer->outputs) {
      const std::optional<Entry> entry = session.receive(output);
      if (entry && !entry->opening.reserved && entry->opening.note.asset == asset) {
        lacking -= std::min(lacking, entry->opening.note.value);
      }
    }
  }
  return lacking == 0;
}

}  // namespace

bool shares_an_action(const Draft& draft, const Bundle& bundle) {
  return std::ranges::find_first_of(draft.bundle.actions, bundle.actions) !=
         draft.bundle.actions.end();
}

Result<Consent> consent_to(const Session& session, const Bundle& bundle) {
  if (const Result<void> fit = bundle.check(); !fit) return pass_on(fit);
  const std::vector<Draft>& drafts = session.book.drafts;
  const auto is_in_it = [&](const Draft& draft) { return shares_an_action(draft, bundle); };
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
  if (is_delivered(session, bundle, consent)) return consent;
  return fail(Reason::content_mismatch, "the transaction does not deliver this wallet all its {}",
              printable(consent.draft->due.asset));
}

}  // namespace twinseal::settle::notes
