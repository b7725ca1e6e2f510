// What encrypt and decrypt are told, and how they join the command's streams to the library's.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/files.hpp>
#include <twinseal/settle/age.hpp>

#include "console.hpp"
#include "failure.hpp"
#include "options.hpp"
#include "output.hpp"

namespace twinseal::cli {

struct EncryptOptions {
  std::vector<std::string> recipients;
  std::vector<std::string> recipient_files;
  bool armor = false;
  std::string input = kStandardStream;
  std::string output = kStandardStream;
};
ExitStatus run(const EncryptOptions& options);

struct DecryptOptions {
  std::vector<std::string> keys;
  PassphraseOptions passphrase;
  std::string input = kStandardStream;
  std::string output = kStandardStream;
};
ExitStatus run(const DecryptOptions& options);

// Counts what it reads in `total`, and shows that. Its arguments must outlive it.
[[nodiscard]] inline settle::age::Source reading(InputFile& input, ProgressLine& progress,
                                                 std::uint64_t& total) {
  return [&](std::span<std::uint8_t> buffer) {
    auto count = input.read(buffer);
    total += count.value_or(0);
    progress.update(total);
    return count;
  };
}

// A `Failure` must not cross the library. The arguments must outlive the result.
[[nodiscard]] inline settle::age::Sink writing(Output& output, ProgressLine& progress) {
  return [&](ByteView bytes) -> Result<void> {
    try {
      if (output.is_terminal()) progress.erase();
      output.write(text_of(bytes));
      return {};
    } catch (const Failure& failure) {
      return std::unexpected(Error{Reason::io_error, failure.what()});
    }
  };
}

// As `key_failure`, but with a hint for a key of another kind.
[[nodiscard]] Failure age_key_failure(const Error& error);

}  // namespace twinseal::cli
