#include "receipt/state_format.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "base/input_buffer.hpp"
#include "receipt/group.hpp"
#include "receipt/objects.hpp"

namespace twinseal {
namespace receipt {
namespace {

// The version's byte follows.
constexpr std::string_view kMagic = "twinseal-receipt-state";
constexpr std::uint8_t kVersion = 1;

// No part is near this, since its texts are limited.
constexpr std::size_t kMaxPartSize = std::size_t{64} << 10;
constexpr std::size_t kFlushSize = std::size_t{256} << 10;

// One pass over a state file.
class StateReader {
 public:
  StateReader(InputFile& file, TakeGroup take)
      : name_(file.name()), input_(file), take_(std::move(take)) {}

  Result<ReceiptState> read() {
    auto read = next_part(&StateReader::read_opening);
    while (read && !state_.head) read = next_part(&StateReader::read_tagged);
    if (!read) return pass_on(read);
    const hash::Blake3Digest checksum = checksum_.digest();
    if (!std::ranges::equal(input_.unread(), checksum)) return damaged();
    return state_;
  }

 private:
  Result<void> next_part(Result<void> (StateReader::*read_part)(Reader&)) {
    if (auto filled = input_.fill_to(kMaxPartSize); !filled) return filled;
    Reader reader(input_.unread());
    if (auto read = (this->*read_part)(reader); !read) return read;
    if (!reader.ok()) return damaged();
    checksum_.update(input_.unread().first(reader.wanted()));
    input_.consume(reader.wanted());
    return {};
  }

  Result<void> read_opening(Reader& reader) {
    if (text_of(reader.bytes(kMagic.size())) != kMagic) {
      return fail(Reason::malformed, "{} is not the state file of a chain of receipts", name_);
    }
    const auto version = reader.number<std::uint8_t>();
    if (version == kVersion || !reader.ok()) return {};
    return fail(Reason::malformed, "{} is a state file of version {}, and this program reads {}",
                name_, version, kVersion);
  }

  Result<void> read_tagged(Reader& reader) {
    const StateTag tag{reader.number<std::uint8_t>()};
    if (tag == StateTag::object) return read_object(reader);
    if (auto given = give_group(); !given) return given;
    if (tag == StateTag::head) return read_head(reader);
    if (tag != StateTag::group) return damaged();
    payload_ = reader.string();
    signature_ = reader.string();
    ++state_.undelivered_groups;
    return {};
  }

  Result<void> read_object(Reader& reader) {
    const auto content_hash = reader.array<sizeof(ReceiptHash)>();
    const auto joules_micro = reader.number<std::uint64_t>();
    const std::string_view origin = reader.string();
    if (state_.undelivered_groups == 0) return damaged();
    if (take_ && !objects_.add(content_hash, joules_micro, origin)) return damaged();
    return {};
  }

  Result<void> read_head(Reader& reader) {
    state_.signer = reader.string();
    state_.head = ChainHead{.track_alias = reader.number<std::uint64_t>(),
                            .group_id = reader.number<std::uint64_t>(),
                            .link_hash = reader.array<sizeof(ReceiptHash)>(),
                            .input_objects = reader.number<std::uint64_t>(),
                            .last_object = reader.array<sizeof(ReceiptHash)>()};
    state_.destination.path = reader.string();
    state_.destination.offset = reader.number<std::uint64_t>();
    const auto form = reader.number<std::uint8_t>();
    if (form > 1) return damaged();
    state_.destination.form = form == 1 ? ReceiptForm::binary : ReceiptForm::json_lines;
    return {};
  }

  // The group whose objects have just ended, if any.
  Result<void> give_group() {
    if (!take_ || state_.undelivered_groups == 0) return {};
    const auto prepared = PreparedGroup::parse(bytes_of(payload_), std::exchange(objects_, {}));
    if (!prepared) return damaged();
    const auto group = prepared->attach(bytes_of(signature_));
    if (!group) return group.error().reason == Reason::unavailable ? pass_on(group) : damaged();
    return take_(*group);
  }

  [[nodiscard]] std::unexpected<Error> damaged() const {
    return fail(Reason::malformed, "the state file {} is damaged", name_);
  }

  std::string name_;
  InputBuffer input_;
  TakeGroup take_;
  hash::Blake3 checksum_;
  ReceiptState state_;
  std::string payload_;
  std::string signature_;
  GroupObjects objects_;
};

}  // namespace

Result<StateWriter> StateWriter::create(const std::filesystem::path& path) {
  auto file = AtomicFile::create(path);
  if (!file) return pass_on(file);
  return StateWriter(std::move(*file));
}

Result<void> StateWriter::add(const SignedGroup& group) {
  const GroupReceipt& receipt = group.receipt();
  // The signature is kept as `attach` takes it.
  const std::string signature = std::string(text_of(receipt.pq_sig)).append(text_of(receipt.sig));
  part(StateTag::group).string(receipt::payload_of(receipt)).string(signature);
  const GroupObjects::Impl& objects = group.objects().impl();
  for (std::size_t i = 0; i < receipt.leaf_count; ++i) {
    part(StateTag::object)
        .bytes(objects.content_hashes()[i])
        .number<std::uint64_t>(objects.joules_micro(i))
        .string(objects.origin(i));
    if (buffer_.size() < kFlushSize) continue;
    if (auto flushed = flush(); !flushed) return flushed;
  }
  return {};
}

Result<void> StateWriter::finish(const std::string& signer, const ChainHead& head,
                                 const ReceiptDestination& destination) {
  part(StateTag::head)
      .string(signer)
      .number<std::uint64_t>(head.track_alias)
      .number<std::uint64_t>(head.group_id)
      .bytes(head.link_hash)
      .number<std::uint64_t>(head.input_objects)
      .bytes(head.last_object)
      .string(destination.path)
      .number<std::uint64_t>(destination.offset)
      .number<std::uint8_t>(destination.form == ReceiptForm::binary ? 1 : 0);
  checksum_.update(bytes_of(buffer_));
  Writer(buffer_).bytes(checksum_.digest());
  const auto written = file_.write(bytes_of(buffer_));
  return written ? file_.commit() : written;
}

StateWriter::StateWriter(AtomicFile file) : file_(std::move(file)) {
  Writer(buffer_).bytes(bytes_of(kMagic)).number<std::uint8_t>(kVersion);
}

Writer StateWriter::part(StateTag tag) {
  return Writer(buffer_).number<std::uint8_t>(std::to_underlying(tag));
}

Result<void> StateWriter::flush() {
  checksum_.update(bytes_of(buffer_));
  auto written = file_.write(bytes_of(buffer_));
  buffer_.clear();
  return written;
}

Result<ReceiptState> load_state(const std::filesystem::path& path, TakeGroup take) {
  auto file = InputFile::open(path);
  if (!file) return pass_on(file);
  return StateReader(*file, std::move(take)).read();
}

}  // namespace receipt

bool ReceiptState::is_one(ByteView start) noexcept {
  return text_of(start).starts_with(receipt::kMagic);
}

Result<ReceiptState> ReceiptState::read(InputFile& file) {
  return receipt::StateReader(file, {}).read();
}

}  // namespace twinseal
