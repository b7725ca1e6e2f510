#include "base/isa.hpp"

#include <atomic>
#include <cstdlib>
#include <string>

#include <twinseal/text.hpp>

#include "base/fail.hpp"

namespace twinseal {
namespace {

Result<Isa> read_configured_isa() {
  const std::vector<Isa> supported = supported_isas();
  const char* setting = std::getenv("TWINSEAL_ISA");
  if (setting == nullptr || *setting == '\0') return supported.back();

  std::string choices;
  for (const Isa isa : supported) {
    if (name_of(isa) == setting) return isa;
    choices += fmt::format("{}{}", choices.empty() ? "" : ", ", name_of(isa));
  }
  return fail(Reason::unavailable, R"(TWINSEAL_ISA is "{}", but this processor offers only: {})",
              printable(setting), choices);
}

std::atomic<Isa>& isa_in_use() {
  static std::atomic<Isa> isa = configured_isa().value_or(Isa::portable);
  return isa;
}

}  // namespace

std::string_view name_of(Isa isa) noexcept {
  switch (isa) {
    case Isa::avx2:
      return "avx2";
    case Isa::avx512:
      return "avx512";
    case Isa::neon:
      return "neon";
    case Isa::portable:
      break;
  }
  return "portable";
}

std::vector<Isa> supported_isas() {
  std::vector<Isa> isas = {Isa::portable};
#if defined(__x86_64__)
  // The extensions that Highway lets the compiler use in each target.
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
      __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma")) {
    isas.push_back(Isa::avx2);
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")) {
      isas.push_back(Isa::avx512);
    }
  }
#elif defined(__aarch64__)
  isas.push_back(Isa::neon);
#endif
  return isas;
}

bool has_avx512_ifma() noexcept {
#if defined(__x86_64__)
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx512ifma");
#else
  return false;
#endif
}

Result<Isa> configured_isa() {
  static const Result<Isa> configured = read_configured_isa();
  return configured;
}

Isa active_isa() noexcept { return isa_in_use().load(std::memory_order_relaxed); }

void use_isa(Isa isa) noexcept { isa_in_use().store(isa, std::memory_order_relaxed); }

}  // namespace twinseal
