// Hashing a file of any length.
#pragma once

#include <cstdint>
#include <functional>

#include <twinseal/file_signature.hpp>

namespace twinseal::record {

struct StreamDigest {
  std::uint64_t size = 0;
  Sha512Digest sha512{};
};

// Sees each piece, and how many bytes came before it. Its error ends the reading.
using PieceCheck = std::function<Result<void>(ByteView piece, std::uint64_t offset)>;

[[nodiscard]] Result<StreamDigest> digest_stream(InputFile& file, const Progress& progress,
                                                 const PieceCheck& check = {});

// The verdict on a file whose reading ended with `error`.
[[nodiscard]] std::unexpected<Rejection> reject_stream(Error error);

}  // namespace twinseal::record
