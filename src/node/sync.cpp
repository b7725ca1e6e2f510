// Feeding a wallet from a node.
#include <twinseal/settle/ledger/notes.hpp>

#include <algorithm>
#include <iterator>

#include "base/fail.hpp"

namespace twinseal::settle::ledger {
namespace {

// Small enough that progress shows, and that little is lost if a scan is cut off.
constexpr std::size_t kSyncPageSize = 200;

Result<std::vector<notes::Settled>> verified_bundles(ReceiptVerifier& verifier,
                                                     const NotePage& page,
                                                     std::uint64_t first_serial) {
  std::vector<notes::Settled> bundles;
  for (const Receipt& receipt : page.receipts) {
    Result<notes::Settled> settled = settled_of(verifier, receipt);
    if (!settled) return pass_on(settled);
    if (settled->serial != first_serial + bundles.size()) break;
    bundles.push_back(std::move(*settled));
  }
  if (bundles.size() == page.receipts.size() && (!bundles.empty() || first_serial >= page.total))
    return bundles;
  return fail(Reason::chain_broken, "the node has left out the notes of serial {}",
              first_serial + bundles.size());
}

// A large wallet takes several pages at once, or a sync would be quadratic in its size. What was
// verified before a failure is left in `batch`.
Result<void> fetch_batch(Client& node, ReceiptVerifier& verifier, const notes::Bookmark& known,
                         std::uint64_t& goal, std::vector<notes::Settled>& batch) {
  do {
    const std::uint64_t next = known.scanned + batch.size();
    const Result<NotePage> page = node.notes(next, kSyncPageSize);
    if (!page) return pass_on(page);
    auto bundles = verified_bundles(verifier, *page, next);
    if (!bundles) return pass_on(bundles);
    std::ranges::move(*bundles, std::back_inserter(batch));
    goal = std::min(goal, page->total);
  } while (batch.size() < known.batch && known.scanned + batch.size() < goal);
  return {};
}

}  // namespace

Result<void> sync(notes::Wallet& wallet, Client& node, const Genesis& genesis,
                  const SyncProgress& progress) {
  if (wallet.net() != net_of(genesis))
    return fail(Reason::wrong_scope, "the wallet is another ledger's");
  Result<notes::Bookmark> known = wallet.bookmark();
  if (!known) return pass_on(known);
  const Result<Epochs> epochs = node.epochs();
  if (!epochs) return pass_on(epochs);
  ReceiptVerifier verifier(genesis);
  if (const Result<Profile> learnt = verifier.learn(*epochs); !learnt) return pass_on(learnt);

  // A ledger that keeps growing must not keep this from ending.
  std::uint64_t goal = UINT64_MAX;
  for (; known; known = wallet.bookmark()) {
    std::vector<notes::Settled> batch;
    const Result<void> fetched = fetch_batch(node, verifier, *known, goal, batch);
    if (!batch.empty()) {
      if (const Result<void> scanned = wallet.scan(batch); !scanned) return scanned;
    }
    if (!fetched) return fetched;
    const std::uint64_t done = known->scanned + batch.size();
    if (progress) progress(done, std::max(done, goal));
    if (done >= goal) return {};
  }
  return pass_on(known);
}

}  // namespace twinseal::settle::ledger
