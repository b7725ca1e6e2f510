// Feeding a wallet from a node.
#include <twinseal/settle/ledger/notes.hpp>

#include <algorithm>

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

}  // namespace

Result<void> sync(notes::Wallet& wallet, Client& node, const Genesis& genesis,
                  const SyncProgress& progress) {
  if (wallet.net() != net_of(genesis))
    return fail(Reason::wrong_scope, "the wallet is another ledger's");
  const Result<notes::Bookmark> known = wallet.bookmark();
  if (!known) return pass_on(known);
  const Result<Epochs> epochs = node.epochs();
  if (!epochs) return pass_on(epochs);
  ReceiptVerifier verifier(genesis);
  if (const Result<Profile> learnt = verifier.learn(*epochs); !learnt) return pass_on(learnt);

  // A ledger that keeps growing must not keep this from ending.
  std::optional<std::uint64_t> goal;
  for (std::uint64_t done = known->scanned; !goal || done < *goal;) {
    const Result<NotePage> page = node.notes(done, kSyncPageSize);
    if (!page) return pass_on(page);
    const auto bundles = verified_bundles(verifier, *page, done);
    if (!bundles) return pass_on(bundles);
    if (const Result<void> scanned = wallet.scan(*bundles); !scanned) return scanned;
    done += bundles->size();
    goal = std::min(goal.value_or(page->total), page->total);
    if (progress) progress(done, std::max(done, *goal));
  }
  return {};
}

}  // namespace twinseal::settle::ledger
