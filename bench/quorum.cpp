// What a quorum's approval costs a signer, and its verifier from its bytes to a verdict.
#include <algorithm>
#include <memory>
#include <random>

#include <twinseal/settle/quorum.hpp>

#include "rows.hpp"

namespace twinseal::bench {
namespace {

using namespace settle;  // NOLINT(google-build-using-namespace)

constexpr Seconds kQuorumNow = 1000;
constexpr std::size_t kApprovals = 64;
constexpr std::size_t kApprovedSize = 512;

// Each approval is of its own message, by members drawn at random.
struct Approving {
  QuorumKind kind;
  std::uint16_t threshold;
  std::uint16_t size;

  Work operator()() const { return work().verify; }

  [[nodiscard]] QuorumWork work() const {
    const bool zkfmi = kind == QuorumKind::zkfmi;
    QuorumPolicy policy{.kind = kind, .context = {1}, .threshold = threshold};
    policy.classical_binding.fill(zkfmi ? 1 : 0);
    const auto keys = std::make_shared<std::vector<SigningKey>>();
    std::vector<std::uint16_t> nodes;
    for (std::uint16_t node = 1; node <= size; ++node) {
      const Suite suite = zkfmi ? Suite::ml_dsa_65 : Suite::composite;
      const SuiteKey& key = keys->emplace_back(must(SigningKey::generate(suite))).public_key();
      const std::string name = std::to_string(node);
      const Bytes raw(key.bytes().begin(), key.bytes().end());
      policy.members.push_back({node, {name, name, suite, 1, policy.purpose, raw, 0, ~Seconds{0}}});
      nodes.push_back(node);
    }
    const Committee committee = must(Committee::create(policy));

    auto cases = std::make_shared<std::vector<std::pair<Bytes, Bytes>>>();
    std::mt19937 random(1);
    while (cases->size() < kApprovals) {
      const Bytes message(kApprovedSize, static_cast<std::uint8_t>(cases->size()));
      std::vector<std::uint16_t> signers;
      std::ranges::sample(nodes, std::back_inserter(signers), threshold, random);
      std::vector<Approval> shares;
      shares.reserve(signers.size());
      for (const std::uint16_t node : signers) {
        shares.push_back(must(committee.sign_share(node, (*keys)[node - 1], message, kQuorumNow)));
      }
      cases->emplace_back(message,
                          must(must(committee.assemble(shares, message, kQuorumNow)).encode()));
    }

    const Verifier verifier = must(Verifier::create());
    committee.prepare_keys(verifier);
    const auto share_of = [=](const Bytes& message) {
      return must(must(committee.sign_share(1, keys->front(), message, kQuorumNow)).encode());
    };
    const auto sign = [=] {
      for (const auto& [message, bytes] : *cases) share_of(message);
      return Pass{cases->size()};
    };
    const auto verify = [=] {
      for (const auto& [message, bytes] : *cases) {
        expect(committee.verify(must(Approval::decode(bytes)), message, kQuorumNow, verifier)
                   .has_value());
      }
      return Pass{cases->size()};
    };
    return {sign, verify, share_of(cases->front().first).size(), cases->front().second.size()};
  }
};

}  // namespace

QuorumWork certificate_work(std::uint16_t threshold, std::uint16_t size) {
  return Approving{QuorumKind::certificate, threshold, size}.work();
}

std::vector<Row> quorum_rows() {
  return {{"quorum: verify a 3-of-7 certificate", Approving{QuorumKind::certificate, 3, 7}, 1.0},
          {"quorum: verify a 43-of-64 certificate", Approving{QuorumKind::certificate, 43, 64}, 8},
          {"quorum: verify zkFMI's 3-of-7 approval", Approving{QuorumKind::zkfmi, 3, 7}}};
}

}  // namespace twinseal::bench
