// What a member must be like.
#pragma once

#include <string_view>

#include <twinseal/result.hpp>

namespace twinseal::settle::threshold {

Result<void> check_member_name(std::string_view name);

}  // namespace twinseal::settle::threshold
