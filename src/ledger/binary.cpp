#include "ledger/binary.hpp"

namespace twinseal::settle::ledger {
namespace {

template <std::size_t... kPlaces>
std::optional<Body> body_among(std::size_t index, std::index_sequence<kPlaces...> /*places*/) {
  std::optional<Body> body;
  ((index == kPlaces ? static_cast<void>(body.emplace(std::in_place_index<kPlaces>)) : void()),
   ...);
  return body;
}

}  // namespace

std::optional<Body> body_at(std::size_t index) {
  return body_among(index, std::make_index_sequence<std::variant_size_v<Body>>());
}

void BinaryReader::get(Outcome& outcome) {
  const auto number = in_->number<std::uint16_t>();
  if (const auto reason = static_cast<Reason>(number % kPlaced); reason != Reason{}) {
    outcome.refusal = reason;
    if (!is_known(reason))
      refuse({Reason::invalid_encoding, fmt::format("{} is no known reason", number)});
  }
  get(outcome.movements);
  if (number >= kPlaced) get(outcome.placement.emplace());
}

void BinaryReader::get(notes::Bundle& bundle) {
  Result<notes::Bundle> decoded = notes::Bundle::decode(in_->sized());
  if (decoded) {
    bundle = std::move(*decoded);
  } else {
    refuse(decoded.error());
  }
}

void BinaryReader::get(std::string& text) {
  text = in_->string();
  if (!is_utf8(text)) refuse({Reason::invalid_encoding, "a text is not UTF-8"});
}

void BinaryReader::get(Suite& suite) {
  const Result<SuiteInfo> info = read_suite(*in_);
  if (info) {
    suite = info->suite;
  } else {
    refuse(info.error());
  }
}

void BinaryReader::get(KeyRecord& record) {
  const std::string_view stored = in_->string();
  Result<KeyRecord> decoded = decode_record(stored);
  if (!decoded) {
    refuse(decoded.error());
    return;
  }
  record = std::move(*decoded);
  if (encode_record(record) != stored)
    refuse({Reason::invalid_encoding, "a flag is neither 0 nor 1"});
}

void BinaryReader::get(Body& body) {
  const auto number = in_->number<std::uint16_t>();
  std::optional<Body> empty = body_at(std::size_t{number} - 1);
  if (!empty) {
    refuse({Reason::invalid_encoding, fmt::format("{} is no known kind of transaction", number)});
    return;
  }
  body = std::move(*empty);
  std::visit([this](auto& kind) { get(kind); }, body);
}

bool BinaryReader::flag() {
  const auto byte = in_->number<std::uint8_t>();
  if (byte > 1) refuse({Reason::invalid_encoding, "a flag is neither 0 nor 1"});
  return byte == 1;
}

// What is read past the end is no fault of its own.
void BinaryReader::refuse(const Error& error) {
  if (!error_ && in_->ok()) error_ = error;
}

Result<void> BinaryReader::finish(std::string_view what) const {
  if (error_) return about(what, *error_);
  return in_->ok() ? Result<void>() : check_end(*in_, what);
}

}  // namespace twinseal::settle::ledger
