// The binary and JSON forms of a ledger's values. Each states its kind and its version. Reading
// checks the form alone, and takes no other spelling of the binary one.
#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>

#include <twinseal/export.h>
#include <twinseal/bytes.hpp>
#include <twinseal/result.hpp>
#include <twinseal/settle/ledger/block.hpp>
#include <twinseal/settle/ledger/views.hpp>

namespace TWINSEAL_EXPORT twinseal {
namespace settle::ledger {

/// Of any form but a block's.
inline constexpr std::size_t kMaxFormSize = std::size_t{128} << 20U;

template <class T, class... Listed>
concept OneOf = (std::same_as<T, Listed> || ...);

template <class T>
concept HasBinaryForm =
    OneOf<T, Charter, Profile, Transaction, SignedTransaction, Header, Block, Receipt, NotePage>;

template <class T>
concept HasJsonForm =
    HasBinaryForm<T> ||
    OneOf<T, Epochs, Status, Submissions, Account, Asset, History, Reservations, Problem>;

template <HasBinaryForm T>
[[nodiscard]] TWINSEAL_EXPORT Bytes encode(const T& value);
template <HasBinaryForm T>
[[nodiscard]] TWINSEAL_EXPORT Result<T> decode(ByteView bytes);

/// One line, with byte strings in hex. Text must be UTF-8.
template <HasJsonForm T>
[[nodiscard]] TWINSEAL_EXPORT std::string json_of(const T& value);
template <HasJsonForm T>
[[nodiscard]] TWINSEAL_EXPORT Result<T> parse(std::string_view json);

}  // namespace settle::ledger
}  // namespace TWINSEAL_EXPORT twinseal
