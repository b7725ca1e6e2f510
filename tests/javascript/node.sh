#!/usr/bin/env bash
# Runs node with these arguments. Without the packages it exits with 77, which CTest reports as
# skipped, or fails if CI is "true".
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=scripts/node.sh
source scripts/node.sh

if find_node && node_packages_are_current; then exec node "$@"; fi
echo "this needs Node.js $node_minimum or later and the npm packages, which ./run test installs" >&2
[[ ${CI-} == true ]] || exit 77
exit 1
