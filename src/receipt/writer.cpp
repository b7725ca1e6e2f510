// Writing receipts that came from elsewhere, which must read back as they are.
#include <limits>

#include <twinseal/receipt.hpp>

#include "base/fail.hpp"
#include "receipt/binary_form.hpp"
#include "receipt/group.hpp"
#include "receipt/json_form.hpp"

namespace twinseal {
namespace {

// Takes back what was appended after `start`, if a reader would find it too long.
Result<void> enforce_size(std::string& out, std::size_t start, ReceiptForm form,
                          std::size_t max_size) {
  const std::size_t size = out.size() - start - (form == ReceiptForm::json_lines ? 1 : 0);
  if (size <= max_size && size <= std::numeric_limits<std::uint32_t>::max()) return {};
  out.resize(start);
  return fail(Reason::limit_exceeded,
              "in this form it would have {} bytes, which passes the size limit of {} bytes", size,
              max_size);
}

Result<void> check_fits_binary(const ObjectReceipt& object, const GroupReceipt& group) {
  if (object.track_alias != group.track_alias || object.group_id != group.group_id) {
    return fail(Reason::group_mismatch,
                "the binary form cannot hold an object under a group that is not its own");
  }
  if (object.leaf_index != object.object_id || object.direction_bits != object.object_id ||
      object.siblings.size() > std::numeric_limits<std::uint8_t>::max()) {
    return fail(Reason::merkle_proof_invalid,
                "the binary form cannot hold a proof of another place than the object's, or with "
                "more than 255 siblings");
  }
  return {};
}

}  // namespace

Result<void> append_receipt(std::string& out, ReceiptForm form, const GroupReceipt& group,
                            std::uint64_t object_count, std::size_t max_size) {
  if (auto checked = receipt::check_members(group); !checked) return pass_on(checked);
  const std::size_t start = out.size();
  if (form == ReceiptForm::json_lines) {
    receipt::append_json(out, group);
  } else if (group.version == 1) {
    return fail(Reason::group_label_invalid, "a group of version 1 has no binary form");
  } else if (object_count > std::numeric_limits<std::uint32_t>::max()) {
    return fail(Reason::limit_exceeded, "the binary form holds under 2^32 objects after a group");
  } else {
    receipt::append_binary(out, group, static_cast<std::uint32_t>(object_count));
  }
  return enforce_size(out, start, form, max_size);
}

Result<void> append_receipt(std::string& out, ReceiptForm form, const ObjectReceipt& object,
                            const GroupReceipt& group, std::size_t max_size) {
  if (!receipt::is_utf8(object.origin)) {
    return fail(Reason::malformed, "the origin is not valid UTF-8");
  }
  const std::size_t start = out.size();
  if (form == ReceiptForm::json_lines) {
    receipt::append_json(out, object);
  } else if (auto fits = check_fits_binary(object, group); !fits) {
    return fits;
  } else {
    receipt::append_binary(out, object);
  }
  return enforce_size(out, start, form, max_size);
}

}  // namespace twinseal
