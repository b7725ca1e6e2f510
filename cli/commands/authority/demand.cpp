#include "commands/authority/demand.hpp"

#include "commands/authority/typed.hpp"
#include "console.hpp"

namespace twinseal::cli {

Demand::Demand(const DemandOptions& options, settle::Purpose kind)
    : use_(options.at     ? settle::Use::audit
           : options.once ? settle::Use::once
                          : settle::Use::live),
      body_(read_body(options.body)) {
  ScopeOptions scope = options.scope;
  if (options.registry) {
    RegistryFile& registry = registry_.emplace(*options.registry);
    if (!scope.network) scope.network = registry->network();
    if (!scope.deployment) scope.deployment = registry->deployment().id();
  }
  expected_ = {
      .scope = {needed(scope.network, "--network"), needed(scope.deployment, "--deployment"),
                needed(scope.contract, "--contract")},
      .kind = kind,
      .now = typed_seconds(options.at, "--at"),
      .protocol = scope.protocol};
  if (expected_.now == 0) throw Failure("--at must be later than the start of 1970");
}

settle::Expectation Demand::expectation() const {
  settle::Expectation expected = expected_;
  if (use_ != settle::Use::audit) expected.now = seconds_now();
  return expected;
}

Description describe_as_of(const DemandOptions& options) {
  if (!options.at) return {};
  return Description().add_text("as_of", settle::time_text(typed_seconds(options.at, "--at")));
}

void note_as_of(const DemandOptions& options) {
  if (options.at) print_note("this is what held at the time of --at; it authorises nothing now");
}

}  // namespace twinseal::cli
