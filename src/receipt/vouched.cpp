// The set of objects that accepted receipts vouch for.
#include <algorithm>
#include <deque>
#include <map>
#include <utility>
#include <vector>

#include <twinseal/receipt_log.hpp>

#include "base/fail.hpp"

namespace twinseal {

struct VouchedObjects::Impl {
  struct Entry {
    ReceiptHash content_hash;
    std::uint32_t signer;
  };

  std::uint32_t number_of(const PublicKey& signer) {
    const auto [found, is_new] =
        numbers.try_emplace(signer.fingerprint(), static_cast<std::uint32_t>(signers.size()));
    if (is_new) signers.push_back(signer);
    return found->second;
  }

  // Brings the entries from `first` on into order, and keeps one for each object: a hybrid signer's
  // if there is one.
  void merge(std::size_t first) {
    const auto precedes = [this](const Entry& a, const Entry& b) {
      if (const auto order = a.content_hash <=> b.content_hash; order != 0) return order < 0;
      return std::pair(signers[a.signer].kind() != KeyKind::hybrid, a.signer) <
             std::pair(signers[b.signer].kind() != KeyKind::hybrid, b.signer);
    };
    const auto middle = entries.begin() + static_cast<std::ptrdiff_t>(first);
    std::sort(middle, entries.end(), precedes);
    std::inplace_merge(entries.begin(), middle, entries.end(), precedes);
    entries.erase(std::ranges::unique(entries, {}, &Entry::content_hash).begin(), entries.end());
  }

  // Neither moves its elements as it grows.
  std::deque<Entry> entries;
  std::deque<PublicKey> signers;
  std::map<std::string, std::uint32_t> numbers;
};

VouchedObjects::VouchedObjects() : impl_(std::make_unique<Impl>()) {}
VouchedObjects::VouchedObjects(VouchedObjects&& other) noexcept = default;
VouchedObjects& VouchedObjects::operator=(VouchedObjects&& other) noexcept = default;
VouchedObjects::~VouchedObjects() = default;

Result<VouchedObjects::Counts> VouchedObjects::add(ReceiptReader& receipts,
                                                   ReceiptVerifier& verifier) {
  const std::size_t first = impl_->entries.size();
  Counts counts;
  std::shared_ptr<const PublicKey> signer;
  std::uint32_t number = 0;
  auto items = receipts.next();
  for (; items && !items->empty(); items = receipts.next()) {
    const auto verdicts = verifier.verify(*items);
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
      if (!verdicts[i]) {
        ++(verdicts[i].error().verdict == Verdict::refused ? counts.refused : counts.unconfirmed);
        continue;
      }
      ++counts.accepted;
      const auto* object = std::get_if<ObjectReceipt>(&(*items)[i].receipt);
      if (object == nullptr) continue;
      if (signer != verdicts[i]->signer) {
        signer = verdicts[i]->signer;
        number = impl_->number_of(*signer);
      }
      impl_->entries.push_back({object->content_hash, number});
    }
  }
  if (!items) {
    impl_->entries.resize(first);
    return pass_on(items);
  }
  impl_->merge(first);
  return counts;
}

const PublicKey* VouchedObjects::voucher_of(const ReceiptHash& content_hash) const {
  const auto found =
      std::ranges::lower_bound(impl_->entries, content_hash, {}, &Impl::Entry::content_hash);
  if (found == impl_->entries.end() || found->content_hash != content_hash) return nullptr;
  return &impl_->signers[found->signer];
}

const PublicKey* VouchedObjects::voucher_of_line(std::string_view line) const {
  const std::string_view object = object_of_line(line);
  return object.empty() ? nullptr : voucher_of(content_hash(bytes_of(object)));
}

}  // namespace twinseal
