// The precompile's input, in both forms.
#include <algorithm>
#include <utility>
#include <vector>

#include "fuzz/fuzz.hpp"
#include "precompile/harness.hpp"

namespace twinseal::fuzz {
namespace {

using precompile::Form;
using precompile::Outcome;

// The samples in both forms, and a state that holds their keys.
struct PrecompileSamples {
  PrecompileSamples() {
    for (const MlDsaSet set : precompile::kSets) {
      const std::string name = "precompile/" + std::to_string(std::to_underlying(set));
      const std::string with_key = sample(name + "-key.bin");
      state.add(precompile::read_input(Form::with_key, bytes_of(with_key)).value().key_or_hash);
      inputs.insert(inputs.end(), {with_key, sample(name + "-hash.bin")});
    }
  }

  precompile::State state;
  std::vector<std::string> inputs;
};

Outcome outcome_on_every_node(Form form, std::string_view input, precompile::State& state) {
  static const precompile::Node cacheless(0);
  static const precompile::Node evicting(400 << 10);
  const Outcome outcome = on_each_isa([&] { return evicting.verify(form, input, state); });
  require(outcome == cacheless.verify(form, input, state), "the cache changes no result");
  require(outcome == precompile::kValid || outcome == precompile::kInvalid, "there is a verdict");
  return outcome;
}

void check_form(Form form, std::string_view input) {
  static PrecompileSamples samples;
  const std::size_t lookups = samples.state.lookups;
  const Outcome outcome = outcome_on_every_node(form, input, samples.state);
  require(precompile::required_gas(form, input) > input.size() / 32, "every word is paid for");

  const auto fields = precompile::read_input(form, bytes_of(input));
  require((samples.state.lookups > lookups) == (fields && form == Form::by_hash),
          "the host is asked about well-formed hashes, and nothing else");
  if (!fields) {
    require(outcome == precompile::kInvalid, "a malformed input is invalid");
    return;
  }
  require(precompile::write_input(*fields) == input, "an input has one encoding");

  // Anyone can sign for a weak key, such as one whose t1 is zero, so only the samples' are judged.
  precompile::Input by_hash = *fields;
  precompile::KeyHash hash = precompile::hash_of(fields->key_or_hash);
  if (form == Form::by_hash) std::ranges::copy(fields->key_or_hash, hash.begin());
  if (form == Form::by_hash || samples.state.values.contains(hash)) {
    require((outcome == precompile::kValid) == (std::ranges::count(samples.inputs, input) > 0),
            "under the samples' keys, exactly the samples are valid");
  }
  if (form == Form::with_key) {
    precompile::State state;
    state.add(fields->key_or_hash);
    by_hash.key_or_hash = hash;
    require(
        outcome_on_every_node(Form::by_hash, precompile::write_input(by_hash), state) == outcome,
        "both forms agree");
  }
}

}  // namespace

void precompile_input(std::string_view input) {
  for (const Form form : precompile::kForms) check_form(form, input);
}

}  // namespace twinseal::fuzz
