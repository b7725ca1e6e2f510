#include "commands/ledger/typed.hpp"

#include <fmt/core.h>

#include <charconv>
#include <filesystem>
#include <set>

#include <twinseal/settle/ledger/notes.hpp>

#include "commands/authority/typed.hpp"

namespace twinseal::cli {
namespace {

std::uint64_t count_in(std::string_view text, std::string_view flag, const char* fraction_hint) {
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (error == std::errc() && end == text.end() && count > 0) return count;
  throw Failure(
      fmt::format("{}: \"{}\" is not a whole number from 1 to 2^64 - 1", flag, printable(text)),
      text.contains('.') || text.contains(',') ? fraction_hint : "");
}

std::uint16_t majority_of(std::size_t seats) { return static_cast<std::uint16_t>(seats / 2 + 1); }

void amend_roster(ledger::Roster& roster, const RosterOptions& options,
                  std::uint16_t (*default_threshold)(std::size_t)) {
  if (!options.seats.empty()) roster = {.threshold = default_threshold(options.seats.size())};
  for (const std::string& seat : options.seats) {
    // A name has no slash, so "./a=b/c.pub" is a path.
    const std::size_t mark = seat.find_first_of("=/");
    const bool named = mark != std::string::npos && seat[mark] == '=';
    const std::string path = named ? seat.substr(mark + 1) : seat;
    const std::string name =
        named ? seat.substr(0, mark) : std::filesystem::path(path).stem().string();
    const settle::SuiteKey key = load_suite_key(path);
    const char* const hint = "a seat is named after its file, unless it is given as NAME=PUB";
    if (const auto fit = ledger::check_name(name, "a seat's name"); !fit) {
      throw Failure(fit.error().message, hint);
    }
    for (const ledger::Seat& earlier : roster.seats) {
      if (earlier.name == name) throw Failure("two seats are both " + name, hint);
    }
    if (!roster.seats.empty() && key.suite() != roster.suite) {
      throw Failure(fmt::format("{} is {}, and the committee's other keys are {}", printable(path),
                                kind_of(key.suite()), kind_of(roster.suite)));
    }
    roster.suite = key.suite();
    roster.seats.push_back({name, {key.bytes().begin(), key.bytes().end()}});
  }
  roster.threshold = options.threshold.value_or(roster.threshold);
}

}  // namespace

std::uint64_t typed_count(std::string_view text, std::string_view flag) {
  return count_in(text, flag, "");
}

ledger::Amount typed_amount(std::string_view text, std::string_view flag) {
  return count_in(text, flag,
                  "count in the asset's smallest unit: with 2 decimals, 1.50 is typed as 150");
}

ledger::Price typed_price(std::string_view text, std::string_view flag) {
  const char* const hint =
      "a price is N or N/D, in smallest units of cash for one of the asset: 1.5 is typed as 3/2";
  const std::size_t slash = text.find('/');
  return {count_in(text.substr(0, slash), flag, hint),
          slash == std::string_view::npos ? 1 : count_in(text.substr(slash + 1), flag, hint)};
}

ledger::Signer typed_signer(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) {
    throw Failure(fmt::format("--as: \"{}\" is not PARTY/KEY", printable(text)),
                  "give a party and its key's name, as in alice/alice-1, or a committee and a "
                  "seat, as in @governance/ann");
  }
  ledger::Signer signer{std::string(text.substr(0, slash)), std::string(text.substr(slash + 1))};
  must(ledger::check_name(signer.key, "the key's name"), "--as");
  return signer;
}

ledger::Roster typed_committee(const RosterOptions& options) {
  ledger::Roster roster;
  amend_roster(roster, options, majority_of);
  return roster;
}

ledger::Profile amended(ledger::Profile profile, const ProfileOptions& options) {
  amend_roster(profile.validators, options.validators, ledger::quorum_of);
  amend_roster(profile.governance, options.governance, majority_of);
  std::set<settle::Suite> suites;
  for (const std::string& name : options.suites) suites.insert(typed_suite(name, "--suite"));
  if (!suites.empty()) profile.suites.assign(suites.begin(), suites.end());
  if (options.notes) profile.proof_systems = ledger::note_circuits();
  if (options.no_notes) profile.proof_systems.clear();

  ledger::Limits& limits = profile.limits;
  limits.block_transactions = options.block_transactions.value_or(limits.block_transactions);
  limits.open_reservations = options.open_reservations.value_or(limits.open_reservations);
  if (options.block_bytes != 0)
    limits.block_bytes = static_cast<std::uint32_t>(options.block_bytes);
  return profile;
}

}  // namespace twinseal::cli
