// The zero-knowledge proof's verifier, on a small circuit.
#include "base/wire.hpp"
#include "fuzz/fuzz.hpp"
#include "proof/prover.hpp"
#include "proof/samples.hpp"
#include "proof/verifier.hpp"

namespace twinseal::fuzz {

// The input is tried as a proof, and then as changes to a real one: two bytes to add to its length,
// and then for each change a place in two bytes and the bits to flip there.
void zero_knowledge_proof(std::string_view input) {
  namespace proof = settle::proof;
  static const proof::Sample toy = proof::sample_of({.shape = proof::kToyShape, .slots = 3});
  static const Bytes real = prove(toy.statement(), toy.bits(), toy.blinding(1)).encode();

  Reader in(bytes_of(input));
  Bytes changed = real;
  changed.resize(static_cast<std::uint16_t>(real.size() + in.number<std::uint16_t>()));
  while (in.ok() && !changed.empty()) {
    const std::size_t place = in.number<std::uint16_t>() % changed.size();
    changed[place] ^= in.number<std::uint8_t>();
  }

  for (const Bytes& bytes : {Bytes(input.begin(), input.end()), changed}) {
    const std::optional<proof::Proof> parsed = proof::Proof::parse(toy.circuit, bytes);
    require(!parsed || parsed->encode() == bytes, "a proof has one spelling");
    require(!parsed || bytes.size() <= max_proof_size(toy.circuit), "no longer proof is read");
    require(verify(toy.statement(), bytes) == (bytes == real), "only the real proof is accepted");
  }
}

}  // namespace twinseal::fuzz
