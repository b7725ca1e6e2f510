#include <twinseal/settle/ledger/genesis.hpp>

#include <algorithm>

#include <twinseal/settle/ledger/forms.hpp>
#include <twinseal/text.hpp>

#include "authority/encoding.hpp"
#include "authority/key_record_codec.hpp"
#include "authority/scheme.hpp"
#include "base/hex.hpp"
#include "json/string.hpp"
#include "ledger/hashing.hpp"
#include "ledger/rosters.hpp"
#include "note/names.hpp"

namespace twinseal::settle::ledger {
namespace {

using notes::kMaxNameSize;

Result<void> check_suites(const Profile& profile, Mode mode) {
  if (std::ranges::adjacent_find(profile.suites, std::greater_equal()) != profile.suites.end()) {
    return fail(Reason::invalid_encoding, "a profile lists each suite once, in order of id");
  }
  for (const Suite suite : profile.suites) {
    if (const auto signs = signing_scheme_of(suite); !signs) return pass_on(signs);
    if (mode == Mode::on && !find_suite(suite)->post_quantum) {
      return fail(Reason::unsupported_suite, "a ledger in the mode on admits no {} key",
                  name_of(suite));
    }
  }
  for (const Suite suite : {profile.validators.suite, profile.governance.suite}) {
    if (!std::ranges::binary_search(profile.suites, suite)) {
      return fail(Reason::unsupported_suite,
                  "a committee's keys are {}, which the profile does not admit", name_of(suite));
    }
  }
  const std::vector<notes::CircuitId>& circuits = profile.proof_systems;
  if (std::ranges::adjacent_find(circuits, std::greater_equal()) == circuits.end()) return {};
  return fail(Reason::invalid_encoding, "a profile lists each proof system once, in order");
}

Result<void> check_limits(const Limits& limits) {
  if (limits.block_transactions == 0 || limits.block_transactions > kMaxBlockTransactions) {
    return fail(Reason::invalid_encoding, "a block's limit is 1 to {} transactions",
                kMaxBlockTransactions);
  }
  if (limits.block_bytes >= kMinBlockBytes && limits.block_bytes <= kMaxBlockBytes) return {};
  return fail(Reason::invalid_encoding, "a block's limit is {} to {} bytes", kMinBlockBytes,
              kMaxBlockBytes);
}

}  // namespace

Result<Hash> parse_hash(std::string_view text) {
  Hash hash;
  if (decode_typed_hex(text, hash)) return hash;
  return fail(Reason::invalid_argument, "{} is not an id, which has 96 hex digits",
              json::excerpt(text));
}

Result<void> check_name(std::string_view name, std::string_view what) {
  const auto opens = [](char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  };
  const auto follows = [&](char c) { return opens(c) || c == '.' || c == '_' || c == '-'; };
  if (!name.empty() && name.size() <= kMaxNameSize && opens(name.front()) &&
      std::ranges::all_of(name, follows)) {
    return {};
  }
  return fail(Reason::invalid_encoding,
              "{} cannot be named {}: a name is 1 to {} letters, digits, '.', '_' and '-', and "
              "opens with a letter or a digit",
              what, json::excerpt(name), kMaxNameSize);
}

Hash Profile::hash() const { return hash_of(domain::kProfile, encode(*this)); }

Result<void> Profile::check(Mode mode) const {
  for (const Result<void>& fit :
       {check_suites(*this, mode), check_limits(limits), check_validators(validators, mode),
        check_roster(governance, "governance")}) {
    if (!fit) return fit;
  }
  return {};
}

Result<Genesis> Genesis::create(Charter charter) {
  // A key's id is the deployment's, a slash and any name.
  const std::string longest_id = charter.deployment + '/' + std::string(kMaxNameSize, 'k');
  for (const Result<void>& fit :
       {check_id(charter.network, "the network"), check_id(charter.deployment, "the deployment"),
        check_id(longest_id, "the deployment, with a slash and the longest name of a key,"),
        charter.profile.check(charter.mode)}) {
    if (!fit) return pass_on(fit);
  }
  if (const auto known = Deployment::create(charter.deployment, charter.mode); !known)
    return pass_on(known);
  if (charter.profile.epoch != 0)
    return fail(Reason::invalid_encoding, "a ledger starts in epoch 0");
  if (charter.time == 0) return fail(Reason::invalid_time, "a genesis needs its time");
  const Hash hash = hash_of(domain::kGenesis, encode(charter));
  return Genesis(std::make_shared<const Charter>(std::move(charter)), hash);
}

Result<Genesis> Genesis::parse(std::string_view json) {
  Result<Charter> charter = ledger::parse<Charter>(json);
  if (!charter) return pass_on(charter);
  return create(std::move(*charter));
}

}  // namespace twinseal::settle::ledger
