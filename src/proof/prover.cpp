#include "proof/prover.hpp"

#include "proof/commitment.hpp"
#include "proof/sumcheck.hpp"

namespace twinseal::settle::proof {

Bytes prove(const Statement& statement, const Wires& wires) {
  SecretArray<32> fresh;
  random_bytes(fresh.expose());
  Blinding blinding(*statement.circuit);
  blinding.draw(statement, wires, fresh.expose());
  Bytes proof = prove(statement, wires, blinding).encode();
  wipe_stack();
  return proof;
}

[[gnu::noinline]] Proof prove(const Statement& statement, const Wires& wires,
                              const Blinding& blinding) {
  const Circuit& circuit = *statement.circuit;
  const Commitment commitment(circuit, wires, blinding);
  Proof proof = {.root = commitment.root()};
  Challenger challenger(statement, proof.root);
  const Element q = run_sumcheck(circuit, wires, blinding, challenger, proof);
  challenger.after_values(proof.values);
  commitment.respond(Queries(circuit, proof, challenger.drawn(), q), proof);
  challenger.after_responses(proof);
  commitment.open(challenger.drawn().columns, proof);
  return proof;
}

}  // namespace twinseal::settle::proof
