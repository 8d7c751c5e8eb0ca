#!/bin/sh
# Packs what is installed under STAGE/debian/tco as a Debian package: VERSION ABI STAGE OUT
set -eu
umask 022
version=$1 abi=$2 top=$PWD out=$(realpath "$4")
cd "$3"
root=debian/tco
lib=$root/usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)
doc=$root/usr/share/doc/tco

strip --strip-unneeded $root/usr/bin/tco "$lib"/libtco*.so."$version"
strip --strip-debug "$lib"/libtco*.a
gzip -9n $root/usr/share/man/man1/tco.1
cat "$top/packaging/deb-copyright" $doc/LICENSE > $doc/copyright
{ printf '\nDuckDB:\n\n'; cat "$lib/tco/LICENSE"; } >> $doc/copyright

mkdir $root/DEBIAN
printf "libtco $abi tco (>= $version)\nlibtco-commands $abi tco (>= $version)\n" > $root/DEBIAN/shlibs
echo 'activate-noawait ldconfig' > $root/DEBIAN/triggers
(cd $root && find usr -type f -print0 | sort -z | xargs -0 md5sum > DEBIAN/md5sums)

# dpkg-shlibdeps sees only what is linked, so a stand-in links what is loaded with dlopen().
loaded=$(strings "$lib/libtco-commands.so" | grep -xE 'lib[a-z0-9+-]+\.so\.[0-9]+' | grep -v '^libtco' | sed 's/^/-l:/')
# shellcheck disable=SC2086
cc -shared -Wl,--no-as-needed -x c /dev/null $loaded -o $root/loaded.so
cp "$top/packaging/deb-control" debian/control
printf 'tco (%s) unstable; urgency=medium\n\n  * See CHANGELOG.md.\n\n -- %s  %s\n' "$version" \
    "$(sed -n 's/^Maintainer: //p' debian/control)" "$(date -R)" > debian/changelog
dpkg-shlibdeps --warnings=0 $root/usr/bin/tco "$lib"/libtco*.so."$version" "$lib/tco/libduckdb.so" $root/loaded.so
rm $root/loaded.so
dpkg-gencontrol -P$root

package=$out/tco_${version}_$(dpkg --print-architecture).deb
rm -f "$out"/tco_*.deb
chmod -R u+rw,go=rX $root
dpkg-deb --root-owner-group -z3 --build $root "$package.part" > /dev/null
mv "$package.part" "$package"
realpath --relative-to="$top" "$package"
