// `threshold sizes`, `init` and `plan`: who is to share a key.
#include <fmt/core.h>

#include "commands/threshold/describe.hpp"
#include "commands/threshold/exchange_folder.hpp"
#include "console.hpp"
#include "input.hpp"
#include "output.hpp"
#include "passphrase.hpp"

namespace twinseal::cli {
namespace {

// A slot's revealed values, and its response if there is one.
constexpr std::uint64_t kMostBytesPerSlot = 4416 + 3200;

}  // namespace

ExitStatus run(const ThresholdSizesOptions& options) {
  constexpr std::string_view kRow = "{:<9}  {:>10}  {:>10}  {:>10}\n";
  std::string text;
  if (!options.json)
    text = fmt::format(kRow, "committee", "even slots", "most slots", "most bytes");
  for (const threshold::Size& size : threshold::sizes()) {
    const std::uint64_t bytes = kMostBytesPerSlot * size.most_slots;
    const Description facts = Description()
                                  .add_number("threshold", size.threshold)
                                  .add_number("parties", size.parties)
                                  .add_number("even_slots", size.even_slots)
                                  .add_number("most_slots", size.most_slots)
                                  .add_number("most_bytes", bytes);
    text += options.json ? '{' + facts.members() + "}\n"
                         : fmt::format(kRow, fmt::format("{}-of-{}", size.threshold, size.parties),
                                       size.even_slots, size.most_slots, bytes);
  }
  Output(kStandardStream, {}).finish(text);
  return ExitStatus::success;
}

ExitStatus run(const ThresholdInitOptions& options) {
  const std::filesystem::path folder = options.party.path;
  const std::string name = printable(options.party.path);
  // Before anyone types a passphrase. Making the party checks again, atomically.
  if (status_of(folder / "identity.key")) {
    throw Failure(name + " holds a party, and parties are never overwritten");
  }
  std::optional<SecretBytes> passphrase;
  if (options.encrypt || options.party.passphrase.given()) {
    passphrase = read_new_passphrase(options.party.passphrase, name);
  }
  const threshold::Party party =
      must(threshold::Party::create(folder, options.name, passphrase ? &*passphrase : nullptr));
  print_note(fmt::format("made {} in {} ({})", party.member().name, name,
                         passphrase ? "secret, encrypted" : "secret"));
  print_note(fmt::format("send {} to whoever plans the ceremony",
                         printable((folder / "member.card").native())));
  print_note("tell the other members its fingerprint, " + party.member().fingerprint());
  return ExitStatus::success;
}

ExitStatus run(const ThresholdPlanOptions& options) {
  if (const auto size = threshold::find_size(options.threshold, options.cards.size()); !size) {
    throw Failure(size.error().message,
                  R"(see "twinseal threshold sizes", or "twinseal quorum --help")");
  }
  Output output(kStandardStream, options.cards);
  std::vector<threshold::Member> members;
  members.reserve(options.cards.size());
  for (const std::string& card : options.cards) {
    members.push_back(load_form<threshold::Member>(card));
  }
  const auto plan = must(threshold::Plan::create(options.threshold, std::move(members)));
  const std::string path = put_in_folder(
      options.exchange, exchange_stem(threshold::FileKind::ceremony_message, plan.id()), "plan",
      plan.encode());
  print_note(fmt::format(R"(send {} to every member, for "twinseal threshold ceremony")",
                         printable(path)));
  write_diagnostics(describe_members(plan).text());
  output.finish(to_hex(plan.id()) + '\n');
  return ExitStatus::success;
}

}  // namespace twinseal::cli
