// Listing, looking up and exporting a registry's keys.
#include <fmt/core.h>

#include <twinseal/text.hpp>

#include "commands/authority/describe.hpp"
#include "commands/authority/typed.hpp"
#include "output.hpp"

namespace twinseal::cli {
namespace {

settle::Use use_at(const std::optional<std::string>& at) {
  return at ? settle::Use::audit : settle::Use::live;
}

}  // namespace

ExitStatus run(const RegistryListOptions& options) {
  Output output(kStandardStream, {options.registry});
  RegistryFile registry(options.registry);
  const settle::Seconds at = typed_seconds(options.at, "--at");
  std::string text;
  for (const settle::KeyRecord& record : must(registry->list())) {
    if (options.participant && record.participant_id != *options.participant) continue;
    const auto live = registry->lookup({record.key_id, record.key_version}, record.purpose, at,
                                       use_at(options.at));
    if (!live && is_trouble(live.error().reason)) throw Failure(live.error().message);
    const std::string_view status = live ? "live" : name_of(live.error().reason);
    text += options.json
                ? '{' + describe_record(record).add_text("status", status).members() + "}\n"
                : fmt::format("{:<13} {}  v{}  {}  {}  {}\n", status, printable(record.key_id),
                              record.key_version, printable(record.participant_id),
                              name_of(record.purpose), name_of(record.suite));
  }
  output.finish(text);
  return ExitStatus::success;
}

ExitStatus run(const RegistryLookupOptions& options) {
  Output output(options.output, {options.registry});
  RegistryFile registry(options.registry);
  const WholeFile place{.name = printable(options.registry)};
  const settle::KeyRecord found = place.item(registry->find(registry.key_id(options.key_id)));
  const settle::KeyRecord record = place.item(registry->lookup(
      {found.key_id, options.key_version.value_or(found.key_version)},
      options.purpose ? typed_purpose(*options.purpose, "--purpose") : found.purpose,
      typed_seconds(options.at, "--at"), use_at(options.at)));
  if (options.format == "record") {
    output.finish_json_line(must(record.json()));
  } else if (options.format == "pub") {
    output.finish(
        text_of(must(settle::SuiteKey::from_bytes(record.suite, record.public_key)).encode()));
  } else {
    const Description facts = describe_record(record);
    output.finish(options.format == "json" ? '{' + facts.members() + "}\n" : facts.text());
  }
  return ExitStatus::success;
}

ExitStatus run(const RegistryExportOptions& options) {
  Output output(options.output, {options.registry});
  output.finish_json_line(must(RegistryFile(options.registry)->export_snapshot()));
  return ExitStatus::success;
}

}  // namespace twinseal::cli
