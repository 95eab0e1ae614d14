# A pull request gets the figures' difference and the DET plot. A tag such as v1.2 gets a release.
# The DVC remote's keys are the secrets AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and need only
# read. passerby itself is installed from the address in requirements-passerby.txt.
name: passerby

on:
  pull_request:
  push:
    tags: ["v[0-9]*"]

permissions: {}

env:
  DVC_NO_ANALYTICS: "1"

jobs:
  model:
    # A release must reproduce dvc.lock exactly, which may take a CPU like the one that trained.
    runs-on: ${{ github.ref_type == 'tag' && vars.RELEASE_RUNNER || 'ubuntu-24.04' }}
    timeout-minutes: 120
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0  # with the tags of earlier releases
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq --no-install-recommends libegl1 libgl1 libgomp1 libusb-1.0-0
          pip install --no-deps -r requirements.txt
          pip install --no-deps -r requirements-passerby.txt
      - run: dvc pull --allow-missing  # what is simulated is not stored
        env:
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
      - id: repro
        # The tasks that this project has trained.
        run: grep -oP '^  \Kexport[\w@]*' dvc.lock | xargs dvc repro

      - name: Show the difference, also after a failed gate
        if: ${{ !cancelled() && github.event_name == 'pull_request' && steps.repro.outcome != 'skipped' }}
        run: passerby diff "$BASE" --plot "$RUNNER_TEMP/det.png" >> "$GITHUB_STEP_SUMMARY"
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
      - if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        uses: actions/upload-artifact@v4
        with:
          name: det-plot
          path: ${{ runner.temp }}/det.png

      - name: Fetch the last release, whose image may serve again
        if: github.ref_type == 'tag'
        continue-on-error: true  # there may be none
        run: gh release download --pattern '*' --dir releases/last
        env:
          GH_TOKEN: ${{ github.token }}
      - if: github.ref_type == 'tag'
        run: passerby release "$GITHUB_REF_NAME" --output "$RUNNER_TEMP/release"
        env:
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
      - if: github.ref_type == 'tag'
        uses: actions/upload-artifact@v4
        with:
          name: release
          path: ${{ runner.temp }}/release

  # Apart, so that none of the project's code runs with the right to write.
  publish:
    if: github.ref_type == 'tag'
    needs: model
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file model-card.md ./*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
