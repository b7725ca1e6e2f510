// What sets one family of signed items apart from another in the steps that they share.
#pragma once

#include <expected>
#include <string_view>
#include <utility>

#include <twinseal/result.hpp>

namespace twinseal::signed_item {

struct Family {
  Reason malformed;
  Reason bad_key;
  Reason bad_signature;
  Reason bad_pq_signature = Reason::pq_signature_invalid;
  // The members that hold the signer's two keys.
  std::string_view key_member = "signer_pubkey";
  std::string_view pq_key_member = "pq_key";
};

[[nodiscard]] inline std::unexpected<Rejection> refused(Error error) {
  return std::unexpected(Rejection{std::move(error), Verdict::refused});
}

[[nodiscard]] inline std::unexpected<Rejection> unconfirmed(Error error) {
  return std::unexpected(Rejection{std::move(error), Verdict::unconfirmed});
}

}  // namespace twinseal::signed_item
