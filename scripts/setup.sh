# shellcheck shell=bash
# Installs what ./run needs. Its functions expect to be called in the repository's root.

build_packages=(g++ cmake ninja-build pkg-config libhwy-dev libsodium-dev libssl-dev
  libsimdjson-dev libcli11-dev libfmt-dev libsqlite3-dev libboost1.81-dev)
# shellcheck disable=SC2034 # ./run chooses among these.
{
  test_packages=(libgtest-dev librapidcheck-dev valgrind strace openssl dpkg-dev git groff-base zsh
    python3 python3-venv python3-pip python3-setuptools python3-wheel)
  bench_packages=(libbenchmark-dev)
  lint_packages=(clang-tidy-19 clang-format-19 shellcheck flake8 mypy)
  clang_packages=(clang-19 libclang-rt-19-dev)
  arm_packages=(g++-aarch64-linux-gnu qemu-user)
}

say() { printf 'run: %s\n' "$@" >&2; }

die() {
  say "error: $1"
  exit 1
}

have() { command -v "$1" >/dev/null; }

# Everything that a build needs, and the given packages.
set_up() {
  install_packages "${build_packages[@]}" "$@"
  install_openssl
}

install_packages() {
  if ! have apt-get; then
    say "this system has no apt, so nothing is installed for you." \
      "It needs its own equivalents of these Debian packages: $*"
    return
  fi

  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat=' ${db:Status-Status} ' "$package" 2>/dev/null) == \
      *" installed "* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q)
  if ((EUID == 0)); then
    say "installing with apt-get: ${missing[*]}"
  elif have sudo; then
    say "installing with sudo apt-get: ${missing[*]}"
    apt=(sudo "${apt[@]}")
  else
    die "some packages are missing. As root, run: apt-get install ${missing[*]}"
  fi
  # One unreachable source fails the update, though it may have nothing that is needed here.
  "${apt[@]}" update >&2 || say "apt-get update failed; trying the package lists as they are"
  "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >&2 ||
    die "apt-get could not install: ${missing[*]}"
}

# install_from_conda NAME PACKAGE REASON: puts conda-forge's package into .deps/NAME, or fails.
install_from_conda() {
  local prefix=$PWD/.deps/$1 conda
  for conda in micromamba mamba conda; do
    have "$conda" || continue
    say "$3: installing conda-forge's into .deps/$1 with $conda"
    rm -rf "$prefix"
    if "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
      "$2" >&2; then
      return
    fi
    rm -rf "$prefix"
    say "$conda could not install it"
  done
  return 1
}

# OpenSSL 3.5 or later, where cmake/Dependencies.cmake looks for it. The build can do without.
# The package brings the openssl command with it, which the tests of TLS need.
install_openssl() {
  if [[ -e .deps/openssl/lib/libcrypto.a && -x .deps/openssl/bin/openssl ]] ||
    pkg-config --atleast-version=3.5 libcrypto ||
    install_from_conda openssl 'libopenssl-static>=3.5,<4' "the system has no OpenSSL 3.5"; then
    return
  fi
  say "going on without OpenSSL 3.5. Signing and verifying work, but sealing, encryption, TLS," \
    "SLH-DSA and the second backend (TWINSEAL_BACKEND=openssl) are left out." \
    "To get them, put micromamba, mamba or conda on the PATH, or install OpenSSL 3.5 or later," \
    "and run this again."
}

# The real age, where tests/cli/test_age.py looks for it.
install_age() {
  if [[ -x .deps/age/bin/age ]] || install_from_conda age 'age>=1.3,<2' "the tests use age 1.3"; then
    return
  fi
  say "going on without age 1.3, so the tests that exchange files with it are skipped." \
    "To get them, put micromamba, mamba or conda on the PATH, and run this again."
}

# Debian's etcd, where the tests and benchmarks of a cluster look for it. It is unpacked, not
# installed, because the package would start a service.
install_etcd() {
  [[ ! -x build/etcd/usr/bin/etcd ]] || return 0
  if have apt-get && unpack_etcd; then
    return
  fi
  say "going on without etcd, so the tests and benchmarks of a cluster are skipped." \
    "To get them, put etcd 3.4 or later at build/etcd/usr/bin/etcd, and run this again."
}

# Where the system's package lists are missing or stale, it fetches its own, which needs no root.
unpack_etcd() (
  local target=$PWD/build/etcd
  say "unpacking Debian's etcd-server into build/etcd"
  work=$(mktemp -d) || exit
  trap 'rm -rf "$work"' EXIT
  mkdir -p build "$work/lists/partial" && cd "$work" || exit
  if ! apt-get -q download etcd-server >&2; then
    local apt=(apt-get -q -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work")
    "${apt[@]}" update >&2
    "${apt[@]}" download etcd-server >&2 || exit
  fi
  dpkg-deb --extract etcd-server_*.deb unpacked && rm -rf "$target" && mv unpacked "$target"
)

# Debian's arm64 libraries, where cmake/Aarch64.cmake looks for them. They are unpacked, not
# installed, because libsimdjson-dev:arm64 would remove the host's own.
unpack_arm_libraries() (
  local sysroot=$PWD/.deps/aarch64 package
  [[ ! -d $sysroot/usr/include/boost ]] || return 0
  have apt-get || die "the Arm build takes its libraries from Debian, and needs apt"
  say "unpacking Debian's arm64 libraries into .deps/aarch64"

  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  mkdir -p .deps "$work/lists/partial"
  cd "$work" || exit
  local apt=(apt-get -q -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work")
  "${apt[@]}" update >&2
  "${apt[@]}" download libfmt-dev libfmt9 libgtest-dev librapidcheck-dev libsimdjson-dev \
    libsimdjson14 libsodium-dev libsodium23 libssl-dev libssl3 libhwy-dev libsqlite3-dev \
    libsqlite3-0 libboost1.81-dev >&2
  for package in *.deb; do dpkg-deb --extract "$package" unpacked; done
  rm -rf "$sysroot"
  mv unpacked "$sysroot"
)
