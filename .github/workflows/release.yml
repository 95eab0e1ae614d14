name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

jobs:
  # Both images are made here, since the gates need Open3D, which has no arm64 wheel.
  releases:
    # A release must reproduce dvc.lock exactly, which may take a CPU like the one that trained.
    runs-on: ${{ vars.RELEASE_RUNNER || 'ubuntu-24.04' }}
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0  # with the tags of earlier releases
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: docker/setup-qemu-action@v3
        with:
          platforms: arm64
      - run: make repro
      - name: Fetch the last release, whose images may serve again
        continue-on-error: true  # there may be none
        run: gh release download --pattern 'release-*.tar' --dir releases
        env:
          GH_TOKEN: ${{ github.token }}
      - run: scripts/make-releases "$GITHUB_REF_NAME" dist amd64 arm64
      - uses: actions/upload-artifact@v4
        with:
          name: releases
          path: dist

  wheels:
    strategy:
      matrix:
        runner: [ubuntu-22.04, ubuntu-22.04-arm]  # an older C library makes a wheel for more systems
        python: ["3.11", "3.12", "3.13"]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: scripts/make-wheel dist
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.runner }}-${{ matrix.python }}
          path: dist

  publish:
    needs: [releases, wheels]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
          path: dist
      - run: printenv GH_TOKEN | docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin
      - run: scripts/push-images "ghcr.io/${GITHUB_REPOSITORY,,}" "$GITHUB_REF_NAME" dist/release-*.tar
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file dist/model-card.md dist/*
