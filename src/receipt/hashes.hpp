// The hashes of a group's tree.
#pragma once

#include <span>

#include <twinseal/receipt.hpp>

namespace twinseal::receipt {

struct TreeHash {
  using Digest = ReceiptHash;

  // `out` may be `content_hashes` itself.
  static void leaves(std::span<const Digest> content_hashes, std::span<Digest> out);
  static void parents(std::span<const Digest> children, std::span<Digest> out);
};

}  // namespace twinseal::receipt
