// The flags and help of the `threshold` commands.
#include <limits>

#include "arguments.hpp"
#include "commands/threshold/threshold.hpp"
#include "shared_flags.hpp"

namespace twinseal::cli {
namespace {

constexpr Range kCounts{1, std::numeric_limits<std::uint32_t>::max()};

Flag declare_party(Flags flags, SecretKeyOptions& party) {
  const Flag folder = flags.value("--party", "DIR", party.path, "The party's own, private folder");
  declare_passphrase(flags, party.passphrase);
  return folder;
}

void declare_new_exchange(Flags flags, std::string& path) {
  flags.value("-o,--output", "EXCHANGE", path, "Write into this folder, which is made if need be")
      .required();
}

void declare_turn(Flags flags, ThresholdTurnOptions& options, const char* exchange_help) {
  declare_party(flags, options.party).required();
  flags.value("--approve", "ID", options.approve,
              "Approve without being asked, if this is its id (64 digits or more)");
  flags.flag("--json", options.json, "Print what to send and what is awaited as a JSON object");
  flags.value("EXCHANGE", "", options.exchange, exchange_help).required();
}

void declare(Flags flags, ThresholdSizesOptions& options) {
  flags.flag("--json", options.json, "Print a JSON object for each size");
}

void declare(Flags flags, ThresholdInitOptions& options) {
  declare_party(flags, options.party).required();
  flags.value("--name", "NAME", options.name, "Up to 32 lower-case letters, digits, - and _")
      .required();
  flags.flag("--encrypt", options.encrypt, "Ask for a passphrase, and encrypt the party under it");
}

void declare(Flags flags, ThresholdPlanOptions& options) {
  flags.number("-t,--threshold", options.threshold, kCounts, "How many members it takes to sign")
      .required();
  declare_new_exchange(flags, options.exchange);
  flags.values("CARD", "", options.cards, "Each member's member.card").required();
}

void declare(Flags flags, ThresholdCeremonyOptions& options) {
  declare_turn(flags, options, "The folder of messages, or one plan in it");
}

void declare(Flags flags, ThresholdSignOptions& options) {
  declare_turn(flags, options, "The folder of messages, or one proposal in it");
  declare_max_record_size(flags, options.max_record_size);
}

void declare(Flags flags, ThresholdExportOptions& options) {
  const Flag party = declare_party(flags, options.party);
  flags.value("--group", "ID", options.group, "Which group, if the party is in several")
      .needs(party);
  flags.value("-o,--output", "NAME", options.name, "Write NAME.group and NAME.pub").required();
  flags.value("SOURCE", "", options.source, "Or a finished ceremony, a group file or a dealing")
      .excludes(party);
}

void declare(Flags flags, ThresholdProposeOptions& options) {
  flags.value("--group", "FILE", options.group, "The group file that export wrote").required();
  flags.value("--signers", "NAMES", options.signers, "As many as the threshold, with commas")
      .required();
  flags.number("--slots", options.slots, kCounts,
               "Fewer make shorter messages, and fail more often (default: the most)");
  flags.value("--body", "FILE", options.body, "An instruction's body, or a ledger's request");
  flags.value("--policy", "FILE", options.policy,
              "The quorum's policy, for a share or for a registry to archive");
  const Flag id = flags.value("--key-id", "ID", options.key_id,
                              "For an instruction, the key's id (default: its fingerprint)");
  flags.number("--key-version", options.key_version, kCounts, "Its generation (default: 1)")
      .needs(id);
  flags.flag("--unnamed-signer", options.unnamed_signer,
             "Do not add that id to the instruction's object ids");
  declare_max_record_size(flags, options.max_record_size);
  declare_new_exchange(flags, options.exchange);
  flags.value("MESSAGE", "", options.input,
              "An instruction, or what was prepared to sign (default: standard input)");
}

void declare(Flags flags, ThresholdCombineOptions& options) {
  flags.flag("--signature", options.signature, "Write the raw signature, for an attach command");
  declare_max_record_size(flags, options.max_record_size);
  declare_output(flags, options.output);
  flags.value("EXCHANGE", "", options.exchange, "The folder of messages, or one proposal in it")
      .required();
}

void declare(Flags flags, ThresholdStatusOptions& options) {
  const Flag party = declare_party(flags, options.party);
  flags.flag("--json", options.json, "Print a JSON object for the party, or for each exchange");
  declare_max_record_size(flags, options.max_record_size);
  flags.value("EXCHANGE", "", options.exchange, "Or a folder of messages, a plan or a proposal")
      .excludes(party);
}

void declare(Flags flags, ThresholdAbandonOptions& options) {
  declare_party(flags, options.party).required();
  flags.value("ID", "", options.id, "The ceremony's or attempt's id (8 digits or more)").required();
}

void declare(Flags flags, ThresholdDealOptions& options) {
  flags
      .flag("--dealer-knows-the-key", options.dealer_knows_the_key,
            "Accept that this machine could sign alone")
      .required();
  flags.value("-o,--output", "FILE", options.output, "Write the dealing to this new file")
      .required();
  flags.value("PLAN", "", options.plan, "The plan, or its folder").required();
}

void declare(Flags flags, ThresholdAcceptOptions& options) {
  declare_party(flags, options.party).required();
  flags.flag("--trust-dealer", options.trust_dealer, "Accept that the dealer could sign alone")
      .required();
  flags.value("FILE", "", options.dealing, "What deal wrote").required();
}

}  // namespace

void add_threshold_commands(Commands commands) {
  const Commands group =
      commands.group("threshold", "Sign as t of n parties, with one key (experimental)", R"(
  twinseal threshold init --party ann --name ann                     (each member)
  twinseal threshold plan -t 2 -o making ann.card bo.card cy.card
  twinseal threshold ceremony --party ann making                     (each, until it is done)
  twinseal threshold export -o board making
  twinseal prepare -p board.pub -o minutes.msg minutes.json
  twinseal threshold propose --group board.group --signers ann,cy -o signing minutes.msg
  twinseal threshold sign --party ann signing                        (each, until it is done)
  twinseal threshold combine -o minutes.signed.json signing)");
  group.add<ThresholdSizesOptions>("sizes", "List the sizes of committee (experimental)", declare,
                                   R"(
  twinseal threshold sizes)");
  group.add<ThresholdInitOptions>("init", "Make a party and its card (experimental)", declare, R"(
  twinseal threshold init --party ann --name ann --encrypt)");
  group.add<ThresholdPlanOptions>("plan", "Fix a committee, and print the id (experimental)",
                                  declare, R"(
  twinseal threshold plan -t 2 -o making ann.card bo.card cy.card)");
  group.add<ThresholdCeremonyOptions>("ceremony", "Take a turn at making the key (experimental)",
                                      declare, R"(
  twinseal threshold ceremony --party ann making
  twinseal threshold ceremony --party ann --approve "$id" --json making)");
  group.add<ThresholdExportOptions>("export", "Write the group's public files (experimental)",
                                    declare, R"(
  twinseal threshold export --party ann -o board
  twinseal threshold export -o board making)");
  group.add<ThresholdProposeOptions>("propose", "Ask members to sign (experimental)", declare, R"(
  twinseal prepare -p board.pub minutes.json |
      twinseal threshold propose --group board.group --signers ann,cy -o signing
  twinseal threshold propose --group board.group --signers ann,cy --body trade.json \
      -o signing message.bin
  twinseal threshold propose --group board.group --signers ann,cy --policy policy.json \
      --body trade.json -o signing share.msg)");
  group.add<ThresholdSignOptions>("sign", "Take a turn at signing (experimental)", declare, R"(
  twinseal threshold sign --party ann signing
  twinseal threshold sign --party ann --approve "$id" --json signing)");
  group.add<ThresholdCombineOptions>("combine", "Write the signed item (experimental)", declare, R"(
  twinseal threshold combine -o minutes.signed.json signing
  twinseal threshold combine --signature -o group.sig signing)");
  group.add<ThresholdStatusOptions>("status", "Show a party or an exchange (experimental)", declare,
                                    R"(
  twinseal threshold status --party ann
  twinseal threshold status --json signing)");
  group.add<ThresholdAbandonOptions>("abandon", "Leave an exchange for good (experimental)",
                                     declare, R"(
  twinseal threshold abandon --party ann 1a2b3c4d)");
  group.add<ThresholdDealOptions>("deal", "Make the whole key on one machine (experimental)",
                                  declare, R"(
  twinseal threshold deal --dealer-knows-the-key -o board.dealing making)");
  group.add<ThresholdAcceptOptions>("accept", "Store a dealer's share (experimental)", declare, R"(
  twinseal threshold accept --party ann --trust-dealer board.dealing)");
}

}  // namespace twinseal::cli
