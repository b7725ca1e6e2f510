#include "signed/chain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <string>

#include "signed/family.hpp"

namespace twinseal::signed_item {
namespace {

std::unexpected<Rejection> not_after(const hash::Blake3Digest& head, const Link& link) {
  if (link.hash == head) {
    return refused({Reason::chain_broken, "it repeats the item at the end of its signer's chain"});
  }
  return refused({Reason::chain_broken,
                  fmt::format("{}, but its signer's chain so far ends in {}: an item is missing, "
                              "repeated or out of order, or the chain forks",
                              link.parent ? "its parent is " + to_hex(*link.parent)
                                          : std::string("it has no parent"),
                              to_hex(head))});
}

}  // namespace

Checked<void> Chains::extend(ByteView signer, const Link& link) {
  SignerKey key{};
  assert(signer.size() == key.size());
  std::ranges::copy(signer.first<kEd25519KeySize>(), key.begin());
  const auto found = heads_.find(key);
  if (found == heads_.end()) return begin(key, link);

  const Head head = found->second;
  if (link.group_id && link.group_id <= head.group_id) {
    return refused({Reason::chain_broken,
                    fmt::format("it is group {}, but its signer's chain has reached group {}",
                                *link.group_id, head.group_id.value_or(0))});
  }
  const bool continues = link.parent == head.hash;
  if (continues || link.group_id) found->second = {.hash = link.hash, .group_id = link.group_id};
  if (!continues) return not_after(head.hash, link);
  return {};
}

Checked<void> Chains::begin(const SignerKey& signer, const Link& link) {
  if (heads_.size() >= max_signers_) {
    return unconfirmed({Reason::limit_exceeded,
                        fmt::format("its chain was not checked, since the limit is the chains of "
                                    "{} signers; --no-chain judges each item by itself",
                                    max_signers_)});
  }
  heads_.emplace(signer, Head{.hash = link.hash, .group_id = link.group_id});
  if (!link.parent) return {};
  return unconfirmed({Reason::parent_unknown,
                      fmt::format("its parent {} did not come before it; give the chain from its "
                                  "beginning, or judge each item by itself with --no-chain",
                                  to_hex(*link.parent))});
}

}  // namespace twinseal::signed_item
