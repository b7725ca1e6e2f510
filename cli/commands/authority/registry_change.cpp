// What a registry's administrator does.
#include <fmt/core.h>

#include <twinseal/text.hpp>

#include "commands/authority/describe.hpp"
#include "commands/authority/typed.hpp"
#include "console.hpp"
#include "output.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

std::vector<std::string> ids_in(const settle::RegistryChange& change) {
  std::vector<std::string> ids;
  ids.reserve(change.records.size());
  for (const settle::KeyRecord& record : change.records) ids.push_back(record.key_id);
  return ids;
}

class Administration {
 public:
  explicit Administration(const RegistryChangeOptions& options)
      : options_(&options), registry_(options.registry) {
    if (options.administrator.path.empty() && !options.prepare && !options.signature) {
      throw Failure("the administrator must consent, with -k KEY, or --prepare and then --sig");
    }
  }

  void enrol() {
    const WholeFile file = read_subject(settle::kMaxKeyRecordSize);
    const auto enrolment = file.item(settle::Enrolment::parse(file.contents));
    make(file, "enrolling this key", {}, [&](const settle::Consent& consent) {
      return registry_->enrol(enrolment, seconds_now(), consent);
    });
  }

  void rotate() {
    const WholeFile file = read_subject(settle::kMaxKeyRecordSize);
    const auto successor = file.item(settle::KeyRecord::parse(file.contents));
    make(file, "rotating these keys", {}, [&](const settle::Consent& consent) {
      return registry_->rotate(successor, seconds_now(), consent);
    });
  }

  void revoke() {
    if (options_->administrator.path.empty() && !options_->at) {
      throw Failure("the time is signed, so --prepare and --sig both need the same --at");
    }
    const std::string id = registry_.key_id(options_->subject);
    const settle::Seconds at = typed_seconds(options_->at, "--at");
    make({.name = printable(options_->registry)},
         fmt::format("revoking {} and its successors at {}", printable(id), settle::time_text(at)),
         {}, [&](const settle::Consent& consent) {
           return registry_->revoke(id, at, seconds_now(), consent);
         });
  }

  void import() {
    const WholeFile file = read_subject(settle::kMaxSnapshotSize);
    make(file, "importing " + file.name, {}, [&](const settle::Consent& consent) {
      return registry_->import_snapshot(file.contents, seconds_now(), consent);
    });
  }

  void archive() {
    const WholeFile file = read_subject(settle::kMaxQuorumFormSize);
    const auto committee = file.item(settle::Committee::parse(file.contents));
    make(file, "archiving this policy", describe_policy(committee),
         [&](const settle::Consent& consent) { return registry_->archive(committee, consent); });
  }

  void hand_over() {
    const WholeFile file = read_subject(settle::kMaxKeyRecordSize);
    if (!file.is_json()) {
      throw Failure(file.name + " is no request, which would show that someone holds the new key",
                    "make one with \"twinseal registry request --purpose governance\"");
    }
    const auto request = file.item(settle::Enrolment::parse(file.contents));
    make(file, "handing over to this key", describe_record(request.record),
         [&](const settle::Consent& consent) { return registry_->hand_over(request, consent); });
  }

 private:
  [[nodiscard]] WholeFile read_subject(std::size_t limit) const {
    return read_form(options_->subject, limit, ExitStatus::refused);
  }

  // A trial shows all that the change does, and leaves the registry unlocked while a person reads.
  template <class Change>
  void make(const WholeFile& place, std::string_view activity, const Description& facts,
            const Change& change) {
    std::optional<settle::RegistryChange> shown;
    const auto trial = change([&](const settle::RegistryChange& proposed) -> Result<Bytes> {
      shown = proposed;
      return std::unexpected(Error{Reason::consent_required, "this is a trial"});
    });
    if (!shown) {
      place.item(trial);
      return;
    }
    print_note(activity);
    write_diagnostics(facts.text());
    for (const settle::KeyRecord& record : shown->records) {
      write_diagnostics(describe_record(record).text() + '\n');
    }
    if (options_->prepare) {
      prepare(*shown);
      return;
    }

    const settle::Consent consent = administrators_consent();
    place.item(change([&](const settle::RegistryChange& made) -> Result<Bytes> {
      if (ids_in(made) == ids_in(*shown)) return consent(made);
      return std::unexpected(
          Error{Reason::consent_required, "the registry has changed since this was shown"});
    }));
    print_note(shown->records.empty() ? "done, and no key changed"
                                      : counted(shown->records.size(), "key") + " added or ended");
  }

  void prepare(const settle::RegistryChange& change) {
    Output output(*options_->prepare, {options_->registry, options_->subject});
    output.expect_binary("the change");
    output.finish(text_of(change.message));
    print_signing_note(settle::Purpose::governance,
                       must(registry_->administrator()).value().suite());
  }

  settle::Consent administrators_consent() {
    if (!options_->signature) {
      return consent_of(key_.emplace(load_secret<settle::SigningKey>(options_->administrator)));
    }
    const std::string signature = read_whole(*options_->signature, kMaxSuiteSignatureSize).contents;
    return [signature](const settle::RegistryChange& /*change*/) {
      return Bytes(signature.begin(), signature.end());
    };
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
