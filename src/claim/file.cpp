// A file of claims. It grows in place: replacing it would copy the whole chain for each new claim.
#include <pthread.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

#include <twinseal/files.hpp>
#include <twinseal/growing_file.hpp>
#include <twinseal/text.hpp>

#include "base/fail.hpp"
#include "base/paths.hpp"
#include "claim/backward_lines.hpp"
#include "claim/format.hpp"

namespace twinseal {
namespace {

// A fatal signal would otherwise end a long write between two pages.
class SignalsHeld {
 public:
  SignalsHeld() {
    sigset_t all{};
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  SignalsHeld(const SignalsHeld&) = delete;
  SignalsHeld& operator=(const SignalsHeld&) = delete;
  SignalsHeld(SignalsHeld&&) = delete;
  SignalsHeld& operator=(SignalsHeld&&) = delete;
  ~SignalsHeld() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

// Whether `line` could be the beginning, and no more, of a claim in canonical form. The advice is
// to cut such a line off, so it may not hold a whole claim, as one that ends in CR alone does.
bool is_torn(std::string_view line) {
  constexpr std::string_view kOpening = R"({"issued_at":")";
  constexpr std::array kEndings = {R"("subject_type":"object"})", R"("subject_type":"group"})",
                                   R"("subject_type":"claim"})"};
  return kOpening.starts_with(line.substr(0, kOpening.size())) &&
         std::ranges::none_of(kEndings,
                              [&](const char* ending) { return line.contains(ending); }) &&
         !line.contains('\r') && !canonical_json(line, line.size());
}

std::string describe(const std::optional<ClaimHash>& hash) {
  return hash ? to_hex(*hash) : "nothing";
}

}  // namespace

struct ClaimFile::Impl {
  FileLock lock;
  std::filesystem::path path;
  std::string name;
  PublicKey signer;
  Policy policy;
  // Nothing while the file does not exist.
  std::optional<std::uint64_t> size;
  bool lacks_line_feed = false;
  std::optional<ClaimHash> head;

  Result<void> find_head() {
    const auto status = status_of(path);
    if (!status) return pass_on(status);
    if (!*status) return {};
    size = (*status)->st_size;
    const auto file = InputFile::open(path);
    if (!file) return pass_on(file);
    claim::BackwardLines lines(*file, *size, policy.max_size);
    for (bool last = true; !head; last = false) {
      const auto line = lines.previous();
      if (!line) return pass_on(line);
      if (!*line) break;
      if (trimmed((*line)->text).empty()) continue;
      if (last) lacks_line_feed = true;
      if (auto taken = consider(**line, last); !taken) return taken;
    }
    return {};
  }

  // Takes the line as the head if it is the signer's. One that cannot be read may have been, so
  // passing over it could fork the chain.
  Result<void> consider(const claim::BackwardLines::Line& line, bool unterminated) {
    signed_item::Signatures signatures;
    const auto parsed = claim::read(line.text, policy.max_size, signatures);
    if (!parsed && unterminated && is_torn(line.text)) {
      return fail(Reason::malformed,
                  "{} ends in half a line. If it is a copy that was cut short, get the whole file; "
                  "if a crash interrupted its last claim, truncate it to {} bytes",
                  name, line.offset);
    }
    if (!parsed && line.text.contains("}\r{")) {
      return fail(Reason::malformed, "{}: lines must end in LF or CRLF, not CR alone", name);
    }
    if (!parsed) return at(line, "does not read as a claim", parsed.error());
    if (!std::ranges::equal(signatures.ed25519_key, signer.ed25519())) return {};
    const auto verified = verify_claim(line.text, Trust::keys({signer}), policy);
    if (!verified) return at(line, "is this key's last claim, and fails", verified.error());
    head = verified->link_hash;
    return {};
  }

  [[nodiscard]] std::unexpected<Error> at(const claim::BackwardLines::Line& line,
                                          std::string_view fault, const Error& error) const {
    return fail(error.reason, "{}: the line at byte {} {}: {}", name, line.offset, fault,
                error.message);
  }

  [[nodiscard]] Result<void> create(std::string_view lines) const {
    auto file = AtomicFile::create(path, {.replace = false});
    if (!file) return pass_on(file);
    if (auto written = file->write(bytes_of(lines)); !written) return written;
    return file->commit();
  }

  [[nodiscard]] Result<void> extend(std::uint64_t end, std::string_view lines) const {
    auto file = GrowingFile::open(path, end);
    if (!file) return pass_on(file);
    const SignalsHeld held;
    auto written = file->write(bytes_of(lines));
    if (written) written = file->flush();
    if (written) return {};
    if (written.error().reason == Reason::content_mismatch) {
      return fail(Reason::io_error, "{} was changed by a program that does not lock it", name);
    }
    if (const auto undone = file->take_back(); !undone) {
      written.error().message += "; " + undone.error().message;
    }
    return written;
  }
};

ClaimFile::ClaimFile(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
ClaimFile::ClaimFile(ClaimFile&& other) noexcept = default;
ClaimFile& ClaimFile::operator=(ClaimFile&& other) noexcept = default;
ClaimFile::~ClaimFile() = default;

Result<ClaimFile> ClaimFile::open(const std::filesystem::path& path, const PublicKey& signer,
                                  std::size_t max_size) {
  std::string name = printable(path.native());
  const auto status = status_of(path);
  if (!status) return pass_on(status);
  if (*status && !S_ISREG((*status)->st_mode)) {
    return fail(Reason::io_error, "{} cannot hold a chain, since it is not a regular file", name);
  }
  auto lock = FileLock::acquire(path);
  if (!lock) return pass_on(lock);
  auto impl = std::make_unique<Impl>(Impl{.lock = std::move(*lock),
                                          .path = path,
                                          .name = std::move(name),
                                          .signer = signer,
                                          .policy = {.max_size = max_size}});
  if (const auto found = impl->find_head(); !found) return pass_on(found);
  return ClaimFile(std::move(impl));
}

const std::optional<ClaimHash>& ClaimFile::head() const noexcept { return impl_->head; }

Result<void> ClaimFile::append(std::span<const std::string_view> jsons) {
  if (jsons.empty()) return {};
  Impl& file = *impl_;
  const auto claims = verify_claims(jsons, Trust::keys({file.signer}), file.policy);
  std::optional<ClaimHash> head = file.head;
  std::string lines = file.lacks_line_feed ? "\n" : "";
  for (std::size_t i = 0; i < jsons.size(); ++i) {
    if (!claims[i]) return pass_on(claims[i]);
    if (claims[i]->claim.parent != head) {
      return fail(Reason::chain_broken,
                  "the claim follows {}, but its signer's next claim in {} must follow {}",
                  describe(claims[i]->claim.parent), file.name, describe(head));
    }
    const auto canonical = canonical_json(jsons[i], file.policy.max_size);
    if (!canonical) return pass_on(canonical);
    lines.append(*canonical) += '\n';
    head = claims[i]->link_hash;
  }

  auto written = file.size ? file.extend(*file.size, lines) : file.create(lines);
  if (!written) return written;
  file.size = file.size.value_or(0) + lines.size();
  file.lacks_line_feed = false;
  file.head = head;
  return {};
}

}  // namespace twinseal
