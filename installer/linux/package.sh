#!/usr/bin/env bash
# Packs build/bundle/asmeant as a .deb and a tarball. build.sh runs it: package.sh VERSION
set -euo pipefail
# shellcheck source=installer/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

version=$1
icon=resources/icons/asmeant.svg
bundle=build/bundle/asmeant

make_deb() {
    local root=build/deb architecture glibc
    architecture=$(dpkg --print-architecture)
    glibc=$(getconf GNU_LIBC_VERSION)
    rm -rf $root
    mkdir -p $root/{DEBIAN,opt,usr/bin,usr/share/doc/asmeant}
    cp -al $bundle $root/opt/asmeant
    ln -s /opt/asmeant/asmeant $root/usr/bin/asmeant
    cp $bundle/_internal/LICENCES.txt $root/usr/share/doc/asmeant/copyright
    add_menu_entry $root/usr/share /usr/bin/asmeant $icon
    cat >$root/DEBIAN/control <<CONTROL
Package: asmeant
Version: $version
Architecture: $architecture
Maintainer: The Asmeant authors <asmeant@users.noreply.github.com>
Section: sound
Priority: optional
Installed-Size: $(du -sk $root | cut -f1)
Depends: libc6 (>= ${glibc#glibc })$(packages apt run | sed 's/^/, /' | tr -d '\n')
Recommends: fonts-dejavu-core, fonts-noto-cjk
Description: voice typing that writes what you meant
 Dictate into any window in English or Chinese. Fillers are dropped and spoken
 corrections are applied as you talk, all on your own computer.
CONTROL
    dpkg-deb --build --root-owner-group -Zzstd -z6 $root "dist/asmeant_${version}_$architecture.deb"
}

make_tarball() {
    local root=build/tarball/asmeant
    rm -rf $root
    mkdir -p build/tarball
    cp -al $bundle $root
    ln -s _internal/LICENCES.txt $root/
    cp "$INSTALLER/linux/install.sh" $root/
    cp "$INSTALLER/common.sh" "$INSTALLER/packages.txt" $icon $root/_internal/
    tar --create --gzip --owner=0 --group=0 --file "dist/asmeant-$version-linux-$(uname -m).tar.gz" -C build/tarball asmeant
}

make_deb
make_tarball
