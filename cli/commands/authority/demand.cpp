#include "commands/authority/demand.hpp"

#include "commands/authority/typed.hpp"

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
}

settle::Expectation Demand::expectation() const {
  settle::Expectation expected = expected_;
  if (use_ != settle::Use::audit) expected.now = seconds_now();
  return expected;
}

}  // namespace twinseal::cli
