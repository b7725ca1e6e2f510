// A signing input's members, which zkFMI's form and our instruction share.
#pragma once

#include <twinseal/settle/instruction.hpp>

#include "authority/form.hpp"

namespace twinseal::settle {

[[nodiscard]] SigningInput read_input_members(Form& form);
void write_input_members(FormWriter& out, const SigningInput& input);

}  // namespace twinseal::settle
