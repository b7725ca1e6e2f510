// The ledger's forms, its receipts, a node's configuration, and backups.
#include <twinseal/settle/ledger/audit.hpp>
#include <twinseal/settle/ledger/checkpoint.hpp>
#include <twinseal/settle/ledger/forms.hpp>
#include <twinseal/settle/ledger/node.hpp>

#include "fuzz/fuzz.hpp"
#include "ledger/binary.hpp"

namespace twinseal::fuzz {
namespace {

namespace ledger = settle::ledger;

// What `input` is as a `T`, in either form, having checked that both forms read back.
template <class T>
Result<T> ledger_value(std::string_view input) {
  Result<T> value = ledger::decode<T>(bytes_of(input));
  require(!value || text_of(ledger::encode(*value)) == input, "the bytes have one spelling");
  if (!value) value = ledger::parse<T>(input);
  if (!value) return value;
  require(ledger::decode<T>(ledger::encode(*value)) == *value, "the binary form reads back");
  require(ledger::parse<T>(ledger::json_of(*value)) == *value, "the JSON form reads back");
  return value;
}

template <class T>
void ledger_view(std::string_view input) {
  const Result<T> view = ledger::parse<T>(input);
  if (!view) return;
  const std::string json = ledger::json_of(*view);
  const Result<T> again = ledger::parse<T>(json);
  require(again && ledger::json_of(*again) == json, "a node's answer reads back");
}

const ledger::Genesis& sample_genesis() {
  static const auto genesis = ledger::Genesis::parse(sample("ledger/genesis.json")).value();
  return genesis;
}

void check_signable(ledger::Transaction transaction) {
  transaction.genesis = sample_genesis().hash();
  if (!transaction.check()) return;
  for (const std::string_view party : signers_of(transaction.body)) {
    const Result<settle::SigningInput> input = instruction_for(
        sample_genesis(), transaction, {std::string(party), "key"}, settle::Suite::composite);
    require(input && input->encode(), "a well-formed transaction can be signed");
  }
}

}  // namespace

void ledger_forms(std::string_view input) {
  if (const auto charter = ledger_value<ledger::Charter>(input)) {
    const Result<ledger::Genesis> genesis = ledger::Genesis::create(*charter);
    require(!genesis || (genesis->hash() == sample_genesis().hash()) ==
                            (*charter == sample_genesis().charter()),
            "a genesis's hash covers all of it");
  }
  if (const auto transaction = ledger_value<ledger::Transaction>(input)) {
    check_signable(*transaction);
  }
  if (const auto request = ledger_value<ledger::SignedTransaction>(input)) {
    check_signable(request->transaction);
  }
  static_cast<void>(ledger_value<ledger::Profile>(input));
  static_cast<void>(ledger_value<ledger::Header>(input));
  static_cast<void>(ledger_value<ledger::Block>(input));
  static_cast<void>(ledger_value<ledger::NotePage>(input));

  if (const auto requests = ledger::decode_requests(bytes_of(input), 8)) {
    std::string joined;
    for (const auto& request : *requests) joined += text_of(ledger::encode(request));
    require(requests->size() <= 8 && joined == input, "a submission is its requests, end to end");
  }
  if (const auto checkpoint = ledger::Checkpoint::parse(input)) {
    require(ledger::Checkpoint::parse(checkpoint->json()) == *checkpoint,
            "a checkpoint reads back");
  }
  ledger_view<ledger::Epochs>(input);
  ledger_view<ledger::Status>(input);
  ledger_view<ledger::Submissions>(input);
  ledger_view<ledger::Account>(input);
  ledger_view<ledger::Asset>(input);
  ledger_view<ledger::History>(input);
  ledger_view<ledger::Reservations>(input);
  ledger_view<ledger::Problem>(input);
}

void ledger_receipts(std::string_view input) {
  const Result<ledger::Receipt> receipt = ledger_value<ledger::Receipt>(input);
  if (!receipt) return;
  // It remembers the sample's certificates, which must not help any other receipt.
  static ledger::ReceiptVerifier verifier(sample_genesis());
  static const auto genuine = ledger::parse<ledger::Receipt>(sample("ledger/receipt.json")).value();
  require(verifier.verify(genuine).has_value(), "the sample is accepted");
  const Result<void> verdict = verifier.verify(*receipt);
  const bool believed = verdict || verdict.error().reason == Reason::transaction_refused;
  require(believed == (*receipt == genuine), "no altered receipt is believed");
}

void ledger_backup(std::string_view input) {
  InputFile file = InputFile::open(written(fresh_folder() / "backup", input)).value();
  const ledger::BlockSource blocks = ledger::blocks_in(file);
  std::string again;
  Writer out(again);
  out.literal("TWSLCHAN").number<std::uint16_t>(1);
  for (auto block = blocks(); block; block = blocks()) {
    if (!*block) {
      out.number<std::uint32_t>(0);
      require(again == input, "a backup that ends well has given all that it holds");
      return;
    }
    out.sized(ledger::encode(**block));
    require(input.starts_with(again), "a backup gives only its own blocks, in order");
  }
}

void node_config(std::string_view input) {
  const Result<ledger::NodeConfig> config = ledger::NodeConfig::parse(input);
  if (!config) return;
  for (const ledger::KnownClient& client : config->clients) {
    require(client.role == ledger::Role::participant || client.party.empty(),
            "only a participant has a party");
  }
  const auto again = ledger::NodeConfig::parse(std::string(input) + "\r\n\r\n");
  require(again && again->listen == config->listen && again->etcd == config->etcd,
          "blank lines change nothing");
}

}  // namespace twinseal::fuzz
