name: Model

on:
  pull_request:

permissions:
  contents: read

jobs:
  gates:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make repro
      - name: Show the difference, also after a failed gate
        if: ${{ !cancelled() }}
        run: .venv/bin/passerby diff "$BASE" --plot "$RUNNER_TEMP/det.png" >> "$GITHUB_STEP_SUMMARY"
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: det-plot
          path: ${{ runner.temp }}/det.png
