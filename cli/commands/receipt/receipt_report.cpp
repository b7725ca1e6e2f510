#include "commands/receipt/receipt_report.hpp"

#include <fmt/core.h>

#include "commands/receipt/shared.hpp"
#include "console.hpp"
#include "report.hpp"

namespace twinseal::cli {

void ReceiptReport::accepted(const ReceiptItem& item, const VerifiedReceipt& verified,
                             bool content_checked) {
  ++tally_.accepted;
  if (verified.signer->kind() == KeyKind::classical) ++tally_.classical;
  const auto* object = std::get_if<ObjectReceipt>(&item.receipt);
  if (object == nullptr) {
    accepted_group(item, std::get<GroupReceipt>(item.receipt), *verified.signer);
    return;
  }
  count_object(*object);
  ++(content_checked ? checked_ : unchecked_);
  if (!options_->json) return;
  add_json(item, fmt::format(R"({},"type":"object","group_id":{},"object_id":{},)"
                             R"("content_hash":"{}","content_checked":{})",
                             signer_members_, object->group_id, object->object_id,
                             to_hex(object->content_hash), content_checked));
}

void ReceiptReport::rejected(const ReceiptItem& item, const Rejection& rejection) {
  if (is_trouble(rejection.reason)) throw Failure(rejection.message);
  tally_.count(rejection);
  if (const auto* object = std::get_if<ObjectReceipt>(&item.receipt)) {
    count_object(*object);
  } else if (const auto* unreadable = std::get_if<UnreadableReceipt>(&item.receipt);
             unreadable == nullptr || unreadable->is_group) {
    ++groups_;
  }
  if (options_->json) {
    add_json(item, rejection_members(rejection));
  } else {
    text_ += rejection_text(place_of(*input_, reader_->form(), item.place), rejection) + '\n';
  }
}

void ReceiptReport::uncovered(const std::string& place, std::uint64_t count,
                              const Rejection& rejection) {
  content_tally_.count(rejection);
  uncovered_ += count;
  if (options_->json) {
    text_ += fmt::format("{{\"content\":{},{}}}\n", json_text(place), rejection_members(rejection));
  } else {
    text_ += rejection_text(place, rejection) + '\n';
  }
}

ExitStatus ReceiptReport::finish(const Completeness& completeness, Output& output) {
  const bool content_given = !options_->content.empty() || options_->content_lines;
  const bool incomplete = completeness.first_place || (content_given && unchecked_ > 0);
  Tally overall = tally_;
  overall += content_tally_;
  if (incomplete && options_->require_complete) ++overall.unconfirmed;

  output.write(take_text());
  finish_with_summary(*options_, summary(completeness),
                      overall.status() != ExitStatus::success || incomplete || unchecked_ > 0 ||
                          unsigned_parents_ > 0,
                      output);
  if (incomplete && options_->require_complete) {
    print_error("the receipts or their content are not complete (--require-complete)");
  }
  print_hint(hint());
  return overall.status();
}

void ReceiptReport::count_object(const ObjectReceipt& object) {
  ++objects_;
  has_origins_ |= !object.origin.empty();
}

void ReceiptReport::accepted_group(const ReceiptItem& item, const GroupReceipt& group,
                                   const PublicKey& signer) {
  ++groups_;
  if (group.version == 1) ++unsigned_parents_;
  if (!options_->json) return;
  signer_members_ = acceptance_members(signer, !options_->trust.any_signer);
  add_json(item, fmt::format(R"({},"type":"group","track_alias":{},"group_id":{},)"
                             R"("leaf_count":{},"link_hash":"{}")",
                             signer_members_, group.track_alias, group.group_id, group.leaf_count,
                             to_hex(link_hash(group))));
}

void ReceiptReport::add_json(const ReceiptItem& item, std::string_view members) {
  text_ +=
      fmt::format("{{\"{}\":{},{}}}\n", reader_->form() == ReceiptForm::binary ? "item" : "line",
                  item.place, members);
}

std::string ReceiptReport::summary(const Completeness& completeness) const {
  std::string text =
      fmt::format("{} ({}, {}): {}", counted(items(), "receipt"), counted(groups_, "group"),
                  counted(objects_, "object"), counts_of(tally_));
  const auto add = [&text](std::uint64_t count, std::string_view noun, std::string_view before,
                           std::string_view after) {
    if (count > 0) text += fmt::format("; {}{}{}", before, counted(count, noun), after);
  };
  add(checked_, "object", "content was checked for ", "");
  add(unchecked_, "object", "content was not checked for ", "");
  add(uncovered_, options_->content_lines ? "line" : "file", "no receipt for ", "");
  add(completeness.missing, "object", "", " missing");
  add(completeness.misplaced, "object", "", " repeated or out of order");
  if (completeness.first_place) {
    text +=
        ", first in the group at " + place_of(*input_, reader_->form(), *completeness.first_place);
  }
  if (!options_->no_chain) {
    add(unsigned_parents_, "group", "no signature covers the parent of ", " of version 1");
  }
  return text;
}

std::string_view ReceiptReport::hint() const {
  if (groups_ + objects_ == 0) {
    return "receipts are what \"twinseal receipt issue\" writes: binary, or one on each line, in "
           "UTF-8 and with lines that end in LF or CRLF";
  }
  if (tally_.accepted == 0 || checked_ > 0 || uncovered_ == 0) return {};
  // By default a file has an origin, and a line has none.
  if (options_->content_lines.has_value() != has_origins_) return {};
  return has_origins_
             ? "no line matched: receipts issued without --lines are checked with --content"
             : "no file matched: receipts issued with --lines are checked with --content-lines";
}

}  // namespace twinseal::cli
