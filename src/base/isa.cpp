#include "base/isa.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <iterator>
#include <optional>
#include <string>

#include <twinseal/text.hpp>

#include "base/fail.hpp"

namespace twinseal {
namespace {

// Slowest first.
constexpr std::array kIsas = {Isa::portable, Isa::neon, Isa::avx2, Isa::avx512};

bool is_supported(Isa isa) noexcept {
#if defined(__x86_64__)
  // The extensions that Highway lets the compiler use in each target.
  __builtin_cpu_init();
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
  if (isa == Isa::avx2) return avx2;
  if (isa == Isa::avx512) {
    return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  }
#elif defined(__aarch64__)
  if (isa == Isa::neon) return true;
#endif
  return isa == Isa::portable;
}

std::string_view setting() noexcept {
  const char* value = std::getenv("TWINSEAL_ISA");
  return value == nullptr ? "" : value;
}

// It allocates nothing, since `active_isa` could not report a lack of memory.
std::optional<Isa> chosen_isa() noexcept {
  static const std::optional<Isa> chosen = [] {
    std::optional<Isa> fastest;
    for (const Isa isa : kIsas) {
      if (is_supported(isa) && (setting().empty() || setting() == name_of(isa))) fastest = isa;
    }
    return fastest;
  }();
  return chosen;
}

std::atomic<Isa>& isa_in_use() noexcept {
  static std::atomic<Isa> isa = chosen_isa().value_or(Isa::portable);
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
  std::vector<Isa> isas;
  std::ranges::copy_if(kIsas, std::back_inserter(isas), is_supported);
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
  if (const std::optional<Isa> chosen = chosen_isa()) return *chosen;
  std::string choices;
  for (const Isa isa : supported_isas()) {
    choices += fmt::format("{}{}", choices.empty() ? "" : ", ", name_of(isa));
  }
  return fail(Reason::unavailable, R"(TWINSEAL_ISA is "{}", but this processor offers only: {})",
              printable(setting()), choices);
}

Isa active_isa() noexcept { return isa_in_use().load(std::memory_order_relaxed); }

void use_isa(Isa isa) noexcept { isa_in_use().store(isa, std::memory_order_relaxed); }

}  // namespace twinseal
