// What the tests of receipts share.
#pragma once

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <string>
#include <vector>

#include <twinseal/receipt.hpp>
#include <twinseal/receipt_issue.hpp>

#include "record/fixture.hpp"
#include "support/results.hpp"

namespace twinseal::test {

using Strings = std::vector<std::string>;

inline std::filesystem::path receipt_sample_path(std::string_view name) {
  return std::filesystem::path(TWINSEAL_SOURCE_DIR) / "tests" / "samples" / "receipts" / name;
}

inline std::string receipt_sample(std::string_view name) {
  return read_file(receipt_sample_path(name));
}

inline const SecretKey& sample_key(KeyKind kind = KeyKind::hybrid) {
  static const SecretKey hybrid = must(SecretKey::load(receipt_sample_path("../keys/hybrid.key")));
  static const SecretKey classical =
      must(SecretKey::load(receipt_sample_path("../keys/classical.key")));
  return kind == KeyKind::hybrid ? hybrid : classical;
}

inline ReceiptHash hash_of(std::string_view object) { return content_hash(bytes_of(object)); }

// The objects "0", "1" and so on.
inline GroupObjects numbered_objects(std::size_t count, std::string_view origin = {}) {
  GroupObjects objects;
  for (std::size_t i = 0; i < count; ++i) must(objects.add(hash_of(std::to_string(i)), 0, origin));
  return objects;
}

inline std::string written(const SignedGroup& group, ReceiptForm form = ReceiptForm::json_lines) {
  std::string text;
  group.append_to(text, form);
  return text;
}

inline InputFile file_holding(std::string_view contents) {
  const int descriptor = memfd_create("receipts", 0);
  EXPECT_EQ(write(descriptor, contents.data(), contents.size()), std::ssize(contents));
  InputFile file = must(InputFile::open("/proc/self/fd/" + std::to_string(descriptor)));
  close(descriptor);
  return file;
}

inline std::vector<ReceiptItem> items_of(ReceiptReader reader) {
  std::vector<ReceiptItem> all;
  for (auto items = must(reader.next()); !items.empty(); items = must(reader.next())) {
    all.insert(all.end(), items.begin(), items.end());
  }
  return all;
}

inline std::vector<ReceiptItem> items_of(std::string_view receipts) {
  return items_of(ReceiptReader(bytes_of(receipts)));
}

// `stride` items go into each call.
inline Strings outcomes(std::span<const ReceiptItem> items, ReceiptVerifier& verifier,
                        std::size_t stride = SIZE_MAX) {
  Strings all;
  while (!items.empty()) {
    const auto some = items.first(std::min(stride, items.size()));
    for (const auto& verdict : verifier.verify(some)) all.push_back(outcome(verdict));
    items = items.subspan(some.size());
  }
  return all;
}

inline Strings outcomes(std::span<const ReceiptItem> items) {
  ReceiptVerifier verifier(
      Trust::keys({sample_key().public_key(), sample_key(KeyKind::classical).public_key()}));
  return outcomes(items, verifier);
}

inline Strings outcomes(std::string_view receipts) { return outcomes(items_of(receipts)); }

inline Strings accepted(std::size_t count) {
  Strings all(count, "accepted");
  return all;
}

}  // namespace twinseal::test
