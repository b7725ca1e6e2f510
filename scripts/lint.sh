# shellcheck shell=bash
# The linters. Its functions expect to be called in the repository's root, with the preset
# `lint` configured.

# Runs a linter on the files under `paths` that pass some tests of find's, and notes its failure.
#   check_files TEST... -- COMMAND...
check_files() {
  local tests=() files
  while [[ $1 != -- ]]; do
    tests+=("$1")
    shift
  done
  shift
  mapfile -d '' files < <(find "${paths[@]}" \
    \( -path ./.git -o -path ./.deps -o -path ./build -o -path './build-*' -o -name node_modules \) \
    -prune -o -type f \( "${tests[@]}" \) -print0)
  ((${#files[@]} > 0)) || return 0
  say "files for $1: ${#files[@]}"
  "$@" "${files[@]}" || failed+=("$1")
}

# The file that joins a source with its neighbours (cmake/Unity.cmake), or else the source itself.
unit_of() {
  grep --recursive --files-with-matches --null --fixed-strings --include='unity_*' \
    "\"$PWD/${1#./}\"" build-lint || printf '%s\0' "$1"
}

# One unit on each core. A report is printed whole, and only if the unit fails.
clang-tidy() {
  local source
  # shellcheck disable=SC2016 # The inner shell expands these.
  for source in "$@"; do unit_of "$source"; done | sort -zu | xargs -0 -n 1 -P "$(nproc)" bash -c \
    'report=$(clang-tidy-19 -p build-lint --quiet "$0" 2>&1) || { printf "%s\n" "$report"; exit 1; }'
}

# Most of the C is built by the tests, against an installed copy, and so is unknown to CMake.
clang-tidy-c() { clang-tidy-19 --quiet "$@" -- -std=c99 -Iinclude; }

lint_paths() {
  local paths=("$@") failed=()
  check_files -name '*.[ch]pp' -o -name '*.[ch]' -- clang-format-19 --dry-run --Werror
  check_files -name '*.sh' -o -name run -- shellcheck --external-sources
  check_files -name '*.py' -- flake8
  check_files -name '*.py' ! -path './tests/*' -- mypy --strict --no-error-summary
  check_files -name '*.c' -- clang-tidy-c
  check_files -name '*.cpp' -- clang-tidy
  ((${#failed[@]} == 0)) || die "lint failed: ${failed[*]}"
  say "lint passed"
}
