#include "threshold/state.hpp"

#include <algorithm>
#include <utility>

#include "threshold/files.hpp"
#include "threshold/hashing.hpp"

namespace twinseal::settle::threshold {

Result<std::unique_ptr<State>> State::load(const Vault& vault, const Id& exchange) {
  const Result<std::optional<SecretBytes>> contents = vault.read(FileKind::state, exchange);
  if (!contents) return pass_on(contents);
  if (!*contents) return nullptr;
  Reader in((*contents)->expose());
  auto state = std::make_unique<State>();
  auto& [seed, nonces] = state->secrets.expose();
  std::ranges::copy(in.bytes(seed.size()), seed.begin());
  std::ranges::copy(in.bytes(nonces.hiding.size()), nonces.hiding.begin());
  std::ranges::copy(in.bytes(nonces.binding.size()), nonces.binding.begin());
  state->kind = FileKind{in.number<std::uint8_t>()};
  state->stage = Stage{in.number<std::uint8_t>()};
  state->sent.resize(in.number<std::uint8_t>());
  for (Sent& sent : state->sent) {
    sent = {in.array<sizeof(Id)>(), in.array<sizeof(Id)>(), copy_of(in.sized())};
    if (in.number<std::uint8_t>() != 0) sent.payload = copy_of(in.sized());
  }
  if (!in.at_end() || state->stage > Stage::abandoned) return damaged(FileKind::state);
  return state;
}

Result<void> State::store(const Vault& vault, const Id& exchange) const {
  std::string rest;
  Writer out(rest);
  out.number<std::uint8_t>(std::to_underlying(kind))
      .number<std::uint8_t>(std::to_underlying(stage))
      .number<std::uint8_t>(static_cast<std::uint8_t>(sent.size()));
  for (const auto& [view, digest, signature, payload] : sent) {
    out.bytes(view).bytes(digest).sized(signature).number<std::uint8_t>(payload ? 1 : 0);
    if (payload) out.sized(*payload);
  }
  const auto& [seed, nonces] = secrets.expose();
  return vault.write(FileKind::state, exchange,
                     joined({seed, nonces.hiding, nonces.binding, bytes_of(rest)}).expose());
}

void State::close(Stage final_stage) {
  stage = final_stage;
  wipe(&secrets.expose(), sizeof(OneUseSecrets));
  for (Sent& message : sent) {
    if (stage == Stage::finished && &message == &sent.back()) continue;
    message.signature.clear();
    message.payload.reset();
  }
}

}  // namespace twinseal::settle::threshold
