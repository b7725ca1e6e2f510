// Which instruction set the kernels use.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <twinseal/result.hpp>

namespace twinseal {

enum class Isa : std::uint8_t { portable, avx2, avx512, neon };

std::string_view name_of(Isa isa) noexcept;

// What this processor can run, slowest first.
std::vector<Isa> supported_isas();

// Whether it also has AVX-512's 52-bit multiplier, which only Ed25519 needs.
bool has_avx512_ifma() noexcept;

// The set that TWINSEAL_ISA names, or else the fastest.
Result<Isa> configured_isa();

// The set in use: the configured one, or `portable` if that is an error.
Isa active_isa() noexcept;

// Switches every thread to another supported set, for tests and benchmarks. Prepared keys have the
// same form in all of them.
void use_isa(Isa isa) noexcept;

}  // namespace twinseal
