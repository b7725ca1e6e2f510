# What every example starts with. Each takes an empty folder to work in, and runs the command that
# TWINSEAL names, or else the one on the PATH.
# shellcheck shell=bash
set -euo pipefail

if [[ $# -ne 1 || ! -d $1 || -n $(ls -A -- "$1") ]]; then
  echo "usage: $0 EMPTY_FOLDER" >&2
  exit 2
fi
program=$(type -P -- "${TWINSEAL:-twinseal}") || {
  echo "$0: cannot find ${TWINSEAL:-twinseal}; set TWINSEAL to the command's path" >&2
  exit 2
}
program=$(realpath -- "$program")
cd -- "$1"

# Shows a command, and runs it.
twinseal() {
  echo "\$ twinseal ${*@Q}" | sed -E "s/'([[:alnum:]._-]+)'/\1/g" >&2
  "$program" "$@"
}

step() { printf '\n# %s\n' "$*"; }

# expect STATUS COMMAND...: ends the example unless the command exits with that status.
expect() {
  local status=0
  "${@:2}" || status=$?
  if ((status != $1)); then
    echo "$0: expected exit status $1, but got $status" >&2
    exit 1
  fi
}

# Starts a node on any free port, for the commands that follow, until the example ends.
start_lone_node() {
  local said
  echo "\$ twinseal node --listen 127.0.0.1:0 &" >&2
  mkfifo said
  "$program" node --listen 127.0.0.1:0 2>said &
  node=$!
  trap 'kill "$node" && wait "$node"' EXIT
  exec 3<said
  rm said
  until [[ ${said-} == *"listening at "* ]]; do
    read -r said <&3
    echo "$said" >&2
  done
  cat <&3 >&2 &
  export TWINSEAL_NODE=${said##* }
}
