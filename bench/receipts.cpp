// The rows of group receipts, each per object. Every pass starts from the objects' or the receipts'
// bytes, and includes the group's hybrid signature unless its name says otherwise.
#include <algorithm>
#include <memory>
#include <random>

#include <twinseal/receipt.hpp>
#include <twinseal/receipt_issue.hpp>

#include "base/secret.hpp"
#include "rows.hpp"

namespace twinseal::bench {
namespace {

constexpr std::size_t kObjectSize = 200;
constexpr std::size_t kGroupSize = 4096;
// The command writes receipts in pieces of this size.
constexpr std::size_t kPieceSize = std::size_t{256} << 10;

struct Group {
  SecretKey key = must(SecretKey::generate());
  Bytes content = Bytes(kGroupSize * kObjectSize);
  std::vector<ByteView> objects;

  Group() {
    random_bytes(content);
    for (std::size_t i = 0; i < kGroupSize; ++i) {
      objects.push_back(ByteView(content).subspan(i * kObjectSize, kObjectSize));
    }
  }

  [[nodiscard]] SignedGroup sign() const {
    GroupObjects gathered;
    for (const ReceiptHash& hash : content_hashes(objects)) expect(gathered.add(hash).has_value());
    return must(sign_group(key, std::move(gathered)));
  }

  [[nodiscard]] std::string receipts(ReceiptForm form) const {
    std::string text;
    sign().append_to(text, form);
    return text;
  }

  [[nodiscard]] ReceiptVerifier verifier() const {
    return ReceiptVerifier(Trust::keys({key.public_key()}), {.require_hybrid = true});
  }
};

Work issuing(ReceiptForm form) {
  return [form, group = std::make_shared<Group>(), piece = std::string()] mutable {
    const SignedGroup signed_group = group->sign();
    std::size_t size = 0;
    for (std::optional<std::size_t> next = 0; next; piece.clear()) {
      next = signed_group.append_to(piece, form, *next, kPieceSize);
      size += piece.size();
    }
    expect(size > kGroupSize * 12 * sizeof(ReceiptHash));
    return Pass{kGroupSize};
  };
}

Work verifying(ReceiptForm form) {
  const auto group = std::make_shared<Group>();
  return [group, receipts = group->receipts(form)] {
    const std::vector<ReceiptHash> content = content_hashes(group->objects);
    ReceiptReader reader(bytes_of(receipts));
    ReceiptVerifier verifier = group->verifier();
    std::size_t checked = 0;
    for (auto items = must(reader.next()); !items.empty(); items = must(reader.next())) {
      const auto verdicts = verifier.verify(items);
      for (std::size_t i = 0; i < items.size(); ++i) {
        expect(verdicts[i].has_value());
        if (const auto* object = std::get_if<ObjectReceipt>(&items[i].receipt)) {
          expect(check_content(*object, content.at(checked++)).has_value());
        }
      }
    }
    expect(checked == kGroupSize);
    return Pass{kGroupSize};
  };
}

// Each line is read and verified in calls of its own, so no hashing is shared or done side by side.
Work proving_alone() {
  const Group group;
  const std::string receipts = group.receipts(ReceiptForm::json_lines);
  std::vector<std::string> lines;
  for (std::size_t start = 0; start < receipts.size(); start += lines.back().size()) {
    lines.push_back(receipts.substr(start, receipts.find('\n', start) + 1 - start));
  }
  const auto accepts =
      [verifier = std::make_shared<ReceiptVerifier>(group.verifier())](const std::string& line) {
        ReceiptReader reader(bytes_of(line));
        return verifier->verify(must(reader.next())).at(0).has_value();
      };
  expect(accepts(lines.front()));
  lines.erase(lines.begin());
  std::ranges::shuffle(lines, std::mt19937(1));
  return [lines, accepts] {
    expect(std::ranges::all_of(lines, accepts));
    return Pass{lines.size()};
  };
}

}  // namespace

std::vector<Row> receipt_rows() {
  using enum ReceiptForm;
  return {
      {"receipts: issue, JSON Lines", [] { return issuing(json_lines); }, 0.02},
      {"receipts: issue, binary", [] { return issuing(binary); }, 0.02},
      {"receipts: verify with content, JSON Lines", [] { return verifying(json_lines); }, 0.02},
      {"receipts: verify with content, binary", [] { return verifying(binary); }, 0.02},
      {"receipts: one proof alone, after its group", proving_alone, 0.05},
  };
}

}  // namespace twinseal::bench
