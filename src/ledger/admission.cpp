#include "ledger/admission.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include <twinseal/settle/ledger/forms.hpp>
#include <twinseal/settle/signature.hpp>

#include "authority/registry_rules.hpp"
#include "json/string.hpp"
#include "ledger/cores.hpp"
#include "ledger/notes.hpp"
#include "ledger/rules.hpp"
#include "ledger/transaction.hpp"

namespace twinseal::settle::ledger {
namespace {

Result<void> check_terms(const State& state, const Setting& setting,
                         const SignedTransaction& request, const Filed& filed) {
  const Transaction& transaction = request.transaction;
  if (filed.size() > kMaxTransactionSize) {
    return fail(Reason::limit_exceeded, "a transaction may have at most {} bytes",
                kMaxTransactionSize);
  }
  if (const Result<void> fit = check_for(*setting.genesis, transaction); !fit) return fit;
  if (setting.time >= transaction.expires_at) {
    return fail(Reason::expired, "the transaction expired at {}",
                time_text(transaction.expires_at));
  }
  if (std::holds_alternative<Refund>(transaction.body)) {
    return fail(Reason::not_authorised, "the ledger makes each refund itself, when it is due");
  }
  if (const notes::Bundle* const bundle = bundle_of(transaction))
    return screen_note(state, setting, *bundle, request.proofs);
  if (request.proofs.empty()) return {};
  return fail(Reason::invalid_encoding, "only private notes have proofs");
}

// Signatures are most of a block's cost. Each verdict is what it would be alone, so sharing them
// out changes nothing but the time.
std::vector<Result<void>> verify_on_all_cores(const Verifier& verifier,
                                              std::span<const SignatureCheck> checks) {
  constexpr std::size_t kSlice = 64;
  std::vector<Result<void>> verdicts(checks.size(),
                                     std::unexpected(Error{Reason::invalid_signature, {}}));
  on_all_cores(checks.size(), kSlice, [&](std::size_t first, std::size_t size) {
    std::ranges::move(verify_signatures(verifier, checks.subspan(first, size)), &verdicts[first]);
  });
  return verdicts;
}

// Finds the key of each signature, and gathers what must then be verified.
class SignatureBatch {
 public:
  SignatureBatch(const State& state, RegistryTables& keys, const Setting& setting)
      : state_(&state), keys_(&keys), setting_(setting) {}

  // Adds all of a request's signatures, or none.
  Result<void> add(std::size_t place, const SignedTransaction& request, const Filed& filed) {
    const std::vector<std::string_view> parties = signers_of(request.transaction.body);
    std::set<std::pair<std::string_view, std::string_view>> seen;
    for (const auto& [signer, value] : request.signatures) {
      if (std::ranges::count(parties, signer.party) == 0) {
        return fail(Reason::not_authorised, "the transaction is not for {} to sign",
                    json::excerpt(signer.party));
      }
      if (!seen.emplace(signer.party, signer.key).second) {
        return fail(Reason::duplicate_key, "the key {} has signed twice",
                    json::excerpt(signer.key));
      }
    }
    for (const std::string_view party : parties) {
      if (const Result<void> enough = check_count(request, party); !enough) return enough;
    }

    const Digests digests{filed.id, sha256(filed.content)};
    const std::size_t before = checks_.size();
    for (const Signature& signature : request.signatures) {
      const Result<SignatureCheck> check = check_of(digests, request.transaction, signature);
      if (!check) {
        checks_.resize(before);
        origins_.resize(before);
        return pass_on(check);
      }
      checks_.push_back(*check);
      origins_.emplace_back(place, &signature.signer);
    }
    return {};
  }

  // Fails each request that has a signature that does not hold.
  void verify(const Verifier& verifier, std::span<Result<void>> verdicts) const {
    const std::vector<Result<void>> holds = verify_on_all_cores(verifier, checks_);
    for (std::size_t i = 0; i < holds.size(); ++i) {
      const auto& [place, signer] = origins_[i];
      if (!holds[i] && verdicts[place]) {
        verdicts[place] = about(fmt::format("{}/{}", signer->party, signer->key), holds[i].error());
      }
    }
  }

 private:
  // Null for a participant.
  const Roster* committee_of(std::string_view party) {
    if (party == kGovernance) return &setting_.profile->governance;
    const std::string name = row::venue(party);
    if (state_->find(name) == nullptr) return nullptr;
    const auto [venue, added] = venues_.try_emplace(name);
    if (added) venue->second = state_->read<Roster>(name).value();
    return &venue->second;
  }

  Result<void> check_count(const SignedTransaction& request, std::string_view party) {
    const auto given = std::ranges::count_if(
        request.signatures, [&](const Signature& s) { return s.signer.party == party; });
    const Roster* const committee = committee_of(party);
    if (committee != nullptr ? given >= committee->threshold : given == 1) return {};
    return fail(Reason::not_authorised, "{} has signed with {} keys, and must with {}", party,
                given, committee != nullptr ? committee->threshold : 1);
  }

  Result<SignatureCheck> key_of(const Signer& signer) {
    if (const Roster* const committee = committee_of(signer.party)) {
      const auto seat = std::ranges::find(committee->seats, signer.key, &Seat::name);
      if (seat != committee->seats.end()) return SignatureCheck{committee->suite, seat->key};
      return fail(Reason::not_found, "{} has no seat {}", signer.party, json::excerpt(signer.key));
    }
    if (const Result<void> named = check_name(signer.key, "a key"); !named) return pass_on(named);
    Result<KeyRecord> record =
        find_record(*keys_, setting_.genesis->charter().deployment + '/' + signer.key);
    if (!record) return pass_on(record);
    if (record->participant_id != signer.party) {
      return fail(Reason::not_authorised, "the key {} is not {}'s", signer.key, signer.party);
    }
    if (const auto live = check_in_force(*keys_, *record, setting_.time); !live)
      return pass_on(live);
    return SignatureCheck{record->suite, held_.emplace_back(std::move(record->public_key))};
  }

  Result<SignatureCheck> check_of(const Digests& digests, const Transaction& transaction,
                                  const Signature& signature) {
    Result<SignatureCheck> check = key_of(signature.signer);
    if (!check) return check;
    if (const auto fit = check_admitted(*setting_.profile, check->suite); !fit) return pass_on(fit);
    const Result<SigningInput> input =
        instruction_with(digests, *setting_.genesis, transaction, signature.signer, check->suite);
    if (!input) return pass_on(input);
    check->purpose = input->kind;
    check->message = held_.emplace_back(input->encode().value());
    check->signature = signature.value;
    return check;
  }

  const State* state_;
  RegistryTables* keys_;
  Setting setting_;
  std::vector<SignatureCheck> checks_;
  std::vector<std::pair<std::size_t, const Signer*>> origins_;
  // What the checks borrow.
  std::deque<Bytes> held_;
  std::map<std::string, Roster> venues_;
};

Result<void> use_sequence(Party& party, std::string_view name, std::uint64_t number) {
  const auto byte_of = [&](std::uint64_t n) -> std::uint8_t& {
    return party.used[n % kSequenceWindow / 8];
  };
  const auto bit_of = [](std::uint64_t n) { return static_cast<std::uint8_t>(1U << n % 8); };
  if (number > party.highest) {
    if (number - party.highest >= kSequenceWindow) {
      return fail(Reason::sequence_too_far, "{}'s sequence number {} is too far ahead of {}", name,
                  number, party.highest);
    }
    while (party.highest < number) {
      ++party.highest;
      byte_of(party.highest) &= static_cast<std::uint8_t>(~bit_of(party.highest));
    }
  } else if (party.highest - number >= kSequenceWindow || (byte_of(number) & bit_of(number)) != 0) {
    return fail(Reason::replayed, "{}'s sequence number {} has been used or passed over", name,
                number);
  }
  byte_of(number) |= bit_of(number);
  return {};
}

}  // namespace

std::vector<Filed> file_requests(Requests requests) {
  std::vector<Filed> filed(requests.size());
  Hashes hashes;
  for (std::size_t i = 0; i < filed.size(); ++i) {
    BinaryWriter out(filed[i].signatures);
    evidence_fields(out, *requests[i]);
    hashes.add(filed[i].signatures_hash, domain::kSignatures, bytes_of(filed[i].signatures));
  }
  for (std::size_t i = 0; i < filed.size(); ++i) {
    filed[i].content = encode(requests[i]->transaction);
    hashes.add(filed[i].id, domain::kTransaction, filed[i].content);
  }
  hashes.run();
  return filed;
}

std::vector<Result<void>> authorise(State& state, const Setting& setting, const Verifier& verifier,
                                    Requests requests, std::span<const Filed> filed) {
  std::vector<Result<void>> verdicts(requests.size());
  const Result<void> read =
      RegistryTables::transact(state, Access::read, [&](RegistryTables& keys) {
        SignatureBatch batch(state, keys, setting);
        for (std::size_t i = 0; i < requests.size(); ++i) {
          verdicts[i] = check_terms(state, setting, *requests[i], filed[i]);
          if (verdicts[i]) verdicts[i] = batch.add(i, *requests[i], filed[i]);
        }
        batch.verify(verifier, verdicts);
        return Result<void>();
      });
  if (!read) std::ranges::fill(verdicts, read);
  return verdicts;
}

Result<void> use_sequences(State& state, const Transaction& transaction) {
  const std::vector<std::string_view> parties = signers_of(transaction.body);
  for (std::size_t i = 0; i < transaction.sequences.size(); ++i) {
    const std::string name = row::party(parties[i]);
    Party party = state.read<Party>(name).value();
    if (const auto fresh = use_sequence(party, parties[i], transaction.sequences[i]); !fresh)
      return fresh;
    state.write(name, party);
  }
  return {};
}

}  // namespace twinseal::settle::ledger
