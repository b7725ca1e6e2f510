# shellcheck shell=bash
# The Debian package. Its function expects to be called in the repository's root.

package() {
  have dpkg || die "a Debian package can only be made on Debian, or a system derived from it"
  set_up dpkg-dev
  configure_release
  compile release --target twinseal_command twinseal_shared twinseal_manual
  local deb
  deb=$(packaging/deb.sh build build)
  say "wrote $deb"
}
