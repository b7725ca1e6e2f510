// What a registry's administrator does.
#include <fmt/core.h>

#include <twinseal/text.hpp>

#include "commands/authority/describe.hpp"
#include "commands/authority/typed.hpp"
#include "console.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

// Each change is read and shown before the administrator is asked for a passphrase.
class Administration {
 public:
  explicit Administration(const RegistryChangeOptions& options)
      : options_(&options), registry_(options.registry) {}

  void enrol() {
    const WholeFile file = read_subject(settle::kMaxKeyRecordSize);
    const auto enrolment = file.item(settle::Enrolment::parse(file.contents));
    const settle::Consent consent = ask("enrolling this key", describe_record(enrolment.record));
    file.item(registry_->enrol(enrolment, seconds_now(), consent));
    print_note("enrolled " + printable(enrolment.record.key_id));
  }

  void rotate() {
    const WholeFile file = read_subject(settle::kMaxKeyRecordSize);
    const auto successor = file.item(settle::KeyRecord::parse(file.contents));
    const settle::Consent consent = ask("rotating to this key", describe_record(successor));
    file.item(registry_->rotate(successor, seconds_now(), consent));
    print_note("rotated to " + printable(successor.key_id));
  }

  void revoke() {
    const WholeFile place{.name = printable(options_->registry)};
    const auto record = place.item(registry_->find(registry_.key_id(options_->subject)));
    const settle::Seconds at = typed_seconds(options_->at, "--at");
    const settle::Consent consent = ask("revoking this key", describe_record(record));
    for (const auto& id :
         place.item(registry_->revoke(record.key_id, at, seconds_now(), consent))) {
      const settle::Seconds end = must(registry_->find(id)).revoked_at.value_or(at);
      print_note(fmt::format("{} ends at {}", printable(id), settle::time_text(end)));
    }
  }

  void import() {
    const WholeFile file = read_subject(settle::kMaxSnapshotSize);
    const settle::Consent consent = ask("importing " + file.name, {});
    const std::size_t changed =
        file.item(registry_->import_snapshot(file.contents, seconds_now(), consent));
    print_note(counted(changed, "key") + " added or revoked");
  }

  void archive() {
    const WholeFile file = read_subject(settle::kMaxQuorumFormSize);
    const auto committee = file.item(settle::Committee::parse(file.contents));
    file.item(registry_->archive(committee, ask("archiving", describe_committee(committee))));
    print_note("archived " + file.name);
  }

  void hand_over() {
    const settle::SuiteKey key = load_suite_key(options_->subject);
    const settle::Consent consent = ask("handing over to this key", describe_suite_key(key));
    WholeFile{.name = printable(options_->subject)}.item(registry_->hand_over(key, consent));
    print_note("the administrator is now " + key.fingerprint());
  }

 private:
  [[nodiscard]] WholeFile read_subject(std::size_t limit) const {
    return read_form(options_->subject, limit, ExitStatus::refused);
  }

  settle::Consent ask(std::string_view activity, const Description& change) {
    print_note(activity);
    write_diagnostics(change.text());
    return consent_of(key_.emplace(load_secret<settle::SigningKey>(options_->administrator)));
  }

  const RegistryChangeOptions* options_;
  RegistryFile registry_;
  std::optional<settle::SigningKey> key_;
};

}  // namespace

ExitStatus run(const RegistryInitOptions& options) {
  const settle::SuiteKey administrator = load_suite_key(options.administrator);
  const settle::Deployment deployment =
      must(settle::Deployment::create(options.deployment, must(settle::find_mode(options.mode))));
  must(settle::create_store(options.registry, [&](settle::Store& store) -> Result<void> {
    const auto made =
        settle::KeyRegistry::create(store, options.network, deployment, administrator);
    return made ? Result<void>() : std::unexpected(made.error());
  }));
  print_note("wrote " + printable(options.registry));
  return ExitStatus::success;
}

ExitStatus run(const RegistryChangeOptions& options) {
  using enum RegistryChangeOptions::Change;
  Administration administration(options);
  switch (options.change) {
    case enrol:
      administration.enrol();
      break;
    case rotate:
      administration.rotate();
      break;
    case revoke:
      administration.revoke();
      break;
    case import:
      administration.import();
      break;
    case archive:
      administration.archive();
      break;
    case hand_over:
      administration.hand_over();
      break;
  }
  return ExitStatus::success;
}

}  // namespace twinseal::cli
