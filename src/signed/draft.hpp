// Signing a JSON item of any family: prepare, sign, and attach, which verifies first.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <twinseal/keys.hpp>
#include <twinseal/verifier.hpp>

#include "json/object.hpp"
#include "signed/family.hpp"

namespace twinseal::signed_item {

// An item that awaits its signatures. `family` must outlive it.
class Draft {
 public:
  // `prefix` is the family's signing domain. Fails as `append_unsigned_item` does.
  [[nodiscard]] static Result<Draft> prepare(const Family& family, std::string_view prefix,
                                             const PublicKey& signer, std::string_view content,
                                             std::size_t max_size);

  // Rebuilds a draft from its `message`, which must be exactly what `prepare` would make. The
  // family's own rules for `content` are left to the caller.
  [[nodiscard]] static Result<Draft> parse(const Family& family, std::string_view prefix,
                                           std::string_view message, std::size_t max_size);

  [[nodiscard]] std::string_view message() const noexcept { return message_; }
  [[nodiscard]] const PublicKey& signer() const noexcept { return signer_; }

  // The canonical item without its signature members.
  [[nodiscard]] std::string content() const;

  // Verifies `signature`, and only then returns the whole item.
  [[nodiscard]] Result<std::string> attach(ByteView signature) const;

  // Signs each draft, and attaches the signatures as one batch. An error is passed on in its place.
  [[nodiscard]] static std::vector<Result<std::string>> sign(const SecretKey& key,
                                                             std::span<const Result<Draft>> drafts,
                                                             Signing signing);

 private:
  Draft(const Family& family, PublicKey signer, std::string message, std::size_t prefix_size)
      : family_(&family),
        signer_(std::move(signer)),
        message_(std::move(message)),
        prefix_size_(prefix_size) {}

  [[nodiscard]] json::Object signed_part() const;
  [[nodiscard]] Result<SignedMessage> pair_with(ByteView signature) const;
  [[nodiscard]] Result<std::string> finish(const SignedMessage& signatures,
                                           SignatureStatus status) const;

  const Family* family_;
  PublicKey signer_;
  std::string message_;
  std::size_t prefix_size_;
};

}  // namespace twinseal::signed_item
