# shellcheck shell=bash
# Runs the release build on an emulated processor without AVX, which faults on any instruction that
# it lacks. Its function expects to be called in the repository's root, with the tests built.

test_on_old_x86() (
  local emulator=(qemu-x86_64 -cpu Nehalem) example
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT

  export TWINSEAL=$work/twinseal
  printf '#!/usr/bin/env bash\nexec %s %q "$@"\n' "${emulator[*]}" "$PWD/build/twinseal" >"$TWINSEAL"
  chmod +x "$TWINSEAL"
  [[ $("$TWINSEAL" --version) =~ kernels:\ +portable ]] || die "the portable kernels were not chosen"
  if TWINSEAL_ISA=avx2 "$TWINSEAL" keygen -o "$work/key" 2>/dev/null; then
    die "TWINSEAL_ISA=avx2 was not refused"
  fi

  for example in demo files audit-log rotate; do
    say "examples/$example.sh"
    mkdir "$work/$example"
    bash "examples/$example.sh" "$work/$example" &>"$work/log" || die "$(cat "$work/log")"
  done
  find build/tests -type f -name '*_test' -print0 | xargs -0 -t -P "$(nproc)" -I {} \
    "${emulator[@]}" {} --gtest_brief=1 '--gtest_filter=-Long*:*/Long*' || die "a test failed"
  say "all passed without AVX"
)
