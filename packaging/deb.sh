#!/usr/bin/env bash
# Makes a Debian package from a finished build, and prints its path.
#   deb.sh BUILD_FOLDER OUTPUT_FOLDER
set -euo pipefail
umask 022

packaging=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
build=$(realpath -e "$1")
output=$(realpath -e "$2")

cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }
version=$(cached CMAKE_PROJECT_VERSION)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
# Debian's tools expect these names.
root=debian/twinseal
mkdir -p $root/DEBIAN
cp "$packaging/debian/control" debian
cat >debian/changelog <<END
twinseal ($version) unstable; urgency=medium

  * Release $version.

 -- $(sed -n 's/^Maintainer: //p' debian/control)  $(date -uRd "@${SOURCE_DATE_EPOCH:-$EPOCHSECONDS}")
END

DESTDIR=$root cmake --install "$build" --component debian --prefix /usr >/dev/null
binaries=("$root/usr/bin/twinseal" "$root"/usr/lib/*/libtwinseal*".so.$version")
strip --strip-unneeded --remove-section=.comment "${binaries[@]}"

# conda writes the folder that it installs into all over OpenSSL's library. Nothing is read from
# there (see src/private_openssl.cpp), but the builder's path is no business of the package's users.
libcrypto=$(cached OPENSSL_CRYPTO_LIBRARY)
if [[ $libcrypto == */.deps/openssl/lib/libcrypto.a ]]; then
  prefix=$(sed -n 's/^prefix=//p' "${libcrypto%/*}/pkgconfig/libcrypto.pc")
  PREFIX=${prefix:?} perl -0777 -i -pe \
    's{\Q$ENV{PREFIX}\E}{substr("/dev/null" . "/" x length $&, 0, length $&)}ge' "${binaries[@]}"
fi

documents=$root/usr/share/doc/twinseal
rm $documents/LICENSE # The copyright file points to Debian's copy.
cp debian/changelog $documents
gzip -9 --no-name $documents/changelog $root/usr/share/man/man1/twinseal.1
install -D -m 644 "$packaging/debian/lintian-overrides" $root/usr/share/lintian/overrides/twinseal

printf "%s ${version%%.*} twinseal (>= $version)\n" libtwinseal libtwinseal-settle >$root/DEBIAN/shlibs
echo "activate-noawait ldconfig" >$root/DEBIAN/triggers
(cd $root && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums)
dpkg-shlibdeps "${binaries[@]}"
dpkg-gencontrol -P$root

deb=$output/twinseal_${version}_$(dpkg --print-architecture).deb
dpkg-deb --root-owner-group --build $root twinseal.deb >/dev/null
mv twinseal.deb "$deb"
echo "$deb"
