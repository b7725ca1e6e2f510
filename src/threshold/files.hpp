// How every file of threshold signing begins.
#pragma once

#include <expected>
#include <string>

#include <twinseal/settle/threshold/group.hpp>

#include "authority/encoding.hpp"
#include "base/fail.hpp"
#include "base/wire.hpp"

namespace twinseal::settle::threshold {

// The magic, the kind and the version.
std::string file_header(FileKind kind);

// A reader that stands after the header.
Result<Reader> read_file_header(ByteView contents, FileKind kind);

// For a file that ends too soon or too late.
std::unexpected<Error> damaged(FileKind kind);

}  // namespace twinseal::settle::threshold
