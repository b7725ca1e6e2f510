#include "record/stream.hpp"

#include <utility>

#include "base/fail.hpp"
#include "signed/family.hpp"

namespace twinseal::record {

Result<StreamDigest> digest_stream(InputFile& file, const Progress& progress,
                                   const PieceCheck& check) {
  Bytes buffer(std::size_t{128} << 10);
  Sha512 hash;
  std::uint64_t size = 0;
  while (true) {
    const auto count = file.read(buffer);
    if (!count) return pass_on(count);
    if (*count == 0) return StreamDigest{.size = size, .sha512 = hash.finish()};
    const ByteView piece(buffer.data(), *count);
    if (check) {
      if (const auto checked = check(piece, size); !checked) return pass_on(checked);
    }
    hash.update(piece);
    size += piece.size();
    if (progress) progress(size);
  }
}

std::unexpected<Rejection> reject_stream(Error error) {
  if (error.reason == Reason::io_error) return signed_item::unconfirmed(std::move(error));
  return signed_item::refused(std::move(error));
}

}  // namespace twinseal::record
