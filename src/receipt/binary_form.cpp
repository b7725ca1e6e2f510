#include "receipt/binary_form.hpp"

#include "base/fail.hpp"
#include "receipt/group.hpp"

namespace twinseal::receipt {

void append_binary(std::string& out, const GroupReceipt& group, std::uint32_t object_count) {
  Writer(out)
      .bytes(bytes_of(kBinaryMagic))
      .number<std::uint32_t>(object_count)
      .bytes(bytes_of(payload_of(group)))
      .bytes(group.sig)
      .bytes(group.pq_sig);
}

void append_binary(std::string& out, const ObjectReceipt& object) {
  Writer writer(out);
  writer.number<std::uint64_t>(object.object_id)
      .bytes(object.content_hash)
      .number<std::uint64_t>(object.joules_micro)
      .string(object.origin)
      .number<std::uint8_t>(static_cast<std::uint8_t>(object.siblings.size()));
  for (const ReceiptHash& sibling : object.siblings) writer.bytes(sibling);
}

Result<std::uint32_t> read_binary(Reader& reader, GroupReceipt& group) {
  if (text_of(reader.bytes(kBinaryMagic.size())) != kBinaryMagic) {
    return fail(Reason::malformed, "a group should begin here, with \"{}\"", kBinaryMagic);
  }
  const auto object_count = reader.number<std::uint32_t>();
  if (auto read = read_payload(reader, group); !read) return pass_on(read);
  group.sig = reader.array<kEd25519SignatureSize>();
  const ByteView pq_sig = reader.bytes(group.version == 3 ? kMlDsa65SignatureSize : 0);
  group.pq_sig.assign(pq_sig.begin(), pq_sig.end());
  return object_count;
}

Result<void> read_binary(Reader& reader, ObjectReceipt& object) {
  object.object_id = object.direction_bits = object.leaf_index = reader.number<std::uint64_t>();
  object.content_hash = reader.array<sizeof(ReceiptHash)>();
  object.joules_micro = reader.number<std::uint64_t>();
  object.origin = reader.string();
  object.siblings.resize(reader.number<std::uint8_t>());
  for (ReceiptHash& sibling : object.siblings) sibling = reader.array<sizeof(ReceiptHash)>();
  if (!is_utf8(object.origin)) return fail(Reason::malformed, "the origin is not valid UTF-8");
  return {};
}

}  // namespace twinseal::receipt
