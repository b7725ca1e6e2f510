#include "ledger/page.hpp"

#include <algorithm>
#include <utility>

#include "support/oracles.hpp"

namespace twinseal::settle::ledger::page {
namespace {

std::string big_endian(std::uint64_t number, int width) {
  std::string out;
  while (width-- > 0) out += static_cast<char>(number >> (8 * width));
  return out;
}

std::string digest(const char* algorithm, std::string_view input, std::size_t size) {
  return raw(test::openssl_hash(algorithm, bytes_of(input), size));
}

template <class T, class Spell>
std::string list(const std::vector<T>& items, const Spell& spell) {
  std::string out = u32(items.size());
  for (const T& item : items) out += spell(item);
  return out;
}

std::string suite_of(Suite suite) { return u16(std::to_underlying(suite)) + u16(1); }
std::string price(const Price& p) { return u64(p.numerator) + u64(p.denominator); }

std::string core(const KeyRecord& r) {
  return lp(r.participant_id) + lp(r.key_id) + suite_of(r.suite) + u32(r.key_version) +
         u16(std::to_underlying(r.purpose)) + lp(raw(r.public_key)) + u64(r.not_before) +
         u64(r.not_after);
}

std::string record(const KeyRecord& r) {
  std::string out = core(r);
  out += r.revoked_at ? u8(1) + u64(*r.revoked_at) : u8(0);
  out += r.dekyx_binding ? u8(1) + lp(*r.dekyx_binding) : u8(0);
  if (!r.rotation_proof) return out + u8(0);
  const RotationProof& proof = *r.rotation_proof;
  return out + u8(1) + lp(proof.old_key_id) + u32(proof.old_key_version) +
         lp(raw(proof.old_to_new)) + lp(raw(proof.new_to_old));
}

struct BodyFields {
  std::string operator()(const Enrol& b) const {
    const Enrolment& e = b.request;
    return u16(1) + lp(e.network) + lp(e.deployment) + lp(record(e.record)) + lp(e.prover) +
           lp(raw(e.proof));
  }
  std::string operator()(const Rotate& b) const { return u16(2) + lp(record(b.successor)); }
  std::string operator()(const Revoke& b) const { return u16(3) + lp(b.key) + u64(b.at); }
  std::string operator()(const RegisterAsset& b) const {
    return u16(4) + lp(b.asset) + u8(b.decimals);
  }
  std::string operator()(const AddIssuer& b) const { return u16(5) + lp(b.asset) + lp(b.issuer); }
  std::string operator()(const RemoveIssuer& b) const {
    return u16(6) + lp(b.asset) + lp(b.issuer);
  }
  std::string operator()(const RegisterVenue& b) const {
    return u16(7) + lp(b.venue) + fields(b.committee);
  }
  std::string operator()(const NewEpoch& b) const { return u16(8) + fields(b.profile); }
  std::string operator()(const Issue& b) const {
    return u16(9) + lp(b.issuer) + lp(b.to) + lp(b.asset) + u64(b.amount);
  }
  std::string operator()(const Redeem& b) const {
    return u16(10) + lp(b.issuer) + lp(b.asset) + u64(b.amount);
  }
  std::string operator()(const Transfer& b) const {
    return u16(11) + lp(b.from) + lp(b.to) + lp(b.asset) + u64(b.amount);
  }
  std::string operator()(const Dvp& b) const {
    return u16(12) + lp(b.seller) + lp(b.buyer) + lp(b.asset) + u64(b.quantity) + lp(b.cash) +
           u64(b.payment);
  }
  std::string operator()(const Reserve& b) const { return u16(13) + fields(b); }
  std::string operator()(const Fill& b) const {
    return u16(14) + lp(b.venue) + raw(b.sell) + raw(b.buy) + u64(b.quantity) + price(b.price);
  }
  std::string operator()(const Cancel& b) const {
    return u16(15) + lp(b.owner) + raw(b.reservation);
  }
  std::string operator()(const Refund& b) const { return u16(16) + raw(b.reservation); }
  std::string operator()(const Note& b) const { return u16(17) + lp(raw(b.bundle.encode())); }
};

std::string transaction_fields(const Transaction& t) {
  return raw(t.genesis) + u64(t.expires_at) + lp(t.reference) + list(t.sequences, u64) +
         std::visit(BodyFields(), t.body);
}

std::string evidence(const SignedTransaction& request) {
  const bool note = std::holds_alternative<Note>(request.transaction.body);
  return fields(request.signatures) +
         (note ? list(request.proofs, [](const Bytes& proof) { return lp(raw(proof)); }) : "");
}

std::string request_fields(const SignedTransaction& request) {
  return transaction_fields(request.transaction) + evidence(request);
}

std::string outcome_fields(const Outcome& outcome) {
  const std::optional<Placement>& place = outcome.placement;
  return u16((outcome.refusal ? std::to_underlying(*outcome.refusal) : 0) + (place ? 32768 : 0)) +
         list(outcome.movements,
              [](const Movement& m) {
                return lp(m.asset) + u64(m.amount) + lp(m.from) + lp(m.to);
              }) +
         (place ? u64(place->serial) + u64(place->first_position) : "");
}

std::string header_fields(const Header& h) {
  return raw(h.genesis) + u64(h.height) + u64(h.time) + raw(h.previous) + raw(h.profile) +
         raw(h.next_profile) + u32(h.count) + raw(h.root) + raw(h.state_root);
}

std::string certificate_fields(const Certificate& certificate) {
  return list(certificate, [](const Share& s) { return u16(s.seat) + lp(raw(s.signature)); });
}

Hash parent(const Hash& left, const Hash& right) { return hash("NODE", raw(left) + raw(right)); }

// From the leaves up to the root.
std::vector<std::vector<Hash>> levels(const std::vector<Entry>& entries) {
  std::vector<std::vector<Hash>> all(1);
  for (const Entry& entry : entries) {
    all[0].push_back(hash("LEAF", raw(id(entry.request.transaction)) +
                                      raw(hash("SIGNATURES", evidence(entry.request))) +
                                      outcome_fields(entry.outcome)));
  }
  while (all.back().size() > 1) {
    std::vector<Hash>& level = all.back();
    if (level.size() % 2 == 1) level.push_back(level.back());
    std::vector<Hash> above(level.size() / 2);
    for (std::size_t i = 0; i < above.size(); ++i) {
      above[i] = parent(level[2 * i], level[2 * i + 1]);
    }
    all.push_back(std::move(above));
  }
  return all;
}

}  // namespace

std::string u8(std::uint64_t number) { return big_endian(number, 1); }
std::string u16(std::uint64_t number) { return big_endian(number, 2); }
std::string u32(std::uint64_t number) { return big_endian(number, 4); }
std::string u64(std::uint64_t number) { return big_endian(number, 8); }
std::string lp(std::string_view text) { return u32(text.size()) + std::string(text); }
std::string raw(ByteView bytes) { return std::string(text_of(bytes)); }

Hash hash(std::string_view tag, std::string_view input) {
  const std::string whole = "TWINSEAL:LEDGER:" + std::string(tag) + ":v1" + std::string(input);
  Hash out{};
  std::ranges::copy(test::openssl_hash("SHAKE256", bytes_of(whole), out.size()), out.begin());
  return out;
}

std::string fields(const Roster& roster) {
  return suite_of(roster.suite) + u16(roster.threshold) +
         list(roster.seats, [](const Seat& seat) { return lp(seat.name) + lp(raw(seat.key)); });
}

std::string fields(const Profile& profile) {
  return u64(profile.epoch) + list(profile.suites, suite_of) + list(profile.proof_systems, raw) +
         u32(profile.limits.block_transactions) + u32(profile.limits.block_bytes) +
         u32(profile.limits.open_reservations) + fields(profile.validators) +
         fields(profile.governance);
}

std::string fields(const Reserve& terms) {
  return lp(terms.owner) + lp(terms.venue) + u8(terms.side == Side::buy) + lp(terms.asset) +
         u64(terms.quantity) + lp(terms.cash) + price(terms.limit) + u64(terms.until);
}

std::string fields(const std::vector<Signature>& signatures) {
  return list(signatures, [](const Signature& s) {
    return lp(s.signer.party) + lp(s.signer.key) + lp(raw(s.value));
  });
}

std::string form(const Charter& charter) {
  return "TWSLGNSS" + u16(1) + lp(charter.network) + lp(charter.deployment) +
         u8(charter.mode == Mode::on) + u64(charter.time) + fields(charter.profile);
}

std::string form(const Profile& profile) { return "TWSLPRFL" + u16(1) + fields(profile); }

std::string form(const Transaction& transaction) {
  return "TWSLTXNB" + u16(1) + transaction_fields(transaction);
}

std::string form(const SignedTransaction& request) {
  return "TWSLTXNS" + u16(1) + request_fields(request);
}

std::string form(const Header& header) { return "TWSLHEAD" + u16(1) + header_fields(header); }

std::string form(const Block& block) {
  const auto entry = [](const Entry& e) {
    return request_fields(e.request) + outcome_fields(e.outcome);
  };
  return "TWSLBLCK" + u16(1) + header_fields(block.header) + list(block.entries, entry) +
         certificate_fields(block.certificate);
}

std::string form(const Receipt& receipt) {
  const auto hand_over = [](const HandOver& h) {
    return header_fields(h.header) + certificate_fields(h.certificate) + fields(h.profile);
  };
  return "TWSLRCPT" + u16(1) + raw(receipt.id) + transaction_fields(receipt.transaction) +
         raw(receipt.signatures) + outcome_fields(receipt.outcome) + u32(receipt.index) +
         list(receipt.proof, raw) + header_fields(receipt.header) +
         certificate_fields(receipt.certificate) + list(receipt.hand_overs, hand_over);
}

std::string form(const NotePage& page) {
  return "TWSLNOTE" + u16(1) + u64(page.total) +
         list(page.receipts, [](const Receipt& r) { return form(r).substr(10); });
}

std::string backup(const std::vector<Block>& blocks) {
  std::string out = "TWSLCHAN" + u16(1);
  for (const Block& block : blocks) out += lp(form(block));
  return out + u32(0);
}

Hash id(const Transaction& transaction) { return hash("TRANSACTION", form(transaction)); }

Hash root(const std::vector<Entry>& entries) { return levels(entries).back().at(0); }

Hash state_root(const Rows& rows) {
  std::map<unsigned, std::string> buckets;
  for (const auto& [name, value] : rows) {
    const Hash place = hash("NAME", name);
    buckets[256U * place[0] + place[1]] += raw(hash("ROW", lp(name) + value));
  }
  // Only the nodes that differ from their level's empty one.
  std::map<unsigned, Hash> level;
  for (const auto& [place, contents] : buckets) level[place] = hash("BUCKET", contents);
  Hash empty = hash("BUCKET", "");
  for (int height = 0; height < 16; ++height) {
    const auto at = [&](unsigned place) { return level.contains(place) ? level[place] : empty; };
    std::map<unsigned, Hash> above;
    for (const auto& node : level) {
      above[node.first / 2] = parent(at(node.first & ~1U), at(node.first | 1U));
    }
    level = std::move(above);
    empty = parent(empty, empty);
  }
  return level.at(0);
}

Receipt receipt(const Block& block, std::uint32_t index) {
  const Entry& entry = block.entries.at(index);
  const std::vector<std::vector<Hash>> tree = levels(block.entries);
  std::vector<Hash> proof(tree.size() - 1);
  for (std::size_t i = 0; i < proof.size(); ++i) proof[i] = tree[i][(index >> i) ^ 1U];
  return {.id = id(entry.request.transaction),
          .transaction = entry.request.transaction,
          .signatures = hash("SIGNATURES", evidence(entry.request)),
          .outcome = entry.outcome,
          .index = index,
          .proof = proof,
          .header = block.header,
          .certificate = block.certificate};
}

std::string instruction(const Charter& charter, const Transaction& transaction,
                        const Signer& signer, std::uint64_t sequence, Suite suite) {
  return "ZKFMI:CANONICAL:v1" + lp("twinseal-ledger") + u16(1) + lp(charter.network) +
         lp(charter.deployment) + lp(to_hex(transaction.genesis)) +
         u16(signer.party == "@governance" ? 4 : 2) + u32(3) + lp(to_hex(id(transaction))) +
         lp(signer.party) + lp(signer.key) + u64(sequence) + u64(transaction.expires_at) +
         suite_of(suite) + digest("SHA256", form(transaction), 32);
}

std::string share(const Hash& genesis, const Profile& profile, const Header& header) {
  const Roster& roster = profile.validators;
  std::string policy = "TWINSEAL:QUORUM-ROSTER:v1" + u16(1) + u64(profile.epoch + 1) + u16(6) +
                       lp(raw(genesis) + raw(hash("PROFILE", form(profile)))) +
                       u16(roster.threshold) + u16(roster.seats.size());
  for (std::size_t i = 0; i < roster.seats.size(); ++i) {
    const Seat& seat = roster.seats[i];
    policy += u16(i + 1);
    policy += core({seat.name, seat.name, roster.suite, 1, Purpose::attestation, seat.key, 0,
                    ~std::uint64_t{0}});
    policy += u8(0) + u8(0);
  }
  return "TWINSEAL:QUORUM-SHARE:v1" + digest("SHAKE256", policy, 48) + u16(roster.threshold) +
         u64(profile.epoch + 1) + lp(form(header));
}

}  // namespace twinseal::settle::ledger::page
