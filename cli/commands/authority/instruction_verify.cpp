#include <fmt/core.h>

#include "commands/authority/demand.hpp"
#include "commands/authority/describe.hpp"
#include "commands/authority/typed.hpp"
#include "console.hpp"
#include "report.hpp"
#include "stream.hpp"

namespace twinseal::cli {
namespace {

// One batch's instructions. Each has a verdict, which is an empty acceptance until it is verified.
struct ParsedInstructions {
  std::vector<settle::Instruction> readable;
  std::vector<Result<Description>> verdicts;
};

class InstructionVerifier {
 public:
  explicit InstructionVerifier(const InstructionVerifyOptions& options)
      : options_(&options),
        demand_(options.demand, typed_purpose(options.kind, "--kind")),
        as_of_(describe_as_of(options.demand)),
        stream_(options.stream, "instruction") {
    for (const std::string& path : options.public_keys) keys_.push_back(load_suite_key(path));
  }

  Tally run(Output& output) {
    return stream_.run_in_order("verifying", output, [this](const Batch& batch, Results& results) {
      ParsedInstructions parsed = parse(batch);
      Stream::Conclude conclude = [this, parsed = std::move(parsed)](const Batch& same,
                                                                     Results& out) mutable {
        report(same, verify(std::move(parsed)), out);
      };
      // A registry serves one thread, and the first of two equal instructions must be the one
      // taken.
      if (demand_.registry()) return conclude;
      conclude(batch, results);
      return Stream::Conclude();
    });
  }

  [[nodiscard]] bool is_document() const { return stream_.framing() == Framing::document; }

 private:
  [[nodiscard]] ParsedInstructions parse(const Batch& batch) const {
    ParsedInstructions parsed;
    for (const std::string_view text : batch.texts) {
      Result<settle::Instruction> instruction = settle::Instruction::parse(text);
      const Result<void> fit = instruction ? demand_.check_body(instruction->input)
                                           : std::unexpected(instruction.error());
      parsed.verdicts.push_back(fit ? Result<Description>() : std::unexpected(fit.error()));
      if (fit) parsed.readable.push_back(std::move(*instruction));
    }
    return parsed;
  }

  std::vector<Result<Description>> verify(ParsedInstructions parsed) {
    settle::Expectation expected = demand_.expectation();
    expected.require_named_signer = !options_->unnamed_signer;
    if (auto& registry = demand_.registry()) {
      judge(parsed, (*registry)->verify(parsed.readable, expected, demand_.use()),
            [](const settle::KeyRecord& record) {
              return Description()
                  .add_text("signer", record.key_id)
                  .add_text("participant", record.participant_id);
            });
    } else {
      judge(parsed, settle::verify_instructions(parsed.readable, keys_, expected),
            [this](std::size_t key) {
              return Description().add_text("signer", keys_[key].fingerprint());
            });
    }
    return std::move(parsed.verdicts);
  }

  template <class Signers, class Describe>
  void judge(ParsedInstructions& parsed, const Signers& signers, const Describe& describe) const {
    std::size_t next = 0;
    for (Result<Description>& verdict : parsed.verdicts) {
      if (!verdict) continue;
      const settle::Instruction& instruction = parsed.readable[next];
      const auto& signer = signers[next++];
      if (!signer) {
        if (is_trouble(signer.error().reason)) throw Failure(signer.error().message);
        verdict = std::unexpected(signer.error());
      } else if (options_->demand.json || is_document()) {
        verdict = describe(*signer)
                      .add_all(describe_input(instruction.input))
                      .add_all(describe_body(instruction.body))
                      .add_all(as_of_);
      }
    }
  }

  void report(const Batch& batch, const std::vector<Result<Description>>& verdicts,
              Results& results) const {
    const auto print = [&](const Item& item, const Result<Description>& verdict) {
      if (options_->demand.json) {
        results.output += fmt::format("{{\"line\":{},{}}}\n", item.line, verdict_members(verdict));
      } else if (!verdict || is_document()) {
        results.output += verdict_text(stream_.place_of(item), verdict);
      }
    };
    stream_.for_each_outcome(
        batch, verdicts, results, print,
        [&](const Item& item, const Error& error) { print(item, std::unexpected(error)); });
  }

  const InstructionVerifyOptions* options_;
  Demand demand_;
  Description as_of_;
  Stream stream_;
  std::vector<settle::SuiteKey> keys_;
};

}  // namespace

ExitStatus run(const InstructionVerifyOptions& options) {
  const DemandOptions& demand = options.demand;
  if (options.public_keys.empty() && !demand.registry) {
    throw Failure("say whose signatures count, with -p PUB or --registry FILE");
  }
  Output output(kStandardStream,
                inputs({options.stream.input, demand.registry, demand.body}, options.public_keys));
  InstructionVerifier verifier(options);
  const Tally tally = verifier.run(output);
  const bool summarise = !demand.json && !verifier.is_document();
  output.finish(
      summarise ? fmt::format("{}: {}\n", counted(tally.total(), "instruction"), counts_of(tally))
                : "");
  if (tally.accepted > 0) note_as_of(demand);
  return tally.status();
}

}  // namespace twinseal::cli
