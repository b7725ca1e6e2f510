#include "threshold/proposal.hpp"

#include <algorithm>
#include <functional>

#include <twinseal/ml_dsa.hpp>

#include "base/secret.hpp"
#include "threshold/files.hpp"
#include "threshold/parameters.hpp"

namespace twinseal::settle::threshold {
namespace {

// With room for a proposal's other fields.
constexpr std::size_t kMaxProposedSize = kMaxFileSize - 1024;

// All that can be told without the group.
Result<void> check_proposal_form(const Proposal& proposal) {
  const std::vector<Seat>& signers = proposal.signers;
  if (std::ranges::adjacent_find(signers, std::greater_equal()) != signers.end() ||
      (!signers.empty() && signers.back() >= kMaxParties)) {
    return fail(Reason::invalid_argument, "the signers must be distinct seats, in ascending order");
  }
  if (proposal.context.size() > kMaxContextSize) {
    return fail(Reason::invalid_argument, "a context may have at most {} bytes", kMaxContextSize);
  }
  if (proposal.message.size() + proposal.annex.size() > kMaxProposedSize) {
    return fail(Reason::limit_exceeded, "a proposal must be shorter than {} MiB",
                kMaxFileSize >> 20);
  }
  return {};
}

}  // namespace

Result<void> check_proposal(const Proposal& proposal, const Group& group) {
  if (const Result<void> formed = check_proposal_form(proposal); !formed) return formed;
  if (proposal.group != group.id()) {
    return fail(Reason::wrong_scope, "the proposal is for another group, {}",
                to_hex(proposal.group));
  }
  const Size& size = group.plan().size();
  if (proposal.signers.size() != size.threshold) {
    return fail(Reason::invalid_argument, "this group signs with exactly {} members, not {}",
                size.threshold, proposal.signers.size());
  }
  if (proposal.signers.back() >= size.parties) {
    return fail(Reason::invalid_argument, "this group has no seat {}", proposal.signers.back());
  }
  if (proposal.slots < 1 || proposal.slots > size.most_slots) {
    return fail(Reason::invalid_argument, "a {}-of-{} attempt has 1 to {} slots, not {}",
                size.threshold, size.parties, size.most_slots, proposal.slots);
  }
  return {};
}

Result<Proposal> Proposal::create(const Group& group, std::vector<Seat> signers, ByteView message,
                                  ByteView context) {
  std::ranges::sort(signers);
  Proposal proposal = {.group = group.id(),
                       .signers = std::move(signers),
                       .slots = group.plan().size().most_slots,
                       .message = copy_of(message),
                       .context = copy_of(context)};
  random_bytes(proposal.nonce);
  if (const Result<void> fit = check_proposal(proposal, group); !fit) return pass_on(fit);
  return proposal;
}

Result<Proposal> Proposal::parse(ByteView contents) {
  Result<Reader> in = read_file_header(contents, FileKind::proposal);
  if (!in) return pass_on(in);
  Proposal proposal = {.group = in->array<sizeof(Id)>(), .nonce = in->array<sizeof nonce>()};
  const Set set = in->number<std::uint8_t>();
  for (Seat seat = 0; seat < kMaxParties; ++seat) {
    if (contains(set, seat)) proposal.signers.push_back(seat);
  }
  proposal.slots = in->number<std::uint32_t>();
  proposal.context = copy_of(in->sized());
  proposal.message = copy_of(in->sized());
  proposal.annex = copy_of(in->sized());
  if (!in->at_end()) return damaged(FileKind::proposal);
  if (const Result<void> formed = check_proposal_form(proposal); !formed) return pass_on(formed);
  return proposal;
}

Result<Bytes> Proposal::encode() const {
  if (const Result<void> formed = check_proposal_form(*this); !formed) return pass_on(formed);
  std::string bytes = file_header(FileKind::proposal);
  Writer(bytes)
      .bytes(group)
      .bytes(nonce)
      .number<std::uint8_t>(static_cast<std::uint8_t>(set_of(signers)))
      .number<std::uint32_t>(slots)
      .sized(context)
      .sized(message)
      .sized(annex);
  return copy_of(bytes);
}

}  // namespace twinseal::settle::threshold
