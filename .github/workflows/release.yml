name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # The container's glibc is the oldest that the packages run on.
          - { name: linux, runner: ubuntu-24.04, container: "debian:12", program: asmeant/asmeant }
          - { name: windows, runner: windows-2025, container: "", program: asmeant/asmeant.exe }
          - { name: macos, runner: macos-15, container: "", program: Asmeant.app/Contents/MacOS/asmeant }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - if: matrix.name != 'linux'
        uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - if: matrix.name == 'windows'
        run: choco install nsis --no-progress --yes
      - run: installer/build.sh
      - name: The bundle cleans text
        env:
          PROGRAM: build/bundle/${{ matrix.program }}
        run: echo "Um, book it for Thursday. No, sorry, Saturday." | "$PROGRAM" refine - | grep "ook it for Saturday"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: dist/
          compression-level: 0
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sums=$(sha256sum -- *)
          echo "$sums" > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes --verify-tag ./*
