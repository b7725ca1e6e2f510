# shellcheck shell=bash
# Installs Node.js and the npm packages, for the EVM example and the JavaScript tests. Its functions
# expect to be called in the repository's root, and those that install need scripts/setup.sh.

node_minimum=20.19

# Whether node is new enough. If .deps has one, it goes first on the PATH.
find_node() {
  [[ ! -x .deps/node/bin/node ]] || PATH=$PWD/.deps/node/bin:$PATH
  local version
  version=$(node --version 2>/dev/null) &&
    printf '%s\n' "$node_minimum" "${version#v}" | sort --version-sort --check=quiet
}

node_packages_are_current() { cmp --silent package-lock.json node_modules/.installed-lock.json; }

# Debian 12 has Node.js 18, which the packages do not support.
install_node() {
  local prefix=$PWD/.deps/node conda
  for conda in micromamba mamba conda; do
    have "$conda" || continue
    say "the system has no Node.js $node_minimum with npm: installing conda-forge's into .deps/node with $conda"
    rm -rf "$prefix"
    "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
      'nodejs>=22,<25' >&2 && return
    rm -rf "$prefix"
    say "$conda could not install it"
  done
  return 1
}

# A subshell, so that the caller's PATH stays as it is.
install_node_packages() (
  if find_node && node_packages_are_current; then return; fi
  if ! { find_node && have npm; } && ! { install_node && find_node; }; then
    say "going on without the EVM example and the JavaScript tests. To get them, install Node.js" \
      "$node_minimum or later and npm, or put micromamba, mamba or conda on the PATH, and run this again."
    return
  fi
  node_packages_are_current && return
  say "installing the packages of package-lock.json into node_modules with npm"
  npm ci --no-audit --no-fund >&2 || die "npm could not install them"
  cp package-lock.json node_modules/.installed-lock.json
)
