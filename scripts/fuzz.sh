# shellcheck shell=bash
# Runs the fuzz targets. Its functions expect to be called in the repository's root, with the
# fuzzer built.

fuzzer=build-sanitize/tests/fuzz/twinseal_fuzz
fuzz_folder=build-sanitize/fuzz

# fuzz_targets SECONDS [TARGET...]
# Without SECONDS the run is short, has a fixed seed and keeps nothing. With them, what it learns
# stays for the next run.
fuzz_targets() {
  local seconds=$1 targets=("${@:2}") known target failed=()
  mapfile -t known < <(env -u TWINSEAL_FUZZ_TARGET "$fuzzer")
  ((${#known[@]} > 0)) || die "$fuzzer lists no targets"
  ((${#targets[@]} > 0)) || targets=("${known[@]}")
  for target in "${targets[@]}"; do
    [[ " ${known[*]} " == *" $target "* ]] ||
      usage_error "there is no fuzz target \"$target\"; there are: ${known[*]}"
  done

  rm -rf "$fuzz_folder/seeds"
  python3 -B -m tests.fuzz.seeds "$fuzz_folder/seeds"
  for target in "${targets[@]}"; do
    fuzz_target "$seconds" "$target" || failed+=("$target")
  done
  ((${#failed[@]} == 0)) || die "fuzzing failed: ${failed[*]}"
  say "fuzzing found nothing"
}

fuzz_target() {
  local seconds=$1 target=$2 run=(-seed=1 -runs=1000)
  local log=$fuzz_folder/$target.log learnt=$fuzz_folder/learnt/$target
  if [[ -n $seconds ]]; then
    mkdir -p "$learnt"
    run=("-max_total_time=$seconds" "$learnt")
  fi
  if TWINSEAL_FUZZ_TARGET=$target UBSAN_OPTIONS=print_stacktrace=1 "$fuzzer" -max_len=32768 \
    -timeout=20 "-artifact_prefix=$fuzz_folder/$target-" "${run[@]}" "$fuzz_folder/seeds/$target" \
    >"$log" 2>&1; then
    say "$target: $(tail -n 1 "$log")"
  else
    tail -n 60 "$log" >&2
    say "$target failed: see $log. To try an input again: TWINSEAL_FUZZ_TARGET=$target $fuzzer FILE"
    return 1
  fi
}
