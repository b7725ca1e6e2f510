// A registry as zkFMI's snapshot, and back.
#include <algorithm>
#include <map>
#include <set>

#include <twinseal/settle/registry.hpp>

#include "authority/encoding.hpp"
#include "authority/key_record_codec.hpp"
#include "authority/registry_rules.hpp"
#include "json/string.hpp"

namespace twinseal::settle {
namespace {

constexpr FormKind kSnapshotForm = {.what = "the snapshot", .max_size = kMaxSnapshotSize};

// Takes records in order of generation, so that each finds its predecessor.
class SnapshotMerge {
 public:
  SnapshotMerge(RegistryTables& tables, std::span<const KeyRecord> records) : tables_(&tables) {
    for (const KeyRecord& record : records) {
      if (record.rotation_proof) replaced_there_.insert(record.rotation_proof->old_key_id);
    }
  }

  Result<void> take(KeyRecord record) {
    if (const Result<void> shaped = record.check_shape(); !shaped) return pass_on(shaped);
    if (std::optional<KeyRecord> ours = tables_->find(record.key_id)) return update(*ours, record);
    if (const Result<void> follows = check_descent(record); !follows) return pass_on(follows);
    if (const Result<void> fit = check_unseen(*tables_, record); !fit) return pass_on(fit);

    // A classical key may stay in a post-quantum registry as history.
    const Seconds end = std::min(record.revoked_at.value_or(record.not_after), record.not_after);
    const Result<void> admitted = tables_->state().deployment.admit_key(record.suite);
    if (!admitted && end > tables_->state().clock) return pass_on(admitted);

    const std::optional<Seconds> inherited = inherited_by(record);
    revoked_here_.emplace(record.key_id, inherited);
    tables_->insert(record);
    if (inherited) tables_->end_at(record, *inherited);
    return {};
  }

 private:
  Result<void> update(KeyRecord& ours, const KeyRecord& theirs) {
    if (binding_of(ours) != binding_of(theirs) || ours.rotation_proof != theirs.rotation_proof) {
      return fail(Reason::duplicate_key, "the registry has another record under this id");
    }
    revoked_here_.emplace(ours.key_id, ours.revoked_at);
    if (!theirs.revoked_at) return {};
    // A key that was revoked there does not escape by having been rotated here. If both sides
    // rotated it, an end before our rotation can only be read as a revocation.
    const bool sooner = ours.revoked_at && *theirs.revoked_at < *ours.revoked_at;
    if (sooner || !replaced_there_.contains(ours.key_id)) {
      end_line(*tables_, ours, *theirs.revoked_at);
    } else {
      tables_->end_at(ours, *theirs.revoked_at);
    }
    return {};
  }

  Result<void> check_descent(const KeyRecord& record) {
    if (record.rotation_proof.has_value() != (record.key_version > 1)) {
      return fail(Reason::invalid_rotation, "every generation but the first has a rotation proof");
    }
    if (!record.rotation_proof) return {};
    const Result<KeyRecord> old = find_record(*tables_, record.rotation_proof->old_key_id);
    if (!old) return pass_on(old);
    if (!old->revoked_at) return fail(Reason::invalid_rotation, "the old key was never ended");
    if (*old->revoked_at >= std::min(old->not_after, record.not_after)) {
      return fail(Reason::invalid_rotation, "at the rotation, one of the two keys had expired");
    }
    // No rotation precedes its successor's start, so this end is a revocation, dated back.
    if (*old->revoked_at < record.not_before) revoked_here_[old->key_id] = old->revoked_at;
    revoked_here_.emplace(old->key_id, old->revoked_at);
    return check_succession(*tables_, *old, record);
  }

  // A key that was revoked here does not escape by having been rotated elsewhere.
  std::optional<Seconds> inherited_by(const KeyRecord& record) {
    return record.rotation_proof ? revoked_here_[record.rotation_proof->old_key_id] : std::nullopt;
  }

  RegistryTables* tables_;
  std::set<std::string_view> replaced_there_;
  // What each key's revocation was before this snapshot had its say.
  std::map<std::string, std::optional<Seconds>> revoked_here_;
};

Result<std::vector<KeyRecord>> parse_snapshot(std::string_view json) {
  Form form(json, kSnapshotForm);
  form.version();
  std::vector<KeyRecord> records = form.objects("records", read_record_members);
  if (const Result<void> whole = form.finish(); !whole) return pass_on(whole);

  std::ranges::sort(records, {}, &KeyRecord::key_id);
  const auto twice = std::ranges::adjacent_find(records, {}, &KeyRecord::key_id);
  if (twice != records.end()) {
    return fail(Reason::duplicate_key, "the snapshot has the key {} twice",
                json::excerpt(twice->key_id));
  }
  std::ranges::stable_sort(records, {}, &KeyRecord::key_version);
  return records;
}

}  // namespace

Result<std::string> KeyRegistry::export_snapshot() const {
  const Result<std::vector<KeyRecord>> records = list();
  if (!records) return pass_on(records);
  FormWriter out(kSnapshotForm);
  out.number("version", kVersion).objects("records", *records, write_record_members);
  return within_limit(out.finish(), kSnapshotForm);
}

Result<std::vector<std::string>> KeyRegistry::import_snapshot(std::string_view json, Seconds now,
                                                              const Consent& consent) {
  const Result<std::vector<KeyRecord>> records = parse_snapshot(json);
  if (!records) return pass_on(records);
  const auto work = [&](RegistryTables& tables) -> Result<std::vector<std::string>> {
    tables.state().clock = std::max(now, tables.state().clock);
    SnapshotMerge merge(tables, *records);
    for (const KeyRecord& record : *records) {
      const Result<void> taken = merge.take(record);
      if (!taken) return about("the key " + json::excerpt(record.key_id), taken.error());
    }
    const Result<void> agreed =
        obtain_consent(tables, consent, "import", text_of(Sha512::of(bytes_of(json))));
    if (!agreed) return pass_on(agreed);
    std::vector<std::string> ids;
    for (KeyRecord& record : tables.changed()) ids.push_back(std::move(record.key_id));
    return ids;
  };
  return RegistryTables::transact(*store_, Access::write, work);
}

}  // namespace twinseal::settle
