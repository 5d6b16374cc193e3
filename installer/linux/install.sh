#!/usr/bin/env bash
# Makes this unpacked folder the user's Asmeant: system libraries, menu entry and command.
set -euo pipefail
folder=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=installer/common.sh
. "$folder/_internal/common.sh"
link=$HOME/.local/bin/asmeant

case ${1:-} in
"")
    install_packages run
    add_menu_entry "$DATA_HOME" "$folder/asmeant" "$INSTALLER/asmeant.svg"
    mkdir -p "$(dirname "$link")"
    ln -sf "$folder/asmeant" "$link"
    say "Installed: start it from the menu. It runs from $folder, so keep that folder"
    ;;
--remove)
    remove_menu_entry "$DATA_HOME"
    if [ "$link" -ef "$folder/asmeant" ]; then rm "$link"; fi
    say "Removed from the menu: now delete $folder. Your settings and data stay"
    ;;
*) fail "There is no option $1: give --remove or none" ;;
esac
