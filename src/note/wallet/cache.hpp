// A wallet's file: the ledger's tree and nullifiers, which are public, and its book, encrypted.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <string>

#include "authority/sqlite.hpp"
#include "note/tree.hpp"
#include "seal/aead.hpp"

namespace twinseal::settle::notes {

class Cache {
 public:
  // The book is encrypted under `secret`.
  static Result<void> create(const std::filesystem::path& path, ByteView secret, const Net& net,
                             ByteView book);
  static Result<Cache> open(const std::filesystem::path& path, ByteView secret);

  [[nodiscard]] const Net& net() const { return net_; }

  // All that follows is for use within this.
  [[nodiscard]] Result<void> transact(bool writes, const std::function<Result<void>()>& work);

  [[nodiscard]] Result<SecretBytes> read_book();
  [[nodiscard]] Result<void> write_book(ByteView book);

  // After each leaf. What it notes is written as the transaction ends.
  void note_last_path(const Tree& tree);
  // Of a leaf that the tree had when the transaction began.
  [[nodiscard]] Result<Path> path(std::uint64_t position);

  [[nodiscard]] Result<void> add_nullifier(const Word& nullifier);
  [[nodiscard]] Result<bool> has_nullifier(const Word& nullifier);

 private:
  Cache(sqlite::Database database, ByteView secret, const Net& net)
      : database_(std::move(database)), secret_(secret), net_(net) {}

  [[nodiscard]] Aead cipher(ByteView salt) const;

  sqlite::Database database_;
  SecretBytes secret_;
  Net net_;
  std::map<std::string, Children> unwritten_;
};

}  // namespace twinseal::settle::notes
