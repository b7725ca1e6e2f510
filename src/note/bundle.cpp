// A bundle's rules and its one encoding.
#include <twinseal/settle/notes/bundle.hpp>

#include <algorithm>

#include "authority/key_record_codec.hpp"
#include "base/fail.hpp"
#include "base/wire.hpp"
#include "note/hashes.hpp"
#include "note/names.hpp"

namespace twinseal::settle::notes {
namespace {

constexpr std::uint8_t kBundleVersion = 1;
constexpr std::uint8_t kTransferKind = 1;
constexpr std::uint8_t kFillKind = 2;

bool has_long_name(const Action& action) {
  const Transfer* const transfer = std::get_if<Transfer>(&action);
  if (transfer == nullptr) return false;
  const Crossing& crossing = transfer->crossing;
  return std::max({crossing.asset.size(), crossing.from.size(), crossing.to.size()}) > kMaxNameSize;
}

// Null if it breaks none.
const char* broken_rule(const Transfer& transfer) {
  const auto& [asset, in, from, issued, out, to] = transfer.crossing;
  if (asset.empty() != (in == 0 && out == 0)) {
    return "a transfer names its asset just when value enters or leaves in public";
  }
  if (from.empty() != (in == 0) || (issued && in == 0)) {
    return "a transfer names a source just when value enters";
  }
  if (!to.empty() && out == 0) return "a transfer names an account to pay only when value leaves";
  if (transfer.outputs.size() == 2 || (transfer.outputs.empty() && out > 0 && in == 0))
    return nullptr;
  return "a transfer has two outputs, or none if it only takes value out";
}

const char* broken_rule(const Fill& /*fill*/) { return nullptr; }

void write_action(Writer& out, const Transfer& transfer) {
  out.number<std::uint8_t>(kTransferKind).bytes(transfer.anchor);
  for (const Word& nullifier : transfer.nullifiers) out.bytes(nullifier);
  out.number<std::uint8_t>(static_cast<std::uint8_t>(transfer.outputs.size()));
  for (const auto& [commitment, envelope, copy] : transfer.outputs) {
    out.bytes(commitment).bytes(envelope).bytes(copy);
  }
  const Crossing& crossing = transfer.crossing;
  out.string(crossing.asset)
      .number<std::uint64_t>(crossing.in)
      .string(crossing.from)
      .number<std::uint8_t>(crossing.issued ? 1 : 0)
      .number<std::uint64_t>(crossing.out)
      .string(crossing.to);
}

void write_action(Writer& out, const Fill& fill) {
  out.number<std::uint8_t>(kFillKind).bytes(fill.anchor);
  for (const Word& nullifier : fill.nullifiers) out.bytes(nullifier);
  for (const Commitment& commitment : fill.commitments) out.bytes(commitment);
  for (const Slip& slip : fill.slips) out.bytes(slip);
  out.bytes(fill.nonce);
}

Transfer read_transfer(Reader& in) {
  Transfer transfer = {.anchor = in.array<sizeof(Word)>()};
  for (Word& nullifier : transfer.nullifiers) nullifier = in.array<sizeof(Word)>();
  for (auto count = in.number<std::uint8_t>(); count > 0 && in.ok(); --count) {
    transfer.outputs.push_back(
        {in.array<sizeof(Commitment)>(), in.array<kEnvelopeSize>(), in.array<kSenderCopySize>()});
  }
  transfer.crossing = {std::string(in.string()),   in.number<std::uint64_t>(),
                       std::string(in.string()),   in.number<std::uint8_t>() != 0,
                       in.number<std::uint64_t>(), std::string(in.string())};
  return transfer;
}

Fill read_fill(Reader& in) {
  Fill fill = {.anchor = in.array<sizeof(Word)>()};
  for (Word& nullifier : fill.nullifiers) nullifier = in.array<sizeof(Word)>();
  for (Commitment& commitment : fill.commitments) commitment = in.array<sizeof(Commitment)>();
  for (Slip& slip : fill.slips) slip = in.array<sizeof(Slip)>();
  fill.nonce = in.array<sizeof(Word)>();
  return fill;
}

}  // namespace

Result<void> Bundle::check() const {
  if (actions.empty() || actions.size() > kMaxActions) {
    return fail(Reason::invalid_encoding, "a bundle has 1 to {} actions", kMaxActions);
  }
  if (not_before > not_after)
    return fail(Reason::invalid_encoding, "the bundle ends before it starts");
  if (!memo.empty()) {
    if (const Result<void> text = check_id(memo, "a memo"); !text) return text;
  }
  if (std::ranges::any_of(actions, has_long_name)) {
    return fail(Reason::invalid_encoding, "a name has at most {} bytes", kMaxNameSize);
  }
  for (const Action& action : actions) {
    const char* const rule = std::visit([](const auto& kind) { return broken_rule(kind); }, action);
    if (rule != nullptr) return fail(Reason::invalid_encoding, "{}", rule);
  }
  std::vector<Word> spent = nullifiers();
  std::ranges::sort(spent);
  if (std::ranges::adjacent_find(spent) == spent.end()) return {};
  return fail(Reason::replayed, "the transaction spends one note twice");
}

Bytes Bundle::encode() const {
  std::string bytes;
  Writer out(bytes);
  out.number<std::uint8_t>(kBundleVersion)
      .number<std::uint64_t>(not_before)
      .number<std::uint64_t>(not_after)
      .string(memo)
      .number<std::uint8_t>(static_cast<std::uint8_t>(actions.size()));
  for (const Action& action : actions) {
    std::visit([&](const auto& kind) { write_action(out, kind); }, action);
  }
  return {bytes.begin(), bytes.end()};
}

Result<Bundle> Bundle::decode(ByteView bytes) {
  if (bytes.size() > kMaxBundleSize) {
    return fail(Reason::limit_exceeded, "a bundle may have at most {} bytes", kMaxBundleSize);
  }
  Reader in(bytes);
  if (const auto version = in.number<std::uint8_t>(); in.ok() && version != kBundleVersion) {
    return fail(Reason::unknown_version, "the bundle is of version {}, and this release reads {}",
                version, kBundleVersion);
  }
  Bundle bundle = {in.number<std::uint64_t>(), in.number<std::uint64_t>(),
                   std::string(in.string())};
  for (auto count = in.number<std::uint8_t>(); count > 0 && in.ok(); --count) {
    const bool fills = in.number<std::uint8_t>() == kFillKind;
    bundle.actions.push_back(fills ? Action(read_fill(in)) : Action(read_transfer(in)));
  }
  // This refuses an unknown kind too, and any second spelling.
  if (in.at_end() && std::ranges::equal(bundle.encode(), bytes)) return bundle;
  return fail(Reason::invalid_encoding, "these bytes are no bundle of notes");
}

Sha512Digest Bundle::id(const Net& net) const { return Hashes(net).whole(Tag::tx, {encode()}); }

std::vector<Word> Bundle::nullifiers() const {
  std::vector<Word> all;
  for (const Action& action : actions) {
    std::visit(
        [&](const auto& kind) {
          all.insert(all.end(), kind.nullifiers.begin(), kind.nullifiers.end());
        },
        action);
  }
  return all;
}

std::vector<Commitment> Bundle::commitments() const {
  std::vector<Commitment> all;
  for (const Action& action : actions) {
    if (const Fill* const fill = std::get_if<Fill>(&action)) {
      all.insert(all.end(), fill->commitments.begin(), fill->commitments.end());
      continue;
    }
    for (const Output& output : std::get<Transfer>(action).outputs)
      all.push_back(output.commitment);
  }
  return all;
}

}  // namespace twinseal::settle::notes
