// Keys, assets, venues and epochs.
#include <algorithm>

#include <twinseal/settle/registry.hpp>

#include "ledger/rules.hpp"

namespace twinseal::settle::ledger {

Result<void> check_admitted(const Profile& profile, Suite suite) {
  if (std::ranges::binary_search(profile.suites, suite)) return {};
  return fail(Reason::unsupported_suite, "epoch {} admits no {} key", profile.epoch,
              name_of(suite));
}

// Governance's quorum has been checked, so the registry has no administrator to ask.
Result<void> Rules::operator()(const Enrol& enrol) {
  const KeyRecord& record = enrol.request.record;
  const std::string name = row::party(record.participant_id);
  const Party party = state_->read<Party>(name).value_or(Party());
  if (party.type != Party::kParticipant)
    return fail(Reason::already_exists, "{} is a venue", record.participant_id);
  if (const Result<void> fit = check_admitted(*profile_, record.suite); !fit) return fit;
  state_->write(name, party);
  return KeyRegistry::open(*state_).value().enrol(enrol.request, now_, {});
}

Result<void> Rules::operator()(const Rotate& rotate) {
  if (const Result<void> fit = check_admitted(*profile_, rotate.successor.suite); !fit) return fit;
  return KeyRegistry::open(*state_).value().rotate(rotate.successor, now_, {});
}

Result<void> Rules::operator()(const Revoke& revoke) {
  const auto ended = KeyRegistry::open(*state_).value().revoke(
      genesis_->charter().deployment + '/' + revoke.key, std::max(revoke.at, now_), now_, {});
  return ended ? Result<void>() : pass_on(ended);
}

Result<void> Rules::operator()(const RegisterAsset& entry) {
  if (asset_named(entry.asset))
    return fail(Reason::already_exists, "{} is registered already", entry.asset);
  state_->write(row::asset(entry.asset), AssetRow{entry.asset, entry.decimals});
  return {};
}

Result<void> Rules::operator()(const AddIssuer& entry) {
  Result<AssetRow> asset = asset_named(entry.asset);
  if (!asset) return pass_on(asset);
  if (const Result<void> known = check_participant(entry.issuer); !known) return known;
  const auto place = std::ranges::lower_bound(asset->issuers, entry.issuer);
  if (place != asset->issuers.end() && *place == entry.issuer) {
    return fail(Reason::already_exists, "{} issues {} already", entry.issuer, entry.asset);
  }
  asset->issuers.insert(place, entry.issuer);
  state_->write(row::asset(entry.asset), *asset);
  return {};
}

Result<void> Rules::operator()(const RemoveIssuer& entry) {
  Result<AssetRow> asset = asset_named(entry.asset);
  if (!asset) return pass_on(asset);
  if (std::erase(asset->issuers, entry.issuer) == 0) {
    return fail(Reason::not_found, "{} is no issuer of {}", entry.issuer, entry.asset);
  }
  state_->write(row::asset(entry.asset), *asset);
  return {};
}

Result<void> Rules::operator()(const RegisterVenue& entry) {
  const std::string name = row::party(entry.venue);
  const Party party = state_->read<Party>(name).value_or(Party{.type = Party::kVenue});
  if (party.type != Party::kVenue)
    return fail(Reason::already_exists, "{} is a participant", entry.venue);
  if (const Result<void> fit = check_admitted(*profile_, entry.committee.suite); !fit) return fit;
  state_->write(name, party);
  state_->write(row::venue(entry.venue), entry.committee);
  return {};
}

Result<void> Rules::operator()(const NewEpoch& epoch) {
  if (state_->read<Profile>(row::kProfile).value().epoch != profile_->epoch) {
    return fail(Reason::invalid_argument, "this block has started an epoch already");
  }
  if (epoch.profile.epoch != profile_->epoch + 1) {
    return fail(Reason::invalid_argument, "the next epoch is {}, not {}", profile_->epoch + 1,
                epoch.profile.epoch);
  }
  if (const Result<void> fit = epoch.profile.check(genesis_->charter().mode); !fit) return fit;
  state_->write(row::kProfile, epoch.profile);
  return {};
}

}  // namespace twinseal::settle::ledger
