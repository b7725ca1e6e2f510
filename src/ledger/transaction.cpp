#include "ledger/transaction.hpp"

#include <algorithm>

#include <twinseal/settle/ledger/forms.hpp>
#include <twinseal/settle/signature.hpp>

#include "authority/encoding.hpp"
#include "json/string.hpp"
#include "ledger/hashing.hpp"

namespace twinseal::settle::ledger {
namespace {

std::vector<std::string_view> depositors_of(const notes::Bundle& bundle) {
  std::vector<std::string_view> parties;
  for (const notes::Action& action : bundle.actions) {
    const auto* const transfer = std::get_if<notes::Transfer>(&action);
    if (transfer == nullptr) continue;
    const std::string_view from = transfer->crossing.from;
    if (!from.empty() && std::ranges::count(parties, from) == 0) parties.push_back(from);
  }
  return parties;
}

}  // namespace

std::string_view kind_of(const Body& body) {
  return std::visit([]<class Kind>(const Kind& /*kind*/) { return Kind::kKind; }, body);
}

std::vector<std::string_view> signers_of(const Body& body) {
  const auto signers = []<class Kind>(const Kind& kind) -> std::vector<std::string_view> {
    if constexpr (OneOf<Kind, Issue, Redeem>) {
      return {kind.issuer};
    } else if constexpr (OneOf<Kind, Transfer>) {
      return {kind.from};
    } else if constexpr (OneOf<Kind, Dvp>) {
      return {kind.seller, kind.buyer};
    } else if constexpr (OneOf<Kind, Reserve, Cancel>) {
      return {kind.owner};
    } else if constexpr (OneOf<Kind, Fill>) {
      return {kind.venue};
    } else if constexpr (OneOf<Kind, Note>) {
      return depositors_of(kind.bundle);
    } else if constexpr (OneOf<Kind, Refund>) {
      return {};
    } else {
      static_assert(OneOf<Kind, Enrol, Rotate, Revoke, RegisterAsset, AddIssuer, RemoveIssuer,
                          RegisterVenue, NewEpoch>);
      return {kGovernance};
    }
  };
  return std::visit(signers, body);
}

Hash Transaction::id() const { return hash_of(domain::kTransaction, encode(*this)); }

Result<void> check_for(const Genesis& genesis, const Transaction& transaction) {
  if (transaction.genesis == genesis.hash()) return transaction.check();
  return fail(Reason::wrong_scope, "the transaction is for the ledger whose genesis is {}",
              to_hex(transaction.genesis));
}

Result<SigningInput> instruction_with(const Digests& digests, const Genesis& genesis,
                                      const Transaction& transaction, const Signer& signer,
                                      Suite suite) {
  const std::vector<std::string_view> parties = signers_of(transaction.body);
  const auto party = std::ranges::find(parties, signer.party);
  if (party == parties.end()) {
    return fail(Reason::not_authorised, "the transaction is not for {} to sign",
                json::excerpt(signer.party));
  }
  if (const Result<void> named = check_name(signer.key, "a key"); !named) return pass_on(named);
  const Charter& charter = genesis.charter();
  return SigningInput{
      .protocol = "twinseal-ledger",
      .scope = {charter.network, charter.deployment, to_hex(genesis.hash())},
      .kind = *party == kGovernance ? Purpose::governance : Purpose::settlement_instruction,
      .object_ids = {to_hex(digests.id), signer.party, signer.key},
      // A note has none: its nullifiers keep it from settling twice.
      .sequence =
          transaction.sequences.empty() ? 0 : transaction.sequences[party - parties.begin()],
      .expires_at = transaction.expires_at,
      .suite = suite,
      .body_hash = digests.body};
}

Result<SigningInput> instruction_for(const Genesis& genesis, const Transaction& transaction,
                                     const Signer& signer, Suite suite) {
  if (const Result<void> fit = check_for(genesis, transaction); !fit) return pass_on(fit);
  const Bytes content = encode(transaction);
  return instruction_with({hash_of(domain::kTransaction, content), sha256(content)}, genesis,
                          transaction, signer, suite);
}

Result<void> SignedTransaction::attach(const Genesis& genesis, const Signer& signer,
                                       const SuiteKey& key, ByteView signature) {
  const Result<SigningInput> input = instruction_for(genesis, transaction, signer, key.suite());
  if (!input) return pass_on(input);
  const Result<void> holds = verify_signature(key, input->kind, *input->encode(), signature);
  if (!holds) return holds;
  std::erase_if(signatures, [&](const Signature& earlier) { return earlier.signer == signer; });
  signatures.push_back({signer, copy_of(signature)});
  return {};
}

Result<void> SignedTransaction::sign(const Genesis& genesis, const Signer& signer,
                                     const SigningKey& key, Signing signing) {
  const Result<SigningInput> input =
      instruction_for(genesis, transaction, signer, key.public_key().suite());
  if (!input) return pass_on(input);
  const Result<Bytes> signature = key.sign(input->kind, *input->encode(), signing);
  if (!signature) return pass_on(signature);
  return attach(genesis, signer, key.public_key(), *signature);
}

}  // namespace twinseal::settle::ledger
