#!/usr/bin/env bash
# Packs build/bundle/Asmeant.app as a disk image. build.sh runs it: package.sh VERSION
set -euo pipefail

image=dist/Asmeant-$1-macos-$(uname -m).dmg
rm -rf build/image
mkdir build/image
ditto build/bundle/Asmeant.app build/image/Asmeant.app
cp build/bundle/Asmeant.app/Contents/Resources/LICENCES.txt build/image/
ln -s /Applications build/image/
hdiutil create -ov -format ULFO -volname Asmeant -srcfolder build/image "$image"

if [ -n "${NOTARY_PROFILE:-}" ]; then
    xcrun notarytool submit "$image" --keychain-profile "$NOTARY_PROFILE" --wait
    xcrun stapler staple "$image"
fi
