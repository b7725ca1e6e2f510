// Verifying items of any family: read each, check all their signatures at once, conclude each.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <twinseal/record.hpp>

#include "base/lifetimes.hpp"
#include "signed/family.hpp"
#include "signed/signatures.hpp"

namespace twinseal::signed_item {

// Enough to keep the verifier's lanes full, and few enough to stay in the processor's cache.
inline constexpr std::size_t kBatchSize = 64;

// The policy's verifier, or else the shared one.
[[nodiscard]] inline Result<Verifier> verifier_of(const Policy& policy) {
  return policy.verifier ? *policy.verifier : Verifier::shared();
}

// The policy's time, or else now.
[[nodiscard]] inline Time time_of(const Policy& policy) { return policy.at ? *policy.at : now(); }

// What the verifier needs of an item. Its memory is used again, so `message` starts out stale.
struct Envelope {
  Signatures signatures;
  std::string message;
};

// A family's own checks, which `Rules` gives in two parts:
//
//   Result<Body> read(std::string_view item, Envelope& out) const;   those before the signatures
//   Checked<Value> conclude(Body body, const Signer& signer) const;  those after, if they hold
//
// Neither may verify other items of the same `Rules`.
template <class Rules>
class BatchCheck {
 public:
  using Outcomes = std::vector<Checked<typename Rules::Value>>;

  BatchCheck(const Family& family, const Policy& policy, const Rules& rules)
      : family_(family), policy_(policy), rules_(rules) {}

  // An outcome for each item, in order.
  [[nodiscard]] Outcomes run(std::span<const std::string_view> items) const {
    Outcomes outcomes;
    const auto verifier = verifier_of(policy_);
    if (!verifier) {
      outcomes.assign(items.size(), unconfirmed(verifier.error()));
      return outcomes;
    }
    outcomes.reserve(items.size());
    for (std::size_t done = 0; done < items.size(); done += kBatchSize) {
      run_batch(*verifier, items.subspan(done, std::min(kBatchSize, items.size() - done)),
                outcomes);
    }
    return outcomes;
  }

 private:
  using Body = typename Rules::Body;

  // A thread keeps a message's buffer up to this size.
  static constexpr std::size_t kLargestKept = std::size_t{16} << 10;

  void run_batch(const Verifier& verifier, std::span<const std::string_view> items,
                 Outcomes& outcomes) const {
    std::vector<Envelope> temporary;
    auto* const kept = kept_by_thread<std::vector<Envelope>, Rules>();
    std::vector<Envelope>& envelopes = kept != nullptr ? *kept : temporary;
    if (envelopes.size() < items.size()) envelopes.resize(items.size());

    std::vector<Result<Body>> bodies;
    std::vector<SignedMessage> batch;
    bodies.reserve(items.size());
    batch.reserve(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
      Envelope& envelope = envelopes[i];
      bodies.push_back(rules_.read(items[i], envelope));
      if (bodies.back()) batch.push_back(envelope.signatures.over(bytes_of(envelope.message)));
    }

    const std::vector<SignatureStatus> statuses = verifier.verify_batch(batch);
    std::size_t next = 0;
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (bodies[i]) {
        outcomes.push_back(conclude(std::move(*bodies[i]), batch[next], statuses[next]));
        ++next;
      } else {
        outcomes.emplace_back(refused(std::move(bodies[i].error())));
      }
      if (envelopes[i].message.capacity() > kLargestKept) std::string().swap(envelopes[i].message);
    }
  }

  [[nodiscard]] Checked<typename Rules::Value> conclude(Body body, const SignedMessage& item,
                                                        SignatureStatus status) const {
    auto valid = judge(status, !item.ml_dsa_key.empty(), family_, policy_.require_hybrid);
    if (!valid) return refused(std::move(valid.error()));
    return rules_.conclude(std::move(body),
                           {.ed25519 = item.ed25519_key, .ml_dsa = item.ml_dsa_key});
  }

  const Family& family_;
  const Policy& policy_;
  const Rules& rules_;
};

}  // namespace twinseal::signed_item
