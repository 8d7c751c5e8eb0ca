#!/bin/sh
# Installs the wheel and then the .deb in a bare system of this machine's release, and runs the main job from each.
# It needs root, and changes nothing outside a temporary folder. Usage: DIST INPUTS
set -eu
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"
release=$(. /etc/os-release && echo "$VERSION_CODENAME")
mirror=$(apt-get indextargets --format '$(REPO_URI)' "Release: $release" | head -1)
# What is mounted in the namespace ends with it.
unshare --mount debootstrap --variant=minbase --components="$(apt-get indextargets --format '$(COMPONENT)' \
    "Release: $release" | sort -u | paste -sd,)" "$release" "$root" "$mirror" > /dev/null
apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) $(COMPONENT)' "Codename: $release" | sort -u > "$root/etc/apt/sources.list"
cp /etc/hosts "$root/etc"
mkdir "$root/try"
cp -r "$1"/tco*.deb "$1"/tco*.whl tests/release/main_job.* scenarios "$root/try"
cp -r "$2" "$root/try/inputs"

unshare --mount --pid --fork --root="$root" --wd=/try --mount-proc \
    env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive sh -eu <<'INSIDE'
add() { apt-get install -y -qq --no-install-recommends "$@" < /dev/null > apt.log 2>&1 || { cat apt.log; exit 1; }; }
apt-get update -qq
add python3-venv
python3 -m venv fresh
fresh/bin/pip install -q --no-index ./tco*.whl
fresh/bin/python main_job.py scenarios inputs
echo 'installed from the wheel'

apt-get purge -y -qq --autoremove python3-venv < /dev/null > /dev/null 2>&1
add ./tco*.deb
./main_job.sh /usr/bin/tco /usr/share/tco/scenarios /try/inputs
test -z "$(dpkg --verify tco)"
ldconfig -p | grep -q libtco-commands.so.0
dpkg --purge tco > /dev/null 2>&1
test -z "$(find /usr -name '*tco' -o -name 'libtco*')"
echo 'installed from the .deb'
INSIDE
