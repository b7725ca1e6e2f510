#include "proof/protocol.hpp"

#include <algorithm>
#include <string>

#include "base/wire.hpp"

namespace twinseal::settle::proof {
namespace {

// With room for all but the path.
Proof blank_proof(const Circuit& circuit) {
  const Shape& shape = circuit.shape();
  return {.rounds = std::vector<Pair>(2 * shape.variables()),
          .code = Elements(shape.coefficients()),
          .linear = Elements(shape.linear_size()),
          .quadratic = Elements(shape.quadratic_size() - shape.row_size()),
          .columns = Bytes(shape.opened * column_size(circuit))};
}

// In the order of the encoding, which is their memory and nothing else.
auto parts_of(auto& proof) {
  const auto memory = [](auto& part) { return memory_of(std::span(part.data(), part.size())); };
  return std::array{memory(proof.root),    memory(proof.rounds), memory(proof.values),
                    memory(proof.code),    memory(proof.linear), memory(proof.quadratic),
                    memory(proof.columns), memory(proof.path)};
}

std::size_t size_of(const Proof& proof) {
  std::size_t size = 0;
  for (const ByteView part : parts_of(proof)) size += part.size();
  return size;
}

// The paths are longest when they part as early as they can.
std::size_t max_path_length(const Shape& shape) {
  std::size_t length = 0;
  for (std::size_t nodes = shape.columns(); nodes > 1; nodes /= 2) {
    length += 2 * std::min(shape.opened, nodes / 2) - std::min(shape.opened, nodes);
  }
  return length;
}

}  // namespace

std::optional<Proof> Proof::parse(const Circuit& circuit, ByteView bytes) {
  Proof proof = blank_proof(circuit);
  const std::size_t fixed = size_of(proof);
  if (bytes.size() < fixed) return std::nullopt;
  proof.path.resize(
      std::min((bytes.size() - fixed) / sizeof(Digest), max_path_length(circuit.shape())));
  Reader in(bytes);
  for (const std::span<std::uint8_t> part : parts_of(proof)) {
    std::ranges::copy(in.bytes(part.size()), part.begin());
  }
  if (!in.at_end()) return std::nullopt;
  return proof;
}

Bytes Proof::encode() const {
  Bytes bytes;
  bytes.reserve(size_of(*this));
  for (const ByteView part : parts_of(*this)) bytes.insert(bytes.end(), part.begin(), part.end());
  return bytes;
}

std::size_t max_proof_size(const Circuit& circuit) {
  return size_of(blank_proof(circuit)) + max_path_length(circuit.shape()) * sizeof(Digest);
}

Challenger::Challenger(const Statement& statement, const Digest& root)
    : circuit_(statement.circuit), transcript_(statement.session) {
  transcript_.write(root);
  transcript_.write(circuit_->id());
  transcript_.write(statement.input);
  // So that the circuit is too small to compute its own challenges (ePrint 2025/118).
  transcript_.write_zeros(circuit_->slots() * circuit_->shape().slot_size());
  drawn_.gates = transcript_.draw(circuit_->shape().variables());
}

Element Challenger::after_round(const Pair& message) {
  transcript_.write(message);
  return drawn_.rounds.emplace_back(transcript_.draw(1).front());
}

// None may be fixed to 1, or a mask row could be made to cancel an error.
void Challenger::after_values(const Pair& values) {
  transcript_.write(values);
  drawn_.u = transcript_.draw(Row::count - Row::pad + circuit_->rows());
  drawn_.alpha = transcript_.draw(3);
  drawn_.beta = transcript_.draw(1).front();
}

void Challenger::after_responses(const Proof& proof) {
  transcript_.write(proof.code);
  transcript_.write(proof.linear);
  transcript_.write(proof.quadratic);
  drawn_.columns = transcript_.draw_distinct(circuit_->shape().columns(), circuit_->shape().opened);
}

Challenges challenges_of(const Statement& statement, const Proof& proof) {
  Challenger challenger(statement, proof.root);
  for (const Pair& message : proof.rounds) challenger.after_round(message);
  challenger.after_values(proof.values);
  challenger.after_responses(proof);
  return challenger.drawn();
}

}  // namespace twinseal::settle::proof
