// Writing receipts as lines of JSON.
#include <fmt/core.h>

#include <charconv>
#include <iterator>

#include "base/hex.hpp"
#include "base/kernels/hex_kernels.hpp"
#include "json/string.hpp"
#include "receipt/json_form.hpp"
#include "receipt/object_line.hpp"

namespace twinseal::receipt {
namespace {

constexpr std::size_t kMostDigits = 20;

// Appends short pieces, with one check for room instead of one for each.
class Pen {
 public:
  Pen(std::string& out, std::size_t room) : out_(out) {
    out.resize(out.size() + room);
    next_ = out.data() + out.size() - room;
  }
  Pen(const Pen&) = delete;
  Pen(Pen&&) = delete;
  Pen& operator=(const Pen&) = delete;
  Pen& operator=(Pen&&) = delete;
  ~Pen() { out_.resize(next_ - out_.data()); }

  Pen& text(std::string_view text) {
    next_ += text.copy(next_, text.size());
    return *this;
  }

  Pen& number(std::uint64_t value) {
    next_ = std::to_chars(next_, next_ + kMostDigits, value).ptr;
    return *this;
  }

  Pen& hash(const ReceiptHash& hash) {
    next_[0] = next_[kQuotedHashSize - 1] = '"';
    hex_.encode(hash.data(), hash.size(), next_ + 1);
    next_ += kQuotedHashSize;
    return *this;
  }

 private:
  std::string& out_;
  char* next_;
  const HexKernels& hex_ = hex_kernels();
};

std::string in_quotes(std::string_view text) {
  std::string json;
  json::append_string(json, text);
  return json;
}

}  // namespace

void append_json(std::string& out, const GroupReceipt& group) {
  out += fmt::format(R"({{"kind":"group","track_alias":{},"group_id":{},"root_hash":"{}",)"
                     R"("leaf_count":{},"joules_total":{},"group_start":{},"group_end":{},)"
                     R"("signer_pubkey":"{}","signer_id":{},"parent_receipt_hash":{})",
                     group.track_alias, group.group_id, to_hex(group.root_hash), group.leaf_count,
                     group.joules_total, in_quotes(group.group_start), in_quotes(group.group_end),
                     to_hex(group.signer_pubkey), in_quotes(group.signer_id),
                     group.parent ? in_quotes(to_hex(*group.parent)) : "null");
  if (group.version > 1) {
    out += fmt::format(R"(,"sign_version":{},"class":{},"coverage":{})", group.version,
                       in_quotes(group.energy_class), in_quotes(group.coverage));
  }
  if (group.version == 3) out += fmt::format(R"(,"pq_key":"{}")", to_hex(group.pq_key));
  out += fmt::format(R"(,"sig":"{}")", to_hex(group.sig));
  if (group.version == 3) out += fmt::format(R"(,"pq_sig":"{}")", to_hex(group.pq_sig));
  out += "}\n";
}

void append_json(std::string& out, const ObjectReceipt& object) {
  constexpr std::size_t kRoomBeforeOrigin =
      kBeforeTrack.size() + kBeforeGroup.size() + kBeforeObject.size() + kBeforeContent.size() +
      kBeforeJoules.size() + kBeforeOrigin.size() + 4 * kMostDigits + kQuotedHashSize;
  constexpr std::size_t kRoomAfterOrigin = kBeforeSiblings.size() + kBeforeDirections.size() +
                                           kBeforeIndex.size() + kAfterIndex.size() +
                                           2 * kMostDigits + std::size("[]\n");
  Pen(out, kRoomBeforeOrigin)
      .text(kBeforeTrack)
      .number(object.track_alias)
      .text(kBeforeGroup)
      .number(object.group_id)
      .text(kBeforeObject)
      .number(object.object_id)
      .text(kBeforeContent)
      .hash(object.content_hash)
      .text(kBeforeJoules)
      .number(object.joules_micro)
      .text(kBeforeOrigin);
  json::append_string(out, object.origin);

  Pen pen(out, kRoomAfterOrigin + object.siblings.size() * (kQuotedHashSize + 1));
  pen.text(kBeforeSiblings).text("[");
  for (const ReceiptHash& sibling : object.siblings) {
    if (&sibling != object.siblings.data()) pen.text(",");
    pen.hash(sibling);
  }
  pen.text("]").text(kBeforeDirections).number(object.direction_bits);
  pen.text(kBeforeIndex).number(object.leaf_index).text(kAfterIndex).text("\n");
}

}  // namespace twinseal::receipt
