# shellcheck shell=bash
# Shared by the installer's scripts. macOS runs it with bash 3.2.

INSTALLER=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
APP_ID=io.github.asmeant.Asmeant
# shellcheck disable=SC2034
DATA_HOME=${XDG_DATA_HOME:-$HOME/.local/share}

say() { echo "asmeant: $*" >&2; }

fail() {
    say "$@"
    exit 1
}

# packages MANAGER ROLE...
packages() {
    local manager=$1
    shift
    awk -v manager="$manager" -v roles=" $* " '
        $1 == "#" && $2 == "role" { for (n = 3; n <= NF; n++) if ($n == manager) column = n - 1 }
        NF && index(roles, " " $1 " ") && $column != "-" { print $column }
    ' "$INSTALLER/packages.txt"
}

package_manager() {
    local program
    for program in apt-get dnf pacman brew; do
        if command -v "$program" >/dev/null; then
            echo "${program%-get}"
            return
        fi
    done
}

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        fail "There is no sudo. Run this as root, then try again: $*"
    fi
}

# all_installed MANAGER PACKAGE...
all_installed() {
    local manager=$1 plan
    shift
    case $manager in
    # Unlike dpkg, apt knows that libssl3t64 stands in for libssl3.
    apt) plan=$(apt-get install --simulate --no-upgrade --no-install-recommends "$@") && [[ $plan != *$'\n'Inst\ * ]] ;;
    dnf) rpm --query --whatprovides "$@" ;;
    pacman) pacman --deptest "$@" ;;
    brew) brew list "$@" ;;
    esac >/dev/null 2>&1
}

# install_packages ROLE... It asks for a password only if something is missing.
install_packages() {
    local manager
    manager=$(package_manager)
    if [ -z "$manager" ]; then
        say "There is no apt, dnf, pacman or Homebrew: install what $INSTALLER/packages.txt lists yourself"
        return
    fi
    # shellcheck disable=SC2046
    set -- $(packages "$manager" "$@")
    all_installed "$manager" "$@" && return
    say "Installing system packages with $manager"
    case $manager in
    apt)
        # One dead third-party source fails the update, though the system's own were read.
        as_root apt-get update -qq || true
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-upgrade --no-install-recommends "$@"
        ;;
    dnf) as_root dnf install --assumeyes "$@" ;;
    pacman) as_root pacman --sync --needed --noconfirm "$@" ;;
    brew) brew install "$@" ;;
    esac || fail "$manager could not install the system packages: its reason is above"
}

# Prints the first Python that can run the app. PYTHON names another.
find_python() {
    local python
    for python in "${PYTHON:-python3}" python3.13 python3.12 python3.11 python; do
        if "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$python"
            return
        fi
        [ -z "${PYTHON:-}" ] || fail "$PYTHON is not Python 3.11 or newer with its venv module"
    done
    fail "Python 3.11 or newer is needed: install it, or name it with PYTHON=/path/to/python"
}

# add_menu_entry SHARE_FOLDER PROGRAM ICON
add_menu_entry() {
    local icons=$1/icons/hicolor/scalable/apps program
    # The path is escaped as an argument, and again as a value in the file.
    # shellcheck disable=SC2016
    program=$(printf %s "$2" | sed -e 's/["`$\\]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
    mkdir -p "$1/applications" "$icons"
    cp "$3" "$icons/$APP_ID.svg"
    cat >"$1/applications/$APP_ID.desktop" <<ENTRY
[Desktop Entry]
Type=Application
Name=Asmeant
GenericName=Voice typing
GenericName[zh_CN]=语音输入
Comment=Voice typing that writes what you meant
Comment[zh_CN]=写出你本意的语音输入
Keywords=dictation;speech;transcription;meeting;
Categories=Utility;Accessibility;
Icon=$APP_ID
Exec="$program"
StartupWMClass=Asmeant
StartupNotify=false
ENTRY
}

remove_menu_entry() {
    rm -f "$1/applications/$APP_ID.desktop" "$1/icons/hicolor/scalable/apps/$APP_ID.svg"
}
