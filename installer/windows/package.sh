#!/usr/bin/env bash
# Packs build/bundle/asmeant as an installer. build.sh runs it: package.sh VERSION
set -euo pipefail

PATH+=":/c/Program Files (x86)/NSIS"
makensis -WX -V2 -NOCD "-DVERSION=$1" "$(dirname "${BASH_SOURCE[0]}")/asmeant.nsi"
