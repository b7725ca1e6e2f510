#include <twinseal/settle/ledger/checkpoint.hpp>

#include <algorithm>

#include "authority/form.hpp"
#include "base/decimal.hpp"
#include "json/canonical.hpp"

namespace twinseal::settle::ledger {
namespace {

constexpr FormKind kCheckpointForm{"the checkpoint", "twinseal.ledger-checkpoint",
                                   kMaxCheckpointSize};

// A record's numbers are doubles, so one of 64 bits stands as text.
std::uint64_t number_in_text(Form& form, std::string_view name) {
  const std::string text = form.text(name);
  const std::uint64_t value = whole_number(text).value_or(0);
  if (value == 0 || std::to_string(value) != text) {
    form.refuse(name, "must be a whole number from 1 to 2^64 - 1, with no leading zero");
  }
  return value;
}

}  // namespace

Result<Checkpoint> Checkpoint::of(const Genesis& genesis, const Header& header,
                                  const Certificate& certificate, const Epochs& epochs) {
  ReceiptVerifier verifier(genesis);
  if (const Result<Profile> learnt = verifier.learn(epochs); !learnt) return pass_on(learnt);
  const auto later = std::ranges::find_if(
      epochs.hand_overs, [&](const HandOver& step) { return step.header.height >= header.height; });
  const Result<void> holds =
      verifier.check_final(header, certificate, {epochs.hand_overs.begin(), later});
  if (!holds) return pass_on(holds);
  if (header.height == 0 || header.time == 0) {
    return fail(Reason::invalid_block, "no block has the height or the time 0");
  }

  Checkpoint checkpoint;
  checkpoint.genesis_ = header.genesis;
  checkpoint.height_ = header.height;
  checkpoint.time_ = header.time;
  checkpoint.header_hash_ = header.hash();
  checkpoint.state_root_ = header.state_root;
  return checkpoint;
}

Result<Checkpoint> Checkpoint::parse(std::string_view json) {
  Form form(json, kCheckpointForm);
  Checkpoint checkpoint;
  checkpoint.genesis_ = form.array<sizeof(Hash)>("genesis");
  checkpoint.height_ = number_in_text(form, "height");
  checkpoint.time_ = number_in_text(form, "time");
  checkpoint.header_hash_ = form.array<sizeof(Hash)>("header_hash");
  checkpoint.state_root_ = form.array<sizeof(Hash)>("state_root");
  if (const Result<void> whole = form.finish(); !whole) return pass_on(whole);
  return checkpoint;
}

std::string Checkpoint::json() const {
  const std::string form = FormWriter(kCheckpointForm)
                               .bytes("genesis", genesis_)
                               .text("height", std::to_string(height_))
                               .text("time", std::to_string(time_))
                               .bytes("header_hash", header_hash_)
                               .bytes("state_root", state_root_)
                               .finish();
  // So that a verified record's content is these very bytes.
  return std::string(json::canonicalize(form, kMaxCheckpointSize).value().text);
}

}  // namespace twinseal::settle::ledger
