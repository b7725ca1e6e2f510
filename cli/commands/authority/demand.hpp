// What a verifier demands of an instruction, from its flags and its registry.
#pragma once

#include <optional>

#include "commands/authority/authority.hpp"
#include "commands/authority/files.hpp"
#include "description.hpp"

namespace twinseal::cli {

class Demand {
 public:
  // Opens the registry, if there is one. It supplies the network and the deployment.
  Demand(const DemandOptions& options, settle::Purpose kind);

  // By the clock as it is now, unless --at says otherwise: a pipe may stay open for days.
  [[nodiscard]] settle::Expectation expectation() const;
  [[nodiscard]] settle::Use use() const { return use_; }
  [[nodiscard]] std::optional<RegistryFile>& registry() { return registry_; }

  // The file of --body, and whether it is that of `input`.
  [[nodiscard]] const std::optional<Bytes>& body() const { return body_; }
  [[nodiscard]] Result<void> check_body(const settle::SigningInput& input) const {
    return body_ ? input.check_body(*body_) : Result<void>();
  }

 private:
  std::optional<RegistryFile> registry_;
  settle::Expectation expected_;
  settle::Use use_;
  std::optional<Bytes> body_;
};

// A verdict under --at must not pass for a live one. Without --at, these say nothing.
[[nodiscard]] Description describe_as_of(const DemandOptions& options);
void note_as_of(const DemandOptions& options);

}  // namespace twinseal::cli
