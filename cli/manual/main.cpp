// Writes the manual page and the completions into the current folder.

#include <exception>

#include "arguments.hpp"
#include "console.hpp"
#include "manual/manual.hpp"
#include "output.hpp"

int main() {
  namespace cli = twinseal::cli;
  try {
    const cli::CommandOutline top = cli::outline_of(cli::program());
    cli::Output("twinseal.1", {}).finish(cli::man_page(cli::program(), top));
    cli::Output("twinseal.bash", {}).finish(cli::bash_completion(top));
    cli::Output("_twinseal", {}).finish(cli::zsh_completion(top));
  } catch (const std::exception& error) {
    cli::print_error(error.what());
    return 1;
  }
}
