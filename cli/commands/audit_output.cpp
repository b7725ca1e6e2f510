// An audit's result, as a table or as JSON.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "commands/audit.hpp"
#include "console.hpp"
#include "description.hpp"
#include "settings.hpp"

namespace twinseal::cli {
namespace {

struct Column {
  std::string_view name;
  std::uint64_t AuditCounts::* count;
};

constexpr std::array<Column, 7> kColumns = {{{"hybrid", &AuditCounts::hybrid},
                                             {"classical", &AuditCounts::classical},
                                             {"downgraded", &AuditCounts::downgraded},
                                             {"unconfirmed", &AuditCounts::unconfirmed},
                                             {"refused", &AuditCounts::refused},
                                             {"vouched", &AuditCounts::vouched},
                                             {"unvouched", &AuditCounts::unvouched}}};

// The last two would mislead if no receipt was looked at.
std::span<const Column> columns_of(const AuditResult& result) {
  return std::span(kColumns).first(kColumns.size() - (result.receipts ? 0 : 2));
}

// The signer comes last, so that its fingerprint is whole and the figures still fit a terminal.
template <class Cell>
std::string row(const AuditResult& result, const Cell& cell, std::string_view label) {
  std::string text;
  for (const Column& column : columns_of(result)) {
    const std::size_t digits = std::to_string(result.report.total().*column.count).size();
    text += fmt::format("{:>{}}  ", cell(column), std::max(column.name.size(), digits));
  }
  return text.append(label) + '\n';
}

std::string label_of(const SignerCounts& signer, const AuditResult& result) {
  return fmt::format("{} ({} key{})", signer.signer.fingerprint(), kind_of(signer.signer),
                     signer.listed || !result.signers_checked ? "" : ", not trusted");
}

std::string summary(const AuditResult& result) {
  std::string text = fmt::format("{} in {}", counted(result.report.total().records(), "record"),
                                 counted(result.files, "file"));
  std::string_view separator = "; not accepted: ";
  for (const auto& [reason, count] : result.report.reasons()) {
    text += fmt::format("{}{} {}", std::exchange(separator, ", "), count, name_of(reason));
  }
  text += '\n';
  if (const auto& receipts = result.receipts) {
    text += fmt::format("{}: {} accepted, {} refused, {} unconfirmed\n",
                        counted(receipts->total(), "receipt"), receipts->accepted,
                        receipts->refused, receipts->unconfirmed);
  }
  if (!result.signers_checked) {
    text += fmt::format("{}, so no downgrade can show\n", kSignerNotChecked);
  }
  return text;
}

Description& add_counts(Description& facts, const AuditCounts& counts, const AuditResult& result) {
  for (const Column& column : columns_of(result)) {
    facts.add_number(column.name, counts.*column.count);
  }
  return facts;
}

std::string object_of(const Description& facts) { return '{' + facts.members() + '}'; }

std::string signers_json(const AuditResult& result) {
  std::string objects;
  for (const SignerCounts& signer : result.report.signers()) {
    Description facts;
    facts.add_key("signer", signer.signer)
        .add_text("signer_pubkey", to_hex(signer.signer.ed25519()))
        .add_flag("listed", signer.listed);
    if (!objects.empty()) objects += ',';
    objects += object_of(add_counts(facts, signer.counts, result));
  }
  return '[' + objects + ']';
}

}  // namespace

std::string audit_table(const AuditResult& result) {
  const AuditReport& report = result.report;
  std::string text = row(result, [](const Column& column) { return column.name; }, "signer");
  const auto add = [&](const AuditCounts& counts, std::string_view label) {
    if (counts.records() == 0) return;
    text += row(result, [&](const Column& column) { return counts.*column.count; }, label);
  };
  for (const bool listed : {true, false}) {
    for (const SignerCounts& signer : report.signers()) {
      if (signer.listed == listed) add(signer.counts, label_of(signer, result));
    }
  }
  add(report.other_signers(), "further signers, too many to list");
  add(report.unattributed(), "nobody: no valid signature");
  add(report.total(), "total");
  return text + summary(result);
}

std::string audit_json(const AuditResult& result) {
  const AuditReport& report = result.report;
  Description all;
  all.add_number("version", 1)
      .add_number("records", report.total().records())
      .add_number("files", result.files)
      .add_number("skipped", result.skipped)
      .add_flag("signer_checked", result.signers_checked)
      .add_json("signers", signers_json(result));
  for (const auto& [name, counts] :
       {std::pair("other_signers", report.other_signers()),
        std::pair("unattributed", report.unattributed()), std::pair("total", report.total())}) {
    Description facts;
    all.add_json(name, object_of(add_counts(facts, counts, result)));
  }
  Description reasons;
  for (const auto& [reason, count] : report.reasons()) reasons.add_number(name_of(reason), count);
  all.add_json("reasons", object_of(reasons));
  if (const auto& receipts = result.receipts) {
    all.add_json("receipts", object_of(Description()
                                           .add_number("accepted", receipts->accepted)
                                           .add_number("refused", receipts->refused)
                                           .add_number("unconfirmed", receipts->unconfirmed)));
  }
  return object_of(all) + '\n';
}

}  // namespace twinseal::cli
