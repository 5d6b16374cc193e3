#!/usr/bin/env bash
# Installs Asmeant into .venv in this checkout, with the system packages that it needs, and starts it.
set -euo pipefail
# shellcheck source=installer/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

ROOT=$(dirname "$INSTALLER")
VENV=$ROOT/.venv
STAMP=$VENV/asmeant-installed
USAGE="Usage: installer/setup.sh [--no-start | --dev]
  --no-start  Only install.
  --dev       Only install, with all that the tests and training need."

fingerprint() {
    echo "$ROOT"
    cat "$ROOT/pyproject.toml" "$INSTALLER/packages.txt" | cksum
}

is_current() {
    [ -x "$VENV/bin/asmeant" ] && [ -x "$VENV/bin/python" ] && [ "$(cat "$STAMP" 2>/dev/null)" = "$(fingerprint)" ]
}

pip_install() {
    "$VENV/bin/python" -m pip install --disable-pip-version-check "$@" ||
        fail "pip could not install the Python packages: its reason is above. Run this again to go on"
}

make_venv() {
    local python
    # An upgrade of the system's Python leaves a venv without its packages.
    "$VENV/bin/python" -c 'import pip' 2>/dev/null && return
    python=$(find_python)
    "$python" -m venv --clear "$VENV"
}

choose_llama_options() {
    local options=-DLLAVA_BUILD=OFF
    # Where the portable build can run, it lets the checkout move to another machine.
    if grep -qsw avx2 /proc/cpuinfo; then options+=" -DGGML_NATIVE=OFF"; fi
    export CMAKE_ARGS="$options ${CMAKE_ARGS:-}"
}

install_app() {
    local requirement=$ROOT
    if [ "$(uname)" = Darwin ] && ! xcode-select --print-path >/dev/null 2>&1; then
        xcode-select --install
        fail "The compiler is missing. Finish installing Apple's command line tools, then run this again"
    fi
    if $dev; then install_packages run build test; else install_packages run build; fi
    make_venv
    rm -f "$STAMP"
    choose_llama_options
    if $dev; then
        pip_install torch==2.13.0
        requirement+="[dev]"
    fi
    say "Installing the app. The first time, llama.cpp is compiled, which takes 2 to 20 minutes"
    pip_install --editable "$requirement"
    if [ "$(uname)" = Linux ]; then
        add_menu_entry "$DATA_HOME" "$VENV/bin/asmeant" "$ROOT/resources/icons/asmeant.svg"
    fi
    fingerprint >"$STAMP"
}

dev=false start=true
for option in "$@"; do
    case $option in
    --no-start) start=false ;;
    --dev) dev=true start=false ;;
    -h | --help) echo "$USAGE" && exit ;;
    *) fail "There is no option $option: give --no-start, --dev or none" ;;
    esac
done

if $start && [ "$(id -u)" = 0 ] && [ -n "${SUDO_USER:-}" ]; then
    fail "Run this without sudo, so that the app can reach your microphone. It asks for your password if need be"
fi
if $dev || ! is_current; then install_app; fi
if $start; then
    say "Starting. The command is $VENV/bin/asmeant"
    exec "$VENV/bin/asmeant"
fi
say "Installed. The command is $VENV/bin/asmeant"
