// What a group may sign for a key registry: a request, either side of a rotation, or a change.
#pragma once

#include <optional>

#include "commands/threshold/proposed.hpp"

namespace twinseal::cli {

// The purpose that it is signed under. Nothing unless it begins as one of these does.
[[nodiscard]] std::optional<settle::Purpose> registry_purpose_of(ByteView message);

// The annex is the policy that a change would archive, and is otherwise empty.
[[nodiscard]] Result<Proposed> read_registry_message(ByteView message, ByteView annex);

}  // namespace twinseal::cli
