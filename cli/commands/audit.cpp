#include "commands/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <system_error>

#include <twinseal/text.hpp>

#include "arguments.hpp"
#include "console.hpp"
#include "input.hpp"
#include "output.hpp"
#include "settings.hpp"
#include "shared_flags.hpp"
#include "stream.hpp"

namespace twinseal::cli {
namespace {

namespace fs = std::filesystem;

// The files to read.
class Archive {
 public:
  explicit Archive(const AuditArchiveOptions& options) {
    for (const std::string& path : options.receipts) receipts_.push_back(status_of(path));
    if (std::ranges::count(options.domains, "file") > 0) extensions_.emplace_back(".sig");
    for (const std::string& input : options.inputs) {
      if (is_folder(input)) {
        add_folder(input);
      } else {
        files_.push_back(input);
      }
    }
    if (options.inputs.empty()) files_.emplace_back(kStandardStream);
  }

  [[nodiscard]] const std::vector<std::string>& files() const { return files_; }
  [[nodiscard]] std::uint64_t skipped() const { return skipped_; }

  void note_skipped() const {
    if (skipped_ == 0) return;
    std::string names;
    for (const std::string_view extension : extensions_) {
      names += fmt::format("{}*{}", names.empty() ? "" : ", ", extension);
    }
    print_note(fmt::format("skipped {}, such as {}: in a folder, only files named {} are read",
                           counted(skipped_, "file"), printable(first_skipped_), names));
  }

 private:
  // A link to a folder is not followed, so that no loop can count a record twice.
  void add_folder(const fs::path& folder) {
    std::error_code error;
    std::vector<fs::directory_entry> entries;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      entries.push_back(*entry);
    }
    if (error) {
      throw Failure(fmt::format("cannot list {}: {}", printable(folder.native()),
                                uncapitalised(error.message())));
    }
    std::ranges::sort(entries);
    for (const fs::directory_entry& entry : entries) {
      const auto status = status_of(entry.path());
      if (status && S_ISDIR(status->st_mode) && !entry.is_symlink()) {
        add_folder(entry.path());
      } else if (is_receipts(status)) {
        continue;
      } else if (is_wanted(entry.path(), status)) {
        files_.push_back(entry.path());
      } else if (skipped_++ == 0) {
        first_skipped_ = entry.path();
      }
    }
  }

  // They are often kept in the folder that they vouch for.
  [[nodiscard]] bool is_receipts(const std::optional<FileStatus>& status) const {
    return std::ranges::any_of(
        receipts_, [&](const auto& receipts) { return is_same_file(status, receipts); });
  }

  // A link that leads nowhere is wanted, so that it fails the audit and is not passed over.
  [[nodiscard]] bool is_wanted(const fs::path& path,
                               const std::optional<FileStatus>& status) const {
    return (!status || S_ISREG(status->st_mode)) &&
           std::ranges::any_of(
               extensions_, [&](const char* extension) { return has_extension(path, extension); });
  }

  std::vector<std::optional<FileStatus>> receipts_;
  std::vector<const char*> extensions_ = {".json", ".jsonl", ".ndjson"};
  std::vector<std::string> files_;
  std::uint64_t skipped_ = 0;
  std::string first_skipped_;
};

// A missing group can only lower the count of what is vouched for, so chains are not followed.
std::shared_ptr<const VouchedObjects> read_receipts(const std::vector<std::string>& paths,
                                                    const Trust& trust, Policy policy,
                                                    Tally& tally) {
  policy.require_hybrid = true;
  auto vouched = std::make_shared<VouchedObjects>();
  for (const std::string& path : paths) {
    InputFile input = open_input(path);
    ReceiptReader reader(input, policy.max_size);
    ReceiptVerifier verifier(trust, policy, ChainCheck::skip);
    const VouchedObjects::Counts counts = must(vouched->add(reader, verifier));
    const Tally own{
        .accepted = counts.accepted, .refused = counts.refused, .unconfirmed = counts.unconfirmed};
    if (own.total() == 0) throw Failure(input.name() + " is empty");
    if (own.status() != ExitStatus::success) {
      print_warning(fmt::format(
          "{}: {} of {} not accepted, and so vouch for nothing; \"twinseal verify --type receipt "
          "--require-hybrid --no-chain\" says why",
          input.name(), own.total() - own.accepted, counted(own.total(), "receipt")));
    }
    tally += own;
  }
  return vouched;
}

Stream::Totals audit_file(const StreamOptions& file, bool list, const Auditor& auditor,
                          Output& output, AuditReport& report) {
  Stream stream(file);
  return stream.run_part("auditing", output, [&](const Batch& batch, Results& results) {
    std::vector<Finding> findings = auditor.examine(batch.texts);
    std::vector<Finding> too_long;
    stream.for_each_outcome(
        batch, std::views::transform(findings, &Finding::verdict), results,
        [](const Item& /*item*/, KeyKind /*kind*/) {},
        [&](const Item& item, const Rejection& rejection) {
          if (item.too_long) too_long.push_back({.verdict = std::unexpected(rejection)});
          if (!list) return;
          results.diagnostics += error_line(rejection_text(stream.place_of(item), rejection));
        });
    findings.insert(findings.end(), too_long.begin(), too_long.end());
    // In order, so that the same signers get rows however many threads there are.
    return [&report, findings = std::move(findings)](const Batch& /*batch*/, Results& /*results*/) {
      for (const Finding& finding : findings) report.add(finding);
    };
  });
}

void print_hints(const AuditResult& result) {
  const AuditCounts& total = result.report.total();
  if (result.report.reasons().contains(Reason::bad_signature)) {
    print_hint("a record of another domain is bad_signature too: give each domain with --domain");
  }
  if (result.receipts && result.receipts->accepted > 0 && total.vouched == 0 &&
      total.unvouched > 0) {
    print_hint("to vouch for the records of a JSON Lines file, a receipt must be over its lines");
  }
}

void declare(Flags flags, AuditArchiveOptions& options) {
  const Flag any_signer = declare_trust(flags, options.trust);
  flags.values("--domain", "NAME", options.domains,
               "A domain that records were signed in (repeatable; default: record)");
  flags
      .values("--vouched-by", "RECEIPTS", options.receipts,
              "Count the classical records that these hybrid receipts cover (repeatable)")
      .excludes(any_signer);
  declare_policy(flags, options.policy);
  flags.flag("--json", options.json, "Print one JSON object in place of the table");
  flags.flag("--list", options.list, "Name each record that is not accepted, on standard error");
  declare_framing(flags, options.stream.lines);
  declare_threads(flags, options.stream.threads);
  declare_max_record_size(flags, options.stream.max_record_size);
  declare_output(flags, options.output);
  flags.values("PATH", "", options.inputs,
               "Files and folders of records (default: standard input)");
}

}  // namespace

ExitStatus run(const AuditArchiveOptions& options) {
  const Trust trust = load_trust(options.trust);
  AuditOptions demands{.policy = make_policy(options.policy, options.stream.max_record_size)};
  for (const std::string& name : options.domains) {
    demands.domains.push_back(must(Domain::parse(name), "--domain"));
  }
  const Archive archive(options);
  std::vector<std::string> inputs = archive.files();
  inputs.insert(inputs.end(), options.receipts.begin(), options.receipts.end());
  if (std::ranges::count(inputs, kStandardStream) > 1) {
    throw Failure("standard input can be read only once");
  }
  Output output(options.output, sources(options.trust, std::move(inputs)));

  AuditResult result{.files = archive.files().size(),
                     .skipped = archive.skipped(),
                     .signers_checked = !options.trust.any_signer};
  Tally tally;
  if (!options.receipts.empty()) {
    demands.vouched = read_receipts(options.receipts, trust, demands.policy, tally);
    result.receipts = tally;
  }
  const Auditor auditor(trust, std::move(demands));
  std::string first_hint;
  StreamOptions file = options.stream;
  for (const std::string& path : archive.files()) {
    file.input = path;
    const Stream::Totals totals = audit_file(file, options.list, auditor, output, result.report);
    tally += totals.tally;
    if (first_hint.empty() && !totals.hint.empty()) {
      first_hint = fmt::format(
          "{}: {}", path == kStandardStream ? "standard input" : printable(path), totals.hint);
    }
  }

  archive.note_skipped();
  if (result.report.total().records() == 0) throw Failure("there are no records to audit");
  output.finish(options.json ? audit_json(result) : audit_table(result));
  if (options.trust.any_signer && (options.json || output.is_file())) print_note(kSignerNotChecked);
  print_hint(first_hint);
  print_hints(result);
  return tally.status();
}

void add_audit_command(Commands commands) {
  commands.add<AuditArchiveOptions>(
      "audit", "Count an archive's hybrid and classical records, by signer", declare, R"(
  twinseal audit -p old.pub -p new.pub archive/
  twinseal audit --any-signer --domain invoice --domain payment --json 2024.jsonl 2025.jsonl
  twinseal audit -p old.pub -p new.pub --vouched-by vouch.jsonl --require-hybrid archive/)");
}

}  // namespace twinseal::cli
