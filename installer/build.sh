#!/usr/bin/env bash
# Builds this system's release files into dist/. On Windows it runs in Git Bash.
set -euo pipefail
# shellcheck source=installer/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"
cd "$INSTALLER/.."
umask 022

case $(uname) in
Linux) system=linux python=build/venv/bin/python ;;
Darwin) system=macos python=build/venv/bin/python ;;
*) system=windows python=build/venv/Scripts/python ;;
esac

export CMAKE_ARGS="-DGGML_NATIVE=OFF -DLLAVA_BUILD=OFF"
if [ "$(uname -m)" = x86_64 ]; then
    # Where SOURCE_DATE_EPOCH is set, ggml leaves these off, and is several times slower.
    CMAKE_ARGS+=" -DGGML_SSE42=ON -DGGML_AVX=ON -DGGML_AVX2=ON -DGGML_BMI2=ON -DGGML_FMA=ON -DGGML_F16C=ON"
fi

if [ $system = linux ]; then install_packages run build; fi
if [ ! -d build/venv ]; then
    base=$(find_python)
    "$base" -m venv build/venv
fi
# pip's cache may hold a llama.cpp that was compiled for this machine's processor.
$python -m pip install --no-cache-dir --no-compile . "pyinstaller>=6.22,<7"
$python -m PyInstaller --noconfirm --log-level WARN --workpath build/work --distpath build/bundle installer/asmeant.spec

mkdir -p dist
"installer/$system/package.sh" "$($python -c 'from importlib import metadata; print(metadata.version("asmeant"), end="")')"
