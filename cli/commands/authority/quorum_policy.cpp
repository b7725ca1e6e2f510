#include <fmt/core.h>

#include <filesystem>
#include <set>

#include <twinseal/text.hpp>

#include "commands/authority/describe.hpp"
#include "commands/authority/typed.hpp"
#include "console.hpp"
#include "stream.hpp"

namespace twinseal::cli {
namespace {

// A bare public key stands under its file's name and its fingerprint.
settle::KeyRecord member_in_file(const std::string& path, const QuorumPolicyOptions& options,
                                 settle::Purpose purpose) {
  if (has_extension(path, ".json")) {
    const WholeFile file = read_form(path, settle::kMaxKeyRecordSize);
    return file.setting(parse_key_record(file));
  }
  const settle::SuiteKey key = load_suite_key(path);
  settle::KeyRecord record{.participant_id = std::filesystem::path(path).stem(),
                           .key_id = key.fingerprint(),
                           .suite = key.suite(),
                           .purpose = purpose,
                           .public_key = {key.bytes().begin(), key.bytes().end()}};
  set_validity(record, options.validity, 0);
  return record;
}

settle::KeyRecord member_in_registry(RegistryFile& registry, const std::string& typed,
                                     settle::Purpose purpose) {
  const settle::KeyRecord record = must(registry->find(registry.key_id(typed)));
  const auto live = registry->lookup({record.key_id, record.key_version}, purpose, seconds_now());
  if (!live && live.error().reason != Reason::not_yet_valid) throw Failure(live.error().message);
  return record;
}

}  // namespace

ExitStatus run(const QuorumPolicyOptions& options) {
  settle::QuorumPolicy policy{
      .kind = options.zkfmi ? settle::QuorumKind::zkfmi : settle::QuorumKind::certificate,
      .epoch = options.epoch,
      .purpose = typed_purpose(options.purpose, "--purpose"),
      .context = {options.context.begin(), options.context.end()},
      .threshold = options.threshold};
  if (options.classical_binding) {
    policy.classical_binding =
        must(parse_typed_hash(*options.classical_binding), "--classical-binding");
  }

  std::set<std::string> names;
  std::optional<RegistryFile> registry;
  if (options.registry) registry.emplace(*options.registry);
  for (const std::string& member : options.members) {
    policy.members.push_back({static_cast<std::uint16_t>(policy.members.size() + 1),
                              registry ? member_in_registry(*registry, member, policy.purpose)
                                       : member_in_file(member, options, policy.purpose)});
    const std::string& name = policy.members.back().key.participant_id;
    if (!names.insert(name).second) {
      throw Failure(fmt::format("two members are both {}", printable(name)),
                    "a public key stands under its file's name, without the folder");
    }
  }

  const settle::Committee committee = must(settle::Committee::create(std::move(policy)));
  write_new_form(options.output, "policies", must(committee.json()));
  print_note(fmt::format("{} of {}, committee {}", options.threshold, options.members.size(),
                         to_hex(committee.hash())));
  if (options.threshold <= options.members.size() / 2) {
    print_note("that is no majority, so two groups with nobody in common can each approve");
  }
  return ExitStatus::success;
}

}  // namespace twinseal::cli
