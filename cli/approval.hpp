// Asking a person for a yes.
#pragma once

#include <string>
#include <string_view>

namespace twinseal::cli {

// Shows `shown`, and fails unless the answer is yes. `hint` says how to approve with no terminal.
void confirm_on_terminal(std::string_view shown, std::string hint);

}  // namespace twinseal::cli
