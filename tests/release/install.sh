#!/bin/sh
# Installs the committed source as a user would: from the archive with gcc, and from a clone with
# clang. Each source is deleted before what it installed is used.
# Usage: ARCHIVE INPUTS
set -eu
top=$PWD archive=$(realpath "$1") inputs=$(realpath "$2") work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset MAKEFLAGS MAKELEVEL

try() {
    prefix=$work/$1-prefix
    make -s -j"$(nproc)" -C "$work/$1" install CC="$2" CFLAGS='-O2 -Werror' PREFIX="$prefix" > /dev/null
    rm -rf "${work:?}/$1"
    cd "$prefix"
    "$top/tests/release/main_job.sh" "$prefix/bin/tco" "$prefix/share/tco/scenarios" "$inputs"
    # shellcheck disable=SC2046
    "$2" share/doc/tco/quote.c $(PKG_CONFIG_PATH=lib/pkgconfig pkg-config --cflags --libs tco) -o "$work/quote"
    (cd share/tco && LD_LIBRARY_PATH=$prefix/lib "$work/quote") | grep -q 'cheapest at 60% off: photon'
    echo "installed from the $1 with $2"
}

mkdir "$work/archive"
tar -xzf "$archive" -C "$work/archive" --strip-components=1
try archive gcc
git clone -q "file://$top" "$work/clone"
try clone clang
