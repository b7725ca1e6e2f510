#include "note/proofs.hpp"

#include "base/fail.hpp"
#include "note/circuit/fill.hpp"
#include "note/circuit/transfer.hpp"
#include "proof/prover.hpp"
#include "proof/verifier.hpp"

namespace twinseal::settle::notes {
namespace {

const Relation& relation_of(const Action& action) {
  return std::holds_alternative<Fill>(action) ? fill_relation() : transfer_relation();
}

Bytes input_of(const Hashes& hashes, const Bundle& bundle, const Action& action) {
  if (const Fill* const fill = std::get_if<Fill>(&action)) {
    return public_input(hashes, *fill, bundle.not_after);
  }
  return public_input(hashes, std::get<Transfer>(action), bundle.not_before);
}

}  // namespace

const CircuitId& transfer_circuit() { return transfer_relation().circuit.id(); }
const CircuitId& fill_circuit() { return fill_relation().circuit.id(); }
const CircuitId& circuit_of(const Action& action) { return relation_of(action).circuit.id(); }

Bytes session_of(const Sha512Digest& bundle, std::size_t index) {
  Bytes session(bundle.begin(), bundle.end());
  session.push_back(static_cast<std::uint8_t>(index));
  return session;
}

Result<Bytes> prove(const Hashes& hashes, const Bundle& bundle, std::size_t index,
                    const SecretBytes& witness) {
  if (const Result<void> fit = bundle.check(); !fit) return pass_on(fit);
  const Relation& relation = relation_of(bundle.actions[index]);
  const Bytes input = input_of(hashes, bundle, bundle.actions[index]);
  const proof::Wires wires = relation.solve(input, witness.expose());
  if (const std::vector<std::string_view> broken = relation.broken_rules(wires); !broken.empty()) {
    return fail(Reason::invalid_proof, "the action cannot be proved, as it breaks the rule \"{}\"",
                broken.front());
  }
  return proof::prove({&relation.circuit, session_of(bundle.id(hashes.net()), index), input},
                      wires);
}

Result<Bytes> prove(const Hashes& hashes, const Bundle& bundle, std::size_t index,
                    const TransferWitness& witness) {
  return prove(hashes, bundle, index, private_input(witness));
}

Result<Bytes> prove(const Hashes& hashes, const Bundle& bundle, std::size_t index,
                    const FillWitness& witness) {
  return prove(hashes, bundle, index, private_input(witness));
}

bool verify_action(const Hashes& hashes, const Bundle& bundle, const Sha512Digest& id,
                   std::size_t index, ByteView proof) {
  const Action& action = bundle.actions[index];
  return proof::verify(
      {&relation_of(action).circuit, session_of(id, index), input_of(hashes, bundle, action)},
      proof);
}

Result<void> verify(const Net& net, const Bundle& bundle, std::span<const Bytes> proofs) {
  if (const Result<void> fit = bundle.check(); !fit) return fit;
  if (proofs.size() != bundle.actions.size()) {
    return fail(Reason::invalid_proof, "the transaction has {} actions, and {} proofs",
                bundle.actions.size(), proofs.size());
  }
  const Hashes hashes(net);
  const Sha512Digest id = bundle.id(net);
  for (std::size_t index = 0; index < proofs.size(); ++index) {
    if (proofs[index].empty()) {
      return fail(Reason::invalid_proof, "action {} has not been proved yet", index + 1);
    }
    if (!verify_action(hashes, bundle, id, index, proofs[index])) {
      return fail(Reason::invalid_proof, "the proof of action {} does not hold", index + 1);
    }
  }
  return {};
}

}  // namespace twinseal::settle::notes
