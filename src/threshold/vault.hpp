// A party's folder: its identity, and the files that are encrypted under it.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include <twinseal/files.hpp>
#include <twinseal/settle/sealing.hpp>
#include <twinseal/settle/threshold/group.hpp>

#include "seal/aead.hpp"

namespace twinseal::settle::threshold {

// A file is named by its kind (`share`, `usage` or `state`) and an id, and opens under no other.
class Vault {
 public:
  static Result<Vault> create(const std::filesystem::path& folder, std::string_view name,
                              const SecretBytes* passphrase);
  static Result<Vault> open(const std::filesystem::path& folder,
                            const PassphraseSource& passphrase);

  [[nodiscard]] const Member& member() const { return member_; }
  [[nodiscard]] const SecretKey& identity() const { return identity_; }
  [[nodiscard]] Result<SealingKey> inbox() const;

  // Hold it from reading a file until that has been replaced.
  [[nodiscard]] Result<FileLock> lock(FileKind kind, const Id& id) const;

  // Nothing if there is no such file.
  [[nodiscard]] Result<std::optional<SecretBytes>> read(FileKind kind, const Id& id) const;

  // Whole or not at all, and on disk when it returns.
  [[nodiscard]] Result<void> write(FileKind kind, const Id& id, ByteView contents) const;

  // In ascending order.
  [[nodiscard]] Result<std::vector<Id>> list(FileKind kind) const;

  [[nodiscard]] std::filesystem::path path(FileKind kind, const Id& id) const;

 private:
  Vault(std::filesystem::path folder, SuiteSecret secret, SecretKey identity, Member member)
      : folder_(std::move(folder)),
        secret_(std::move(secret)),
        identity_(std::move(identity)),
        member_(std::move(member)) {}

  [[nodiscard]] Aead cipher(FileKind kind, const Id& id, ByteView salt) const;

  std::filesystem::path folder_;
  SuiteSecret secret_;
  SecretKey identity_;
  Member member_;
};

}  // namespace twinseal::settle::threshold
